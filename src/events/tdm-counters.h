/* SPDX-License-Identifier: MIT */

#pragma once

/* What a frame, a submit or a queue label did to memory: the columns that their tables end in. */

#include "tdm-timeline.h"

#include <glib/gi18n.h>

typedef enum
{
  TDM_COUNTER_ALLOCATED,
  TDM_COUNTER_FREED,
  TDM_COUNTER_BOUND,
  TDM_COUNTER_PAGED,
  TDM_COUNTER_CREATED,
  TDM_COUNTER_DESTROYED,
  TDM_N_COUNTERS
} TdmCounter;

/* A time, with the counters summed from the trace's start. */
typedef struct
{
  uint64_t ticks;
  uint64_t sums[TDM_N_COUNTERS];
} TdmCounters;

/* clang-format off */
#define TDM_COUNTER_COLUMNS \
  { "from_ticks", N_ ("From"), TDM_CELL_TICKS }, \
  { "to_ticks", N_ ("To"), TDM_CELL_TICKS, TDM_COLUMN_EXTRA }, \
  { "duration_ticks", N_ ("Duration"), TDM_CELL_TICKS }, \
  { "allocated_bytes", N_ ("Allocated"), TDM_CELL_BYTES }, \
  { "freed_bytes", N_ ("Freed"), TDM_CELL_BYTES }, \
  { "bound_bytes", N_ ("Bound"), TDM_CELL_BYTES }, \
  /* Translators: the bytes that page table updates mapped or unmapped */ \
  { "paged_bytes", N_ ("Paged"), TDM_CELL_BYTES }, \
  { "resources_created", N_ ("Created"), TDM_CELL_COUNT }, \
  { "resources_destroyed", N_ ("Destroyed"), TDM_CELL_COUNT }, \
  { "peak_bytes", N_ ("Peak"), TDM_CELL_BYTES }
/* clang-format on */

/* @column counts from the first of those. @timeline is of all heaps. */
TdmCell tdm_counters_get_cell (const TdmCounters *start, const TdmCounters *end, const TdmTimeline *timeline,
                               uint32_t column);

/* Fills in the sums of @marks, which are in order of their ticks. Each gets all that happens up to and at its
 * time. Where times cannot tell marks apart, @events says for each how many events lie before it; else it is
 * NULL. */
void tdm_counters_sum (const TdmTrace *trace, TdmCounters *marks, const uint32_t *events, size_t n_marks);
