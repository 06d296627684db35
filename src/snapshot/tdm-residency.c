/* SPDX-License-Identifier: MIT */

#include "tdm-residency.h"

#include "tdm-sort.h"

/* The live mappings by address, with running sums, so that a range costs two searches. */
struct _TdmResidency
{
  size_t length;
  uint64_t *bases;
  uint32_t *mappings;
  TdmPlacement *before; /* the sum of all mappings before each */
};

static TdmResidency *
residency_new (const TdmState *state)
{
  const TdmTrace *trace = state->trace;
  g_autoptr (GArray) live = tdm_span_index_find (&trace->live_mappings, state->time.instant);
  g_autofree TdmPair *order = g_new (TdmPair, live->len + 1);
  TdmResidency *self = g_new (TdmResidency, 1);

  *self = (TdmResidency){ live->len, g_new (uint64_t, live->len), g_new (uint32_t, live->len),
                          g_new0 (TdmPlacement, live->len + 1) };
  for (guint i = 0; i < live->len; i++)
    order[i] = (TdmPair){ trace->mappings[g_array_index (live, uint32_t, i)].range.base,
                          g_array_index (live, uint32_t, i) };
  tdm_sort_pairs (order, live->len);

  for (guint i = 0; i < live->len; i++)
    {
      const TdmMapping *mapping = &trace->mappings[order[i].value];

      self->bases[i] = order[i].key;
      self->mappings[i] = order[i].value;
      self->before[i + 1] = self->before[i];
      tdm_system_split_by_heap (&trace->container.system,
                                (TdmRange){ mapping->physical, mapping->range.size },
                                self->before[i + 1].heaps);
    }
  return self;
}

void
tdm_residency_free (TdmResidency *self)
{
  g_free (self->bases);
  g_free (self->mappings);
  g_free (self->before);
  g_free (self);
}

/* Everything that is mapped below @address. */
static TdmPlacement
sum_below (const TdmState *state, uint64_t address)
{
  const TdmResidency *self = state->residency;
  size_t begun = tdm_count_up_to (self->bases, self->length, address);

  if (begun == 0)
    return self->before[0];

  const TdmMapping *last = &state->trace->mappings[self->mappings[begun - 1]];
  TdmPlacement sum = self->before[begun - 1];
  tdm_system_split_by_heap (&state->trace->container.system,
                            (TdmRange){ last->physical, MIN (address - last->range.base, last->range.size) },
                            sum.heaps);
  return sum;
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
