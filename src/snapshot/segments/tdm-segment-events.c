/* SPDX-License-Identifier: MIT */

#include "tdm-layers.h"
#include "tdm-segment.h"
#include "tdm-sort.h"

static void
note_span (bool *changes, TdmSpan span)
{
  if (span.from == span.to)
    return;
  changes[span.from] = true;
  if (span.to != TDM_NEVER)
    changes[span.to] = true;
}

/* Notes the mappings into the heap, and returns the virtual ranges that they ever covered. */
static GArray *
note_mappings (bool *changes, const TdmTrace *trace, TdmHeap heap)
{
  g_autoptr (GArray) layers = g_array_new (FALSE, FALSE, sizeof (TdmLayer));

  for (uint32_t i = 0; heap < TDM_HEAP_HOST && i < trace->n_mappings; i++)
    {
      const TdmMapping *mapping = &trace->mappings[i];
      uint64_t bytes[TDM_N_HEAPS] = { 0 };

      tdm_heaps_split (&trace->heaps, (TdmRange){ .base = mapping->physical, .size = mapping->range.size },
                       bytes);
      if (bytes[heap] == 0)
        continue;
      note_span (changes, mapping->life);
      g_array_append_vals (layers, &(TdmLayer){ .range = mapping->range }, 1);
    }
  return tdm_layers_flatten (layers);
}

static bool
is_concerned (const TdmSegmentEvents *self, const GArray *mapped, const TdmAllocation *allocation)
{
  uint64_t end = tdm_range_end (allocation->range);

  if (self->physical)
    return tdm_layers_find (mapped, allocation->range.base, &end) != NULL
           || end < tdm_range_end (allocation->range);
  return allocation->heap == self->heap
         || (self->heap == TDM_HEAP_UNSPECIFIED && allocation->unspecified_from != TDM_NEVER);
}

/* When a concerned allocation is in that heap. A sparse image can move it to the unspecified one. */
static TdmSpan
get_span_in_heap (const TdmAllocation *allocation, TdmHeap heap)
{
  if (allocation->heap != heap)
    return (TdmSpan){ .from = allocation->unspecified_from, .to = allocation->life.to };
  if (heap == TDM_HEAP_UNSPECIFIED)
    return allocation->life;
  return (TdmSpan){ .from = allocation->life.from,
                    .to = MIN (allocation->life.to, allocation->unspecified_from) };
}

static void
note_allocations (const TdmSegmentEvents *self, bool *changes, const TdmTrace *trace, const GArray *mapped)
{
  const TdmRevision *references = trace->evicted.items;

  for (uint32_t i = 0; i < trace->n_allocations; i++)
    {
      const TdmAllocation *allocation = &trace->allocations[i];

      if (!is_concerned (self, mapped, allocation))
        continue;
      if (!self->physical)
        note_span (changes, get_span_in_heap (allocation, self->heap));
      else if (allocation->life.to != TDM_NEVER)
        changes[allocation->life.to] = true;
    }
  for (size_t i = 0; i < trace->resizes.length; i++)
    if (is_concerned (self, mapped, &trace->allocations[trace->resizes.items[i].allocation]))
      changes[trace->resizes.items[i].instant] = true;
  for (size_t i = 0; i < trace->evicted.length; i++)
    {
      uint32_t before =
          i > 0 && references[i - 1].object == references[i].object ? references[i - 1].value : 0;

      if (references[i].value != before
          && is_concerned (self, mapped, &trace->allocations[references[i].object]))
        changes[tdm_trace_get_time (trace, references[i].ticks).instant] = true;
    }
}

TdmSegmentEvents *
tdm_segment_events_new (const TdmTrace *trace, TdmHeap heap)
{
  TdmSegmentEvents *self = g_atomic_rc_box_new (TdmSegmentEvents);
  g_autofree bool *changes = g_new0 (bool, trace->n_instants);
  g_autoptr (GArray) mapped = note_mappings (changes, trace, heap);

  *self = (TdmSegmentEvents){
    .heap = heap,
    .physical = mapped->len > 0,
    .ticks = g_array_new (FALSE, FALSE, sizeof (uint64_t)),
    .n_instants = trace->n_instants,
  };
  note_allocations (self, changes, trace, mapped);
  for (TdmInstant instant = 0; instant < trace->n_instants; instant++)
    if (changes[instant])
      g_array_append_val (self->ticks, trace->instants[instant]);
  return self;
}

TdmSegmentEvents *
tdm_segment_events_ref (const TdmSegmentEvents *self)
{
  return g_atomic_rc_box_acquire ((TdmSegmentEvents *) self);
}

static void
events_clear (void *data)
{
  g_array_unref (((TdmSegmentEvents *) data)->ticks);
}

void
tdm_segment_events_unref (TdmSegmentEvents *self)
{
  g_atomic_rc_box_release_full (self, events_clear);
}

bool
tdm_segment_events_step (const TdmSegmentEvents *self, uint64_t ticks, int direction, uint64_t *found)
{
  const uint64_t *times = (const uint64_t *) self->ticks->data;
  size_t n_up_to = tdm_count_up_to (times, self->ticks->len, ticks);
  size_t n_before = n_up_to > 0 && times[n_up_to - 1] == ticks ? n_up_to - 1 : n_up_to;

  if (direction > 0 ? n_up_to == self->ticks->len : n_before == 0)
    return false;
  *found = times[direction > 0 ? n_up_to : n_before - 1];
  return true;
}
