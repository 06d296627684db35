/* SPDX-License-Identifier: MIT */

#include "growth/tdm-growth-table.h"

#include <glib/gi18n.h>

#include "growth/tdm-growing-sets.h"
#include "tdm-resource-table.h"
#include "time/tdm-snapshots.h"

/* Each moment costs a state, and a tally for each group. A few moments are always allowed. */
#define FEW_MOMENTS 16
#define MAX_TALLIES (UINT64_C (1) << 24)
#define OBJECTS_PER_FILE_BYTE 64

#define SAMPLED_MOMENTS 9

static bool
are_states_affordable (const TdmTrace *trace, const uint64_t *ticks, uint32_t n_moments)
{
  uint64_t objects = 0;

  for (uint32_t i = 0; i < n_moments; i++)
    {
      TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, ticks[i]);
      TdmSums sums = tdm_totals_sum (&totals);

      objects += sums.resources + sums.allocations;
    }
  return n_moments <= FEW_MOMENTS || objects <= MAX_TALLIES + OBJECTS_PER_FILE_BYTE * trace->origin.weight;
}

static bool
are_tallies_affordable (const TdmTrace *trace, const uint64_t *ticks, uint32_t n_moments,
                        TdmGrouping grouping)
{
  if (n_moments <= FEW_MOMENTS)
    return true;

  g_autoptr (TdmGroups) groups = tdm_groups_new (trace, trace, 1, grouping);
  g_autoptr (TdmState) first = tdm_state_new (trace, ticks[0]);
  g_autoptr (TdmState) last = tdm_state_new (trace, ticks[n_moments - 1]);

  tdm_groups_add (groups, 0, first, NULL, false);
  tdm_groups_add (groups, 0, last, NULL, false);
  return (uint64_t) groups->groups->len * n_moments <= MAX_TALLIES;
}

/* Of what does not leak. */
static TdmVerdict
judge (const TdmTally *tallies, uint32_t n_moments)
{
  const TdmTally *last = &tallies[n_moments - 1];

  for (uint32_t i = 1; i < n_moments; i++)
    if (tallies[i].bytes < tallies[i - 1].bytes
        || (last->bytes == 0 && tallies[i].count < tallies[i - 1].count))
      return TDM_VERDICT_VARYING;
  return last->bytes > last[-1].bytes || last->count > last[-1].count ? TDM_VERDICT_VARYING
                                                                      : TDM_VERDICT_SETTLED;
}

/* A group grows if it has a member that came with a leak and is there at the last moment. */
static void
mark_members (TdmGroupList *list, const TdmGrowingSet *leak, const TdmRounds *rounds)
{
  const TdmTrace *trace = list->groups->traces[0];
  TdmGrouper grouper = tdm_grouper_new (trace, list->groups->grouping, 0);
  TdmInstant before = rounds->ends[g_array_index (leak->verdict.step_rounds, uint32_t, 0) - 1];
  TdmInstant last = tdm_trace_get_time (trace, list->ticks[1]).instant;

  for (guint i = 0; i < leak->members->len; i++)
    {
      const TdmLifetime *member = &g_array_index (leak->members, TdmLifetime, i);

      if (member->span.from <= before || member->span.from > last || member->span.to <= last)
        continue;

      uint64_t key = tdm_grouper_get_key (&grouper, tdm_trace_get_member (trace, member->id, list->ticks[1]));
      uint32_t group = tdm_key_set_find (&list->groups->keys, key);

      if (group != TDM_NONE)
        list->verdicts[group] = TDM_VERDICT_GROWING;
    }
}

static void
mark_growing (TdmGroupList *list, const TdmRounds *rounds, uint64_t to, uint32_t unbound,
              GCancellable *cancellable)
{
  const TdmTrace *trace = list->groups->traces[0];
  g_autoptr (GArray) sets = tdm_find_growing_sets (trace, rounds, to, NULL, cancellable);

  for (guint i = 0; i < sets->len; i++)
    {
      const TdmGrowingSet *set = &g_array_index (sets, TdmGrowingSet, i);

      if (set->verdict.growth != TDM_GROWTH_LEAK || tdm_growing_set_is_drivers (set, trace))
        continue;
      if (set->kind == TDM_SET_EMPTY_ALLOCATIONS)
        list->verdicts[unbound] = TDM_VERDICT_GROWING;
      else
        mark_members (list, set, rounds);
    }
}

static uint32_t
tally_moments (TdmGroups *groups, const uint64_t *ticks, GCancellable *cancellable)
{
  const TdmTrace *trace = groups->traces[0];

  /* The last and the first come first: a group that is in neither cannot differ between them. */
  for (uint32_t i = 0; i < groups->n_moments && !g_cancellable_is_cancelled (cancellable); i++)
    {
      uint32_t moment = (i + groups->n_moments - 1) % groups->n_moments;
      g_autoptr (TdmState) state = tdm_state_new (trace, ticks[moment]);

      tdm_groups_add (groups, moment, state, NULL, i >= 2);
    }

  uint32_t unbound = tdm_groups_add_remainder (groups, &tdm_unbound_word, _ ("Allocators’ spare room"));

  for (uint32_t moment = 0; moment < groups->n_moments; moment++)
    {
      TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, ticks[moment]);

      tdm_groups_get_tallies (groups, unbound)[moment].bytes = tdm_totals_sum (&totals).unbound;
    }
  return unbound;
}

static int
compare_verdicts (const void *a, const void *b, void *data)
{
  const TdmVerdict *verdicts = data;

  bool left_grows = verdicts[*(const uint32_t *) a] == TDM_VERDICT_GROWING;
  bool right_grows = verdicts[*(const uint32_t *) b] == TDM_VERDICT_GROWING;

  return TDM_COMPARE (right_grows, left_grows);
}

/* The moments that the user chose, or NULL if there are too few. */
static GArray *
list_chosen_moments (TdmGrowthQuery query)
{
  if (query.moments != NULL)
    return g_array_copy ((GArray *) query.moments);
  if (query.snapshots == NULL)
    return NULL;

  g_autoptr (GArray) moments = tdm_snapshots_list_times (query.snapshots, NULL);

  g_array_set_size (moments, tdm_count_up_to ((const uint64_t *) moments->data, moments->len, query.to));
  g_array_remove_range (moments, 0,
                        TDM_BISECT (i, moments->len, g_array_index (moments, uint64_t, i) < query.from));
  return moments->len >= TDM_GROWTH_LEAST_MOMENTS ? g_steal_pointer (&moments) : NULL;
}

/* They run through play, or from end to end of a range that the user chose. With too little play, they go by
 * time. */
static GArray *
sample_moments (const TdmTrace *trace, const TdmRounds *rounds, TdmGrowthQuery query)
{
  GArray *moments = g_array_new (FALSE, FALSE, sizeof (uint64_t));
  uint64_t first = query.has_range ? 0 : rounds->n_loading - 1;
  uint64_t last = tdm_floor_count_rounds (rounds) - 1;

  for (uint32_t i = 0; i < SAMPLED_MOMENTS; i++)
    {
      uint64_t ticks =
          first == last ? query.from + (query.to - query.from) / (SAMPLED_MOMENTS - 1) * i
                        : trace->instants[rounds->ends[first + (last - first) * i / (SAMPLED_MOMENTS - 1)]];

      g_array_append_val (moments, ticks);
    }
  if (query.has_range || first == last)
    {
      g_array_index (moments, uint64_t, 0) = query.from;
      g_array_index (moments, uint64_t, SAMPLED_MOMENTS - 1) = query.to;
    }
  return moments;
}

TdmTable *
tdm_growth_table_new (const TdmTrace *trace, TdmGrowthQuery query, GCancellable *cancellable)
{
  if (!query.has_range)
    {
      query.from = 0;
      query.to = trace->duration;
    }

  g_autoptr (GArray) chosen = list_chosen_moments (query);
  g_autoptr (TdmRounds) rounds =
      chosen != NULL ? tdm_rounds_new_at_moments (trace, (const uint64_t *) chosen->data, chosen->len)
                     : tdm_rounds_new (trace, query.from, query.to);
  g_autoptr (GArray) moments = chosen != NULL ? g_array_ref (chosen) : sample_moments (trace, rounds, query);
  const uint64_t *ticks = (const uint64_t *) moments->data;

  if (!are_states_affordable (trace, ticks, moments->len)
      || !are_tallies_affordable (trace, ticks, moments->len, query.grouping))
    return NULL;

  TdmGroupList list = { .groups = tdm_groups_new (trace, trace, moments->len, query.grouping),
                        .figures = TDM_FIGURES_TREND,
                        .ticks = { ticks[0], ticks[moments->len - 1] } };
  uint32_t unbound = tally_moments (list.groups, ticks, cancellable);

  list.order = tdm_groups_list_changed (list.groups, false);
  list.verdicts = g_new (TdmVerdict, list.groups->groups->len);
  for (uint32_t group = 0; group < list.groups->groups->len; group++)
    list.verdicts[group] = judge (tdm_groups_get_tallies (list.groups, group), moments->len);
  mark_growing (&list, rounds, chosen != NULL ? list.ticks[1] : query.to, unbound, cancellable);
  if (query.with_unbound || list.verdicts[unbound] == TDM_VERDICT_GROWING)
    g_array_append_val (list.order, unbound);
  /* Over a whole run, the levels that come and go would bury the leaks. */
  if (chosen == NULL)
    g_array_sort_with_data (list.order, compare_verdicts, list.verdicts);
  return tdm_group_list_table_new (list);
}

TdmVerdict
tdm_growth_table_get_verdict (const TdmTable *table, uint32_t row)
{
  const TdmGroupList *list = tdm_table_get_groups (table);

  return list->verdicts[g_array_index (list->order, uint32_t, row)];
}

TdmTable *
tdm_growth_table_get_members (const TdmTable *table, uint32_t row)
{
  const TdmGroupList *list = tdm_table_get_groups (table);
  bool is_there_at_last = tdm_group_table_get_tallies (table, row)[list->groups->n_moments - 1].count > 0;
  g_autoptr (TdmState) state =
      tdm_state_new (list->groups->traces[0], is_there_at_last ? list->ticks[1] : list->ticks[0]);
  g_autoptr (GArray) members = tdm_group_find_members (tdm_group_table_get (table, row)->id, state, NULL);

  return tdm_resource_table_new (state, members);
}
