/* SPDX-License-Identifier: MIT */

#include "tdm-table-write.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_KEY 64
#define INDENT 2
#define MAX_INSPECTED_ROWS 20000
/* One long name must not push every other row's figures off the screen. */
#define MAX_ALIGNED_WIDTH 60

static bool
has_column (const TdmExcerpt *self, uint32_t column)
{
  return tdm_column_set_has (self->columns, column);
}

static bool
says_something (TdmCell cell, const TdmColumn *column)
{
  if (cell.kind == TDM_CELL_TEXT)
    return *cell.text != '\0';
  return cell.kind != TDM_CELL_NULL && (cell.number != 0 || !(column->flags & TDM_COLUMN_ALERT));
}

TdmColumnSet
tdm_table_kind_get_default_columns (const TdmTableKind *kind, const TdmProfile *profile)
{
  TdmColumnFlags hiding = TDM_COLUMN_EXTRA;
  TdmColumnSet columns = 0;

  if (tdm_profile_has (profile, TDM_HAS_SITE_NAMES))
    hiding |= TDM_COLUMN_SITE;
  for (uint32_t column = 0; column < kind->n_columns; column++)
    if (!(kind->columns[column].flags & hiding) && tdm_profile_has (profile, kind->columns[column].needs))
      columns |= TDM_COLUMN_BIT (column);
  return columns;
}

TdmColumnSet
tdm_table_drop_empty_columns (const TdmTable *table, TdmColumnSet columns)
{
  g_auto (TdmScratch) scratch = { 0 };
  TdmColumnSet filled = 0;

  if (table->n_rows > MAX_INSPECTED_ROWS)
    return columns;
  for (uint32_t row = 0; row < table->n_rows && filled != columns; row++)
    for (uint32_t column = 0; column < table->kind.n_columns; column++)
      if (tdm_column_set_has (columns & ~filled, column)
          && says_something (tdm_table_get_cell (table, row, column, &scratch), &table->kind.columns[column]))
        filled |= TDM_COLUMN_BIT (column);
  return filled != 0 ? filled : columns;
}

/* Line 0 holds the titles, and the rows follow. */
static void
read_text (const TdmExcerpt *self, const TdmUnits *units, uint32_t line, uint32_t column, TdmScratch *scratch,
           GString *text)
{
  const TdmTableKind *kind = &self->table->kind;

  g_string_truncate (text, 0);
  if (line > 0 && (kind->columns[column].flags & TDM_COLUMN_TREE))
    g_string_printf (text, "%*s",
                     INDENT * (int) kind->get_depth (self->table->data, tdm_rows_get (self->rows, line - 1)),
                     "");
  if (line == 0)
    tdm_text_append_printable (text, tdm_column_get_title (&kind->columns[column], &units->profile));
  else
    tdm_cell_append (tdm_table_get_cell (self->table, tdm_rows_get (self->rows, line - 1), column, scratch),
                     units, text);
  /* Every name is then a path, and most are long. */
  if (tdm_profile_has (&units->profile, TDM_HAS_SITE_NAMES) && tdm_text_is_path (text->str))
    {
      g_autofree char *end = tdm_text_shorten (text->str, MAX_ALIGNED_WIDTH - 1);

      g_string_assign (text, end);
    }
}

static void
append_aligned (GString *line, const char *text, size_t width, bool right)
{
  size_t taken = tdm_text_width (text);
  int padding = (int) (width - MIN (width, taken));

  if (right)
    g_string_append_printf (line, "%*s%s  ", padding, "", text);
  else
    g_string_append_printf (line, "%s%*s  ", text, padding, "");
}

void
tdm_excerpt_write_text (const TdmExcerpt *self, const TdmUnits *units, FILE *out)
{
  const TdmTableKind *kind = &self->table->kind;
  uint32_t n_rows = tdm_rows_count (self->table, self->rows);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) joined = g_string_new (NULL);
  g_auto (TdmScratch) scratch = { 0 };
  size_t widths[TDM_MAX_COLUMNS] = { 0 };
  uint8_t order[TDM_MAX_COLUMNS];

  tdm_table_kind_get_order (kind, order);

  for (uint32_t line = 0; line <= n_rows; line++)
    for (uint32_t column = 0; column < kind->n_columns; column++)
      if (has_column (self, column) && widths[column] < MAX_ALIGNED_WIDTH)
        {
          read_text (self, units, line, column, &scratch, text);
          size_t width = tdm_text_width (text->str);
          widths[column] = CLAMP (width, widths[column], MAX_ALIGNED_WIDTH);
        }

  for (uint32_t line = 0; line <= n_rows && !ferror (out); line++)
    {
      g_string_truncate (joined, 0);
      for (const uint8_t *column = order; column < order + kind->n_columns; column++)
        if (has_column (self, *column))
          {
            read_text (self, units, line, *column, &scratch, text);
            append_aligned (joined, text->str, widths[*column],
                            tdm_cell_kind_is_figure (kind->columns[*column].kind));
          }
      fprintf (out, "%s\n", g_strchomp (joined->str));
    }
}

void
tdm_excerpt_write_csv (const TdmExcerpt *self, FILE *out)
{
  const TdmTableKind *kind = &self->table->kind;
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (TdmScratch) scratch = { 0 };

  for (uint32_t line = 0; line <= tdm_rows_count (self->table, self->rows) && !ferror (out); line++)
    {
      g_string_truncate (text, 0);
      for (uint32_t column = 0; column < kind->n_columns; column++)
        {
          if (!has_column (self, column))
            continue;
          if (line == 0)
            tdm_cell_append_csv (tdm_cell_text (kind->columns[column].key), text);
          else
            tdm_cell_append_csv (
                tdm_table_get_value (self->table, tdm_rows_get (self->rows, line - 1), column, &scratch),
                text);
          g_string_append_c (text, ',');
        }
      fprintf (out, "%.*s\n", (int) MAX (text->len, 1) - 1, text->str);
    }
}

void
tdm_excerpt_write_json_members (const TdmExcerpt *self, uint32_t row, TdmJson *json, TdmScratch *scratch)
{
  const TdmTableKind *kind = &self->table->kind;
  char open[MAX_KEY] = "";

  for (uint32_t column = 0; column < kind->n_columns; column++)
    {
      if (!has_column (self, column))
        continue;

      const char *key = kind->columns[column].key;
      const char *dot = strchr (key, '.');
      char object[MAX_KEY];

      g_strlcpy (object, key, dot != NULL ? dot - key + 1 : 1);
      if (!g_str_equal (object, open))
        {
          if (*open != '\0')
            tdm_json_end_object (json);
          if (*object != '\0')
            tdm_json_begin_object (json, object);
          g_strlcpy (open, object, sizeof open);
        }
      tdm_cell_write_json (tdm_table_get_value (self->table, row, column, scratch), json,
                           dot != NULL ? dot + 1 : key);
    }
  if (*open != '\0')
    tdm_json_end_object (json);
}

void
tdm_excerpt_write_json (const TdmExcerpt *self, TdmJson *json, const char *key)
{
  g_auto (TdmScratch) scratch = { 0 };

  tdm_json_begin_array (json, key);
  for (uint32_t i = 0; i < tdm_rows_count (self->table, self->rows) && !ferror (json->out); i++)
    {
      tdm_json_begin_object (json, NULL);
      tdm_excerpt_write_json_members (self, tdm_rows_get (self->rows, i), json, &scratch);
      tdm_json_end_object (json);
    }
  tdm_json_end_array (json);
}

void
tdm_table_write_json_tree (const TdmTable *table, TdmJson *json, const char *key)
{
  g_auto (TdmScratch) scratch = { 0 };
  uint32_t n_open = 0;

  tdm_json_begin_array (json, key);
  for (uint32_t row = 0; row <= table->n_rows && !ferror (json->out); row++)
    {
      for (uint32_t depth = row < table->n_rows ? table->kind.get_depth (table->data, row) : 0;
           n_open > depth; n_open--)
        {
          tdm_json_end_array (json);
          tdm_json_end_object (json);
        }
      if (row == table->n_rows)
        break;
      tdm_json_begin_object (json, NULL);
      tdm_excerpt_write_json_members (
          &(TdmExcerpt){ .table = table, .rows = NULL, .columns = TDM_ALL_COLUMNS }, row, json, &scratch);
      tdm_json_begin_array (json, key);
      n_open++;
    }
  tdm_json_end_array (json);
}
