/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "groups/tdm-matcher.h"
#include "tdm-placement-columns.h"
#include "tdm-resource-table.h"

enum
{
  COLUMN_ADDRESS,
  COLUMN_NAME,
  COLUMN_SIZE,
  COLUMN_HEAP,
  COLUMN_RESOURCES,
  COLUMN_BOUND,
  COLUMN_UNBOUND,
  COLUMN_LARGEST_GAP,
  COLUMN_FRAGMENTATION,
  COLUMN_SAVED,
  COLUMN_CREATED,
  COLUMN_FREED,
  COLUMN_FIRST_PLACEMENT,
  COLUMN_LAST_PLACEMENT = COLUMN_FIRST_PLACEMENT + TDM_N_PLACEMENT_COLUMNS - 1,
  COLUMN_CPU_MAPPED,
  COLUMN_EVICTED,
  COLUMN_EXTERNAL,
  COLUMN_ID,
  COLUMN_MEMORY_TYPE,
  COLUMN_HEAP_INDEX,
  COLUMN_SITE,
  N_COLUMNS
};

static const TdmColumn columns[N_COLUMNS] = {
  [COLUMN_ADDRESS] = {
    .key = "address",
    .title = N_ ("Address"),
    .explanation = N_ ("Its first GPU address."),
    .kind = TDM_CELL_ADDRESS,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_NAME] = {
    .key = "name",
    .title = N_ ("Name"),
    .explanation = N_ ("Its own name, or that of the one resource in it."),
    .kind = TDM_CELL_TEXT,
  },
  [COLUMN_SIZE] = {
    .key = "size_bytes",
    .title = N_ ("Size"),
    .explanation = N_ ("The bytes that were asked of the driver."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_SUMMED,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_HEAP] = {
    .key = "heap",
    .title = N_ ("Heap"),
    .explanation = N_ ("The heap that it asked for."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_HEAPS,
  },
  [COLUMN_RESOURCES] = {
    .key = "resources",
    .title = N_ ("Resources"),
    .explanation = N_ ("How many resources are bound in it."),
    .kind = TDM_CELL_COUNT,
    .noun = TDM_NOUN_RESOURCES,
  },
  [COLUMN_BOUND] = {
    .key = "bound_bytes",
    .title = N_ ("Bound"),
    .explanation = N_ ("The allocated bytes that some resource is bound to."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_EXTRA,
    .noun = TDM_NOUN_BOUND,
  },
  [COLUMN_UNBOUND] = {
    .key = "unbound_bytes",
    .title = N_ ("Unbound"),
    .explanation = N_ ("The allocated bytes that no resource is bound to."),
    .kind = TDM_CELL_BYTES,
    .noun = TDM_NOUN_UNBOUND,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_LARGEST_GAP] = {
    .key = "largest_gap_bytes",
    .title = N_ ("Largest gap"),
    .explanation = N_ ("Its largest unbound range, and so the largest resource that would still fit."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_EXTRA,
    .noun = TDM_NOUN_LARGEST_GAP,
  },
  [COLUMN_FRAGMENTATION] = {
    .key = "fragmentation_percent",
    .title = N_ ("Fragmentation"),
    .explanation = N_ ("The share of its unbound bytes that lies outside the largest gap."),
    .kind = TDM_CELL_PERCENT,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_SAVED] = {
    .key = "aliasing_saves_bytes",
    .title = N_ ("Aliasing saves"),
    .explanation = N_ ("How much more its resources would take if none shared bytes."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_ALIASING,
  },
  [COLUMN_CREATED] = {
    .key = "created_ticks",
    .title = N_ ("Created"),
    .explanation = N_ ("When it was allocated."),
    .kind = TDM_CELL_TICKS,
    .needs = TDM_HAS_TIME,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_FREED] = {
    .key = "freed_ticks",
    .title = N_ ("Freed"),
    .explanation = N_ ("When it is freed, if the trace has that."),
    .kind = TDM_CELL_TICKS,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_TIME,
  },
  [COLUMN_FIRST_PLACEMENT] = TDM_PLACEMENT_COLUMNS,
  [COLUMN_CPU_MAPPED] = {
    .key = "cpu_mapped",
    .title = N_ ("CPU mapped"),
    .explanation = N_ ("Whether it is mapped for the CPU."),
    .kind = TDM_CELL_FLAG,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_DRIVER_DETAIL,
  },
  [COLUMN_EVICTED] = {
    .key = "evicted",
    .title = N_ ("Evicted"),
    .explanation = N_ ("Whether the program has evicted it."),
    .kind = TDM_CELL_FLAG,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_DRIVER_DETAIL,
  },
  [COLUMN_EXTERNAL] = {
    .key = "external",
    .title = N_ ("External"),
    .explanation = N_ ("Whether it is shared with another process."),
    .kind = TDM_CELL_FLAG,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_DRIVER_DETAIL,
  },
  [COLUMN_ID] = {
    .key = "id",
    .title = N_ ("Id"),
    .explanation = N_ ("The number by which commands take this allocation."),
    .kind = TDM_CELL_ID,
    .flags = TDM_COLUMN_EXTRA,
  },
  [COLUMN_MEMORY_TYPE] = {
    .key = "memory_type",
    .title = N_ ("Memory type"),
    .explanation = N_ ("The index of the Vulkan memory type that it asked for."),
    .kind = TDM_CELL_ID,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_CALLS,
  },
  [COLUMN_HEAP_INDEX] = {
    .key = "heap_index",
    .title = N_ ("Heap index"),
    .explanation = N_ ("The index of the Vulkan heap that has that type."),
    .kind = TDM_CELL_ID,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_CALLS,
  },
  [COLUMN_SITE] = {
    .key = "call_site",
    .title = N_ ("Call site"),
    .explanation = N_ ("The innermost line of the program’s own code that made it."),
    .kind = TDM_CELL_TEXT,
    .priority = TDM_PRIORITY_LOW,
  },
};

typedef struct
{
  TdmState *state;
  GArray *rows;
} Rows;

static bool
holds_shown_resource (const TdmState *state, const TdmLiveAllocation *allocation, const TdmFilter *filter)
{
  if (filter->hidden_usages == 0 && !tdm_filter_goes_by_use (filter))
    return true;
  for (uint32_t i = 0; i < allocation->n_members; i++)
    {
      const TdmLiveResource *member = tdm_state_get_member (state, allocation, i);

      if ((filter->hidden_usages >> member->usage & 1) == 0 && tdm_filter_passes_use (filter, state, member))
        return true;
    }
  return false;
}

GArray *
tdm_state_filter_allocations (const TdmState *self, const TdmFilter *filter)
{
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0; row < self->n_allocations; row++)
    {
      const TdmLiveAllocation *allocation = &self->allocations[row];

      if ((filter->hidden_heaps >> allocation->heap & 1) == 0
          && tdm_filter_passes_size (filter, allocation->range.size)
          && holds_shown_resource (self, allocation, filter))
        g_array_append_val (rows, row);
    }
  return rows;
}

static const TdmLiveAllocation *
allocation_at (const Rows *rows, uint32_t row)
{
  return &rows->state->allocations[g_array_index (rows->rows, uint32_t, row)];
}

static TdmCell
get_argument_cell (const TdmTrace *trace, const TdmAllocation *record, const char *name)
{
  uint64_t number;

  return tdm_journal_find_number (&trace->journal, record->created_event, name, &number)
             ? tdm_cell_id ((uint32_t) number)
             : TDM_NULL_CELL;
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmState *state = ((const Rows *) data)->state;
  const TdmLiveAllocation *allocation = allocation_at (data, row);
  const TdmAllocation *record = &state->trace->allocations[allocation->id];
  const TdmStacks *stacks = &state->trace->stacks;

  switch (column)
    {
    case COLUMN_ADDRESS:
      return tdm_cell_address (allocation->range.base);
    case COLUMN_NAME:
      return tdm_cell_text (tdm_state_get_text (state, allocation->name));
    case COLUMN_SIZE:
      return tdm_cell_bytes (allocation->range.size);
    case COLUMN_HEAP:
      return tdm_cell_word (&tdm_heap_words[allocation->heap]);
    case COLUMN_RESOURCES:
      return tdm_cell_count (allocation->n_members);
    case COLUMN_BOUND:
      return tdm_cell_bytes (allocation->bound);
    case COLUMN_UNBOUND:
      return tdm_cell_bytes (allocation->range.size - allocation->bound);
    case COLUMN_LARGEST_GAP:
      return tdm_cell_bytes (allocation->largest_gap);
    case COLUMN_FRAGMENTATION:
      return tdm_cell_number (TDM_CELL_PERCENT, tdm_live_allocation_get_fragmentation (allocation));
    case COLUMN_SAVED:
      return tdm_cell_bytes (allocation->saved);
    case COLUMN_CREATED:
      return tdm_cell_ticks (state->trace->instants[record->life.from]);
    case COLUMN_FREED:
      return record->life.to != TDM_NEVER ? tdm_cell_ticks (state->trace->instants[record->life.to])
                                          : TDM_NULL_CELL;
    case COLUMN_CPU_MAPPED:
      return tdm_cell_flag (tdm_state_is_cpu_mapped (state, allocation));
    case COLUMN_EVICTED:
      return tdm_cell_flag (tdm_state_is_evicted (state, allocation));
    case COLUMN_EXTERNAL:
      return tdm_cell_flag (record->external || record->for_shared_image);
    case COLUMN_ID:
      return tdm_cell_id (allocation->id);
    case COLUMN_MEMORY_TYPE:
      return get_argument_cell (state->trace, record, "memoryTypeIndex");
    case COLUMN_HEAP_INDEX:
      return get_argument_cell (state->trace, record, "heapIndex");
    case COLUMN_SITE:
      return tdm_cell_text (
          tdm_stacks_name_site (stacks, tdm_stacks_get_of_allocation (stacks, allocation->id)));
    default:
      return tdm_placement_get_cell (tdm_state_get_placement (state, allocation->range),
                                     column - COLUMN_FIRST_PLACEMENT);
    }
}

static bool
covers (const void *data, uint32_t row, uint64_t address)
{
  return tdm_range_contains (allocation_at (data, row)->range, address);
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return allocation_at (data, row)->id;
}

static bool
matches (const void *data, uint32_t row, const char *folded, TdmScratch *scratch)
{
  const TdmTrace *trace = ((const Rows *) data)->state->trace;

  return tdm_matcher_has_stack (tdm_scratch_get_matcher (scratch, trace, folded),
                                tdm_stacks_get_of_allocation (&trace->stacks, allocation_at (data, row)->id));
}

bool
tdm_table_is_of_allocations (const TdmTable *table)
{
  return table->kind.get_cell == get_cell;
}

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_state_unref (rows->state);
  g_array_unref (rows->rows);
  g_free (rows);
}

TdmTable *
tdm_allocation_table_new (const TdmState *state, GArray *rows)
{
  static const char *const leading[] = { "address", "size_bytes", "unbound_bytes", "heap", "resources",
                                         "name",    NULL };
  static const TdmTableKind all = {
    .columns = columns,
    .n_columns = N_COLUMNS,
    .get_cell = get_cell,
    .covers = covers,
    .get_identity = get_identity,
    .matches = matches,
    .leading = leading,
  };
  TdmColumnSet left_out = tdm_trace_has (state->trace, TDM_HAS_STACKS) ? 0 : TDM_COLUMN_BIT (COLUMN_SITE);
  TdmTableKind kind = tdm_table_kind_pick (&all, ~left_out);
  Rows data = { .state = tdm_state_ref (state), .rows = g_array_ref (rows) };

  return tdm_table_new (&kind, rows->len, g_memdup2 (&data, sizeof data), rows_free);
}

const TdmLiveAllocation *
tdm_allocation_table_get (const TdmTable *table, uint32_t row, const TdmState **state)
{
  *state = ((const Rows *) table->data)->state;
  return allocation_at (table->data, row);
}

char *
tdm_describe_allocation (const TdmTrace *trace, uint32_t id)
{
  return g_strdup_printf ("%s %s", tdm_trace_get_noun (trace, TDM_NOUN_ALLOCATION, _ ("Allocation")),
                          tdm_format_address (trace->allocations[id].range.base).text);
}

char *
tdm_state_describe_aliasing (const TdmState *state, const TdmUnits *units)
{
  uint32_t count = 0;
  uint64_t saved = 0;

  for (uint32_t row = 0; row < state->n_resources; row++)
    if (state->resources[row].aliased)
      count++;
  for (uint32_t row = 0; row < state->n_allocations; row++)
    saved += state->allocations[row].saved;
  if (saved < TDM_LEAST_SAVING)
    return NULL;
  /* Translators: a count and a size */
  return g_strdup_printf (ngettext ("%s aliased resource saves %s", "%s aliased resources save %s", count),
                          tdm_format_count (count).text, tdm_format_size (units, saved).text);
}
