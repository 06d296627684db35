/* SPDX-License-Identifier: MIT */

#include "gate/tdm-growth-gate.h"

#include <glib/gi18n.h>

#include "groups/tdm-matcher.h"
#include "growth/tdm-growing-sets.h"
#include "tdm-table-select.h"

static bool
add_growing (GPtrArray *titles, const TdmTrace *trace, TdmGrowthQuery query, const char *search)
{
  g_autoptr (TdmTable) table = tdm_growth_table_new (trace, query, NULL);

  if (table == NULL)
    return false;

  const TdmGroupList *list = tdm_table_get_groups (table);
  g_autoptr (GArray) rows =
      tdm_table_select (table, &(TdmTableQuery){ .search = search, .sort_column = TDM_NONE }, NULL);

  for (uint32_t i = 0; i < tdm_rows_count (table, rows); i++)
    if (tdm_growth_table_get_verdict (table, tdm_rows_get (rows, i)) == TDM_VERDICT_GROWING)
      g_ptr_array_add (titles, tdm_groups_make_title (list->groups, g_array_index (list->order, uint32_t,
                                                                                   tdm_rows_get (rows, i))));
  return true;
}

/* @moments with the end of play in place of those in the teardown. NULL if there are none, or too few are
 * left. */
static GArray *
leave_out_teardown (const TdmTrace *trace, const GArray *moments)
{
  g_autoptr (TdmRounds) rounds = tdm_rounds_new (trace, 0, trace->duration);
  const uint64_t *ticks = (const uint64_t *) moments->data;
  uint64_t end = trace->instants[rounds->ends[tdm_floor_count_rounds (rounds) - 1]];
  guint n_in_play = TDM_BISECT (i, moments->len, ticks[i] < end);
  bool reaches_teardown = ticks[moments->len - 1] > trace->instants[tdm_rounds_get_end_of_play (rounds)];

  if (rounds->source == TDM_ROUNDS_TIME || !reaches_teardown || n_in_play + 1 < TDM_GROWTH_LEAST_MOMENTS)
    return NULL;

  GArray *kept = g_array_new (FALSE, FALSE, sizeof (uint64_t));

  g_array_append_vals (kept, ticks, n_in_play);
  return g_array_append_val (kept, end);
}

GPtrArray *
tdm_growth_gate_list_growing (const TdmTrace *trace, TdmGrowthQuery query, const char *search)
{
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);

  if (!add_growing (titles, trace, query, search))
    return NULL;

  /* Snapshots that somebody made to look at something else must not let a leak pass. */
  if (titles->len == 0 && query.moments == NULL && query.snapshots != NULL
      && query.snapshots->len >= TDM_GROWTH_LEAST_MOMENTS)
    {
      query.snapshots = NULL;
      add_growing (titles, trace, query, search);
    }

  /* Nor must a moment at which the program has freed everything. */
  g_autoptr (GArray) in_play = query.moments != NULL ? leave_out_teardown (trace, query.moments) : NULL;

  if (titles->len == 0 && in_play != NULL)
    {
      query.moments = in_play;
      add_growing (titles, trace, query, search);
    }
  return g_steal_pointer (&titles);
}

/* A group that no longer changes is not in the table, and must pass. So the whole trace is searched. */
static bool
has_match (const TdmTrace *trace, const char *search)
{
  g_autoptr (TdmMatcher) matcher = tdm_matcher_new (trace, search);

  for (uint32_t id = 0; id < tdm_trace_count_ids (trace); id++)
    if (!trace->resources[id].hidden
        && tdm_matcher_has_member (matcher, tdm_trace_get_member (trace, id, trace->duration)))
      return true;
  return false;
}

static bool
is_anything_alive (const TdmTrace *trace, const GArray *moments)
{
  for (guint i = 0; i < moments->len; i++)
    {
      TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, g_array_index (moments, uint64_t, i));

      if (tdm_totals_sum (&totals).allocations > 0)
        return true;
    }
  return false;
}

static bool
is_undecided (const TdmTrace *trace, const TdmRounds *rounds)
{
  bool undecided = false;

  if (rounds->may_be_loading)
    g_array_unref (tdm_find_growing_sets (trace, rounds, trace->duration, &undecided, NULL));
  return undecided;
}

char *
tdm_growth_gate_find_obstacle (const TdmTrace *trace, TdmGrowthQuery query, const char *search)
{
  g_autoptr (TdmRounds) rounds =
      query.moments != NULL
          ? tdm_rounds_new_at_moments (trace, (const uint64_t *) query.moments->data, query.moments->len)
          : tdm_rounds_new (trace, 0, trace->duration);

  if (query.moments != NULL && (rounds->is_too_short || !is_anything_alive (trace, query.moments)))
    return g_strdup (_ ("Nothing happens between those moments. A number without a unit is a time in ticks"));
  if (rounds->is_too_short)
    return g_strdup (_ ("The run is too short to show a leak"));
  if (is_undecided (trace, rounds))
    return g_strdup (_ ("Without frames or submits, steady growth cannot be told from one long load."));
  if (search != NULL && !has_match (trace, search))
    return g_strdup_printf (_ ("Nothing in the trace matches “%s”"), search);
  return NULL;
}
