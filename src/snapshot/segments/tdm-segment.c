/* SPDX-License-Identifier: MIT */

#include "tdm-segment.h"

#include <glib/gi18n.h>

#include "tdm-layers.h"
#include "tdm-residency.h"
#include "tdm-sort.h"

const TdmWord tdm_block_state_words[TDM_N_BLOCK_STATES] = {
  { .key = "allocated", .title = N_ ("Allocated") },
  { .key = "marked", .title = N_ ("Marked") },
  { .key = "free", .title = N_ ("Free") },
};

typedef struct
{
  const TdmTrace *trace;
  TdmTime time;
  GArray *owners; /* the flattened layers of the live allocations */
  GArray *freed;  /* layers: the latest free over each address */
  GArray *blocks; /* they may overlap, as mappings do */
} Layout;

static GArray *
block_list_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (TdmBlock));
}

static TdmBlock *
block_at (const GArray *blocks, guint index)
{
  return &g_array_index (blocks, TdmBlock, index);
}

/* An address belongs to the allocation with the highest start at or below it, so each one ends where
 * the next begins at the latest. */
static GArray *
find_owners (const TdmTrace *trace, TdmTime time)
{
  g_autoptr (GArray) live = tdm_span_index_find (&trace->live_allocations, time.instant);
  g_autofree TdmPair *order = g_new (TdmPair, live->len + 1);
  GArray *owners = g_array_sized_new (FALSE, FALSE, sizeof (TdmLayer), live->len);

  for (guint i = 0; i < live->len; i++)
    {
      uint32_t id = g_array_index (live, uint32_t, i);

      order[i] = (TdmPair){ .key = tdm_trace_get_allocation_range (trace, id, time.ticks).base, .value = id };
    }
  tdm_sort_pairs (order, live->len);
  order[live->len].key = UINT64_MAX;
  for (guint i = 0; i < live->len; i++)
    {
      TdmLayer owner = { .range = tdm_trace_get_allocation_range (trace, order[i].value, time.ticks),
                         .item = order[i].value };

      owner.range.size = MIN (owner.range.size, order[i + 1].key - order[i].key);
      g_array_append_val (owners, owner);
    }
  return owners;
}

static bool
is_evicted (const Layout *self, uint32_t allocation)
{
  return allocation != TDM_NONE
         && tdm_revisions_get (&self->trace->evicted, allocation, self->time.ticks, false);
}

/* Adds blocks for the @part of a mapping's physical range that lies at @offset in the segment. */
static void
add_mapped_blocks (Layout *self, const TdmMapping *mapping, TdmRange part, uint64_t offset)
{
  uint64_t first = mapping->range.base + (part.base - mapping->physical);

  for (uint64_t address = first, end; address < first + part.size; address = end)
    {
      end = first + part.size;

      const TdmLayer *owner = tdm_layers_find (self->owners, address, &end);
      const TdmLayer *last_free = tdm_layers_find (self->freed, address, &end);
      TdmBlock block = {
        .range = { .base = offset + (address - first), .size = end - address },
        .freed = last_free != NULL && last_free->item > mapping->event,
        .address = address,
        .allocation = owner != NULL ? owner->item : TDM_NONE,
        .process_id = owner != NULL ? self->trace->system.process_id : mapping->process_id,
      };

      block.state =
          block.freed || is_evicted (self, block.allocation) ? TDM_BLOCK_MARKED : TDM_BLOCK_ALLOCATED;
      g_array_append_val (self->blocks, block);
    }
}

static void
add_mappings (Layout *self, TdmHeap heap)
{
  g_autoptr (GArray) live = tdm_span_index_find (&self->trace->live_mappings, self->time.instant);
  g_autoptr (GArray) freed = tdm_trace_find_frees (self->trace, self->time);
  TdmRange ranges[2];
  size_t n_ranges = tdm_heaps_get_ranges (&self->trace->heaps, heap, ranges);

  self->freed = freed;
  for (guint i = 0; i < live->len; i++)
    {
      const TdmMapping *mapping = &self->trace->mappings[g_array_index (live, uint32_t, i)];

      for (size_t range = 0; range < n_ranges && mapping->physical != 0; range++)
        {
          TdmRange part = tdm_range_intersect (
              (TdmRange){ .base = mapping->physical, .size = mapping->range.size }, ranges[range]);

          add_mapped_blocks (self, mapping, part,
                             (range > 0 ? ranges[0].size : 0) + part.base - ranges[range].base);
        }
    }
}

static void
add_allocations (Layout *self, TdmHeap heap)
{
  uint64_t offset = 0;

  for (guint i = 0; i < self->owners->len; i++)
    {
      uint32_t id = g_array_index (self->owners, TdmLayer, i).item;
      const TdmAllocation *allocation = &self->trace->allocations[id];
      TdmRange range = tdm_trace_get_allocation_range (self->trace, id, self->time.ticks);
      TdmBlock block = {
        .range = { .base = offset, .size = range.size },
        .state = is_evicted (self, id) ? TDM_BLOCK_MARKED : TDM_BLOCK_ALLOCATED,
        .address = range.base,
        .allocation = id,
        .process_id = self->trace->system.process_id,
      };

      if (tdm_allocation_get_heap (allocation, self->time.instant) != heap)
        continue;
      g_array_append_val (self->blocks, block);
      offset += block.range.size;
    }
}

static bool
has_address (const TdmBlock *block)
{
  return block->state != TDM_BLOCK_FREE || block->change == TDM_BLOCK_DISCARDED;
}

static bool
continues (const TdmBlock *block, const TdmBlock *last)
{
  bool same_state =
      block->state == last->state && block->change == last->change && block->freed == last->freed;
  bool same_owner = block->allocation == last->allocation && block->process_id == last->process_id;
  bool adjoins = !has_address (block) || block->address == last->address + last->range.size;

  return same_state && same_owner && adjoins;
}

/* Appends the part of @block in @range, or lengthens the last block if this one only continues it. */
static void
append_part (GArray *blocks, TdmBlock block, TdmRange range)
{
  TdmBlock *last = blocks->len > 0 ? block_at (blocks, blocks->len - 1) : NULL;

  if (has_address (&block))
    block.address += range.base - block.range.base;
  block.range = range;
  if (last != NULL && continues (&block, last))
    last->range.size += range.size;
  else
    g_array_append_val (blocks, block);
}

/* Where mappings share physical bytes an allocated one shows, and what none maps is free. */
static GArray *
flatten (GArray *blocks, uint64_t size)
{
  g_autoptr (GArray) layers = g_array_new (FALSE, FALSE, sizeof (TdmLayer));
  GArray *flat = block_list_new ();

  g_array_append_vals (
      blocks,
      &(TdmBlock){ .range = { .base = 0, .size = size }, .state = TDM_BLOCK_FREE, .allocation = TDM_NONE },
      1);
  for (TdmBlockState state = 0; state < TDM_N_BLOCK_STATES; state++)
    for (guint i = blocks->len; i-- > 0;)
      if (block_at (blocks, i)->state == state)
        g_array_append_vals (layers, &(TdmLayer){ .range = block_at (blocks, i)->range, .item = i }, 1);

  g_autoptr (GArray) parts = tdm_layers_flatten (layers);
  for (guint i = 0; i < parts->len; i++)
    append_part (flat, *block_at (blocks, g_array_index (parts, TdmLayer, i).item),
                 g_array_index (parts, TdmLayer, i).range);
  return flat;
}

static GArray *
lay_out (const TdmTrace *trace, const TdmSegmentEvents *events, uint64_t size, uint64_t ticks)
{
  TdmTime time = tdm_trace_get_time (trace, ticks);
  g_autoptr (GArray) owners = find_owners (trace, time);
  g_autoptr (GArray) blocks = block_list_new ();
  Layout layout = { .trace = trace, .time = time, .owners = owners, .freed = NULL, .blocks = blocks };

  if (events->physical)
    add_mappings (&layout, events->heap);
  else
    add_allocations (&layout, events->heap);
  return flatten (blocks, size);
}

static GArray *
lay_out_before (const TdmTrace *trace, const TdmSegmentEvents *events, uint64_t size, uint64_t ticks)
{
  g_autoptr (GArray) nothing = block_list_new ();

  return ticks > 0 ? lay_out (trace, events, size, ticks - 1) : flatten (nothing, size);
}

static TdmBlock
discard (TdmBlock block)
{
  block.state = TDM_BLOCK_FREE;
  block.change = TDM_BLOCK_DISCARDED;
  block.freed = false;
  return block;
}

static TdmBlock
note_change (TdmBlock block, const TdmBlock *old)
{
  bool same_pages =
      old->state != TDM_BLOCK_FREE && old->address - old->range.base == block.address - block.range.base;

  if (block.state == TDM_BLOCK_FREE && old->state != TDM_BLOCK_FREE)
    return discard (*old);
  if (block.state == TDM_BLOCK_MARKED && old->state != TDM_BLOCK_MARKED)
    block.change = TDM_BLOCK_NEWLY_MARKED;
  else if (block.state != TDM_BLOCK_FREE && (!same_pages || old->state != block.state))
    block.change = TDM_BLOCK_PAGED_IN;
  return block;
}

/* Both lists cover the whole segment. */
static GArray *
overlay_changes (const GArray *now, const GArray *before)
{
  GArray *blocks = block_list_new ();

  for (guint i = 0, j = 0; i < now->len && j < before->len;)
    {
      TdmRange common = tdm_range_intersect (block_at (now, i)->range, block_at (before, j)->range);

      append_part (blocks, note_change (*block_at (now, i), block_at (before, j)), common);
      if (tdm_range_end (block_at (now, i)->range) == tdm_range_end (common))
        i++;
      if (tdm_range_end (block_at (before, j)->range) == tdm_range_end (common))
        j++;
    }
  return blocks;
}

static bool
is_made_at (const TdmTrace *trace, const TdmBlock *block, uint64_t ticks)
{
  return trace->instants[trace->allocations[block->allocation].life.from] == ticks;
}

/* Laid-out allocations slide when another goes, so they are compared by themselves and not by place. */
static void
note_allocation_changes (const TdmSegment *self, uint64_t latest)
{
  const TdmTrace *trace = self->state->trace;

  for (guint i = 0; i < self->blocks->len; i++)
    {
      TdmBlock *block = block_at (self->blocks, i);
      bool was_evicted = block->allocation != TDM_NONE && latest > 0
                         && tdm_revisions_get (&trace->evicted, block->allocation, latest - 1, false);

      if (block->state == TDM_BLOCK_MARKED && !was_evicted)
        block->change = TDM_BLOCK_NEWLY_MARKED;
      else if (block->state == TDM_BLOCK_ALLOCATED && (was_evicted || is_made_at (trace, block, latest)))
        block->change = TDM_BLOCK_PAGED_IN;
    }
}

/* Laid-out allocations that have just gone show at the start of the free space, as far as it reaches. */
static void
note_discards (const TdmSegment *self, const GArray *before)
{
  GArray *blocks = self->blocks;

  if (blocks->len == 0 || block_at (blocks, blocks->len - 1)->state != TDM_BLOCK_FREE)
    return;

  TdmBlock rest = *block_at (blocks, blocks->len - 1);
  g_array_set_size (blocks, blocks->len - 1);
  for (guint i = 0; i < before->len && rest.range.size > 0; i++)
    {
      TdmBlock gone = discard (*block_at (before, i));

      if (gone.allocation == TDM_NONE || tdm_state_find_allocation (self->state, gone.allocation) != TDM_NONE)
        continue;
      gone.range = (TdmRange){ .base = rest.range.base, .size = MIN (gone.range.size, rest.range.size) };
      g_array_append_val (blocks, gone);
      rest.range =
          (TdmRange){ .base = tdm_range_end (gone.range), .size = rest.range.size - gone.range.size };
    }
  if (rest.range.size > 0)
    g_array_append_val (blocks, rest);
}

static void
note_changes (TdmSegment *self, const TdmSegmentEvents *events)
{
  uint64_t latest;

  if (!tdm_segment_events_step (events, self->state->time.ticks + 1, -1, &latest))
    return;

  g_autoptr (GArray) before = lay_out_before (self->state->trace, events, self->size, latest);
  if (self->physical)
    {
      g_autoptr (GArray) now = self->blocks;

      self->blocks = overlay_changes (now, before);
    }
  else
    {
      note_allocation_changes (self, latest);
      note_discards (self, before);
    }
}

static bool
changes_at (const TdmTrace *trace, const TdmSegmentEvents *events, uint64_t ticks)
{
  /* The size plays no part, as long as both layouts have the same. */
  g_autoptr (GArray) now = lay_out (trace, events, INT64_MAX, ticks);
  g_autoptr (GArray) before = lay_out_before (trace, events, INT64_MAX, ticks);
  g_autoptr (GArray) blocks = overlay_changes (now, before);

  for (guint i = 0; i < blocks->len; i++)
    if (block_at (blocks, i)->change != TDM_BLOCK_UNCHANGED)
      return true;
  return false;
}

bool
tdm_segment_find_change (const TdmTrace *trace, const TdmSegmentEvents *events, uint64_t ticks, int direction,
                         GCancellable *cancellable, uint64_t *found)
{
  while (!g_cancellable_is_cancelled (cancellable)
         && tdm_segment_events_step (events, ticks, direction, &ticks))
    if (changes_at (trace, events, ticks))
      {
        *found = ticks;
        return true;
      }
  return false;
}

static void
add_up (TdmSegment *self)
{
  uint64_t free_run = 0;
  uint64_t reclaimable_run = 0;

  for (guint i = 0; i < self->blocks->len; i++)
    {
      const TdmBlock *block = block_at (self->blocks, i);

      self->bytes[block->state] += block->range.size;
      free_run = block->state == TDM_BLOCK_FREE ? free_run + block->range.size : 0;
      reclaimable_run = block->state != TDM_BLOCK_ALLOCATED ? reclaimable_run + block->range.size : 0;
      self->largest_free = MAX (self->largest_free, free_run);
      self->largest_free_or_marked = MAX (self->largest_free_or_marked, reclaimable_run);
    }
}

static uint64_t *
list_reaches (const TdmState *state)
{
  uint64_t *reaches = g_new (uint64_t, state->n_resources + 1);

  for (uint32_t row = 0; row < state->n_allocations; row++)
    {
      const TdmLiveAllocation *allocation = &state->allocations[row];
      uint64_t reach = 0;

      for (uint32_t i = 0; i < allocation->n_members; i++)
        reaches[allocation->first_member + i] = reach =
            MAX (reach, tdm_range_end (tdm_state_get_member (state, allocation, i)->range));
    }
  return reaches;
}

TdmSegment *
tdm_segment_new (const TdmState *state, const TdmSegmentEvents *events)
{
  TdmSegment *self = g_atomic_rc_box_new (TdmSegment);
  uint64_t size = tdm_heaps_get_size (&state->trace->heaps, events->heap);

  if (!events->physical)
    size = MAX (size, (uint64_t) state->totals.heaps[events->heap].requested);
  *self = (TdmSegment){
    .state = tdm_state_ref (state),
    .heap = events->heap,
    .physical = events->physical,
    .size = size,
  };
  self->blocks = lay_out (state->trace, events, size, state->time.ticks);
  self->reaches = list_reaches (state);
  note_changes (self, events);
  add_up (self);
  return self;
}

TdmSegment *
tdm_segment_ref (const TdmSegment *self)
{
  return g_atomic_rc_box_acquire ((TdmSegment *) self);
}

static void
segment_clear (void *data)
{
  tdm_state_unref (((TdmSegment *) data)->state);
  g_array_unref (((TdmSegment *) data)->blocks);
  g_free (((TdmSegment *) data)->reaches);
}

void
tdm_segment_unref (TdmSegment *self)
{
  g_atomic_rc_box_release_full (self, segment_clear);
}

uint32_t
tdm_segment_choose_heap (const TdmTotals *totals, const TdmHeap *heaps, size_t n_heaps)
{
  uint32_t best = TDM_NONE;
  int64_t most = 0;

  for (uint32_t place = 0; place < n_heaps; place++)
    {
      int64_t bytes = MAX (totals->heaps[heaps[place]].committed, totals->heaps[heaps[place]].requested);

      if (bytes > most && (most == 0 || heaps[place] == TDM_HEAP_INVISIBLE))
        {
          most = bytes;
          best = place;
        }
    }
  return best;
}
