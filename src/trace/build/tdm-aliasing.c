/* SPDX-License-Identifier: MIT */

/* Most bindings never overlap another and simply count their size. For each allocation, a cheap first
 * pass marks those that might as contested, and only they go through the coverage tree. */

#include <stdatomic.h>

#include "build/tdm-stages.h"
#include "index/tdm-contest.h"
#include "tdm-ordered-map.h"
#include "tdm-parallel.h"

#define PREFETCH_DISTANCE 12

#define TURN_SIZE 256 /* in allocations or in bindings, whichever comes first */

typedef struct
{
  TdmBuilder *builder;
  atomic_size_t next_allocation;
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

static bool
holds_bytes (const TdmTrace *trace, const TdmBinding *binding)
{
  TdmSpan span = tdm_trace_get_held_span (trace, binding);

  return span.from < span.to && binding->size > 0 && !binding->hidden && binding->usage != TDM_USAGE_HEAP;
}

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
      TdmRange range = tdm_trace_get_held_range (trace, binding);
      Claim claim = { range.base, tdm_range_end (range), tdm_trace_get_held_span (trace, binding).to,
                      members[i] };

      __builtin_prefetch (&ahead->life);
      __builtin_prefetch (&ahead->allocation);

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

/* Takes the next allocations that no thread has: enough of them to be worth the taking. */
static bool
take_allocations (Work *work, size_t *first, size_t *end)
{
  const TdmBuilder *builder = work->builder;
  size_t next = work->next_allocation;

  do
    for (*first = *end = next; *end < builder->trace->n_allocations && *end - next < TURN_SIZE
                               && builder->member_starts[*end] - builder->member_starts[next] < TURN_SIZE;)
      ++*end;
  while (!atomic_compare_exchange_weak (&work->next_allocation, &next, *end));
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

  for (size_t allocation, end; take_allocations (work, &allocation, &end);)
    for (; allocation < end; allocation++)
      {
        uint32_t *members = builder->members + builder->member_starts[allocation];
        size_t n_members = builder->member_starts[allocation + 1] - builder->member_starts[allocation];
        bool any = false;

        if (n_members > 1
            && (!tdm_vector_reserve (&claims, n_members, sizeof (Claim))
                || !mark_contested (builder, members, n_members, &map, claims.items, &any)
                || (any && !resolve_contested (builder, allocation, members, n_members, &changes))))
          work->out_of_memory = true;
      }
  builder->alias_changes[thread] = changes;
}

bool
tdm_builder_group_bindings (TdmBuilder *self)
{
  const TdmTrace *trace = self->trace;
  uint32_t *starts = self->member_starts = tdm_try_new (uint32_t, (size_t) trace->n_allocations + 2);
  uint32_t *members = self->members = tdm_try_new (uint32_t, trace->n_bindings);

  if (starts == NULL || members == NULL)
    return false;

  /* A counting sort, which leaves each start one place lower than it counted it. */
  for (uint32_t i = 0; i < trace->n_bindings && !tdm_load_is_cancelled (self->load, i); i++)
    if (holds_bytes (trace, &trace->bindings[i]))
      starts[trace->bindings[i].allocation + 2]++;
  for (size_t i = 2; i < (size_t) trace->n_allocations + 2; i++)
    starts[i] += starts[i - 1];
  for (uint32_t i = 0; i < trace->n_bindings && !tdm_load_is_cancelled (self->load, i); i++)
    if (holds_bytes (trace, &trace->bindings[i]))
      members[starts[trace->bindings[i].allocation + 1]++] = i;
  return true;
}

bool
tdm_builder_resolve_aliasing (TdmBuilder *self)
{
  Work work = { self };

  self->n_alias_vectors = tdm_parallel_width ();
  self->alias_changes = g_new0 (TdmVector, self->n_alias_vectors);
  tdm_parallel_run (self->n_alias_vectors, resolve_allocations, &work);
  g_clear_pointer (&self->members, g_free);
  g_clear_pointer (&self->member_starts, g_free);
  return !work.out_of_memory || tdm_fail_no_memory (self->load->error);
}
