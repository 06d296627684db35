/* SPDX-License-Identifier: MIT */

#pragma once

/* Limits on a trace's highest figures, for gating a build. The command line calls them rules. */

#include "tdm-comparison.h"

typedef enum
{
  TDM_LIMIT_BOUND,
  TDM_LIMIT_VIRTUAL,
  TDM_LIMIT_HEAP,        /* one heap's requested bytes */
  TDM_LIMIT_GROWTH,      /* bound bytes less the baseline's: at their highest, and at the end of play */
  TDM_LIMIT_ALLOCATIONS, /* how many live at once */
  TDM_LIMIT_DAMAGE,      /* how many parts of the file are lost; it is always 0 */
  TDM_N_LIMIT_KINDS
} TdmLimitKind;

extern const TdmWord tdm_limit_words[TDM_N_LIMIT_KINDS];

typedef struct
{
  TdmLimitKind kind;
  TdmHeap heap;
  uint64_t value;
} TdmLimit;

typedef struct
{
  TdmLimit limit;
  uint32_t device; /* TDM_NONE in a file without that choice */
  int64_t actual;
  uint64_t ticks;
  bool is_at_end_of_play;
  bool passed;
  TdmTable *groups; /* to blame */
} TdmLimitResult;

/* An array that owns its TdmLimitResult. */
GArray *tdm_limit_results_new (void);

/* @baseline is needed only for growth. */
TdmLimitResult tdm_limit_check (TdmLimit limit, const TdmTrace *trace, const TdmTrace *baseline,
                                TdmGrouping grouping);

/* Row n is result n. */
TdmTable *tdm_limit_table_new (GArray *results);

static inline bool
tdm_limit_is_count (TdmLimit limit)
{
  return limit.kind == TDM_LIMIT_ALLOCATIONS || limit.kind == TDM_LIMIT_DAMAGE;
}
