/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "tdm-resource-table.h"
#include "tdm-segment.h"
#include "tdm-sort.h"

enum
{
  COLUMN_CHANGE,
  COLUMN_OFFSET,
  COLUMN_SIZE,
  COLUMN_STATE,
  COLUMN_ADDRESS,
  COLUMN_ALLOCATION,
  COLUMN_RESOURCE,
  COLUMN_WIDTH,
  COLUMN_HEIGHT,
  COLUMN_FORMAT,
  COLUMN_PLACEMENT,
  COLUMN_PREFERENCE,
  COLUMN_LOCKED,
  COLUMN_FLAGS,
  COLUMN_PROCESS_ID,
  COLUMN_PROCESS,
  COLUMN_RESOURCE_ID,
  N_COLUMNS
};

static const TdmColumn columns[N_COLUMNS] = {
  [COLUMN_CHANGE] = {
    .key = "change",
    .title = N_ ("Change"),
    .explanation = N_ ("What the heap’s latest event did to this block."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_OFFSET] = {
    .key = "offset_bytes",
    .title = N_ ("Offset in bytes"),
    .explanation = N_ ("Where the block starts in the heap."),
    .kind = TDM_CELL_COUNT,
    .priority = TDM_PRIORITY_ESSENTIAL,
}, /* rounded, neighbours would read alike */
  [COLUMN_SIZE] = {
    .key = "size_bytes",
    .title = N_ ("Size"),
    .explanation = N_ ("The block’s size."),
    .kind = TDM_CELL_BYTES,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_STATE] = {
    .key = "state",
    .title = N_ ("State"),
    .explanation = N_ ("Whether it is in use, free, or marked for eviction."),
    .kind = TDM_CELL_WORD,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_ADDRESS] = {
    .key = "address",
    .title = N_ ("Virtual address"),
    .explanation = N_ ("The GPU address that is mapped to it."),
    .kind = TDM_CELL_ADDRESS,
  },
  [COLUMN_ALLOCATION] = {
    .key = "allocation",
    .title = N_ ("Allocation"),
    .explanation = N_ ("The first address of the allocation that it belongs to."),
    .kind = TDM_CELL_ADDRESS,
    .flags = TDM_COLUMN_LINK,
    .noun = TDM_NOUN_ALLOCATION,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_RESOURCE] = {
    .key = "resource",
    .title = N_ ("Resource"),
    .explanation = N_ ("The resource that has the most bytes in it."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_LINK | TDM_COLUMN_WIDE,
    .noun = TDM_NOUN_RESOURCE,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_WIDTH] = {
    .key = "width",
    .title = N_ ("Width"),
    .explanation = N_ ("That image’s width."),
    .kind = TDM_CELL_ID,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_HEIGHT] = {
    .key = "height",
    .title = N_ ("Height"),
    .explanation = N_ ("That image’s height."),
    .kind = TDM_CELL_ID,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_FORMAT] = {
    .key = "format",
    .title = N_ ("Format"),
    .explanation = N_ ("That image’s format."),
    .kind = TDM_CELL_TEXT,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_PLACEMENT] = {
    .key = "placement",
    .title = N_ ("Placement"),
    .explanation = N_ ("The heap that its pages are in."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_PREFERENCE] = {
    .key = "preference",
    .title = N_ ("Preference"),
    .explanation = N_ ("The heap that its allocation asked for."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_LOCKED] = {
    .key = "locked",
    .title = N_ ("Locked"),
    .explanation = N_ ("Whether its allocation is mapped for the CPU."),
    .kind = TDM_CELL_FLAG,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_FLAGS] = {
    .key = "flags",
    .title = N_ ("Flags"),
    .explanation = N_ ("What is unusual about it."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_DRIVER_DETAIL,
  },
  [COLUMN_PROCESS_ID] = {
    .key = "process_id",
    .title = N_ ("Process id"),
    .explanation = N_ ("The id of the process that owns it."),
    .kind = TDM_CELL_ID,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_PROCESS] = {
    .key = "process",
    .title = N_ ("Process"),
    .explanation = N_ ("The name of that process."),
    .kind = TDM_CELL_TEXT,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_RESOURCE_ID] = {
    .key = "resource_id",
    .title = N_ ("Resource id"),
    .explanation = N_ ("The number by which commands take its resource."),
    .kind = TDM_CELL_ID,
    .flags = TDM_COLUMN_EXTRA,
  },
};

/* The limit, and so what is free, is known only where the file states the heap's size. That may be 0. */
static TdmCell
get_limit_cell (const TdmSegment *self, uint64_t bytes)
{
  const TdmHeaps *heaps = &self->state->trace->heaps;

  return heaps->has_segments || tdm_heaps_get_size (heaps, self->heap) != 0 ? tdm_cell_bytes (bytes)
                                                                            : TDM_NULL_CELL;
}

TdmFacts *
tdm_segment_get_facts (const TdmSegment *self)
{
  static const char *const attributes[TDM_N_HEAPS] = { N_ ("Video memory, CPU visible"),
                                                       N_ ("Video memory, not CPU visible"),
                                                       N_ ("System memory, CPU visible"),
                                                       N_ ("Address space only") };
  const TdmSystem *system = &self->state->trace->system;
  uint64_t heap_size = tdm_heaps_get_size (&self->state->trace->heaps, self->heap);
  TdmFacts *facts = tdm_facts_new ();

  tdm_facts_add (facts, "gpu", N_ ("Adapter"), tdm_cell_text (system->gpu));
  tdm_facts_add (facts, "heap", NULL, tdm_cell_word (&tdm_heap_words[self->heap]));
  if (tdm_trace_has (self->state->trace, TDM_HAS_HEAPS))
    tdm_facts_add_printf (facts, NULL, N_ ("Segment"), "%s: %s", _ (tdm_heap_words[self->heap].title),
                          _ (attributes[self->heap]));
  tdm_facts_add_word (facts, &(TdmWord){ .key = "ticks", .title = N_ ("Time"), .needs = TDM_HAS_TIME },
                      tdm_cell_ticks (self->state->time.ticks));
  tdm_facts_add (facts, "physical", NULL, tdm_cell_flag (self->physical));
  tdm_facts_add (facts, "size_bytes", N_ ("Size"),
                 self->size > 0 ? tdm_cell_bytes (self->size) : get_limit_cell (self, 0));
  tdm_facts_add (facts, "commit_limit_bytes", N_ ("Commit limit"), get_limit_cell (self, heap_size));
  tdm_facts_add_word (
      facts, &(TdmWord){ .key = "allocated_bytes", .title = N_ ("Allocated"), .needs = TDM_HAS_HEAPS },
      tdm_cell_bytes (self->bytes[TDM_BLOCK_ALLOCATED]));
  tdm_facts_add_word (
      facts, &(TdmWord){ .key = "marked_bytes", .title = N_ ("Marked"), .needs = TDM_HAS_DRIVER_DETAIL },
      tdm_cell_bytes (self->bytes[TDM_BLOCK_MARKED]));
  tdm_facts_add (facts, "free_bytes", N_ ("Free"), get_limit_cell (self, self->bytes[TDM_BLOCK_FREE]));
  tdm_facts_add (facts, "largest_free_bytes", N_ ("Largest free"), get_limit_cell (self, self->largest_free));
  tdm_facts_add_word (facts,
                      &(TdmWord){ .key = "largest_free_or_marked_bytes",
                                  .title = N_ ("Largest free or marked"),
                                  .needs = TDM_HAS_DRIVER_DETAIL },
                      get_limit_cell (self, self->largest_free_or_marked));
  return facts;
}

/* NULL where the pages have no allocation, or are left over from an earlier one. */
static const TdmLiveAllocation *
find_allocation (const TdmSegment *self, const TdmBlock *block)
{
  uint32_t row = block->allocation != TDM_NONE && !block->freed
                     ? tdm_state_find_allocation (self->state, block->allocation)
                     : TDM_NONE;

  return row != TDM_NONE ? &self->state->allocations[row] : NULL;
}

const TdmLiveResource *
tdm_segment_find_resource (const TdmSegment *self, const TdmBlock *block)
{
  const TdmLiveAllocation *allocation = find_allocation (self, block);
  TdmRange pages = { .base = block->address, .size = block->range.size };
  const TdmLiveResource *best = NULL;
  uint64_t most = 0;

  if (allocation == NULL)
    return NULL;
  for (uint32_t i =
           tdm_count_up_to (self->reaches + allocation->first_member, allocation->n_members, pages.base);
       i < allocation->n_members && most < pages.size; i++)
    {
      const TdmLiveResource *member = tdm_state_get_member (self->state, allocation, i);

      if (member->range.base >= tdm_range_end (pages))
        break;
      if (tdm_range_intersect (member->range, pages).size > most)
        {
          best = member;
          most = tdm_range_intersect (member->range, pages).size;
        }
    }
  return best;
}

static TdmCell
get_resource_cell (const TdmSegment *self, const TdmBlock *block, uint32_t column, GString *text)
{
  const TdmTrace *trace = self->state->trace;
  const TdmLiveResource *resource = tdm_segment_find_resource (self, block);

  if (resource != NULL && column == COLUMN_RESOURCE)
    {
      g_autofree char *name = tdm_describe_resource (trace, resource->id, self->state->time.ticks);

      return tdm_cell_text (g_string_append (text, name)->str);
    }
  if (resource != NULL && column == COLUMN_RESOURCE_ID)
    return tdm_cell_id (resource->id);
  if (resource == NULL || !tdm_description_has_shape (tdm_trace_get_description (trace, resource->id)))
    return TDM_NULL_CELL;

  const TdmDescription *image = tdm_trace_get_description (trace, resource->id);

  tdm_description_append_format (image, text);
  if (column == COLUMN_FORMAT)
    return tdm_cell_text (text->str);
  return tdm_cell_id (column == COLUMN_WIDTH ? image->width : image->height);
}

static TdmCell
get_flags (const TdmSegment *self, const TdmBlock *block)
{
  static const TdmWord freed = { .key = "freed", .title = N_ ("Freed, still mapped") };
  static const TdmWord unknown = { .key = "no_allocation", .title = N_ ("No known allocation") };
  /* By bits: evicted, not preferred, external. */
  static const TdmWord combinations[] = {
    { .key = NULL },
    { .key = "evicted", .title = N_ ("Evicted") },
    { .key = "not_preferred", .title = N_ ("Not in its preferred heap") },
    { .key = "evicted, not_preferred", .title = N_ ("Evicted, not in its preferred heap") },
    { .key = "external", .title = N_ ("External") },
    { .key = "evicted, external", .title = N_ ("Evicted, external") },
    { .key = "not_preferred, external", .title = N_ ("Not in its preferred heap, external") },
    { .key = "evicted, not_preferred, external",
      .title = N_ ("Evicted, not in its preferred heap, external") },
  };
  const TdmLiveAllocation *allocation = find_allocation (self, block);

  if (block->state == TDM_BLOCK_FREE)
    return TDM_NULL_CELL;
  if (allocation == NULL)
    return tdm_cell_word (block->freed ? &freed : &unknown);

  const TdmAllocation *record = &self->state->trace->allocations[allocation->id];
  bool evicted = block->state == TDM_BLOCK_MARKED;
  bool not_preferred = allocation->heap != self->heap && allocation->heap != TDM_HEAP_UNSPECIFIED;
  bool external = record->external || record->for_shared_image;
  unsigned set = 0;

  if (evicted)
    set |= 1;
  if (not_preferred)
    set |= 2;
  if (external)
    set |= 4;
  return set != 0 ? tdm_cell_word (&combinations[set]) : TDM_NULL_CELL;
}

static TdmCell
get_owner_cell (const TdmSegment *self, const TdmBlock *block, uint32_t column)
{
  const TdmLiveAllocation *allocation = find_allocation (self, block);

  switch (column)
    {
    case COLUMN_ADDRESS:
      return tdm_cell_address (block->address);
    case COLUMN_PLACEMENT:
      return self->physical ? tdm_cell_word (&tdm_heap_words[self->heap]) : TDM_NULL_CELL;
    case COLUMN_PROCESS_ID:
      return tdm_cell_id (block->process_id);
    case COLUMN_PROCESS:
      return tdm_cell_text (tdm_system_get_process_name (&self->state->trace->system, block->process_id));
    case COLUMN_ALLOCATION:
      return allocation != NULL ? tdm_cell_address (allocation->range.base) : TDM_NULL_CELL;
    case COLUMN_PREFERENCE:
      return allocation != NULL ? tdm_cell_word (&tdm_heap_words[allocation->heap]) : TDM_NULL_CELL;
    default:
      return allocation != NULL ? tdm_cell_flag (tdm_state_is_cpu_mapped (self->state, allocation))
                                : TDM_NULL_CELL;
    }
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  static const TdmWord changes[] = { { .key = NULL },
                                     { .key = "paged_in", .title = N_ ("▲ Paged in") },
                                     { .key = "discarded", .title = N_ ("▼ Discarded") },
                                     { .key = "marked", .title = N_ ("◆ Marked") } };
  const TdmSegment *self = data;
  const TdmBlock *block = &g_array_index (self->blocks, TdmBlock, row);

  if (column == COLUMN_CHANGE)
    return block->change != TDM_BLOCK_UNCHANGED ? tdm_cell_word (&changes[block->change]) : TDM_NULL_CELL;
  if (column == COLUMN_OFFSET)
    return tdm_cell_count (block->range.base);
  if (column == COLUMN_SIZE)
    return tdm_cell_bytes (block->range.size);
  if (column == COLUMN_STATE)
    return tdm_cell_word (&tdm_block_state_words[block->state]);
  if (block->state == TDM_BLOCK_FREE && block->change != TDM_BLOCK_DISCARDED)
    return TDM_NULL_CELL;
  if (column == COLUMN_FLAGS)
    return get_flags (self, block);
  if ((column >= COLUMN_RESOURCE && column <= COLUMN_FORMAT) || column == COLUMN_RESOURCE_ID)
    return get_resource_cell (self, block, column, tdm_scratch_begin_text (scratch));
  return get_owner_cell (self, block, column);
}

static TdmCell
show_cell (const void *data, uint32_t row, uint32_t column, TdmCell value, TdmScratch *scratch)
{
  const TdmSegment *self = data;

  if (column != COLUMN_FORMAT || value.kind == TDM_CELL_NULL)
    return value;

  const TdmLiveResource *resource =
      tdm_segment_find_resource (self, &g_array_index (self->blocks, TdmBlock, row));
  const char *name = tdm_trace_get_description (self->state->trace, resource->id)->format_name;

  return name != NULL ? tdm_cell_text (name) : value;
}

static bool
covers (const void *data, uint32_t row, uint64_t address)
{
  const TdmBlock *block = &g_array_index (((const TdmSegment *) data)->blocks, TdmBlock, row);

  return block->state != TDM_BLOCK_FREE
         && tdm_range_contains ((TdmRange){ .base = block->address, .size = block->range.size }, address);
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return g_array_index (((const TdmSegment *) data)->blocks, TdmBlock, row).range.base;
}

TdmTable *
tdm_segment_table_new (const TdmSegment *segment)
{
  return tdm_table_new (
      &(TdmTableKind){
          .columns = columns,
          .n_columns = N_COLUMNS,
          .get_cell = get_cell,
          .covers = covers,
          .get_identity = get_identity,
          .show_cell = show_cell,
      },
      segment->blocks->len, tdm_segment_ref (segment), (GDestroyNotify) tdm_segment_unref);
}

const TdmSegment *
tdm_segment_table_get_segment (const TdmTable *table)
{
  return table->data;
}
