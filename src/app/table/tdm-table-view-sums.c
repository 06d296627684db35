/* SPDX-License-Identifier: MIT */

/* The line under a table that adds up what matches and what is selected. */

#include "tdm-table-view-private.h"

#include <glib/gi18n.h>

bool
tdm_table_has_sums (const TdmTable *table)
{
  for (uint32_t i = 0; i < table->kind.n_columns; i++)
    if (table->kind.columns[i].flags & TDM_COLUMN_SUMMED)
      return true;
  return false;
}

TdmTableSums
tdm_table_get_sums (const TdmTable *table, const GArray *rows)
{
  TdmTableSums sums = { 0 };

  for (uint32_t i = 0; i < table->kind.n_columns && sums.length < TDM_MAX_SUMS; i++)
    {
      const TdmColumn *column = &table->kind.columns[i];
      TdmCell sum = column->flags & TDM_COLUMN_SUMMED ? tdm_table_sum (table, rows, i) : TDM_NULL_CELL;

      if (sum.kind == TDM_CELL_NULL)
        continue;
      sums.columns[sums.length] = column;
      sums.cells[sums.length++] = sum;
    }
  return sums;
}

static char *
format_sums (const TdmTableSums *sums, const TdmUnits *units)
{
  GString *text = g_string_new (NULL);

  for (size_t i = 0; i < sums->length; i++)
    {
      if (!tdm_profile_has (&units->profile, sums->columns[i]->needs))
        continue;
      g_string_append_printf (text, "%s%s ", text->len > 0 ? " · " : "",
                              tdm_column_get_title (sums->columns[i], &units->profile));
      tdm_cell_append (sums->cells[i], units, text);
    }
  return g_string_free (text, FALSE);
}

/* Beside a title there is room for only one sum. */
static TdmTableSums
keep_first_size (TdmTableSums sums)
{
  for (size_t i = 0; i < sums.length; i++)
    if (sums.cells[i].kind == TDM_CELL_BYTES || sums.cells[i].kind == TDM_CELL_BYTES_CHANGE)
      return (TdmTableSums){ .columns = { sums.columns[i] }, .cells = { sums.cells[i] }, .length = 1 };
  return (TdmTableSums){ .length = 0 };
}

void
tdm_table_view_show_sums (TdmTableView *self)
{
  bool has_sums = self->table != NULL && self->shown_sums.length > 0;

  gtk_label_set_text (self->sums, "");
  if (!has_sums)
    return;

  const TdmUnits *units = &tdm_pane_get_view_state (self)->units;
  g_autoptr (GArray) rows = tdm_table_view_get_selected (self);
  TdmTableSums all = self->shown_sums;
  TdmTableSums selected = tdm_table_get_sums (self->table, rows);
  bool is_titled = gtk_widget_has_css_class (GTK_WIDGET (self), "titled");

  if (is_titled)
    {
      all = keep_first_size (all);
      selected = keep_first_size (selected);
    }

  g_autofree char *of_all = format_sums (&all, units);
  g_autofree char *of_selected = format_sums (&selected, units);

  if (rows->len < 2)
    gtk_label_set_text (self->sums, of_all);
  else
    /* Translators: the sums of a table's rows, how many are selected, and the sums of those */
    tdm_label_printf (self->sums, _ ("%s — %s selected: %s"), of_all, tdm_format_count (rows->len).text,
                      of_selected);
}
