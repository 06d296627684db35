/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "groups/tdm-matcher.h"
#include "tdm-residency.h"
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
  COLUMN_FIRST_PHYSICAL,
  COLUMN_UNMAPPED = COLUMN_FIRST_PHYSICAL + TDM_N_HEAPS,
  COLUMN_CPU_MAPPED,
  COLUMN_EVICTED,
  COLUMN_EXTERNAL,
  COLUMN_ID,
  COLUMN_SITE, /* only in a trace with stacks */
  N_COLUMNS
};

static const TdmColumn columns[N_COLUMNS] = {
  { "address", N_ ("Address"), TDM_CELL_ADDRESS },
  { "name", N_ ("Name"), TDM_CELL_TEXT },
  { "size_bytes", N_ ("Size"), TDM_CELL_BYTES, TDM_COLUMN_SUMMED },
  { "heap", N_ ("Heap"), TDM_CELL_WORD },
  { "resources", N_ ("Resources"), TDM_CELL_COUNT },
  { "bound_bytes", N_ ("Bound"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "unbound_bytes", N_ ("Unbound"), TDM_CELL_BYTES },
  { "largest_gap_bytes", N_ ("Largest gap"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "fragmentation_percent", N_ ("Fragmentation"), TDM_CELL_PERCENT },
  { "aliasing_saves_bytes", N_ ("Aliasing saves"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "created_ticks", N_ ("Created"), TDM_CELL_TICKS },
  { "freed_ticks", N_ ("Freed"), TDM_CELL_TICKS, TDM_COLUMN_EXTRA },
  { "physical.local_bytes", N_ ("In local"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "physical.invisible_bytes", N_ ("In invisible"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "physical.host_bytes", N_ ("In host"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "physical.unspecified_bytes", N_ ("Elsewhere"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "physical.unmapped_bytes", N_ ("Unmapped"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "cpu_mapped", N_ ("CPU mapped"), TDM_CELL_FLAG, TDM_COLUMN_EXTRA },
  { "evicted", N_ ("Evicted"), TDM_CELL_FLAG, TDM_COLUMN_EXTRA },
  { "external", N_ ("External"), TDM_CELL_FLAG, TDM_COLUMN_EXTRA },
  { "id", N_ ("Id"), TDM_CELL_ID, TDM_COLUMN_EXTRA },
  { "call_site", N_ ("Call site"), TDM_CELL_TEXT },
};

typedef struct
{
  TdmState *state;
  GArray *rows;
} Rows;

static bool
holds_shown_usage (const TdmState *state, const TdmLiveAllocation *allocation, uint32_t hidden_usages)
{
  for (uint32_t i = 0; hidden_usages != 0 && i < allocation->n_members; i++)
    if ((hidden_usages >> tdm_state_get_member (state, allocation, i)->usage & 1) == 0)
      return true;
  return hidden_usages == 0;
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
          && holds_shown_usage (self, allocation, filter->hidden_usages))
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
    case COLUMN_UNMAPPED:
      return tdm_cell_bytes (tdm_state_get_placement (state, allocation->range).unmapped);
    case COLUMN_CPU_MAPPED:
      return tdm_cell_flag (tdm_state_is_cpu_mapped (state, allocation));
    case COLUMN_EVICTED:
      return tdm_cell_flag (tdm_state_is_evicted (state, allocation));
    case COLUMN_EXTERNAL:
      return tdm_cell_flag (record->external || record->for_shared_image);
    case COLUMN_ID:
      return tdm_cell_id (allocation->id);
    case COLUMN_SITE:
      return tdm_cell_text (
          tdm_stacks_name_site (stacks, tdm_stacks_get_of_allocation (stacks, allocation->id)));
    default:
      return tdm_cell_bytes (
          tdm_state_get_placement (state, allocation->range).heaps[column - COLUMN_FIRST_PHYSICAL]);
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
  return table->kind.columns == columns;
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
  Rows data = { tdm_state_ref (state), g_array_ref (rows) };

  static const char *const leading[] = { "address", "size_bytes", "unbound_bytes", "heap", "resources",
                                         "name",    NULL };
  TdmTableKind kind = {
    columns,           tdm_trace_has (state->trace, TDM_HAS_STACKS) ? N_COLUMNS : COLUMN_SITE,
    get_cell,          covers,
    get_identity,      .matches = matches,
    .leading = leading
  };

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
  return g_strdup_printf (tdm_trace_term (trace, _ ("Allocation %s")),
                          tdm_format_address (trace->allocations[id].range.base).text);
}

char *
tdm_state_describe_aliasing (const TdmState *state, const TdmUnits *units)
{
  uint32_t count = 0;
  uint64_t saved = 0;

  for (uint32_t row = 0; row < state->n_resources; row++)
    count += state->resources[row].aliased;
  for (uint32_t row = 0; row < state->n_allocations; row++)
    saved += state->allocations[row].saved;
  if (saved < TDM_LEAST_SAVING)
    return NULL;
  /* Translators: a count and a size */
  return g_strdup_printf (ngettext ("%s aliased resource saves %s", "%s aliased resources save %s", count),
                          tdm_format_count (count).text, tdm_format_size (units, saved).text);
}
