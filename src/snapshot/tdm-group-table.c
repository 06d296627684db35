/* SPDX-License-Identifier: MIT */

#include "tdm-group-table.h"

#include "tdm-resource-table.h"

#include <glib/gi18n.h>

typedef struct
{
  TdmGroups *groups;
  GArray *order;
  TdmTable *resources; /* that were folded, or NULL */
} Rows;

/* clang-format off */
static const TdmColumn columns[TDM_N_GROUPINGS][TDM_N_GROUP_COLUMNS + 2] = TDM_GROUP_COLUMNS (
  { "resources", N_ ("Count"), TDM_CELL_COUNT },
  { "size_bytes", N_ ("Total size"), TDM_CELL_BYTES });

static const TdmColumn change_columns[TDM_N_GROUPINGS][TDM_N_GROUP_COLUMNS + 6] = TDM_GROUP_COLUMNS (
  { "delta_resources", N_ ("Change in count"), TDM_CELL_COUNT_CHANGE },
  { "delta_bytes", N_ ("Change in size"), TDM_CELL_BYTES_CHANGE },
  { "base_resources", N_ ("Base count"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA },
  { "base_bytes", N_ ("Base size"), TDM_CELL_BYTES },
  { "diff_resources", N_ ("Diff count"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA },
  { "diff_bytes", N_ ("Diff size"), TDM_CELL_BYTES });
/* clang-format on */

static const TdmGroup *
group_at (const Rows *rows, uint32_t row)
{
  return tdm_groups_get (rows->groups, g_array_index (rows->order, uint32_t, row));
}

/* Both tables have two moments: a single one is the change from nothing. */
static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmColumn *table_columns = rows->resources != NULL ? columns[0] : change_columns[0];
  uint32_t number = g_array_index (rows->order, uint32_t, row);
  const TdmTally *tallies = tdm_groups_get_tallies (rows->groups, number);
  TdmTally change = tdm_groups_get_change (rows->groups, number);
  const int64_t values[] = { change.count,     change.bytes,     tallies[0].count,
                             tallies[0].bytes, tallies[1].count, tallies[1].bytes };

  if (column < TDM_N_GROUP_COLUMNS)
    return tdm_group_get_cell (group_at (rows, row), column, scratch);
  return tdm_cell_number (table_columns[column].kind, values[column - TDM_N_GROUP_COLUMNS]);
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return tdm_group_get_identity (group_at (data, row));
}

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_groups_unref (rows->groups);
  g_array_unref (rows->order);
  g_clear_pointer (&rows->resources, tdm_table_unref);
  g_free (rows);
}

static TdmTable *
table_new (const TdmColumn *table_columns, uint32_t n_columns, const TdmGroups *groups, TdmTable *resources)
{
  Rows rows = { tdm_groups_ref (groups), tdm_groups_list_changed (groups, true), resources };

  return tdm_table_new (&(TdmTableKind){ table_columns, n_columns, get_cell, NULL, get_identity },
                        rows.order->len, g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmTable *
tdm_group_table_new (const TdmTable *resources, TdmGrouping grouping)
{
  const TdmState *states[2];
  g_autoptr (GArray) first = tdm_resource_table_list_rows (resources, 0, &states[0]);
  g_autoptr (GArray) second = tdm_resource_table_list_rows (resources, 1, &states[1]);
  g_autoptr (TdmGroups) groups = tdm_groups_new (states[0]->trace, states[1]->trace, 2, grouping);

  tdm_groups_add (groups, 1, states[0], first, false);
  tdm_groups_add (groups, 1, states[1], second, false);
  return table_new (columns[grouping], G_N_ELEMENTS (*columns), groups, tdm_table_ref (resources));
}

TdmTable *
tdm_group_table_unfold (const TdmTable *table, uint32_t row)
{
  const Rows *rows = table->data;
  g_autoptr (GArray) members = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  const TdmState *states[2];

  for (size_t side = 0; side < G_N_ELEMENTS (states); side++)
    {
      g_autoptr (GArray) listed = tdm_resource_table_list_rows (rows->resources, side, &states[side]);
      g_autoptr (GArray) found = tdm_group_find_members (group_at (rows, row), states[side], listed);

      for (guint i = 0; i < found->len; i++)
        g_array_append_vals (
            members, &(uint32_t){ g_array_index (found, uint32_t, i) | (side > 0 ? TDM_ROW_OF_SECOND : 0) },
            1);
    }
  return tdm_resource_table_new_for_two (states[0], states[1], members);
}

TdmTable *
tdm_group_change_table_new (const TdmGroups *groups)
{
  return table_new (change_columns[groups->grouping], G_N_ELEMENTS (*change_columns), groups, NULL);
}

bool
tdm_table_is_of_groups (const TdmTable *table)
{
  return table->kind.get_cell == get_cell;
}

const TdmGroup *
tdm_group_table_get (const TdmTable *table, uint32_t row)
{
  return group_at (table->data, row);
}
