/* SPDX-License-Identifier: MIT */

#include "summary/tdm-reserve.h"

#include <glib/gi18n.h>

/* The cache rounds every request up to a multiple of this. */
#define GRANULE 512
/* Requests above this have segments of their own, where a rest no larger is left in the block. */
#define LARGEST_SMALL_BLOCK (UINT64_C (1) << 20)

const TdmWord tdm_reserve_words[TDM_N_RESERVE_CAUSES] = {
  [TDM_RESERVE_FRAGMENTS] = { .key = "fragments",
                              .title = N_ ("Fragments"),
                              .explanation = N_ ("Free blocks beside live tensors") },
  [TDM_RESERVE_FREE_SEGMENTS] = { .key = "free_segments",
                                  .title = N_ ("Free segments"),
                                  .explanation = N_ ("Cached for reuse; empty_cache() would release them") },
  [TDM_RESERVE_POOLS] = { .key = "private_pools",
                          .title = N_ ("Free in private pools"),
                          .explanation = N_ ("Kept for CUDA graphs or a MemPool") },
  [TDM_RESERVE_ROUNDING] = { .key = "rounding",
                             .title = N_ ("Rounding"),
                             .explanation = N_ ("Blocks are a little larger than their tensors") },
  [TDM_RESERVE_WAITING] = { .key = "pending_frees",
                            .title = N_ ("Pending frees"),
                            .explanation = N_ (
                                "Freed tensors that another stream may still use. Graphs and lists count them in their roles") },
};

static void
add (TdmReserve *self, TdmReserveCause cause, uint64_t size)
{
  self->sizes[cause] += size;
  if (size > 0)
    self->counts[cause]++;
}

/* How much of the @gap after a tensor of that @size belongs to its block. */
static uint64_t
get_rounding (uint64_t size, uint64_t gap)
{
  uint64_t padding = MIN ((GRANULE - size % GRANULE) % GRANULE, gap);

  return size > LARGEST_SMALL_BLOCK && gap - padding <= LARGEST_SMALL_BLOCK ? gap : padding;
}

static void
add_allocation (TdmReserve *self, const TdmState *state, const TdmLiveAllocation *allocation)
{
  TdmReserveCause cause = allocation->n_members > 0 ? TDM_RESERVE_FRAGMENTS : TDM_RESERVE_FREE_SEGMENTS;
  uint64_t position = allocation->range.base;
  uint64_t previous_size = 0;

  if (state->trace->allocations[allocation->id].is_private)
    cause = TDM_RESERVE_POOLS;
  for (uint32_t i = 0; i <= allocation->n_members; i++)
    {
      TdmRange next = i < allocation->n_members
                          ? tdm_state_get_held_range (state, tdm_state_get_member (state, allocation, i))
                          : (TdmRange){ .base = tdm_range_end (allocation->range) };
      uint64_t gap = MAX (next.base, position) - position;
      uint64_t rounding = get_rounding (previous_size, gap);

      add (self, TDM_RESERVE_ROUNDING, rounding);
      add (self, cause, gap - rounding);
      position = MAX (position, tdm_range_end (next));
      previous_size = next.size;
    }
}

TdmReserve
tdm_reserve_measure (const TdmState *state)
{
  TdmReserve self = { 0 };

  for (uint32_t row = 0; row < state->n_allocations; row++)
    add_allocation (&self, state, &state->allocations[row]);
  for (uint32_t row = 0; row < state->n_resources; row++)
    if (tdm_state_is_waiting (state, &state->resources[row]))
      add (&self, TDM_RESERVE_WAITING, state->resources[row].counted);
  return self;
}
