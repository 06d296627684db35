/* SPDX-License-Identifier: MIT */

#include "tdm-growth.h"

#include <glib/gi18n.h>

#include "tdm-resource-table.h"

/* Each moment costs a state, and a tally for each group. A few moments are always allowed. */
#define FEW_MOMENTS 16
#define MAX_TALLIES (UINT64_C (1) << 24)
#define OBJECTS_PER_FILE_BYTE 64

typedef struct
{
  TdmGroups *groups;
  GArray *order; /* group numbers, or TDM_NONE for the unbound bytes */
  TdmTally *unbound;
  uint64_t ends[2]; /* the first and the last moment */
} Rows;

static const TdmWord verdict_words[] = { { "growing", N_ ("Growing") },
                                         { "settled", N_ ("Settled") },
                                         { "varying", N_ ("Varying") } };

/* clang-format off */
static const TdmColumn columns[TDM_N_GROUPINGS][TDM_N_GROUP_COLUMNS + 5] = TDM_GROUP_COLUMNS (
  { "verdict", N_ ("Verdict"), TDM_CELL_WORD },
  { "delta_bytes", N_ ("Change in size"), TDM_CELL_BYTES_CHANGE },
  { "delta_resources", N_ ("Change in count"), TDM_CELL_COUNT_CHANGE, TDM_COLUMN_EXTRA },
  { "first_bytes", N_ ("First size"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "last_bytes", N_ ("Last size"), TDM_CELL_BYTES });
/* clang-format on */

static TdmVerdict
judge (const TdmTally *tallies, uint32_t n_moments)
{
  for (uint32_t i = 1; i < n_moments; i++)
    if (tallies[i].bytes < tallies[i - 1].bytes)
      return TDM_VERDICT_VARYING;
  return tallies[n_moments - 1].bytes > tallies[n_moments - 2].bytes ? TDM_VERDICT_GROWING
                                                                     : TDM_VERDICT_SETTLED;
}

static TdmTrend
trend_at (const Rows *rows, uint32_t row)
{
  uint32_t number = g_array_index (rows->order, uint32_t, row);
  const TdmTally *tallies =
      number != TDM_NONE ? tdm_groups_get_tallies (rows->groups, number) : rows->unbound;

  return (TdmTrend){ number != TDM_NONE ? tdm_groups_get (rows->groups, number) : NULL, tallies,
                     rows->groups->n_moments, judge (tallies, rows->groups->n_moments) };
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  TdmTrend trend = trend_at (data, row);
  const TdmTally *first = trend.tallies;
  const TdmTally *last = first + trend.n_moments - 1;
  const TdmCell unbound[TDM_N_GROUP_COLUMNS] = { tdm_cell_text (_ ("Allocators’ spare room")),
                                                 tdm_cell_text (_ ("Not a leak")),
                                                 tdm_cell_word (&tdm_unbound_word) };
  const TdmCell figures[] = { tdm_cell_word (&verdict_words[trend.verdict]),
                              tdm_cell_bytes_change (last->bytes - first->bytes),
                              tdm_cell_count_change (last->count - first->count),
                              tdm_cell_bytes (first->bytes), tdm_cell_bytes (last->bytes) };

  if (column >= TDM_N_GROUP_COLUMNS)
    return figures[column - TDM_N_GROUP_COLUMNS];
  return trend.group != NULL ? tdm_group_get_cell (trend.group, column, scratch) : unbound[column];
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  const TdmGroup *group = trend_at (data, row).group;

  return group != NULL ? tdm_group_get_identity (group) : UINT64_MAX;
}

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_groups_unref (rows->groups);
  g_array_unref (rows->order);
  g_free (rows->unbound);
  g_free (rows);
}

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

TdmTable *
tdm_growth_table_new (const TdmTrace *trace, const uint64_t *ticks, uint32_t n_moments, TdmGrouping grouping,
                      bool with_unbound, GCancellable *cancellable)
{
  TdmTableKind kind = { columns[grouping], G_N_ELEMENTS (*columns), get_cell, NULL, get_identity };

  if (!are_states_affordable (trace, ticks, n_moments)
      || !are_tallies_affordable (trace, ticks, n_moments, grouping))
    return NULL;

  Rows rows = { tdm_groups_new (trace, trace, n_moments, grouping),
                NULL,
                g_new0 (TdmTally, n_moments),
                { ticks[0], ticks[n_moments - 1] } };

  /* The last and the first come first: a group that is in neither cannot differ between them. */
  for (uint32_t i = 0; i < n_moments && !g_cancellable_is_cancelled (cancellable); i++)
    {
      uint32_t moment = (i + n_moments - 1) % n_moments;
      g_autoptr (TdmState) state = tdm_state_new (trace, ticks[moment]);

      tdm_groups_add (rows.groups, moment, state, NULL, i >= 2);
      rows.unbound[moment].bytes = tdm_totals_sum (&state->totals).unbound;
    }
  rows.order = tdm_groups_list_changed (rows.groups, false);
  if (with_unbound)
    g_array_append_vals (rows.order, &(uint32_t){ TDM_NONE }, 1);
  return tdm_table_new (&kind, rows.order->len, g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmTrend
tdm_growth_table_get (const TdmTable *table, uint32_t row)
{
  return trend_at (table->data, row);
}

TdmTable *
tdm_growth_table_get_members (const TdmTable *table, uint32_t row)
{
  const Rows *rows = table->data;
  TdmTrend trend = trend_at (rows, row);
  g_autoptr (TdmState) state =
      tdm_state_new (rows->groups->traces[0], rows->ends[trend.tallies[trend.n_moments - 1].count > 0]);
  g_autoptr (GArray) members = tdm_group_find_members (trend.group, state, NULL);

  return tdm_resource_table_new (state, members);
}
