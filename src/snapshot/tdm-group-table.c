/* SPDX-License-Identifier: MIT */

#include "tdm-group-table.h"

#include <glib/gi18n.h>

typedef struct
{
  TdmGroups *groups;
  GArray *order;
} Rows;

static const TdmColumn columns[] = {
  TDM_GROUP_COLUMNS,
  { "resources", N_ ("Count"), TDM_CELL_COUNT },
  { "size_bytes", N_ ("Total size"), TDM_CELL_BYTES },
};

static const TdmColumn change_columns[] = {
  TDM_GROUP_COLUMNS,
  { "delta_resources", N_ ("Change in count"), TDM_CELL_COUNT_CHANGE },
  { "delta_bytes", N_ ("Change in size"), TDM_CELL_BYTES_CHANGE },
  { "base_resources", N_ ("Base count"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA },
  { "base_bytes", N_ ("Base size"), TDM_CELL_BYTES },
  { "diff_resources", N_ ("Diff count"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA },
  { "diff_bytes", N_ ("Diff size"), TDM_CELL_BYTES },
};

static const TdmGroup *
group_at (const Rows *rows, uint32_t row)
{
  return tdm_groups_get (rows->groups, g_array_index (rows->order, uint32_t, row));
}

/* Both tables have two moments: a single one is the change from nothing. */
static TdmCell
get_any_cell (const Rows *rows, const TdmColumn *table_columns, uint32_t row, uint32_t column,
              TdmScratch *scratch)
{
  uint32_t number = g_array_index (rows->order, uint32_t, row);
  const TdmTally *tallies = tdm_groups_get_tallies (rows->groups, number);
  TdmTally change = tdm_groups_get_change (rows->groups, number);
  const int64_t values[] = { change.count,     change.bytes,     tallies[0].count,
                             tallies[0].bytes, tallies[1].count, tallies[1].bytes };

  if (column < TDM_N_GROUP_COLUMNS)
    return tdm_group_get_cell (group_at (rows, row), column, scratch);
  return tdm_cell_number (table_columns[column].kind, values[column - TDM_N_GROUP_COLUMNS]);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  return get_any_cell (data, columns, row, column, scratch);
}

static TdmCell
get_change_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  return get_any_cell (data, change_columns, row, column, scratch);
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return tdm_group_get_identity (group_at (data, row));
}

const TdmTableKind tdm_group_table_kind = { columns, G_N_ELEMENTS (columns), get_cell, NULL, get_identity };
const TdmTableKind tdm_group_change_table_kind = { change_columns, G_N_ELEMENTS (change_columns),
                                                   get_change_cell, NULL, get_identity };

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_groups_unref (rows->groups);
  g_array_unref (rows->order);
  g_free (rows);
}

static TdmTable *
table_new (const TdmTableKind *kind, const TdmGroups *groups)
{
  Rows rows = { tdm_groups_ref (groups), tdm_groups_list_changed (groups, true) };

  return tdm_table_new (kind, rows.order->len, g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmTable *
tdm_group_table_new (const TdmState *state, const GArray *rows)
{
  g_autoptr (TdmGroups) groups = tdm_groups_new (state->trace, state->trace, 2);

  tdm_groups_add (groups, 1, state, rows, false);
  return table_new (&tdm_group_table_kind, groups);
}

TdmTable *
tdm_group_change_table_new (const TdmGroups *groups)
{
  return table_new (&tdm_group_change_table_kind, groups);
}

const TdmGroup *
tdm_group_table_get (const TdmTable *table, uint32_t row)
{
  return group_at (table->data, row);
}
