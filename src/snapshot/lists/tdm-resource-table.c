/* SPDX-License-Identifier: MIT */

#include "tdm-resource-table.h"

#include <glib/gi18n.h>

#include "groups/tdm-matcher.h"
#include "tdm-placement-columns.h"
#include "uses/tdm-idleness.h"

enum
{
  COLUMN_ID,
  COLUMN_NAME,
  COLUMN_SITE,
  COLUMN_USAGE,
  COLUMN_ADDRESS,
  COLUMN_SIZE,
  COLUMN_COUNTED,
  COLUMN_HEAP,
  COLUMN_ORPHANED,
  COLUMN_FIRST_PLACEMENT,
  COLUMN_LAST_PLACEMENT = COLUMN_FIRST_PLACEMENT + TDM_N_PLACEMENT_COLUMNS - 1,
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
  COLUMN_USE,
  COLUMN_FIRST_USED,
  COLUMN_LAST_USED,
  COLUMN_IDLE,
  COLUMN_DOUBT,
  COLUMN_PRESENCE,
  N_COLUMNS
};

const TdmWord tdm_presence_words[TDM_N_PRESENCES] = {
  { .key = "only_in_base", .title = N_ ("Only in base") },
  { .key = "in_both", .title = N_ ("In both") },
  { .key = "only_in_diff", .title = N_ ("Only in diff") },
};

static const TdmColumn columns[N_COLUMNS] = {
  [COLUMN_ID] = {
    .key = "id",
    .title = N_ ("Id"),
    .explanation = N_ ("The number by which commands take this resource."),
    .kind = TDM_CELL_ID,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_NAME] = {
    .key = "name",
    .title = N_ ("Name"),
    .explanation = N_ ("The name that the program gave it, or else where it was made or what it is."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_WIDE,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_SITE] = {
    .key = "call_site",
    .title = N_ ("Call site"),
    .explanation = N_ ("The innermost line of the program’s own code that made it."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_WIDE | TDM_COLUMN_SITE,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_USAGE] = {
    .key = "usage",
    .title = N_ ("Usage"),
    .explanation = N_ ("What it is used for."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_USAGES,
  },
  [COLUMN_ADDRESS] = {
    .key = "address",
    .title = N_ ("Address"),
    .explanation = N_ ("Its first GPU address."),
    .kind = TDM_CELL_ADDRESS,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_SIZE] = {
    .key = "size_bytes",
    .title = N_ ("Size"),
    .explanation = N_ ("The bytes that it asks for, whether or not it shares them."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_SUMMED,
    .priority = TDM_PRIORITY_ESSENTIAL,
  },
  [COLUMN_COUNTED] = {
    .key = "counted_bytes",
    .title = N_ ("Counted"),
    .explanation = N_ ("The memory that it really takes, with each byte that resources share counted only once."),
    .kind = TDM_CELL_BYTES,
    .flags = TDM_COLUMN_SUMMED,
    .noun = TDM_NOUN_COUNTED,
    .needs = TDM_HAS_ALIASING,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_HEAP] = {
    .key = "heap",
    .title = N_ ("Preferred heap"),
    .explanation = N_ ("The heap that its allocation asked for."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_HEAPS,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_ORPHANED] = {
    .key = "orphaned",
    .title = N_ ("Orphaned"),
    .explanation = N_ ("Whether its allocation has been freed under it."),
    .kind = TDM_CELL_FLAG,
    .flags = TDM_COLUMN_ALERT,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_FIRST_PLACEMENT] = TDM_PLACEMENT_COLUMNS,
  [COLUMN_COMMIT] = {
    .key = "commit_type",
    .title = N_ ("Commit type"),
    .explanation = N_ ("Whether it has an allocation to itself, shares one, or is sparse."),
    .kind = TDM_CELL_WORD,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_HEAPS,
  },
  [COLUMN_ALIASED] = {
    .key = "aliased",
    .title = N_ ("Aliased"),
    .explanation = N_ ("Whether it shares bytes with another resource."),
    .kind = TDM_CELL_FLAG,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_ALIASING,
  },
  [COLUMN_CREATED] = {
    .key = "created_ticks",
    .title = N_ ("Created"),
    .explanation = N_ ("When it was created."),
    .kind = TDM_CELL_TICKS,
    .needs = TDM_HAS_TIME,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_DESTROYED] = {
    .key = "destroyed_ticks",
    .title = N_ ("Destroyed"),
    .explanation = N_ ("When it is destroyed, if the trace has that."),
    .kind = TDM_CELL_TICKS,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_TIME,
  },
  [COLUMN_DIMENSIONS] = {
    .key = "dimensions",
    .title = N_ ("Dimensions"),
    .explanation = N_ ("An image’s width and height, with its depth or its layers."),
    .kind = TDM_CELL_TEXT,
    .needs = TDM_HAS_DRIVER_DETAIL,
  },
  [COLUMN_FORMAT] = {
    .key = "format",
    .title = N_ ("RMV’s format"),
    .explanation = N_ ("An image’s format, as Radeon Memory Visualizer spells it."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_DRIVER_DETAIL,
  },
  [COLUMN_MIP_LEVELS] = {
    .key = "mip_levels",
    .title = N_ ("Mip levels"),
    .explanation = N_ ("How many mip levels an image has."),
    .kind = TDM_CELL_COUNT,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_ALLOCATION] = {
    .key = "allocation",
    .title = N_ ("Allocation"),
    .explanation = N_ ("The first address of the allocation that it lies in."),
    .kind = TDM_CELL_ADDRESS,
    .flags = TDM_COLUMN_EXTRA,
    .noun = TDM_NOUN_ALLOCATION,
  },
  [COLUMN_FORMAT_NAME] = {
    .key = "format_name",
    .title = N_ ("Format"),
    .explanation = N_ ("An image’s format, as programmers write it."),
    .kind = TDM_CELL_TEXT,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_SAMPLES] = {
    .key = "samples",
    .title = N_ ("Samples"),
    .explanation = N_ ("How many samples an image has for each pixel."),
    .kind = TDM_CELL_COUNT,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_DRIVER_DETAIL,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_FLAGS] = {
    .key = "usage_flags",
    .title = N_ ("Usage flags"),
    .explanation = N_ ("What the program said that it would do with it."),
    .kind = TDM_CELL_TEXT,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_USAGES,
  },
  [COLUMN_OBJECT] = {
    .key = "object",
    .title = N_ ("Vulkan type"),
    .explanation = N_ ("Its type of Vulkan object."),
    .kind = TDM_CELL_TEXT,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_USE] = {
    .key = "use",
    .title = N_ ("Use"),
    .explanation = N_ ("Whether a submit of the whole run could touch it, or the recorder cannot tell."),
    .kind = TDM_CELL_WORD,
    .needs = TDM_HAS_USES,
  },
  [COLUMN_FIRST_USED] = {
    .key = "first_used_ticks",
    .title = N_ ("First used"),
    .explanation = N_ ("The first submit that was seen to use it."),
    .kind = TDM_CELL_TICKS,
    .needs = TDM_HAS_USES,
    .priority = TDM_PRIORITY_LOW,
  },
  [COLUMN_LAST_USED] = {
    .key = "last_used_ticks",
    .title = N_ ("Last used"),
    .explanation = N_ ("The last submit of the whole run that was seen to use it."),
    .kind = TDM_CELL_TICKS,
    .needs = TDM_HAS_USES,
    .priority = TDM_PRIORITY_HIGH,
  },
  [COLUMN_IDLE] = {
    .key = "idle_ticks",
    .title = N_ ("Idle for"),
    .explanation = N_ ("How long it has gone without use at this moment, or 0 if it has been in use lately."),
    .kind = TDM_CELL_DURATION,
    .needs = TDM_HAS_USES,
  },
  [COLUMN_DOUBT] = {
    .key = "unknown_because",
    .title = N_ ("Unknown because"),
    .explanation = N_ ("Why the recorder cannot tell its use."),
    .kind = TDM_CELL_WORD,
    .flags = TDM_COLUMN_EXTRA,
    .needs = TDM_HAS_USES,
  },
  [COLUMN_PRESENCE] = {
    .key = "presence",
    .title = N_ ("Side"),
    .explanation = N_ ("Which of the two compared moments it is alive at."),
    .kind = TDM_CELL_WORD,
    .priority = TDM_PRIORITY_HIGH,
  },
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
tdm_filter_passes_use (const TdmFilter *self, const TdmState *state, const TdmLiveResource *resource)
{
  if (self->hidden_activities >> resource->activity & 1)
    return false;
  return self->least_idle_time == 0
         || (resource->activity != TDM_ACTIVITY_UNKNOWN
             && tdm_trace_get_idle_time (state->trace, resource->id, state->time) >= self->least_idle_time);
}

bool
tdm_filter_passes_resource (const TdmFilter *self, const TdmState *state, const TdmLiveResource *resource)
{
  uint32_t heaps =
      resource->allocation != TDM_NONE ? 1u << state->allocations[resource->allocation].heap : UINT32_MAX;

  return (self->hidden_heaps & heaps) == 0 && (self->hidden_usages >> resource->usage & 1) == 0
         && tdm_filter_passes_size (self, resource->range.size)
         && tdm_filter_passes_use (self, state, resource);
}

GArray *
tdm_state_filter_resources (const TdmState *self, const TdmFilter *filter)
{
  uint32_t n_rows = filter->with_objects ? tdm_state_count_rows (self) : self->n_resources;
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (uint32_t), n_rows);

  for (uint32_t row = 0; row < n_rows; row++)
    if (tdm_filter_passes_resource (filter, self, &self->resources[row]))
      g_array_append_val (rows, row);
  return rows;
}

static size_t
get_side (uint32_t entry)
{
  return entry & TDM_ROW_OF_SECOND ? 1 : 0;
}

static const TdmLiveResource *
resource_at (const Rows *rows, uint32_t row, const TdmState **state)
{
  uint32_t entry = g_array_index (rows->rows, uint32_t, row);

  *state = rows->states[get_side (entry)];
  return &(*state)->resources[entry & ~TDM_ROW_OF_SECOND];
}

static TdmCell
get_image_cell (const TdmDescription *description, uint32_t column, GString *text)
{
  if (!tdm_description_has_shape (description))
    return TDM_NULL_CELL;
  switch (column)
    {
    case COLUMN_MIP_LEVELS:
      return tdm_cell_count (description->mip_levels);
    case COLUMN_SAMPLES:
      return tdm_cell_count (description->samples);
    case COLUMN_FORMAT_NAME:
      return tdm_cell_text (description->format_name);
    case COLUMN_FORMAT:
      tdm_description_append_format (description, text);
      return tdm_cell_text (text->str);
    default:
      tdm_description_append_dimensions (description, text);
      return tdm_cell_text (text->str);
    }
}

static TdmCell
get_instant_cell (const TdmTrace *trace, TdmInstant instant)
{
  return instant != TDM_NEVER ? tdm_cell_ticks (trace->instants[instant]) : TDM_NULL_CELL;
}

static TdmCell
get_use_cell (const TdmState *state, const TdmLiveResource *resource, uint32_t column)
{
  const TdmUses *uses = &state->trace->uses;
  const TdmWord *doubt = tdm_uses_get_doubt (uses, resource->id);

  switch (column)
    {
    case COLUMN_USE:
      return tdm_cell_word (&tdm_use_words[tdm_uses_get_use (uses, resource->id)]);
    case COLUMN_FIRST_USED:
      return get_instant_cell (state->trace, tdm_uses_get_first (uses, resource->id));
    case COLUMN_LAST_USED:
      return get_instant_cell (state->trace, tdm_uses_get_last (uses, resource->id));
    case COLUMN_IDLE:
      return resource->activity != TDM_ACTIVITY_UNKNOWN
                 ? tdm_cell_duration (tdm_trace_get_idle_time (state->trace, resource->id, state->time))
                 : TDM_NULL_CELL;
    default:
      return doubt != NULL ? tdm_cell_word (doubt) : TDM_NULL_CELL;
    }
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
    case COLUMN_SITE:
      return tdm_cell_text (tdm_trace_name_site (trace, resource->id));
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
    case COLUMN_COMMIT:
      return tdm_cell_word (&tdm_commit_words[tdm_state_get_commit_type (state, resource)]);
    case COLUMN_ALIASED:
      return tdm_cell_flag (resource->aliased);
    case COLUMN_ORPHANED:
      return tdm_cell_flag (resource->orphaned);
    case COLUMN_CREATED:
      return tdm_cell_ticks (trace->instants[life->from]);
    case COLUMN_DESTROYED:
      return get_instant_cell (trace, life->to);
    case COLUMN_USE:
    case COLUMN_FIRST_USED:
    case COLUMN_LAST_USED:
    case COLUMN_IDLE:
    case COLUMN_DOUBT:
      return get_use_cell (state, resource, column);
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
      return get_image_cell (tdm_trace_get_description (trace, resource->id), column,
                             tdm_scratch_begin_text (scratch));
    case COLUMN_ALLOCATION:
      return allocation != NULL ? tdm_cell_address (allocation->range.base) : TDM_NULL_CELL;
    default:
      return tdm_placement_get_cell (tdm_state_get_resource_placement (state, resource),
                                     column - COLUMN_FIRST_PLACEMENT);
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
  uint32_t id = resource_at (data, row, &state)->id;

  return tdm_trace_get_handle (state->trace, id);
}

static TdmCell
show_cell (const void *data, uint32_t row, uint32_t column, TdmCell value, TdmScratch *scratch)
{
  const TdmState *state;
  uint32_t id = resource_at (data, row, &state)->id;

  if (column == COLUMN_NAME && (value.kind == TDM_CELL_NULL || *value.text == '\0'))
    return tdm_scratch_take_text (scratch, tdm_describe_resource (state->trace, id, state->time.ticks));
  if (column != COLUMN_DIMENSIONS || value.kind == TDM_CELL_NULL)
    return value;
  tdm_description_append_shape (tdm_trace_get_description (state->trace, id),
                                tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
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
table_new (const TdmState *first, const TdmState *second, GArray *rows, TdmColumnSet left_out)
{
  static const char *const leading[] = { "id",
                                         "name",
                                         "presence",
                                         "usage",
                                         "object",
                                         "size_bytes",
                                         "counted_bytes",
                                         "use",
                                         "last_used_ticks",
                                         "idle_ticks",
                                         "dimensions",
                                         "format_name",
                                         "call_site",
                                         "heap",
                                         NULL };
  static const TdmTableKind all = {
    .columns = columns,
    .n_columns = N_COLUMNS,
    .get_cell = get_cell,
    .show_cell = show_cell,
    .covers = covers,
    .get_identity = get_identity,
    .matches = matches,
    .leading = leading,
  };
  Rows data = { .states = { tdm_state_ref (first), tdm_state_ref (second) }, .rows = g_array_ref (rows) };

  if (!tdm_trace_has (first->trace, TDM_HAS_STACKS) && !tdm_trace_has (second->trace, TDM_HAS_STACKS))
    left_out |= TDM_COLUMN_BIT (COLUMN_SITE);
  if (!tdm_trace_has (first->trace, TDM_HAS_USES) && !tdm_trace_has (second->trace, TDM_HAS_USES))
    for (uint32_t column = COLUMN_USE; column <= COLUMN_DOUBT; column++)
      left_out |= TDM_COLUMN_BIT (column);

  TdmTableKind kind = tdm_table_kind_pick (&all, ~left_out);

  return tdm_table_new (&kind, rows->len, g_memdup2 (&data, sizeof data), rows_free);
}

TdmTable *
tdm_resource_table_new_for_two (const TdmState *first, const TdmState *second, GArray *rows)
{
  return table_new (first, second, rows, TDM_COLUMN_BIT (COLUMN_PRESENCE));
}

TdmTable *
tdm_resource_table_new_compared (const TdmState *first, const TdmState *second, GArray *rows)
{
  return table_new (first, second, rows, 0);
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
    {
      uint32_t entry = g_array_index (rows->rows, uint32_t, i);
      uint32_t row = entry & ~TDM_ROW_OF_SECOND;

      if (get_side (entry) == side)
        g_array_append_val (listed, row);
    }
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
  TdmMember member = tdm_trace_get_member (trace, id, ticks);
  const char *name = tdm_strings_get (&trace->strings, member.name);

  if (name != NULL && *name != '\0')
    return tdm_text_abridge (name);

  /* It reads as its family does, in every list. */
  TdmGrouper grouper = tdm_grouper_new (trace, TDM_GROUP_BY_FAMILY, 0);

  member.name = TDM_NONE;

  g_autofree char *title = tdm_grouper_make_title (&grouper, member);

  return tdm_text_abridge (title);
}

char *
tdm_describe_subject (const TdmTrace *trace, TdmSubject subject, uint64_t ticks)
{
  if (tdm_subject_is_resource (subject))
    return tdm_describe_resource (trace, subject, ticks);
  return tdm_describe_allocation (trace, tdm_subject_get_allocation (subject));
}
