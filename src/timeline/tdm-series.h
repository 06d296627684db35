/* SPDX-License-Identifier: MIT */

#pragma once

/* The timeline's modes, and the series that each one stacks, from the bottom up. */

#include "index/tdm-ledger.h"
#include "tdm-cell.h"
#include "tdm-trace.h"

typedef enum
{
  TDM_MODE_HEAP,  /* series are TdmHeap */
  TDM_MODE_COUNT, /* series are TdmUsage */
  TDM_MODE_SIZE,  /* series are TdmUsage, then TDM_SERIES_UNBOUND */
  TDM_N_MODES
} TdmMode;

#define TDM_SERIES_UNBOUND TDM_N_USAGES
/* A stacking has the most: these groups, the other groups, and unbound bytes. */
#define TDM_STACKED_GROUPS 12
#define TDM_MAX_SERIES (TDM_STACKED_GROUPS + 2)

typedef enum
{
  TDM_SERIES_OF_HEAP,
  TDM_SERIES_OF_USAGE,
  TDM_SERIES_OF_ACTIVITY,
  TDM_SERIES_OF_GROUP,
  TDM_SERIES_OF_OTHERS,
  TDM_SERIES_OF_UNBOUND
} TdmSeriesKind;

typedef struct
{
  TdmSeriesKind kind;
  uint32_t number;   /* a heap, a usage, an activity, or a group's place */
  const char *key;   /* for programs */
  const char *title; /* translated, or a text from the trace */
} TdmSeries;

/* Bit n stands for series n. */
typedef uint32_t TdmSeriesSet;

extern const TdmWord tdm_mode_words[TDM_N_MODES];

size_t tdm_mode_count_series (TdmMode mode);
TdmSeries tdm_mode_get_series (TdmMode mode, size_t series);
/* The same, titled in the trace's terms. */
TdmSeries tdm_trace_get_series (const TdmTrace *trace, TdmMode mode, size_t series);
/* What the series is and how it is counted, translated. */
char *tdm_series_explain (const TdmSeries *self, TdmMode mode);
/* Fills in every series' value, with 0 for the hidden ones, and returns their sum. */
int64_t tdm_series_get_values (TdmMode mode, TdmSeriesSet hidden, const TdmTotals *totals,
                               int64_t values[TDM_MAX_SERIES]);
TdmShortText tdm_mode_format (TdmMode mode, const TdmUnits *units, int64_t value);
TdmShortText tdm_mode_format_change (TdmMode mode, const TdmUnits *units, int64_t change);

static inline bool
tdm_series_set_has (TdmSeriesSet set, size_t series)
{
  return (set >> series & 1) != 0;
}

/* One line of a summary of a state's series. */
typedef struct
{
  size_t series; /* TDM_MAX_SERIES for all the others together */
  int64_t value;
} TdmShare;

/* The @most largest series that are not 0, largest first, and then the rest as one. Returns how many. */
size_t tdm_series_rank (const int64_t values[TDM_MAX_SERIES], size_t most, TdmShare shares[TDM_MAX_SERIES]);
