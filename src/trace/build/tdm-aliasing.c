/* SPDX-License-Identifier: MIT */

/* Most bindings never overlap another and simply count their size. For each allocation, a cheap first
 * pass marks those that might as contested, and only they go through the coverage tree. */

#include <stdatomic.h>

#include "build/tdm-stages.h"
#include "index/tdm-contest.h"
#include "tdm-ordered-map.h"
#include "tdm-parallel.h"

#define PREFETCH_DISTANCE 12

#define TURN_WORDS 32 /* of the builder's cuts */

typedef struct
{
  TdmBuilder *builder;
  atomic_size_t next; /* in the trace's bindings by allocation */
  atomic_bool out_of_memory;
} Work;

/* A binding, or the hull of several that overlap, until the last of them ends. */
typedef struct
{
  uint64_t base;
  uint64_t end;
  TdmInstant until;
  uint32_t binding; /* the latest; any others are marked already */
} Claim;

/* Removes the claims that @claim lands on, and merges into it those that still hold. Returns the place of
 * the one at its base, which stays in @map to be overwritten, or TDM_NONE. */
static inline uint32_t
clear_ground (TdmBinding *bindings, TdmOrderedMap *map, const Claim *claims, Claim *claim)
{
  TdmBinding *binding = &bindings[claim->binding];

  for (uint64_t cleared_from = claim->end; cleared_from > claim->base;)
    {
      uint32_t found = tdm_ordered_map_seek (map, cleared_from - 1);

      if (found == TDM_NONE || claims[found].end <= claim->base)
        break;

      const Claim *other = &claims[found];
      if (other->until > binding->life.from)
        {
          binding->contested = bindings[other->binding].contested = true;
          *claim = (Claim){ MIN (claim->base, other->base), MAX (claim->end, other->end),
                            MAX (claim->until, other->until), claim->binding };
        }
      if (other->base == claim->base)
        return found;
      tdm_ordered_map_remove (map, other->base);
      cleared_from = other->base;
    }
  return TDM_NONE;
}

/* @claims has room for each of the @members. Ended claims stay in @map until a new one lands on them.
 * Sets *@any if a binding is contested. */
static bool
mark_contested (const TdmBuilder *builder, const uint32_t *members, size_t n_members, TdmOrderedMap *map,
                Claim *claims, bool *any)
{
  const TdmTrace *trace = builder->trace;
  uint32_t n_claims = 0;

  tdm_ordered_map_reset (map);
  for (uint32_t i = 0; i < n_members && !tdm_load_is_cancelled (builder->load, i + 1); i++)
    {
      const TdmBinding *binding = &trace->bindings[members[i]];
      const TdmBinding *ahead = &trace->bindings[members[MIN (i + PREFETCH_DISTANCE, n_members - 1)]];

      __builtin_prefetch (&ahead->life);
      __builtin_prefetch (&ahead->allocation);
      if (!tdm_binding_holds_bytes (trace, binding))
        continue;

      TdmRange range = tdm_trace_get_held_range (trace, binding);
      Claim claim = { range.base, tdm_range_end (range), tdm_trace_get_held_span (trace, binding).to,
                      members[i] };

      uint32_t place = clear_ground (trace->bindings, map, claims, &claim);
      if (place == TDM_NONE && !tdm_ordered_map_set (map, claim.base, place = n_claims++))
        return false;
      claims[place] = claim;
      *any |= binding->contested;
    }
  return true;
}

/* Counts the bytes of the contested ones of @members, with a level for each usage that occurs. */
static bool
resolve_contested (const TdmBuilder *builder, uint32_t allocation, const uint32_t *members, size_t n_members,
                   TdmVector *changes)
{
  const TdmTrace *trace = builder->trace;
  tdm_autodiscard TdmContender *contenders = tdm_try_new (TdmContender, n_members);
  TdmContest contest = { allocation, contenders };
  uint32_t occurring = 0;

  if (contenders == NULL)
    return false;
  for (size_t i = 0; i < n_members; i++)
    {
      const TdmBinding *binding = &trace->bindings[members[i]];

      __builtin_prefetch (&trace->bindings[members[MIN (i + PREFETCH_DISTANCE, n_members - 1)]]);
      if (!binding->contested)
        continue;
      contenders[contest.n_contenders++] =
          (TdmContender){ tdm_trace_get_held_range (trace, binding), tdm_trace_get_held_span (trace, binding),
                          binding->usage };
      occurring |= 1u << binding->usage;
    }
  for (size_t i = 0; i < contest.n_contenders; i++)
    contenders[i].level = __builtin_popcount (occurring & ((1u << contenders[i].level) - 1));
  for (; occurring != 0; occurring &= occurring - 1)
    contest.tags[contest.n_levels++] = __builtin_ctz (occurring);
  return g_cancellable_is_cancelled (builder->load->cancellable)
         || tdm_contest_run (&contest, changes, builder->load->cancellable);
}

/* Takes the next bindings that no thread has: enough of them to be worth the taking, and up to a cut. */
static bool
take_turn (Work *work, size_t *first, size_t *end)
{
  const TdmBuilder *builder = work->builder;
  size_t length = builder->trace->n_bindings;

  *first = work->next;
  do
    {
      size_t word = *first / 64 + TURN_WORDS;

      while (word * 64 < length && builder->cuts[word] == 0)
        word++;
      *end = word * 64 < length ? word * 64 + __builtin_ctzll (builder->cuts[word]) : length;
    }
  while (!atomic_compare_exchange_weak (&work->next, first, *end));
  return *first < *end && !work->out_of_memory && !g_cancellable_is_cancelled (builder->load->cancellable);
}

static void
resolve_allocations (size_t thread, void *data)
{
  Work *work = data;
  const TdmBuilder *builder = work->builder;
  g_auto (TdmOrderedMap) map = { 0 };
  g_auto (TdmVector) claims = { 0 };
  TdmVector changes = { 0 };

  for (size_t first, end; take_turn (work, &first, &end);)
    for (size_t n_members; first < end; first += n_members)
      {
        const uint32_t *members = builder->trace->by_allocation + first;
        uint32_t allocation = builder->trace->bindings[*members].allocation;
        bool any = false;

        n_members = MIN (end - first,
                         (size_t) (tdm_trace_get_bindings_in (builder->trace, allocation).end - members));

        if (n_members > 1
            && (!tdm_vector_reserve (&claims, n_members, sizeof (Claim))
                || !mark_contested (builder, members, n_members, &map, claims.items, &any)
                || (any && !resolve_contested (builder, allocation, members, n_members, &changes))))
          work->out_of_memory = true;
      }
  builder->alias_changes[thread] = changes;
}

bool
tdm_builder_resolve_aliasing (TdmBuilder *self)
{
  Work work = { self, self->trace->binding_starts[1] };

  self->n_alias_vectors = tdm_parallel_width ();
  self->alias_changes = g_new0 (TdmVector, self->n_alias_vectors);
  tdm_parallel_run (self->n_alias_vectors, resolve_allocations, &work);

  return !work.out_of_memory || tdm_fail_no_memory (self->load->error);
}
