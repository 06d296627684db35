/* SPDX-License-Identifier: MIT */

#include "tdm-blame.h"

#include <glib/gi18n.h>

#include "tdm-lifetimes.h"
#include "tdm-resource-table.h"

static const TdmWord others_word = { .key = "other", .title = N_ ("Other") };

static void
add_row (TdmGroupList *list, const TdmWord *word, const char *name, TdmTally base, TdmTally diff)
{
  if (memcmp (&base, &diff, sizeof base) == 0)
    return;

  uint32_t number = tdm_groups_add_remainder (list->groups, word, name);

  tdm_groups_get_tallies (list->groups, number)[0] = base;
  tdm_groups_get_tallies (list->groups, number)[1] = diff;
  g_array_append_val (list->order, number);
}

static void
add_tally (TdmTally *sum, TdmTally part)
{
  sum->count += part.count;
  sum->bytes += part.bytes;
  sum->counted += part.counted;
}

static void
subtract_tally (TdmTally *sum, TdmTally part)
{
  add_tally (sum, (TdmTally){ .count = -part.count, .bytes = -part.bytes, .counted = -part.counted });
}

/* Keeps the first rows, and adds one with what they leave of @sums. */
static void
add_rest (TdmGroupList *list, TdmTally sums[2])
{
  g_array_set_size (list->order, MIN (list->order->len, TDM_BLAMED_GROUPS));
  for (guint row = 0; row < list->order->len; row++)
    for (size_t side = 0; side < 2; side++)
      subtract_tally (&sums[side], tdm_groups_get_tallies (list->groups,
                                                           g_array_index (list->order, uint32_t, row))[side]);
  add_row (list, &others_word, _ ("All other groups"), sums[0], sums[1]);
}

static void
sum_groups (const TdmGroups *groups, TdmTally sums[2])
{
  for (uint32_t group = 0; group < groups->groups->len; group++)
    for (size_t side = 0; side < 2; side++)
      add_tally (&sums[side], tdm_groups_get_tallies (groups, group)[side]);
}

static TdmTally
get_unbound (const TdmState *state, uint32_t heaps)
{
  int64_t bytes = 0;

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    if (heaps & 1u << heap)
      bytes += state->totals.heaps[heap].requested - state->totals.heaps[heap].bound;
  return (TdmTally){ .bytes = bytes, .counted = bytes };
}

/* The groups with a positive amount, the largest first. */
static GArray *
rank (const int64_t *amounts, uint32_t length)
{
  g_autofree TdmPair *pairs = g_new (TdmPair, length + 1);
  GArray *order = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  size_t n_pairs = 0;

  for (uint32_t group = 0; group < length; group++)
    if (amounts[group] > 0)
      pairs[n_pairs++] = (TdmPair){ .key = INT64_MAX - amounts[group], .value = group };
  tdm_sort_pairs (pairs, n_pairs);
  for (size_t i = 0; i < n_pairs; i++)
    g_array_append_val (order, pairs[i].value);
  return order;
}

static int64_t *
list_counted_changes (const TdmGroups *groups)
{
  int64_t *amounts = g_new (int64_t, groups->groups->len + 1);

  for (uint32_t group = 0; group < groups->groups->len; group++)
    amounts[group] = tdm_groups_get_change (groups, group).counted;
  return amounts;
}

TdmTable *
tdm_blame_total (const TdmState *state, uint32_t heaps, TdmGrouping grouping, bool with_unbound)
{
  g_autoptr (GArray) rows =
      tdm_state_filter_resources (state, &(TdmFilter){ .hidden_heaps = ~heaps & TDM_ALL_HEAPS });
  TdmGroupList list = { .groups = tdm_groups_new (state->trace, state->trace, 2, grouping),
                        .figures = TDM_FIGURES_TOTAL };
  TdmTally sums[2] = { 0 };

  tdm_groups_add (list.groups, 1, state, rows, false);
  sum_groups (list.groups, sums);

  g_autofree int64_t *amounts = list_counted_changes (list.groups);

  list.order = rank (amounts, list.groups->groups->len);
  add_rest (&list, sums);
  if (with_unbound)
    add_row (&list, &tdm_unbound_word, _ ("Allocators’ spare room"), (TdmTally){ 0 },
             get_unbound (state, heaps));
  return tdm_group_list_table_new (list);
}

/* For each of the groups with these @keys, the most bytes that it ever holds in @trace. */
static int64_t *
find_highest (const TdmTrace *trace, TdmGrouping grouping, const TdmKeySet *keys)
{
  TdmGrouper grouper = tdm_grouper_new (trace, grouping, 0);
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func ((GDestroyNotify) g_array_unref);
  int64_t *highest = g_new (int64_t, keys->keys.length + 1);

  for (size_t i = 0; i < keys->keys.length; i++)
    g_ptr_array_add (groups, g_array_new (FALSE, FALSE, sizeof (TdmLifetime)));
  for (uint32_t id = 0; id < trace->n_resources && groups->len > 0; id++)
    {
      const TdmResource *resource = &trace->resources[id];

      if (!tdm_resource_is_counted (resource) || resource->life.from == resource->life.to)
        continue;

      TdmMember member = tdm_trace_get_member (trace, id, trace->duration);
      uint32_t group = tdm_key_set_find (keys, tdm_grouper_get_key (&grouper, member));

      if (group != TDM_NONE)
        g_array_append_vals (groups->pdata[group],
                             &(TdmLifetime){ .span = resource->life, .size = member.size, .id = id }, 1);
    }
  for (guint i = 0; i < groups->len; i++)
    highest[i] = tdm_lifetimes_find_highest (groups->pdata[i], TDM_NEVER - 1, NULL).bytes;
  return highest;
}

/* Two peaks can lie in different levels. A group that is there at only one of them has not grown for that, so
 * each is blamed for no more than its own highest rose. Returns the sum. */
static int64_t
limit_to_own_rise (const TdmGroups *groups, int64_t *amounts)
{
  g_auto (TdmKeySet) risen = { 0 };
  int64_t sum = 0;

  for (uint32_t group = 0; group < groups->groups->len; group++)
    if (amounts[group] > 0)
      tdm_key_set_add (&risen, tdm_groups_get (groups, group)->id.key);

  g_autofree int64_t *before = find_highest (groups->traces[0], groups->grouping, &risen);
  g_autofree int64_t *after = find_highest (groups->traces[1], groups->grouping, &risen);

  for (uint32_t group = 0, next = 0; group < groups->groups->len; group++)
    if (amounts[group] > 0)
      {
        amounts[group] = CLAMP (after[next] - before[next], 0, amounts[group]);
        sum += amounts[group];
        next++;
      }
  return sum;
}

TdmTable *
tdm_blame_rise (const TdmState *base, const TdmState *diff, TdmGrouping grouping, bool with_unbound)
{
  TdmGroupList list = { .groups = tdm_groups_new (base->trace, diff->trace, 2, grouping),
                        .figures = TDM_FIGURES_CHANGE };
  TdmTally sums[2] = { 0 };

  tdm_groups_add (list.groups, 0, base, NULL, false);
  tdm_groups_add (list.groups, 1, diff, NULL, false);
  /* Sizes would not add up where resources overlap. */
  for (guint i = 0; i < list.groups->tallies->len; i++)
    g_array_index (list.groups->tallies, TdmTally, i).bytes =
        g_array_index (list.groups->tallies, TdmTally, i).counted;
  sum_groups (list.groups, sums);

  g_autofree int64_t *changes = list_counted_changes (list.groups);
  g_autofree int64_t *own = list_counted_changes (list.groups);
  /* If few groups grew, the rise is from things that now live at the same time. */
  const int64_t *amounts =
      limit_to_own_rise (list.groups, own) * 2 >= sums[1].counted - sums[0].counted ? own : changes;

  list.order = rank (amounts, list.groups->groups->len);
  for (guint row = 0; row < MIN (list.order->len, TDM_BLAMED_GROUPS); row++)
    {
      uint32_t group = g_array_index (list.order, uint32_t, row);
      TdmTally *tallies = tdm_groups_get_tallies (list.groups, group);

      tallies[0].bytes = tallies[0].counted = tallies[1].counted - amounts[group];
    }
  add_rest (&list, sums);
  if (with_unbound)
    add_row (&list, &tdm_unbound_word, _ ("Allocators’ spare room"), get_unbound (base, TDM_ALL_HEAPS),
             get_unbound (diff, TDM_ALL_HEAPS));
  return tdm_group_list_table_new (list);
}
