/* SPDX-License-Identifier: MIT */

#include "tdm-groups.h"

#include <inttypes.h>

#include "tdm-sort.h"

/* A key is a usage and a tag above 56 bits: a name's number, an image's shape, or a size. */
#define TAG_SIZE (UINT64_C (0) << 56)
#define TAG_SHAPE (UINT64_C (1) << 56)
#define TAG_NAME (UINT64_C (2) << 56)
#define USAGE_SHIFT 60
#define MIXED UINT64_MAX
#define PREFETCH_DISTANCE 8

static uint64_t
describe (const TdmState *state, const TdmLiveResource *resource)
{
  const TdmDescription *image = tdm_trace_get_description (state->trace, resource->id);

  if (!tdm_description_has_shape (image))
    return TAG_SIZE | resource->range.size;
  return TAG_SHAPE | (uint64_t) image->width << 40 | (uint64_t) image->height << 24
         | (uint64_t) image->depth << 8 | image->format;
}

static uint32_t
get_name_number (TdmGrouping grouping, const TdmState *state, const TdmLiveResource *resource)
{
  return grouping == TDM_GROUP_BY_NAME ? resource->name
                                       : tdm_trace_get_resource_site (state->trace, resource->id);
}

static const char *
get_name (TdmGrouping grouping, const TdmState *state, const TdmLiveResource *resource)
{
  return tdm_strings_get (grouping == TDM_GROUP_BY_NAME ? &state->trace->strings
                                                        : &state->trace->stacks.strings,
                          get_name_number (grouping, state, resource));
}

void
tdm_group_append_description (const TdmGroup *self, GString *out)
{
  uint64_t packed = self->description;
  TdmDescription shape = { .width = packed >> 40 & 0xffff,
                           .height = packed >> 24 & 0xffff,
                           .depth = packed >> 8 & 0xffff,
                           .format = packed & 0xff };

  if (packed == MIXED)
    return;
  if ((packed & TAG_SHAPE) == 0)
    {
      tdm_text_append_whole_size (out, packed);
      return;
    }
  tdm_description_append_dimensions (&shape, out);
  g_string_append_c (out, ' ');
  tdm_description_append_format (&shape, out);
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

TdmGroups *
tdm_groups_ref (const TdmGroups *self)
{
  return g_atomic_rc_box_acquire ((TdmGroups *) self);
}

static void
groups_clear (void *data)
{
  TdmGroups *self = data;

  g_array_unref (self->groups);
  g_array_unref (self->tallies);
  tdm_id_map_clear (&self->by_key);
  tdm_strings_clear (&self->names);
  tdm_trace_unref (self->traces[0]);
  tdm_trace_unref (self->traces[1]);
}

void
tdm_groups_unref (TdmGroups *self)
{
  g_atomic_rc_box_release_full (self, groups_clear);
}

static TdmGroup
group_of (TdmGroups *self, const TdmState *state, const TdmLiveResource *resource)
{
  TdmGroup group = { resource->usage, self->grouping, get_name (self->grouping, state, resource),
                     describe (state, resource) };

  if (group.name == NULL)
    group.key = group.description;
  else
    group.key = TAG_NAME
                | (self->traces[0] == self->traces[1]
                       ? get_name_number (self->grouping, state, resource)
                       : tdm_strings_intern (&self->names, group.name, strlen (group.name)));
  group.key |= (uint64_t) group.usage << USAGE_SHIFT;
  return group;
}

static uint32_t
find_or_add (TdmGroups *self, const TdmGroup *group, bool known_only)
{
  uint32_t slot = (group->key * UINT64_C (0x9e3779b97f4a7c15)) >> 32;
  uint32_t number;

  while ((number = tdm_id_map_get (&self->by_key, slot)) != TDM_NONE
         && tdm_groups_get (self, number)->key != group->key)
    slot++;
  if (number != TDM_NONE || known_only)
    return number;

  number = self->groups->len;
  if (!tdm_id_map_set (&self->by_key, slot, number, NULL))
    g_error ("Out of memory");
  g_array_append_vals (self->groups, group, 1);
  g_array_set_size (self->tallies, self->tallies->len + self->n_moments);
  return number;
}

static const TdmLiveResource *
resource_at (const TdmState *state, const GArray *rows, uint32_t index)
{
  return &state->resources[rows != NULL ? g_array_index (rows, uint32_t, index) : index];
}

void
tdm_groups_add (TdmGroups *self, uint32_t moment, const TdmState *state, const GArray *rows, bool known_only)
{
  uint32_t n_rows = rows != NULL ? rows->len : state->n_resources;

  for (uint32_t i = 0; i < n_rows; i++)
    {
      const TdmLiveResource *resource = resource_at (state, rows, i);

      __builtin_prefetch (
          &state->trace->resources[resource_at (state, rows, MIN (i + 2 * PREFETCH_DISTANCE, n_rows - 1))->id]
               .binding);
      if (resource->usage == TDM_USAGE_HEAP)
        continue;

      TdmGroup group = group_of (self, state, resource);
      uint32_t number = find_or_add (self, &group, known_only);
      if (number == TDM_NONE)
        continue;
      if (tdm_groups_get (self, number)->description != group.description)
        g_array_index (self->groups, TdmGroup, number).description = MIXED;
      tdm_groups_get_tallies (self, number)[moment].count++;
      tdm_groups_get_tallies (self, number)[moment].bytes += (int64_t) resource->range.size;
    }
}

TdmTally
tdm_groups_get_change (const TdmGroups *self, uint32_t group)
{
  const TdmTally *first = tdm_groups_get_tallies (self, group);
  const TdmTally *last = first + self->n_moments - 1;

  return (TdmTally){ last->count - first->count, last->bytes - first->bytes };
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
  uint32_t left = *(const uint32_t *) a;
  uint32_t right = *(const uint32_t *) b;
  const TdmGroup *first = tdm_groups_get (data, left);
  const TdmGroup *second = tdm_groups_get (data, right);
  uint64_t left_change = tdm_magnitude (tdm_groups_get_change (data, left).bytes);
  uint64_t right_change = tdm_magnitude (tdm_groups_get_change (data, right).bytes);

  if (left_change != right_change)
    return TDM_COMPARE (right_change, left_change);
  if (first->usage != second->usage)
    return TDM_COMPARE (first->usage, second->usage);
  return first->name != NULL || second->name != NULL ? g_strcmp0 (first->name, second->name)
                                                     : compare_descriptions (first, second);
}

GArray *
tdm_groups_list_changed (const TdmGroups *self, bool by_count_too)
{
  GArray *changed = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t group = 0; group < self->groups->len; group++)
    {
      TdmTally change = tdm_groups_get_change (self, group);

      if (change.bytes != 0 || (by_count_too && change.count != 0))
        g_array_append_val (changed, group);
    }
  g_array_sort_with_data (changed, compare_changed, (void *) self);
  return changed;
}

GArray *
tdm_group_find_members (const TdmGroup *self, const TdmState *state, const GArray *rows)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = 0; i < (rows != NULL ? rows->len : state->n_resources); i++)
    {
      const TdmLiveResource *resource = resource_at (state, rows, i);
      uint32_t row = resource - state->resources;

      if (resource->usage == self->usage
          && g_strcmp0 (get_name (self->grouping, state, resource), self->name) == 0
          && (self->name != NULL || describe (state, resource) == self->description))
        g_array_append_val (members, row);
    }
  return members;
}

uint64_t
tdm_group_get_identity (const TdmGroup *self)
{
  if (self->name == NULL)
    return self->key;
  return (uint64_t) self->usage << USAGE_SHIFT | TAG_NAME | (uint64_t) strlen (self->name) << 32
         | g_str_hash (self->name);
}

TdmCell
tdm_group_get_cell (const TdmGroup *self, uint32_t column, TdmScratch *scratch)
{
  if (column != 1)
    return column == 0 ? tdm_cell_text (self->name) : tdm_cell_word (&tdm_usage_words[self->usage]);
  tdm_group_append_description (self, tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
}
