/* SPDX-License-Identifier: MIT */

#include "tdm-counters.h"

#include "tdm-event.h"

enum
{
  COLUMN_FROM,
  COLUMN_TO,
  COLUMN_DURATION,
  COLUMN_FIRST_COUNTER,
  COLUMN_PEAK = COLUMN_FIRST_COUNTER + TDM_N_COUNTERS
};

TdmCell
tdm_counters_get_cell (const TdmCounters *start, const TdmCounters *end, const TdmTimeline *timeline,
                       uint32_t column)
{
  TdmCounter counter = column - COLUMN_FIRST_COUNTER;

  switch (column)
    {
    case COLUMN_FROM:
      return tdm_cell_ticks (start->ticks);
    case COLUMN_TO:
      return tdm_cell_ticks (end->ticks);
    case COLUMN_DURATION:
      return tdm_cell_duration (end->ticks - start->ticks);
    case COLUMN_PEAK:
      return tdm_cell_bytes (tdm_timeline_get_peak (timeline, start->ticks, end->ticks).total);
    default:
      return tdm_cell_number (counter >= TDM_COUNTER_CREATED ? TDM_CELL_COUNT : TDM_CELL_BYTES,
                              end->sums[counter] - start->sums[counter]);
    }
}

/* A change counts for the first mark that is not before it. */
typedef struct
{
  TdmCounters *marks;
  size_t n_marks;
  uint32_t *mark_of; /* each instant, or each event */
  /* The events that records do not keep. Both NULL when counting by instants. */
  uint32_t *destroys;
  uint32_t *binds;
} Tally;

static inline void
count (const Tally *self, TdmInstant instant, uint32_t event, TdmCounter counter, uint64_t amount)
{
  if (instant == TDM_NEVER)
    return;

  size_t mark = self->mark_of[self->binds != NULL ? event : instant];

  if (mark < self->n_marks)
    self->marks[mark].sums[counter] += amount;
}

static void
count_lifetimes (const Tally *self, const TdmTrace *trace)
{
  for (uint32_t i = 0; i < trace->n_allocations; i++)
    {
      const TdmAllocation *allocation = &trace->allocations[i];

      count (self, allocation->life.from, allocation->created_event, TDM_COUNTER_ALLOCATED,
             tdm_trace_get_allocation_size (trace, i, false));
      count (self, allocation->life.to, allocation->freed_event, TDM_COUNTER_FREED,
             tdm_trace_get_allocation_size (trace, i, true));
    }
  for (size_t i = 0; i < trace->resizes.length; i++)
    {
      const TdmResize *resize = &trace->resizes.items[i];

      count (self, resize->instant, resize->event,
             resize->growth > 0 ? TDM_COUNTER_ALLOCATED : TDM_COUNTER_FREED, tdm_magnitude (resize->growth));
    }
  for (uint32_t i = 0; i < trace->n_resources; i++)
    {
      const TdmResource *resource = &trace->resources[i];

      if (resource->hidden)
        continue;
      count (self, resource->life.from, resource->created_event, TDM_COUNTER_CREATED, 1);
      count (self, resource->life.to, self->destroys != NULL ? self->destroys[i] : 0, TDM_COUNTER_DESTROYED,
             1);
    }
  for (uint32_t i = 0; i < trace->n_bindings; i++)
    {
      const TdmBinding *binding = &trace->bindings[i];

      if (tdm_binding_is_placed (binding) && !binding->continued)
        count (self, binding->life.from, self->binds != NULL ? self->binds[i] : 0, TDM_COUNTER_BOUND,
               tdm_trace_get_held_range (trace, binding).size);
    }
  /* What is left of a split mapping keeps its old event, and is not paged in again. */
  for (uint32_t i = 0, next_event = 0; i < trace->n_mappings; i++)
    if (trace->mappings[i].event >= next_event)
      {
        count (self, trace->mappings[i].life.from, trace->mappings[i].event, TDM_COUNTER_PAGED,
               trace->mappings[i].range.size);
        next_event = trace->mappings[i].event + 1;
      }
}

static void
find_events (Tally *self, const TdmTrace *trace)
{
  g_autoptr (TdmEventReader) reader = tdm_event_reader_new (trace);
  uint32_t binding = 0;

  /* A resource that loses its id to another has no event of its own for that. */
  for (uint32_t i = 0; i < trace->n_resources; i++)
    self->destroys[i] = trace->resources[i].life.to != TDM_NEVER ? trace->resources[i].created_event : 0;
  for (uint32_t number = 0; number < trace->n_events; number++)
    {
      TdmEvent event = tdm_event_reader_get (reader, number);

      if (!tdm_subject_is_resource (event.subject))
        continue;
      if (event.type == TDM_EVENT_RESOURCE_DESTROY)
        self->destroys[event.subject] = number;
      else if (binding < trace->n_bindings && trace->bindings[binding].resource == event.subject
               && trace->instants[trace->bindings[binding].life.from] == event.ticks
               && (event.type == TDM_EVENT_RESOURCE_BIND || event.type == TDM_EVENT_RESOURCE_UPDATE))
        self->binds[binding++] = number;
    }
}

void
tdm_counters_sum (const TdmTrace *trace, TdmCounters *marks, const uint32_t *events, size_t n_marks)
{
  size_t n_keys = events != NULL ? trace->n_events : trace->n_instants;
  g_autofree uint32_t *mark_of = g_new0 (uint32_t, n_keys + 1);
  g_autofree uint32_t *destroys = events != NULL ? g_new0 (uint32_t, trace->n_resources + 1) : NULL;
  g_autofree uint32_t *binds = events != NULL ? g_new0 (uint32_t, trace->n_bindings + 1) : NULL;
  Tally tally = {
    .marks = marks,
    .n_marks = n_marks,
    .mark_of = mark_of,
    .destroys = destroys,
    .binds = binds,
  };

  for (size_t key = 0, mark = 0; key < n_keys; key++)
    {
      while (mark < n_marks
             && (events != NULL ? events[mark] <= key : marks[mark].ticks < trace->instants[key]))
        mark++;
      mark_of[key] = mark;
    }
  if (events != NULL)
    find_events (&tally, trace);
  count_lifetimes (&tally, trace);
  for (size_t mark = 1; mark < n_marks; mark++)
    for (TdmCounter counter = 0; counter < TDM_N_COUNTERS; counter++)
      marks[mark].sums[counter] += marks[mark - 1].sums[counter];
}
