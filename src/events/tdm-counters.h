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
  { .key = "from_ticks", .title = N_ ("From"), \
    .explanation = N_ ("When it starts."), \
    .kind = TDM_CELL_TICKS }, \
  { .key = "to_ticks", .title = N_ ("To"), \
    .explanation = N_ ("When it ends."), \
    .kind = TDM_CELL_TICKS, .flags = TDM_COLUMN_EXTRA }, \
  { .key = "duration_ticks", .title = N_ ("Duration"), \
    .explanation = N_ ("How long it lasts."), \
    .kind = TDM_CELL_DURATION, .priority = TDM_PRIORITY_HIGH }, \
  { .key = "allocated_bytes", .title = N_ ("Allocated"), \
    .explanation = N_ ("The bytes that were allocated in it."), \
    .kind = TDM_CELL_BYTES, .needs = TDM_HAS_HEAPS, .priority = TDM_PRIORITY_HIGH }, \
  { .key = "freed_bytes", .title = N_ ("Freed"), \
    .explanation = N_ ("The bytes that were freed in it."), \
    .kind = TDM_CELL_BYTES, .needs = TDM_HAS_HEAPS, .priority = TDM_PRIORITY_HIGH }, \
  { .key = "bound_bytes", .title = N_ ("Bound"), \
    .explanation = N_ ("The bytes that were bound to resources in it."), \
    .kind = TDM_CELL_BYTES, .noun = TDM_NOUN_NEWLY_BOUND, .priority = TDM_PRIORITY_LOW }, \
  /* Translators: the bytes that page table updates mapped or unmapped */ \
  { .key = "paged_bytes", .title = N_ ("Paged"), \
    .explanation = N_ ("The bytes that page table updates mapped in it."), \
    .kind = TDM_CELL_BYTES, .needs = TDM_HAS_DRIVER_DETAIL, .priority = TDM_PRIORITY_LOW }, \
  { .key = "resources_created", .title = N_ ("Created"), \
    .explanation = N_ ("How many resources were created in it."), \
    .kind = TDM_CELL_COUNT, .priority = TDM_PRIORITY_LOW }, \
  { .key = "resources_destroyed", .title = N_ ("Destroyed"), \
    .explanation = N_ ("How many resources were destroyed in it."), \
    .kind = TDM_CELL_COUNT, .priority = TDM_PRIORITY_LOW }, \
  { .key = "peak_bytes", .title = N_ ("Peak"), \
    .explanation = N_ ("The most bytes that were allocated at one time in it."), \
    .kind = TDM_CELL_BYTES, .noun = TDM_NOUN_PEAK_VIRTUAL_MEMORY }
/* clang-format on */

/* @column counts from the first of those. @timeline is of all heaps. */
TdmCell tdm_counters_get_cell (const TdmCounters *start, const TdmCounters *end, const TdmTimeline *timeline,
                               uint32_t column);

/* Fills in the sums of @marks, which are in order of their ticks. Each gets all that happens up to and at its
 * time. Where times cannot tell marks apart, @events says for each how many events lie before it; else it is
 * NULL. */
void tdm_counters_sum (const TdmTrace *trace, TdmCounters *marks, const uint32_t *events, size_t n_marks);
