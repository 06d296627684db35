/* SPDX-License-Identifier: MIT */

#include "tdm-occupancy.h"

#include "tdm-layers.h"
#include "tdm-sort.h"

#define PREFETCH_DISTANCE 16

static void
add_gap (TdmLiveAllocation *allocation, uint64_t size)
{
  allocation->n_gaps++;
  allocation->largest_gap = MAX (allocation->largest_gap, size);
  allocation->bound -= size;
}

/* Finds the gaps and the aliased members, and charges each member with all its bytes. */
static void
walk_members (TdmState *state, TdmLiveAllocation *allocation)
{
  const uint32_t *members = state->members + allocation->first_member;
  TdmLiveResource *furthest = NULL;
  uint64_t reach = allocation->range.base;
  uint64_t sum = 0;

  allocation->bound = allocation->range.size;
  for (uint32_t i = 0; i < allocation->n_members; i++)
    {
      TdmLiveResource *resource = &state->resources[members[i]];
      TdmRange held = tdm_range_intersect (resource->range, allocation->range);

      __builtin_prefetch (&state->resources[members[MIN (i + PREFETCH_DISTANCE, allocation->n_members - 1)]]);
      if (held.size == 0)
        continue;
      resource->counted = held.size;
      sum += held.size;
      if (held.base > reach)
        add_gap (allocation, held.base - reach);
      else if (furthest != NULL && held.base < reach)
        resource->aliased = furthest->aliased = true;
      if (tdm_range_end (held) > reach)
        {
          reach = tdm_range_end (held);
          furthest = resource;
        }
    }
  if (reach < tdm_range_end (allocation->range))
    add_gap (allocation, tdm_range_end (allocation->range) - reach);
  allocation->saved = sum - allocation->bound;
}

/* The allocation's aliased members (TdmLayer), each covering those after it. */
static GArray *
list_aliased (const TdmState *state, const TdmLiveAllocation *allocation)
{
  g_autofree TdmPair *order = g_new (TdmPair, allocation->n_members);
  uint32_t length = 0;

  for (uint32_t i = 0; i < allocation->n_members; i++)
    {
      uint32_t row = state->members[allocation->first_member + i];

      if (state->resources[row].aliased)
        order[length++] = (TdmPair){ .key = state->n_resources - row, .value = row };
    }
  /* The second sort keeps the order of equals, in which the later resource then comes first. */
  tdm_sort_pairs (order, length);
  for (uint32_t i = 0; i < length; i++)
    order[i].key = tdm_get_alias_rank (state->resources[order[i].value].usage,
                                       state->resources[order[i].value].range.size);
  tdm_sort_pairs (order, length);

  GArray *layers = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (TdmLayer)), length);

  for (uint32_t i = 0; i < length; i++)
    g_array_index (layers, TdmLayer, i) = (TdmLayer){
      .range = tdm_range_intersect (state->resources[order[i].value].range, allocation->range),
      .item = order[i].value,
    };
  return layers;
}

/* Leaves each aliased member only the bytes that no other covers. */
static void
charge_aliased (TdmState *state, const TdmLiveAllocation *allocation)
{
  g_autoptr (GArray) layers = list_aliased (state, allocation);
  g_autoptr (GArray) parts = tdm_layers_flatten (layers);

  for (guint i = 0; i < layers->len; i++)
    state->resources[g_array_index (layers, TdmLayer, i).item].counted = 0;
  for (guint i = 0; i < parts->len; i++)
    state->resources[g_array_index (parts, TdmLayer, i).item].counted +=
        g_array_index (parts, TdmLayer, i).range.size;
}

void
tdm_state_count_bytes (TdmState *self)
{
  for (uint32_t row = 0; row < self->n_allocations; row++)
    {
      walk_members (self, &self->allocations[row]);
      if (self->allocations[row].saved > 0)
        charge_aliased (self, &self->allocations[row]);
    }
}

GArray *
tdm_state_get_gaps (const TdmState *self, const TdmLiveAllocation *allocation)
{
  GArray *gaps = g_array_sized_new (FALSE, FALSE, sizeof (TdmRange), allocation->n_gaps);
  uint64_t reach = allocation->range.base;

  for (uint32_t i = 0; i <= allocation->n_members; i++)
    {
      bool past_end = i == allocation->n_members;
      TdmRange held = past_end ? (TdmRange){ .base = tdm_range_end (allocation->range), .size = 0 }
                               : tdm_state_get_held_range (self, tdm_state_get_member (self, allocation, i));

      if (held.size == 0 && !past_end)
        continue;
      if (held.base > reach)
        g_array_append_vals (gaps, &(TdmRange){ .base = reach, .size = held.base - reach }, 1);
      reach = MAX (reach, tdm_range_end (held));
    }
  return gaps;
}

GArray *
tdm_state_get_overlaps (const TdmState *self, uint32_t row)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  const TdmLiveResource *resource = &self->resources[row];

  for (uint32_t i = 0; resource->aliased && i < self->allocations[resource->allocation].n_members; i++)
    {
      uint32_t other = self->members[self->allocations[resource->allocation].first_member + i];

      if (other != row
          && tdm_range_intersect (tdm_state_get_held_range (self, resource), self->resources[other].range)
                     .size
                 > 0)
        g_array_append_val (rows, other);
    }
  return rows;
}

uint8_t *
tdm_state_assign_lanes (const TdmState *self, const TdmLiveAllocation *allocation, uint8_t max_lanes,
                        uint8_t *n_lanes)
{
  uint8_t *lanes = g_new0 (uint8_t, allocation->n_members + 1);
  uint64_t reach[UINT8_MAX] = { 0 };

  *n_lanes = 1;
  for (uint32_t i = 0; allocation->saved > 0 && i < allocation->n_members; i++)
    {
      TdmRange range = tdm_state_get_member (self, allocation, i)->range;

      while (range.size > 0 && lanes[i] + 1 < max_lanes && reach[lanes[i]] > range.base)
        lanes[i]++;
      reach[lanes[i]] = MAX (reach[lanes[i]], tdm_range_end (range));
      *n_lanes = MAX (*n_lanes, lanes[i] + 1);
    }
  return lanes;
}
