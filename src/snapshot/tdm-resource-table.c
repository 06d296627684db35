/* SPDX-License-Identifier: MIT */

#include "tdm-resource-table.h"

#include <glib/gi18n.h>

#include "groups/tdm-matcher.h"
#include "tdm-residency.h"

enum
{
  COLUMN_ID,
  COLUMN_NAME,
  COLUMN_USAGE,
  COLUMN_ADDRESS,
  COLUMN_SIZE,
  COLUMN_COUNTED,
  COLUMN_HEAP,
  COLUMN_ORPHANED,
  COLUMN_FIRST_PHYSICAL,
  COLUMN_UNMAPPED = COLUMN_FIRST_PHYSICAL + TDM_N_HEAPS,
  COLUMN_COMMIT,
  COLUMN_ALIASED,
  COLUMN_CREATED,
  COLUMN_DESTROYED,
  COLUMN_DIMENSIONS,
  COLUMN_FORMAT,
  COLUMN_MIP_LEVELS,
  COLUMN_ALLOCATION,
  COLUMN_FORMAT_NAME,
  COLUMN_SAMPLES,
  COLUMN_FLAGS,
  COLUMN_OBJECT,
  COLUMN_PRESENCE,
  N_COLUMNS
};

const TdmWord tdm_presence_words[TDM_N_PRESENCES] = {
  { "only_in_base", N_ ("Only in base") },
  { "in_both", N_ ("In both") },
  { "only_in_diff", N_ ("Only in diff") },
};

/* clang-format off */
#define FIRST_COLUMNS \
  { "id", N_ ("Id"), TDM_CELL_ID }, \
  { "name", N_ ("Name"), TDM_CELL_TEXT, TDM_COLUMN_WIDE }
#define OTHER_COLUMNS \
  { "usage", N_ ("Usage"), TDM_CELL_WORD }, \
  { "address", N_ ("Address"), TDM_CELL_ADDRESS }, \
  { "size_bytes", N_ ("Size"), TDM_CELL_BYTES, TDM_COLUMN_SUMMED }, \
  { "counted_bytes", N_ ("Counted"), TDM_CELL_BYTES, TDM_COLUMN_SUMMED }, \
  { "heap", N_ ("Preferred heap"), TDM_CELL_WORD }, \
  { "orphaned", N_ ("Orphaned"), TDM_CELL_FLAG, TDM_COLUMN_ALERT }, \
  { "physical.local_bytes", N_ ("In local"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA }, \
  { "physical.invisible_bytes", N_ ("In invisible"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA }, \
  { "physical.host_bytes", N_ ("In host"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA }, \
  { "physical.unspecified_bytes", N_ ("Elsewhere"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA }, \
  { "physical.unmapped_bytes", N_ ("Unmapped"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA }, \
  { "commit_type", N_ ("Commit type"), TDM_CELL_WORD, TDM_COLUMN_EXTRA }, \
  { "aliased", N_ ("Aliased"), TDM_CELL_FLAG, TDM_COLUMN_EXTRA }, \
  { "created_ticks", N_ ("Created"), TDM_CELL_TICKS }, \
  { "destroyed_ticks", N_ ("Destroyed"), TDM_CELL_TICKS, TDM_COLUMN_EXTRA }, \
  { "dimensions", N_ ("Dimensions"), TDM_CELL_TEXT }, \
  { "format", N_ ("RMV’s format"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA }, \
  { "mip_levels", N_ ("Mip levels"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA }, \
  { "allocation", N_ ("Allocation"), TDM_CELL_ADDRESS, TDM_COLUMN_EXTRA }, \
  { "format_name", N_ ("Format"), TDM_CELL_TEXT }, \
  { "samples", N_ ("Samples"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA }, \
  { "usage_flags", N_ ("Usage flags"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA }, \
  { "object", N_ ("Vulkan type"), TDM_CELL_TEXT }, \
  { "presence", N_ ("Side"), TDM_CELL_WORD }
/* clang-format on */

static const TdmColumn columns[N_COLUMNS] = { FIRST_COLUMNS, OTHER_COLUMNS };
static const TdmColumn columns_with_site[N_COLUMNS + 1] = {
  FIRST_COLUMNS, { "call_site", N_ ("Call site"), TDM_CELL_TEXT, TDM_COLUMN_WIDE }, OTHER_COLUMNS
};

typedef struct
{
  TdmState *states[2];
  GArray *rows;
} Rows;

bool
tdm_filter_passes_size (const TdmFilter *self, uint64_t size)
{
  return size >= self->min_size && (!self->has_max_size || size <= self->max_size);
}

bool
tdm_filter_passes_resource (const TdmFilter *self, const TdmState *state, const TdmLiveResource *resource)
{
  uint32_t heaps =
      resource->allocation != TDM_NONE ? 1u << state->allocations[resource->allocation].heap : UINT32_MAX;

  return (self->hidden_heaps & heaps) == 0 && (self->hidden_usages >> resource->usage & 1) == 0
         && tdm_filter_passes_size (self, resource->range.size);
}

GArray *
tdm_state_filter_resources (const TdmState *self, const TdmFilter *filter)
{
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (uint32_t), self->n_resources);

  for (uint32_t row = 0; row < self->n_resources + (filter->with_objects ? self->n_objects : 0); row++)
    if (tdm_filter_passes_resource (filter, self, &self->resources[row]))
      g_array_append_val (rows, row);
  return rows;
}

static const TdmLiveResource *
resource_at (const Rows *rows, uint32_t row, const TdmState **state)
{
  uint32_t entry = g_array_index (rows->rows, uint32_t, row);

  *state = rows->states[(entry & TDM_ROW_OF_SECOND) != 0];
  return &(*state)->resources[entry & ~TDM_ROW_OF_SECOND];
}

static TdmCell
get_image_cell (const TdmDescription *description, uint32_t column, TdmScratch *scratch)
{
  if (!tdm_description_has_shape (description))
    return TDM_NULL_CELL;
  if (column == COLUMN_MIP_LEVELS || column == COLUMN_SAMPLES)
    return tdm_cell_count (column == COLUMN_SAMPLES ? description->samples : description->mip_levels);
  if (column == COLUMN_FORMAT_NAME)
    return tdm_cell_text (description->format_name);
  (column == COLUMN_FORMAT ? tdm_description_append_format : tdm_description_append_dimensions) (
      description, tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
}

static TdmPresence
get_presence (const Rows *rows, uint32_t row)
{
  const TdmState *state;
  uint32_t id = resource_at (rows, row, &state)->id;

  if (g_array_index (rows->rows, uint32_t, row) & TDM_ROW_OF_SECOND)
    return TDM_ONLY_IN_DIFF;
  return state->trace == rows->states[1]->trace && tdm_state_find_resource (rows->states[1], id) != TDM_NONE
             ? TDM_IN_BOTH
             : TDM_ONLY_IN_BASE;
}

/* Whether the column says what holds among the things of one moment. */
static bool
needs_moment (uint32_t column)
{
  return column == COLUMN_COUNTED || (column >= COLUMN_ORPHANED && column <= COLUMN_ALIASED);
}

static bool
needs_memory (uint32_t column)
{
  return column >= COLUMN_ADDRESS && column <= COLUMN_ALIASED;
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmState *state;
  const TdmLiveResource *resource = resource_at (data, row, &state);
  const TdmLiveAllocation *allocation =
      resource->allocation != TDM_NONE ? &state->allocations[resource->allocation] : NULL;
  const TdmTrace *trace = state->trace;
  const TdmSpan *life = &trace->resources[resource->id].life;

  if ((state->is_range && needs_moment (column))
      || (resource->usage == TDM_USAGE_OBJECT && needs_memory (column)))
    return TDM_NULL_CELL;
  switch (column)
    {
    case COLUMN_ID:
      return tdm_cell_id (resource->id);
    case COLUMN_NAME:
      return tdm_cell_text (tdm_state_get_text (state, resource->name));
    case COLUMN_USAGE:
      return tdm_cell_word (&tdm_usage_words[resource->usage]);
    case COLUMN_ADDRESS:
      return tdm_cell_address (resource->range.base);
    case COLUMN_SIZE:
      return tdm_cell_bytes (resource->range.size);
    case COLUMN_COUNTED:
      return tdm_cell_bytes (resource->counted);
    case COLUMN_HEAP:
      return allocation != NULL ? tdm_cell_word (&tdm_heap_words[allocation->heap]) : TDM_NULL_CELL;
    case COLUMN_UNMAPPED:
      return tdm_cell_bytes (tdm_state_get_resource_placement (state, resource).unmapped);
    case COLUMN_COMMIT:
      return tdm_cell_word (&tdm_commit_words[tdm_state_get_commit_type (state, resource)]);
    case COLUMN_ALIASED:
      return tdm_cell_flag (resource->aliased);
    case COLUMN_ORPHANED:
      return tdm_cell_flag (resource->orphaned);
    case COLUMN_CREATED:
      return tdm_cell_ticks (trace->instants[life->from]);
    case COLUMN_DESTROYED:
      return life->to != TDM_NEVER ? tdm_cell_ticks (trace->instants[life->to]) : TDM_NULL_CELL;
    case COLUMN_FLAGS:
      return tdm_description_get_flags (tdm_trace_get_description (trace, resource->id),
                                        tdm_scratch_begin_text (scratch));
    case COLUMN_OBJECT:
      return tdm_cell_text (tdm_trace_get_description (trace, resource->id)->object);
    case COLUMN_PRESENCE:
      return tdm_cell_word (&tdm_presence_words[get_presence (data, row)]);
    case COLUMN_FORMAT_NAME:
    case COLUMN_SAMPLES:
    case COLUMN_DIMENSIONS:
    case COLUMN_FORMAT:
    case COLUMN_MIP_LEVELS:
      return get_image_cell (tdm_trace_get_description (trace, resource->id), column, scratch);
    case COLUMN_ALLOCATION:
      return allocation != NULL ? tdm_cell_address (allocation->range.base) : TDM_NULL_CELL;
    default:
      return tdm_cell_bytes (
          tdm_state_get_resource_placement (state, resource).heaps[column - COLUMN_FIRST_PHYSICAL]);
    }
}

static bool
covers (const void *data, uint32_t row, uint64_t address)
{
  const TdmState *state;

  return tdm_range_contains (resource_at (data, row, &state)->range, address);
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  const TdmState *state;

  return resource_at (data, row, &state)->id;
}

/* In a trace with stacks, the call site follows the name. */
static TdmCell
get_cell_with_site (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmState *state;
  uint32_t id = resource_at (data, row, &state)->id;

  if (column != COLUMN_NAME + 1)
    return get_cell (data, row, column - (column > COLUMN_NAME), scratch);
  return tdm_cell_text (tdm_trace_name_site (state->trace, id));
}

static bool
matches (const void *data, uint32_t row, const char *folded, TdmScratch *scratch)
{
  const TdmState *state;
  const TdmLiveResource *resource = resource_at (data, row, &state);

  return tdm_matcher_has_member (tdm_scratch_get_matcher (scratch, state->trace, folded),
                                 tdm_live_resource_get_member (resource));
}

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_state_unref (rows->states[0]);
  tdm_state_unref (rows->states[1]);
  g_array_unref (rows->rows);
  g_free (rows);
}

static TdmTable *
table_new (const TdmState *first, const TdmState *second, GArray *rows, uint32_t n_columns)
{
  static const char *const leading[] = { "id",          "name",       "presence",      "usage",
                                         "object",      "size_bytes", "counted_bytes", "dimensions",
                                         "format_name", "call_site",  "heap",          NULL };
  Rows data = { { tdm_state_ref (first), tdm_state_ref (second) }, g_array_ref (rows) };
  bool has_stacks =
      tdm_trace_has (first->trace, TDM_HAS_STACKS) || tdm_trace_has (second->trace, TDM_HAS_STACKS);
  TdmTableKind kind = { has_stacks ? columns_with_site : columns,
                        n_columns + has_stacks,
                        has_stacks ? get_cell_with_site : get_cell,
                        covers,
                        get_identity,
                        .matches = matches,
                        .leading = leading };

  return tdm_table_new (&kind, rows->len, g_memdup2 (&data, sizeof data), rows_free);
}

TdmTable *
tdm_resource_table_new_for_two (const TdmState *first, const TdmState *second, GArray *rows)
{
  return table_new (first, second, rows, COLUMN_PRESENCE);
}

TdmTable *
tdm_resource_table_new_compared (const TdmState *first, const TdmState *second, GArray *rows)
{
  return table_new (first, second, rows, N_COLUMNS);
}

bool
tdm_table_is_of_resources (const TdmTable *table)
{
  return table != NULL && table->kind.matches == matches;
}

const TdmState *
tdm_resource_table_get_state (const TdmTable *table)
{
  return ((const Rows *) table->data)->states[0];
}

TdmTable *
tdm_resource_table_new (const TdmState *state, GArray *rows)
{
  return tdm_resource_table_new_for_two (state, state, rows);
}

GArray *
tdm_resource_table_list_rows (const TdmTable *table, size_t side, const TdmState **state)
{
  const Rows *rows = table->data;
  GArray *listed = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  *state = rows->states[side];
  for (guint i = 0; i < rows->rows->len; i++)
    if (g_array_index (rows->rows, uint32_t, i) / TDM_ROW_OF_SECOND == side)
      g_array_append_vals (listed,
                           &(uint32_t){ g_array_index (rows->rows, uint32_t, i) & ~TDM_ROW_OF_SECOND }, 1);
  return listed;
}

const TdmLiveResource *
tdm_resource_table_get (const TdmTable *table, uint32_t row, const TdmState **state)
{
  return resource_at (table->data, row, state);
}

char *
tdm_describe_resource (const TdmTrace *trace, uint32_t id, uint64_t ticks)
{
  const char *name = tdm_strings_get (&trace->strings, tdm_trace_get_resource_name (trace, id, ticks));

  if (name != NULL && *name != '\0')
    return tdm_text_abridge (name);
  if (id >= trace->n_resources)
    return g_strdup_printf ("%s %u", tdm_trace_get_description (trace, id)->object, id);
  /* Translators: a resource without a name: its usage and its id, as in “Texture 12” */
  return g_strdup_printf (
      C_ ("resource", "%s %u"),
      tdm_trace_term (trace, _ (tdm_usage_words[tdm_trace_get_resource_usage (trace, id, ticks)].title)), id);
}
