/* SPDX-License-Identifier: MIT */

#include "tdm-residency.h"

#include "tdm-layers.h"
#include "tdm-sort.h"

/* Virtual addresses that are mapped to consecutive physical ones. */
typedef struct
{
  uint64_t physical; /* 0 for host memory */
  uint64_t size;
  TdmPlacement before; /* the sum of all runs below it */
} Run;

/* The runs by address, so that a range costs two searches. */
struct _TdmResidency
{
  GArray *bases; /* uint64_t */
  GArray *runs;
};

static int
compare_latest_first (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmLayer *) b)->item, ((const TdmLayer *) a)->item);
}

GArray *
tdm_trace_find_frees (const TdmTrace *trace, TdmTime time)
{
  g_autoptr (GArray) layers = g_array_new (FALSE, FALSE, sizeof (TdmLayer));

  for (uint32_t i = 0; i < trace->n_allocations; i++)
    if (trace->allocations[i].life.to <= time.instant)
      g_array_append_vals (
          layers,
          &(TdmLayer){ .range = trace->allocations[i].range, .item = trace->allocations[i].freed_event }, 1);
  g_array_sort (layers, compare_latest_first);
  return tdm_layers_flatten (layers);
}

/* Adds the parts of @mapping over which nothing has been freed since it was made. */
static void
add_runs (TdmResidency *self, const TdmTrace *trace, const TdmMapping *mapping, const GArray *frees,
          TdmPlacement *sum)
{
  for (uint64_t base = mapping->range.base, end; base < tdm_range_end (mapping->range); base = end)
    {
      end = tdm_range_end (mapping->range);

      const TdmLayer *last_free = tdm_layers_find (frees, base, &end);
      Run run = {
        .physical = mapping->physical != 0 ? mapping->physical + (base - mapping->range.base) : 0,
        .size = end - base,
        .before = *sum,
      };

      if (last_free != NULL && last_free->item > mapping->event)
        continue;
      g_array_append_val (self->bases, base);
      g_array_append_val (self->runs, run);
      tdm_heaps_split (&trace->heaps, (TdmRange){ .base = run.physical, .size = run.size }, sum->heaps);
    }
}

static TdmResidency *
residency_new (const TdmState *state)
{
  const TdmTrace *trace = state->trace;
  g_autoptr (GArray) live = tdm_span_index_find (&trace->live_mappings, state->time.instant);
  g_autoptr (GArray) frees = live->len > 0 ? tdm_trace_find_frees (trace, state->time) : NULL;
  g_autofree TdmPair *order = g_new (TdmPair, live->len + 1);
  TdmResidency *self = g_new (TdmResidency, 1);
  TdmPlacement sum = { 0 };

  *self = (TdmResidency){ .bases = g_array_new (FALSE, FALSE, sizeof (uint64_t)),
                          .runs = g_array_new (FALSE, FALSE, sizeof (Run)) };
  for (guint i = 0; i < live->len; i++)
    order[i] = (TdmPair){ .key = trace->mappings[g_array_index (live, uint32_t, i)].range.base,
                          .value = g_array_index (live, uint32_t, i) };
  tdm_sort_pairs (order, live->len);
  for (guint i = 0; i < live->len; i++)
    add_runs (self, trace, &trace->mappings[order[i].value], frees, &sum);
  return self;
}

void
tdm_residency_free (TdmResidency *self)
{
  g_array_unref (self->bases);
  g_array_unref (self->runs);
  g_free (self);
}

/* Everything that is mapped below @address. */
static TdmPlacement
sum_below (const TdmState *state, uint64_t address)
{
  const TdmResidency *self = state->residency;
  const uint64_t *bases = (const uint64_t *) self->bases->data;
  size_t begun = tdm_count_up_to (bases, self->bases->len, address);

  if (begun == 0)
    return (TdmPlacement){ 0 };

  Run last = g_array_index (self->runs, Run, begun - 1);

  tdm_heaps_split (&state->trace->heaps,
                   (TdmRange){ .base = last.physical, .size = MIN (address - bases[begun - 1], last.size) },
                   last.before.heaps);
  return last.before;
}

TdmPlacement
tdm_state_get_placement (const TdmState *self, TdmRange range)
{
  TdmResidency **residency = &((TdmState *) self)->residency;

  if (g_once_init_enter (residency))
    g_once_init_leave (residency, residency_new (self));

  TdmPlacement below = sum_below (self, range.base);
  TdmPlacement placement = sum_below (self, tdm_range_end (range));
  placement.unmapped = range.size;
  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    {
      placement.heaps[heap] -= below.heaps[heap];
      placement.unmapped -= placement.heaps[heap];
    }
  return placement;
}

TdmPlacement
tdm_state_get_resource_placement (const TdmState *self, const TdmLiveResource *resource)
{
  TdmRange held = tdm_state_get_held_range (self, resource);
  TdmPlacement placement = tdm_state_get_placement (self, held);

  placement.unmapped += resource->range.size - held.size;
  return placement;
}

TdmHeap
tdm_placement_get_main_heap (const TdmPlacement *self)
{
  TdmHeap main = 0;

  for (TdmHeap heap = 1; heap < TDM_N_HEAPS; heap++)
    if (self->heaps[heap] > self->heaps[main])
      main = heap;
  return self->heaps[main] > 0 ? main : TDM_N_HEAPS;
}

uint64_t
tdm_placement_get_misplaced (const TdmPlacement *self, TdmHeap preferred)
{
  uint64_t misplaced = 0;

  for (TdmHeap heap = 0; preferred != TDM_HEAP_UNSPECIFIED && heap < TDM_N_HEAPS; heap++)
    misplaced += heap != preferred ? self->heaps[heap] : 0;
  return misplaced;
}
