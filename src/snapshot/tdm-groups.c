/* SPDX-License-Identifier: MIT */

#include "tdm-groups.h"

#include "tdm-sort.h"
#include "tdm-table-select.h"

#define IS_IMAGE (UINT64_C (1) << 56)
#define MIXED UINT64_MAX
#define PREFETCH_DISTANCE 16

static uint64_t
pack_shape (const TdmDescription *image, uint64_t size)
{
  if (!tdm_description_has_shape (image))
    return size;
  return IS_IMAGE | (uint64_t) image->width << 40 | (uint64_t) image->height << 24
         | (uint64_t) image->depth << 8 | image->format;
}

static TdmDescription
unpack_shape (uint64_t packed)
{
  return (TdmDescription){ .width = packed >> 40 & 0xffff,
                           .height = packed >> 24 & 0xffff,
                           .depth = packed >> 8 & 0xffff,
                           .format = packed & 0xff };
}

void
tdm_group_append_description (const TdmGroup *self, GString *out)
{
  TdmDescription shape = unpack_shape (self->shape);

  if (self->shape == MIXED)
    return;
  if ((self->shape & IS_IMAGE) == 0)
    {
      tdm_text_append_whole_size (out, self->shape);
      return;
    }
  tdm_description_append_dimensions (&shape, out);
  tdm_description_append_format (&shape, g_string_append_c (out, ' '));
}

void
tdm_group_append_kind (const TdmGroup *self, GString *out)
{
  TdmDescription shape = unpack_shape (self->shape);
  const TdmDescription *kind = self->kind;

  if (self->shape != MIXED && (self->shape & IS_IMAGE))
    tdm_description_append_dimensions (&shape, out);
  else if (self->shape != MIXED && self->shape > 0)
    tdm_text_append_whole_size (out, self->shape);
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

  *self = (TdmGroups){ g_array_new (FALSE, FALSE, sizeof (TdmGroup)),
                       g_array_new (FALSE, TRUE, sizeof (TdmTally)),
                       n_moments,
                       grouping,
                       { tdm_trace_ref (trace), tdm_trace_ref (other) } };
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

/* Starts the group if it is new, and otherwise keeps only what the member has in common with it. */
static void
admit (TdmGroups *self, uint32_t number, const TdmGrouper *grouper, TdmMember member)
{
  const TdmDescription *kind = tdm_trace_get_description (grouper->trace, member.id);
  uint32_t stack = tdm_stacks_get_of_resource (&grouper->trace->stacks, member.id);
  const char *site = tdm_stacks_name_site (&grouper->trace->stacks, stack);
  bool side = grouper->trace != self->traces[0];

  if (number == self->groups->len)
    append_group (self, (TdmGroup){ { self->grouping, 0, self->keys.keys.items[number] },
                                    member.usage,
                                    NULL,
                                    tdm_grouper_get_name (grouper, member),
                                    site,
                                    kind,
                                    pack_shape (kind, member.size),
                                    side,
                                    member });
  if (stack != TDM_NONE)
    tdm_key_set_add (&self->stacks, (uint64_t) number << 32 | stack << 1 | side);

  TdmGroup *group = &g_array_index (self->groups, TdmGroup, number);

  if (group->shape != pack_shape (kind, member.size))
    group->shape = MIXED;
  if (group->site != site && g_strcmp0 (group->site, site) != 0)
    group->site = NULL;
  if (group->kind != NULL && group->kind != kind
      && (kind->format_name != NULL
              ? kind->format_name != group->kind->format_name
              : tdm_description_get_kind_key (kind) != tdm_description_get_kind_key (group->kind)))
    group->kind = NULL;
}

static uint32_t
count_rows (TdmGrouping grouping, const TdmState *state, const GArray *rows)
{
  if (rows != NULL)
    return rows->len;
  return state->n_resources
         + (grouping != TDM_GROUP_BY_NAME && grouping != TDM_GROUP_BY_CALL_SITE ? state->n_objects : 0);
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

      __builtin_prefetch (
          &state->trace
               ->resources[state->resources[tdm_rows_get (rows, MIN (i + PREFETCH_DISTANCE, n_rows - 1))].id]
               .binding);
      if (resource->usage == TDM_USAGE_HEAP)
        continue;

      uint64_t key = tdm_grouper_get_key (&grouper, member);
      uint32_t number = known_only ? tdm_key_set_find (&self->keys, key) : tdm_key_set_add (&self->keys, key);

      if (number == TDM_NONE)
        continue;
      admit (self, number, &grouper, member);

      TdmTally *tally = &tdm_groups_get_tallies (self, number)[moment];

      *tally = (TdmTally){ tally->count + 1, tally->bytes + (int64_t) member.size,
                           tally->counted + (int64_t) resource->counted };
    }
}

uint32_t
tdm_groups_add_remainder (TdmGroups *self, const TdmWord *word, const char *name)
{
  append_group (self,
                (TdmGroup){ .id.key = (uintptr_t) word, .remainder = word, .name = name, .shape = MIXED });
  return self->groups->len - 1;
}

TdmTally
tdm_groups_get_change (const TdmGroups *self, uint32_t group)
{
  const TdmTally *first = tdm_groups_get_tallies (self, group);
  const TdmTally *last = first + self->n_moments - 1;

  return (TdmTally){ last->count - first->count, last->bytes - first->bytes, last->counted - first->counted };
}

char *
tdm_groups_make_title (const TdmGroups *self, uint32_t group)
{
  const TdmGroup *record = tdm_groups_get (self, group);
  TdmGrouper grouper = tdm_grouper_new (self->traces[record->side], self->grouping, 0);

  return record->name != NULL ? g_strdup (record->name) : tdm_grouper_make_title (&grouper, record->first);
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

  for (uint32_t i = 0; i < (rows != NULL ? rows->len : state->n_resources + state->n_objects); i++)
    {
      uint32_t row = tdm_rows_get (rows, i);

      if (tdm_grouper_get_key (&grouper, tdm_live_resource_get_member (&state->resources[row])) == group.key)
        g_array_append_val (members, row);
    }
  return members;
}
