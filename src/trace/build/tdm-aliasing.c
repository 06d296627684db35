/* SPDX-License-Identifier: MIT */

/* Most bindings never overlap another and simply count their size. For each allocation, a cheap first
 * pass marks those that might as contested, and only they go through the coverage tree. */

#include <stdatomic.h>

#include "build/tdm-coverage.h"
#include "build/tdm-stages.h"
#include "tdm-ordered-map.h"
#include "tdm-parallel.h"
#include "tdm-sort.h"

#define PREFETCH_DISTANCE 12
#define LEAVES_IN_CACHE 2048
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

/* A contested binding, between two of its allocation's edges. */
typedef struct
{
  uint32_t edges[2];
  TdmInstant from;
  TdmUsage usage;
} Contender;

typedef struct
{
  const TdmBuilder *builder;
  uint32_t allocation;
  Contender *contenders; /* in order of their start */
  size_t n_contenders;
  TdmPair *endings; /* the instant at which each ends, and its number */
  TdmCoverage coverage;
  TdmUsage usages[TDM_N_USAGES]; /* of each level */
  size_t levels[TDM_N_USAGES];   /* of each usage */
  uint64_t reported[TDM_N_USAGES];
} Contest;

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

/* Numbers the usages that occur and the distinct edges, and sets up the tree over them. */
static bool
prepare_contest (Contest *self, const uint32_t *members)
{
  const TdmTrace *trace = self->builder->trace;
  size_t n_corners = 2 * self->n_contenders;
  tdm_autodiscard TdmPair *corners = tdm_try_new (TdmPair, n_corners);
  tdm_autodiscard uint64_t *edges = tdm_try_new (uint64_t, n_corners);
  bool occurs[TDM_N_USAGES] = { false };
  size_t n_edges = 0;
  size_t n_levels = 0;

  if (corners == NULL || edges == NULL)
    return false;
  for (uint32_t i = 0; i < self->n_contenders; i++)
    {
      const TdmBinding *binding = &trace->bindings[members[i]];
      TdmRange range = tdm_trace_get_held_range (trace, binding);

      __builtin_prefetch (&trace->bindings[members[MIN (i + PREFETCH_DISTANCE, self->n_contenders - 1)]]);
      self->contenders[i] = (Contender){ .from = binding->life.from, .usage = binding->usage };
      self->endings[i] = (TdmPair){ tdm_trace_get_held_span (trace, binding).to, i };
      corners[2 * (size_t) i] = (TdmPair){ range.base, 2 * i };
      corners[2 * (size_t) i + 1] = (TdmPair){ tdm_range_end (range), 2 * i + 1 };
      occurs[binding->usage] = true;
    }
  tdm_sort_pairs (self->endings, self->n_contenders);
  tdm_sort_pairs (corners, n_corners);

  for (size_t i = 0; i < n_corners; i++)
    {
      if (i == 0 || corners[i].key != corners[i - 1].key)
        edges[n_edges++] = corners[i].key;
      self->contenders[corners[i].value / 2].edges[corners[i].value % 2] = n_edges - 1;
    }
  for (TdmUsage usage = 0; usage < TDM_N_USAGES; usage++)
    if (occurs[usage])
      {
        self->usages[n_levels] = usage;
        self->levels[usage] = n_levels++;
      }
  return tdm_coverage_init (&self->coverage, edges, n_edges, n_levels);
}

static void
cover (Contest *self, const Contender *contender, int change)
{
  tdm_coverage_update (&self->coverage, contender->edges[0], contender->edges[1],
                       self->levels[contender->usage], change);
}

static void
prefetch_cover (const Contest *self, const Contender *contender)
{
  tdm_coverage_prefetch (&self->coverage, contender->edges[0], contender->edges[1],
                         self->levels[contender->usage]);
}

/* The contender that ends @ended-th, or the last to end. */
static const Contender *
get_ending (const Contest *self, size_t ended)
{
  return &self->contenders[self->endings[MIN (ended, self->n_contenders - 1)].value];
}

static void
end_contender (Contest *self, size_t ended)
{
  __builtin_prefetch (get_ending (self, ended + PREFETCH_DISTANCE));
  if (self->coverage.leaves > LEAVES_IN_CACHE)
    prefetch_cover (self, get_ending (self, ended + 1));
  cover (self, get_ending (self, ended), -1);
}

static void
start_contender (Contest *self, size_t started)
{
  if (self->coverage.leaves > LEAVES_IN_CACHE && started + 1 < self->n_contenders)
    prefetch_cover (self, &self->contenders[started + 1]);
  cover (self, &self->contenders[started], +1);
}

static bool
report_changes (Contest *self, TdmInstant instant, TdmVector *changes)
{
  if (!tdm_vector_reserve (changes, TDM_N_USAGES, sizeof (TdmAliasChange)))
    return false;
  for (size_t level = 0; level < self->coverage.levels; level++)
    {
      uint64_t bytes = tdm_coverage_get (&self->coverage, level);

      ((TdmAliasChange *) changes->items)[changes->length] =
          (TdmAliasChange){ instant, self->allocation, (int64_t) (bytes - self->reported[level]),
                            self->usages[level] };
      changes->length += bytes != self->reported[level];
      self->reported[level] = bytes;
    }
  return true;
}

static inline TdmInstant
get_next_instant (const Contest *self, size_t started, size_t ended)
{
  return MIN (started < self->n_contenders ? self->contenders[started].from : TDM_NEVER,
              ended < self->n_contenders ? self->endings[ended].key : TDM_NEVER);
}

static bool
run_contest (Contest *self, TdmVector *changes)
{
  for (size_t started = 0, ended = 0; !tdm_load_is_cancelled (self->builder->load, started + ended);)
    {
      TdmInstant now = get_next_instant (self, started, ended);

      if (now == TDM_NEVER)
        break;
      if (self->endings[ended].key == now)
        end_contender (self, ended++);
      else
        start_contender (self, started++);
      if (get_next_instant (self, started, ended) != now && !report_changes (self, now, changes))
        return false;
    }
  return true;
}

/* Keeps only the contested ones of @members, and counts their bytes. */
static bool
resolve_contested (const TdmBuilder *builder, uint32_t allocation, uint32_t *members, size_t n_members,
                   TdmVector *changes)
{
  Contest contest = { builder, allocation };

  for (size_t i = 0; i < n_members; i++)
    if (builder->trace->bindings[members[i]].contested)
      members[contest.n_contenders++] = members[i];
  if (g_cancellable_is_cancelled (builder->load->cancellable))
    return true;

  tdm_autodiscard Contender *contenders = contest.contenders = tdm_try_new (Contender, contest.n_contenders);
  tdm_autodiscard TdmPair *endings = contest.endings = tdm_try_new (TdmPair, contest.n_contenders);
  bool resolved = contenders != NULL && endings != NULL && prepare_contest (&contest, members)
                  && run_contest (&contest, changes);
  tdm_coverage_clear (&contest.coverage);
  return resolved;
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
