/* SPDX-License-Identifier: MIT */

/* Folding the rows of a tree. */

#include "tdm-table-view-private.h"

bool
tdm_table_view_can_fold (TdmTableView *self, uint32_t row)
{
  return *self->search == '\0' && tdm_table_has_rows_inside (self->table, row);
}

/* Returns whether that is a change. */
static bool
set_folded (TdmTableView *self, uint32_t row, bool folded)
{
  uint64_t identity = tdm_table_get_identity (self->table, row);

  if (tdm_table_is_folded (self->table, self->toggled, row) == folded)
    return false;
  if (!g_hash_table_remove (self->toggled, &identity))
    g_hash_table_add (self->toggled, g_memdup2 (&identity, sizeof identity));
  return true;
}

void
tdm_table_view_fold (TdmTableView *self, uint32_t row, bool folded)
{
  if (set_folded (self, row, folded))
    tdm_table_view_refresh (self);
}

void
tdm_table_view_select_in_tree (TdmTableView *self, uint32_t row)
{
  const TdmTable *table = self->table;
  bool changed = false;

  for (uint32_t outer = row, depth = table->kind.get_depth (table->data, row); depth > 0 && outer-- > 0;)
    if (table->kind.get_depth (table->data, outer) < depth)
      {
        depth = table->kind.get_depth (table->data, outer);
        changed |= set_folded (self, outer, false);
      }
  tdm_table_view_select (self, &(uint64_t){ tdm_table_get_identity (table, row) }, 1, true);
  if (changed)
    tdm_table_view_refresh (self);
}
