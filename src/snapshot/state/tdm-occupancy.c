/* SPDX-License-Identifier: MIT */

#include "tdm-occupancy.h"

#define PREFETCH_DISTANCE 16

/* A resource over the sweep's position. */
typedef struct
{
  uint64_t rank; /* its usage, then its size: the lower wins */
  uint64_t end;
  TdmLiveResource *resource;
} Bid;

/* A binary heap whose first bid wins. Bids that have ended leave only when they come first. */
typedef struct
{
  Bid *bids;
  size_t length;
} Auction;

static inline bool
wins (const Bid *a, const Bid *b)
{
  return a->rank < b->rank || (a->rank == b->rank && a->resource > b->resource);
}

static void
add_bid (Auction *self, Bid bid)
{
  size_t at = self->length++;

  for (; at > 0 && wins (&bid, &self->bids[(at - 1) / 2]); at = (at - 1) / 2)
    self->bids[at] = self->bids[(at - 1) / 2];
  self->bids[at] = bid;
}

static void
drop_winner (Auction *self)
{
  Bid last = self->bids[--self->length];
  size_t at = 0;

  for (size_t child; (child = 2 * at + 1) < self->length; at = child)
    {
      child += child + 1 < self->length && wins (&self->bids[child + 1], &self->bids[child]);
      if (!wins (&self->bids[child], &last))
        break;
      self->bids[at] = self->bids[child];
    }
  self->bids[at] = last;
}

/* Hands out the bytes from *@position up to @limit. Whatever no bid covers is one gap. */
static void
sweep (Auction *auction, TdmLiveAllocation *allocation, uint64_t *position, uint64_t limit)
{
  while (auction->length > 0 && *position < limit)
    {
      const Bid *winner = auction->bids;
      uint64_t end = CLAMP (winner->end, *position, limit);

      winner->resource->counted += end - *position;
      allocation->bound += end - *position;
      *position = end;
      if (winner->end <= end)
        drop_winner (auction);
    }
  allocation->n_gaps += *position < limit;
  allocation->largest_gap = MAX (allocation->largest_gap, limit - *position);
  *position = limit;
}

static void
count_allocation (TdmState *state, TdmLiveAllocation *allocation, Auction *auction)
{
  const uint32_t *members = state->members + allocation->first_member;
  uint64_t position = allocation->range.base;
  TdmLiveResource *furthest = NULL;
  uint64_t reach = 0;

  auction->length = 0;
  for (uint32_t i = 0; i < allocation->n_members; i++)
    {
      TdmLiveResource *resource = &state->resources[members[i]];
      TdmRange held = tdm_range_intersect (resource->range, allocation->range);

      __builtin_prefetch (&state->resources[members[MIN (i + PREFETCH_DISTANCE, allocation->n_members - 1)]]);
      if (held.size == 0)
        continue;
      sweep (auction, allocation, &position, held.base);
      add_bid (auction, (Bid){ (uint64_t) resource->usage << 56 | resource->range.size, tdm_range_end (held),
                               resource });
      allocation->saved += held.size;
      if (furthest != NULL && held.base < reach)
        resource->aliased = furthest->aliased = true;
      if (tdm_range_end (held) > reach)
        {
          reach = tdm_range_end (held);
          furthest = resource;
        }
    }
  sweep (auction, allocation, &position, tdm_range_end (allocation->range));
  allocation->saved -= allocation->bound;
}

void
tdm_state_count_bytes (TdmState *self)
{
  g_autofree Bid *bids = g_new (Bid, self->n_resources + 1);
  Auction auction = { bids };

  for (uint32_t row = 0; row < self->n_allocations; row++)
    count_allocation (self, &self->allocations[row], &auction);
}

GArray *
tdm_state_get_gaps (const TdmState *self, const TdmLiveAllocation *allocation)
{
  GArray *gaps = g_array_sized_new (FALSE, FALSE, sizeof (TdmRange), allocation->n_gaps);
  uint64_t reach = allocation->range.base;

  for (uint32_t i = 0; i <= allocation->n_members; i++)
    {
      bool past_end = i == allocation->n_members;
      TdmRange held = past_end ? (TdmRange){ tdm_range_end (allocation->range), 0 }
                               : tdm_state_get_held_range (self, tdm_state_get_member (self, allocation, i));

      if (held.size == 0 && !past_end)
        continue;
      if (held.base > reach)
        g_array_append_vals (gaps, &(TdmRange){ reach, held.base - reach }, 1);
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
