/* SPDX-License-Identifier: MIT */

#pragma once

/* Limits on a trace's highest figures, for gating a build. */

#include "tdm-comparison.h"

typedef enum
{
  TDM_RULE_BOUND,
  TDM_RULE_VIRTUAL,
  TDM_RULE_HEAP,        /* one heap's requested bytes */
  TDM_RULE_GROWTH,      /* highest bound bytes less the baseline's */
  TDM_RULE_ALLOCATIONS, /* how many live at once */
  TDM_N_RULE_KINDS
} TdmRuleKind;

extern const TdmWord tdm_rule_words[TDM_N_RULE_KINDS];

typedef struct
{
  TdmRuleKind kind;
  TdmHeap heap;
  uint64_t limit;
} TdmRule;

typedef struct
{
  TdmRule rule;
  int64_t actual;
  uint64_t ticks;
  bool passed;
  TdmTable *groups; /* to blame */
} TdmRuling;

/* The highest that bound bytes get, and the earliest time at which they do. */
TdmPeak tdm_trace_get_highest_bound (const TdmTrace *trace);

/* The most allocations that live at once from @from to @to, as its bytes, and the earliest time at which they
 * do. */
TdmPeak tdm_trace_find_most_allocations (const TdmTrace *trace, uint64_t from, uint64_t to);
/* Translated reasons why a pass may mean little. @baseline may be NULL. */
GStrv tdm_budget_list_doubts (const TdmTrace *trace, const TdmTrace *baseline);
/* A row for each of @rules (TdmRule). @baseline is needed only for growth. */
TdmTable *tdm_ruling_table_new (const GArray *rules, const TdmTrace *trace, const TdmTrace *baseline,
                                TdmGrouping grouping);
const TdmRuling *tdm_ruling_table_get (const TdmTable *table, uint32_t row);
