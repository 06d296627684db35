/* SPDX-License-Identifier: MIT */

#pragma once

/* Lifetimes, and the index that finds those that hold at one instant. */

#include "tdm-memory.h"

/* The distinct times at which events occur, numbered from 0. Instant 0 is the trace's start. */
typedef uint32_t TdmInstant;

#define TDM_NEVER UINT32_MAX

/* Holds from @from on, and no longer at @to. */
typedef struct
{
  TdmInstant from;
  TdmInstant to;
} TdmSpan;

#define TDM_SPAN_INDEX_LEVELS 7

/* Over an array of records that each begin with a TdmSpan and are in order of its start. Each level
 * has the latest end of every run of the level below, so a search skips runs that have all ended. */
typedef struct
{
  const char *records; /* borrowed */
  size_t record_size;
  uint32_t length;
  TdmInstant *levels[TDM_SPAN_INDEX_LEVELS];
} TdmSpanIndex;

bool tdm_span_index_init (TdmSpanIndex *self, const void *records, size_t record_size, uint32_t length);
void tdm_span_index_clear (TdmSpanIndex *self);
/* The numbers (uint32_t) of the records that hold at @instant, ascending. */
GArray *tdm_span_index_find (const TdmSpanIndex *self, TdmInstant instant);
