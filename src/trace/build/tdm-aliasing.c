/* SPDX-License-Identifier: MIT */

/* Most bindings never overlap another and simply count their size. For each allocation, a cheap first
 * pass marks those that may overlap, and only they go through the coverage tree. */

#include <stdatomic.h>

#include "build/tdm-stages.h"
#include "index/tdm-overlaps.h"
#include "tdm-ordered-map.h"
#include "tdm-parallel.h"

#define PREFETCH_DISTANCE 12

#define BATCH_WORDS 32 /* of the builder's cuts */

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
} Extent;

/* Removes the extents that @extent lands on, and merges into it those that still hold. Returns the place of
 * the one at its base, which stays in @map to be overwritten, or TDM_NONE. */
static inline uint32_t
merge_overlapped (TdmBinding *bindings, TdmOrderedMap *map, const Extent *extents, Extent *extent)
{
  TdmBinding *binding = &bindings[extent->binding];

  for (uint64_t cleared_from = extent->end; cleared_from > extent->base;)
    {
      uint32_t found = tdm_ordered_map_seek (map, cleared_from - 1);

      if (found == TDM_NONE || extents[found].end <= extent->base)
        break;

      const Extent *other = &extents[found];
      if (other->until > binding->life.from)
        {
          binding->may_overlap = bindings[other->binding].may_overlap = true;
          *extent = (Extent){
            .base = MIN (extent->base, other->base),
            .end = MAX (extent->end, other->end),
            .until = MAX (extent->until, other->until),
            .binding = extent->binding,
          };
        }
      if (other->base == extent->base)
        return found;
      tdm_ordered_map_remove (map, other->base);
      cleared_from = other->base;
    }
  return TDM_NONE;
}

/* @extents has room for each of the @members. Ended extents stay in @map until a new one lands on them.
 * Sets *@any if a binding may overlap another. */
static bool
mark_overlapping (const TdmBuilder *builder, const uint32_t *members, size_t n_members, TdmOrderedMap *map,
                  Extent *extents, bool *any)
{
  const TdmTrace *trace = builder->trace;
  uint32_t n_extents = 0;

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
      Extent extent = {
        .base = range.base,
        .end = tdm_range_end (range),
        .until = tdm_trace_get_held_span (trace, binding).to,
        .binding = members[i],
      };

      uint32_t place = merge_overlapped (trace->bindings, map, extents, &extent);

      if (place == TDM_NONE)
        {
          place = n_extents++;
          if (!tdm_ordered_map_set (map, extent.base, place))
            return false;
        }
      extents[place] = extent;
      *any |= binding->may_overlap;
    }
  return true;
}

/* Counts the bytes of the marked ones of @members, with a level for each usage that occurs. */
static bool
resolve_overlapping (const TdmBuilder *builder, uint32_t allocation, const uint32_t *members,
                     size_t n_members, TdmVector *changes)
{
  const TdmTrace *trace = builder->trace;
  tdm_autodiscard TdmLiveRange *ranges = tdm_try_new (TdmLiveRange, n_members);
  TdmOverlaps overlaps = { .allocation = allocation, .ranges = ranges };
  bool occurs[TDM_N_USAGES] = { 0 };
  uint32_t levels[TDM_N_USAGES] = { 0 };

  if (ranges == NULL)
    return false;
  for (size_t i = 0; i < n_members; i++)
    {
      const TdmBinding *binding = &trace->bindings[members[i]];

      __builtin_prefetch (&trace->bindings[members[MIN (i + PREFETCH_DISTANCE, n_members - 1)]]);
      if (!binding->may_overlap)
        continue;
      ranges[overlaps.n_ranges++] = (TdmLiveRange){
        .range = tdm_trace_get_held_range (trace, binding),
        .span = tdm_trace_get_held_span (trace, binding),
        .level = binding->usage,
      };
      occurs[binding->usage] = true;
    }
  for (TdmUsage usage = 0; usage < TDM_N_USAGES; usage++)
    if (occurs[usage])
      {
        levels[usage] = overlaps.n_levels;
        overlaps.tags[overlaps.n_levels++] = usage;
      }
  for (size_t i = 0; i < overlaps.n_ranges; i++)
    ranges[i].level = levels[ranges[i].level];
  return g_cancellable_is_cancelled (builder->load->cancellable)
         || tdm_overlaps_resolve (&overlaps, changes, builder->load->cancellable);
}

/* Takes the next bindings that no thread has: enough of them to be worth the taking, and up to a cut. */
static bool
take_batch (Work *work, size_t *first, size_t *end)
{
  const TdmBuilder *builder = work->builder;
  size_t length = builder->trace->n_bindings;

  *first = work->next;
  do
    {
      size_t word = *first / 64 + BATCH_WORDS;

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
  g_auto (TdmVector) extents = { 0 };
  TdmVector changes = { 0 };

  for (size_t first, end; take_batch (work, &first, &end);)
    for (size_t n_members; first < end; first += n_members)
      {
        const uint32_t *members = builder->trace->by_allocation + first;
        uint32_t allocation = builder->trace->bindings[*members].allocation;
        bool any = false;

        n_members = MIN (end - first,
                         (size_t) (tdm_trace_get_bindings_in (builder->trace, allocation).end - members));

        if (n_members > 1
            && (!tdm_vector_reserve (&extents, n_members, sizeof (Extent))
                || !mark_overlapping (builder, members, n_members, &map, extents.items, &any)
                || (any && !resolve_overlapping (builder, allocation, members, n_members, &changes))))
          work->out_of_memory = true;
      }
  builder->alias_changes[thread] = changes;
}

bool
tdm_builder_resolve_aliasing (TdmBuilder *self)
{
  Work work = { .builder = self, .next = self->trace->binding_starts[1] };

  self->n_alias_vectors = tdm_parallel_width ();
  self->alias_changes = g_new0 (TdmVector, self->n_alias_vectors);
  tdm_parallel_run (self->n_alias_vectors, resolve_allocations, &work);

  return !work.out_of_memory || tdm_fail_no_memory (self->load->error);
}
