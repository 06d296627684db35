/* SPDX-License-Identifier: MIT */

#include "tdm-groups.h"

#include "tdm-sort.h"
#include "tdm-table-select.h"

#define PREFETCH_DISTANCE 16

static bool
has_same_shape (const TdmGroup *group, const TdmDescription *description, uint64_t size)
{
  const TdmDescription *image = group->image;

  if (image == NULL)
    return !tdm_description_has_shape (description) && size == group->first.size;
  return description->width == image->width && description->height == image->height
         && description->depth == image->depth && description->format == image->format;
}

static bool
is_same_kind (const TdmDescription *a, const TdmDescription *b)
{
  if (a->format_name != NULL)
    return a->format_name == b->format_name;
  return a == b || tdm_description_get_kind_key (a) == tdm_description_get_kind_key (b);
}

void
tdm_group_append_description (const TdmGroup *self, GString *out)
{
  if (!self->has_one_shape)
    return;
  if (self->image == NULL)
    {
      tdm_text_append_whole_size (out, self->first.size);
      return;
    }
  tdm_description_append_dimensions (self->image, out);
  tdm_description_append_format (&(TdmDescription){ .format = self->image->format },
                                 g_string_append_c (out, ' '));
}

static void
append_shape (const TdmGroup *self, GString *out)
{
  if (self->image != NULL && self->has_one_layer_count)
    tdm_description_append_shape (self->image, out);
  else if (self->image != NULL)
    tdm_description_append_dimensions (self->image, out);
  else if (self->first.size > 0)
    tdm_text_append_whole_size (out, self->first.size);
}

void
tdm_group_append_kind (const TdmGroup *self, GString *out)
{
  const TdmDescription *kind = self->kind;

  if (self->has_one_shape)
    append_shape (self, out);
  if (kind != NULL && kind->format_name != NULL)
    g_string_append_printf (out, "%s%s", out->len > 0 ? " " : "", kind->format_name);
  else if (kind != NULL && out->len == 0 && kind->usage_flags != 0)
    tdm_description_get_flags (kind, out);
  else if (kind != NULL && out->len == 0 && kind->object != NULL)
    g_string_append (out, kind->object);
}

TdmGroups *
tdm_groups_new (const TdmTrace *trace, const TdmTrace *other, uint32_t n_moments, TdmGrouping grouping)
{
  TdmGroups *self = g_atomic_rc_box_new (TdmGroups);

  *self = (TdmGroups){
    .groups = g_array_new (FALSE, FALSE, sizeof (TdmGroup)),
    .tallies = g_array_new (FALSE, TRUE, sizeof (TdmTally)),
    .n_moments = n_moments,
    .grouping = grouping,
    .traces = { tdm_trace_ref (trace), tdm_trace_ref (other) },
  };
  return self;
}

static void
groups_clear (void *data)
{
  TdmGroups *self = data;

  g_array_unref (self->groups);
  g_array_unref (self->tallies);
  tdm_key_set_clear (&self->keys);
  tdm_key_set_clear (&self->stacks);
  tdm_trace_unref (self->traces[0]);
  tdm_trace_unref (self->traces[1]);
}

void
tdm_groups_unref (TdmGroups *self)
{
  g_atomic_rc_box_release_full (self, groups_clear);
}

static void
append_group (TdmGroups *self, TdmGroup group)
{
  g_array_append_val (self->groups, group);
  g_array_set_size (self->tallies, self->tallies->len + self->n_moments);
}

static uint64_t
pack_stack (TdmGroupStack entry)
{
  return (uint64_t) entry.group << 32 | entry.stack << 1 | entry.side;
}

TdmGroupStack
tdm_groups_get_stack (const TdmGroups *self, size_t index)
{
  uint64_t key = self->stacks.keys.items[index];

  return (TdmGroupStack){ .group = key >> 32, .stack = (uint32_t) key >> 1, .side = key & 1 };
}

/* Starts the group if it is new, and otherwise keeps only what the member has in common with it. */
static void
add_member (TdmGroups *self, uint32_t number, const TdmGrouper *grouper, TdmMember member)
{
  const TdmDescription *kind = tdm_trace_get_description (grouper->trace, member.id);
  uint32_t stack = tdm_stacks_get_of_resource (&grouper->trace->stacks, member.id);
  const char *site = tdm_stacks_name_site (&grouper->trace->stacks, stack);
  const char *script_site = tdm_stacks_name_script_site (&grouper->trace->stacks, stack);
  uint8_t side = grouper->trace == self->traces[0] ? 0 : 1;

  if (number == self->groups->len)
    append_group (self, (TdmGroup){
                            .id = { .grouping = self->grouping, .key = self->keys.keys.items[number] },
                            .usage = member.usage,
                            .name = tdm_grouper_get_name (grouper, member),
                            .site = site,
                            .script_site = script_site,
                            .kind = kind,
                            .has_one_shape = true,
                            .has_one_layer_count = true,
                            .image = tdm_description_has_shape (kind) ? kind : NULL,
                            .side = side,
                            .first = member,
                        });
  if (stack != TDM_NONE)
    tdm_key_set_add (&self->stacks,
                     pack_stack ((TdmGroupStack){ .group = number, .stack = stack, .side = side }));

  TdmGroup *group = &g_array_index (self->groups, TdmGroup, number);

  if (!has_same_shape (group, kind, member.size))
    group->has_one_shape = false;
  if (group->image != NULL && group->image->slices != kind->slices)
    group->has_one_layer_count = false;
  if (group->site != site && g_strcmp0 (group->site, site) != 0)
    group->site = NULL;
  if (group->script_site != script_site && g_strcmp0 (group->script_site, script_site) != 0)
    group->script_site = NULL;
  if (group->kind != NULL && !is_same_kind (kind, group->kind))
    group->kind = NULL;
}

static uint32_t
count_rows (TdmGrouping grouping, const TdmState *state, const GArray *rows)
{
  if (rows != NULL)
    return rows->len;
  if (grouping == TDM_GROUP_BY_NAME || grouping == TDM_GROUP_BY_CALL_SITE)
    return state->n_resources;
  return tdm_state_count_rows (state);
}

void
tdm_groups_add (TdmGroups *self, uint32_t moment, const TdmState *state, const GArray *rows, bool known_only)
{
  TdmGrouper grouper = tdm_grouper_new (state->trace, self->grouping, 0);
  uint32_t n_rows = count_rows (self->grouping, state, rows);

  for (uint32_t i = 0; i < n_rows; i++)
    {
      const TdmLiveResource *resource = &state->resources[tdm_rows_get (rows, i)];
      TdmMember member = tdm_live_resource_get_member (resource);
      uint32_t row_ahead = tdm_rows_get (rows, MIN (i + PREFETCH_DISTANCE, n_rows - 1));

      __builtin_prefetch (&state->trace->resources[state->resources[row_ahead].id].binding);
      if (tdm_usage_is_heap (resource->usage))
        continue;

      uint64_t key = tdm_grouper_get_key (&grouper, member);
      uint32_t number = known_only ? tdm_key_set_find (&self->keys, key) : tdm_key_set_add (&self->keys, key);

      if (number == TDM_NONE)
        continue;
      add_member (self, number, &grouper, member);

      TdmTally *tally = &tdm_groups_get_tallies (self, number)[moment];

      *tally = (TdmTally){
        .count = tally->count + 1,
        .bytes = tally->bytes + (int64_t) member.size,
        .counted = tally->counted + (int64_t) resource->counted,
      };
    }
}

uint32_t
tdm_groups_add_remainder (TdmGroups *self, const TdmWord *word, const char *name)
{
  append_group (self, (TdmGroup){ .id.key = (uintptr_t) word, .remainder = word, .name = name });
  return self->groups->len - 1;
}

TdmTally
tdm_groups_get_change (const TdmGroups *self, uint32_t group)
{
  const TdmTally *first = tdm_groups_get_tallies (self, group);
  const TdmTally *last = first + self->n_moments - 1;

  return (TdmTally){
    .count = last->count - first->count,
    .bytes = last->bytes - first->bytes,
    .counted = last->counted - first->counted,
  };
}

char *
tdm_groups_make_title (const TdmGroups *self, uint32_t group)
{
  const TdmGroup *record = tdm_groups_get (self, group);
  TdmGrouper grouper = tdm_grouper_new (self->traces[record->side], self->grouping, 0);

  return record->remainder != NULL ? g_strdup (record->name)
                                   : tdm_grouper_make_title (&grouper, record->first);
}

static int
compare_descriptions (const TdmGroup *a, const TdmGroup *b)
{
  g_autoptr (GString) left = g_string_new (NULL);
  g_autoptr (GString) right = g_string_new (NULL);

  tdm_group_append_description (a, left);
  tdm_group_append_description (b, right);
  return strcmp (left->str, right->str);
}

static int
compare_changed (const void *a, const void *b, void *data)
{
  const TdmGroup *first = tdm_groups_get (data, *(const uint32_t *) a);
  const TdmGroup *second = tdm_groups_get (data, *(const uint32_t *) b);
  TdmTally left = tdm_groups_get_change (data, *(const uint32_t *) a);
  TdmTally right = tdm_groups_get_change (data, *(const uint32_t *) b);

  if (tdm_magnitude (left.bytes) != tdm_magnitude (right.bytes))
    return TDM_COMPARE (tdm_magnitude (right.bytes), tdm_magnitude (left.bytes));
  if (first->usage != second->usage)
    return TDM_COMPARE (first->usage, second->usage);
  if (first->usage == TDM_USAGE_OBJECT)
    return TDM_COMPARE (tdm_magnitude (right.count), tdm_magnitude (left.count));
  return first->name != NULL || second->name != NULL ? g_strcmp0 (first->name, second->name)
                                                     : compare_descriptions (first, second);
}

GArray *
tdm_groups_list_changed (const TdmGroups *self, bool by_count_too)
{
  GArray *changed = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t group = 0; group < self->keys.keys.length; group++)
    {
      TdmTally change = tdm_groups_get_change (self, group);

      if (change.bytes != 0
          || (change.count != 0 && (by_count_too || tdm_groups_get_tallies (self, group)->bytes == 0)))
        g_array_append_val (changed, group);
    }
  g_array_sort_with_data (changed, compare_changed, (void *) self);
  return changed;
}

GArray *
tdm_group_find_members (TdmGroupId group, const TdmState *state, const GArray *rows)
{
  TdmGrouper grouper = tdm_grouper_new (state->trace, group.grouping, group.depth);
  GArray *members = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = 0; i < (rows != NULL ? rows->len : tdm_state_count_rows (state)); i++)
    {
      uint32_t row = tdm_rows_get (rows, i);

      if (tdm_grouper_get_key (&grouper, tdm_live_resource_get_member (&state->resources[row])) == group.key)
        g_array_append_val (members, row);
    }
  return members;
}
