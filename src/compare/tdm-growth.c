/* SPDX-License-Identifier: MIT */

#include "tdm-growth.h"

#include <glib/gi18n.h>

#include "tdm-leaks.h"
#include "tdm-resource-table.h"
#include "tdm-run.h"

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

/* A group grows if it has a member that came with a leak and stayed. */
static void
mark_growing (TdmGroupList *list, const TdmRun *run, uint32_t unbound, GCancellable *cancellable)
{
  g_autoptr (GArray) leaks = tdm_run_find_leaks (run, cancellable);
  g_autoptr (TdmState) state = leaks->len > 0 ? tdm_state_new (run->trace, list->ticks[1]) : NULL;
  TdmGrouper grouper = tdm_grouper_new (run->trace, list->groups->grouping, 0);

  for (guint i = 0; i < leaks->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const TdmLeak *leak = &g_array_index (leaks, TdmLeak, i);
      g_autoptr (GArray) rows =
          leak->is_of_allocations ? NULL : tdm_group_find_members (leak->group, state, NULL);

      if (leak->is_of_allocations)
        list->verdicts[unbound] = TDM_VERDICT_GROWING;
      for (guint j = 0; rows != NULL && j < rows->len; j++)
        {
          const TdmLiveResource *resource = &state->resources[g_array_index (rows, uint32_t, j)];
          uint32_t group = tdm_key_set_find (
              &list->groups->keys, tdm_grouper_get_key (&grouper, tdm_live_resource_get_member (resource)));

          if (group != TDM_NONE && run->trace->resources[resource->id].life.from >= leak->rise.since)
            list->verdicts[group] = TDM_VERDICT_GROWING;
        }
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

  return (verdicts[*(const uint32_t *) b] == TDM_VERDICT_GROWING)
         - (verdicts[*(const uint32_t *) a] == TDM_VERDICT_GROWING);
}

TdmTable *
tdm_growth_table_new (const TdmTrace *trace, TdmGrowthQuery query, GCancellable *cancellable)
{
  TdmRun run = query.n_moments > 0 ? tdm_run_between (trace, query.ticks, query.n_moments)
                                   : tdm_run_over (trace, 0, trace->duration);
  uint64_t sampled[SAMPLED_MOMENTS];

  if (query.n_moments == 0)
    {
      for (uint32_t i = 0; i < SAMPLED_MOMENTS; i++)
        sampled[i] =
            MIN (run.ticks[1 + i * (run.n_parts - 1) / (SAMPLED_MOMENTS - 1)], trace->instants[run.teardown]);
      query.ticks = sampled;
      query.n_moments = SAMPLED_MOMENTS;
    }
  if (!are_states_affordable (trace, query.ticks, query.n_moments)
      || !are_tallies_affordable (trace, query.ticks, query.n_moments, query.grouping))
    return NULL;

  TdmGroupList list = { tdm_groups_new (trace, trace, query.n_moments, query.grouping),
                        .figures = TDM_FIGURES_TREND,
                        .ticks = { query.ticks[0], query.ticks[query.n_moments - 1] } };
  uint32_t unbound = tally_moments (list.groups, query.ticks, cancellable);

  list.order = tdm_groups_list_changed (list.groups, false);
  list.verdicts = g_new (TdmVerdict, list.groups->groups->len);
  for (uint32_t group = 0; group < list.groups->groups->len; group++)
    list.verdicts[group] = judge (tdm_groups_get_tallies (list.groups, group), query.n_moments);
  mark_growing (&list, &run, unbound, cancellable);
  g_array_append_vals (list.order, &unbound,
                       query.with_unbound || list.verdicts[unbound] == TDM_VERDICT_GROWING);
  /* Over a whole run, what was loaded at its start would bury the leaks. */
  if (!run.is_chosen)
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
  g_autoptr (TdmState) state = tdm_state_new (
      list->groups->traces[0],
      list->ticks[tdm_group_table_get_tallies (table, row)[list->groups->n_moments - 1].count > 0]);
  g_autoptr (GArray) members = tdm_group_find_members (tdm_group_table_get (table, row)->id, state, NULL);

  return tdm_resource_table_new (state, members);
}
