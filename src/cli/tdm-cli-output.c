/* SPDX-License-Identifier: MIT */

#include "tdm-cli.h"
#include "tdm-totals-table.h"

static bool
find_column (TdmCli *self, const TdmTableKind *kind, const char *key, uint32_t *column)
{
  g_autoptr (GString) keys = g_string_new (NULL);

  *column = tdm_table_kind_find_column (kind, key);
  for (uint32_t i = 0; i < kind->n_columns; i++)
    g_string_append_printf (keys, "%s%s", i > 0 ? ", " : "", kind->columns[i].key);
  if (*column == TDM_NONE)
    tdm_cli_refuse (self, _ ("There is no column “%s”. The columns are: %s"), key, keys->str);
  return *column != TDM_NONE;
}

static bool
choose_columns (TdmCli *self, const TdmTableKind *kind, TdmColumnSet *columns)
{
  *columns = self->columns == NULL && tdm_cli_is_for_people (self)
                 ? tdm_table_kind_get_default_columns (kind, &self->units.profile)
                 : TDM_ALL_COLUMNS;
  if (self->columns == NULL || g_str_equal (self->columns, "all"))
    return true;

  g_auto (GStrv) keys = g_strsplit (self->columns, ",", -1);
  *columns = 0;
  for (size_t i = 0; keys[i] != NULL; i++)
    {
      uint32_t column;

      if (!find_column (self, kind, g_strstrip (keys[i]), &column))
        return false;
      *columns |= TDM_COLUMN_BIT (column);
    }
  return *columns != 0 || tdm_cli_refuse (self, _ ("--columns needs at least one column"));
}

bool
tdm_cli_select (TdmCli *self, const TdmTable *table, TdmExcerpt *excerpt, GArray **rows)
{
  TdmTableQuery query = { .search = self->search, .sort_column = TDM_NONE, .descending = self->descending };

  *excerpt = (TdmExcerpt){ .table = table };
  if (!choose_columns (self, &table->kind, &excerpt->columns)
      || (self->sort != NULL && !find_column (self, &table->kind, self->sort, &query.sort_column)))
    return false;
  if (self->columns == NULL && tdm_cli_is_for_people (self))
    excerpt->columns = tdm_table_drop_empty_columns (table, excerpt->columns);
  if (self->sort != NULL && self->columns == NULL && tdm_cli_is_for_people (self))
    excerpt->columns |= TDM_COLUMN_BIT (query.sort_column);
  if (self->descending && self->sort == NULL)
    return tdm_cli_refuse (self, _ ("--descending needs --sort"));
  if (self->search == NULL && self->sort == NULL && table->n_rows <= (guint) self->limit)
    return true;

  /* Without a search or an order, the rows past the limit need not be looked at. */
  TdmTable part = *table;

  if (self->search == NULL && self->sort == NULL)
    part.n_rows = self->limit;
  excerpt->rows = *rows = tdm_table_select (&part, &query, NULL);
  g_array_set_size (*rows, MIN ((*rows)->len, (guint) self->limit));
  return true;
}

bool
tdm_cli_check_list_options (TdmCli *self, const TdmTable *table)
{
  g_autoptr (GArray) rows = NULL;
  TdmExcerpt excerpt;

  return tdm_cli_select (self, &(TdmTable){ .kind = table->kind }, &excerpt, &rows);
}

bool
tdm_cli_write_list (TdmCli *self, const TdmTable *table, const char *key)
{
  g_autoptr (GArray) rows = NULL;
  TdmExcerpt excerpt;

  if (!tdm_cli_select (self, table, &excerpt, &rows))
    return false;
  if (self->json)
    tdm_excerpt_write_json (&excerpt, &self->writer, key);
  else if (self->csv)
    tdm_excerpt_write_csv (&excerpt, stdout);
  else
    tdm_excerpt_write_text (&excerpt, &self->units, stdout);
  return true;
}

void
tdm_cli_write_aside (TdmCli *self, const TdmTable *table, const char *key)
{
  if (self->json)
    tdm_excerpt_write_json (&(TdmExcerpt){ .table = table, .rows = NULL, .columns = TDM_ALL_COLUMNS },
                            &self->writer, key);
  else if (!self->csv && table->n_rows > 0)
    {
      putchar ('\n');
      tdm_excerpt_write_text (
          &(TdmExcerpt){
              .table = table,
              .rows = NULL,
              .columns = tdm_table_drop_empty_columns (
                  table, tdm_table_kind_get_default_columns (&table->kind, &self->units.profile)),
          },
          &self->units, stdout);
    }
}

void
tdm_cli_write_facts (TdmCli *self, const TdmFacts *facts)
{
  if (self->json)
    tdm_facts_write_json (facts, &self->writer);
  else if (self->csv)
    tdm_facts_write_csv (facts, stdout);
  else
    tdm_facts_write_text (facts, &self->units, stdout);
}

/* For a table whose first column names its rows: an object of objects, or lines of key and value. */
static void
write_keyed (TdmCli *self, const TdmTable *table, const char *key)
{
  g_auto (TdmScratch) scratch = { 0 };

  if (tdm_cli_is_for_people (self))
    {
      tdm_cli_write_aside (self, table, key);
      return;
    }
  if (self->json)
    tdm_json_begin_object (&self->writer, key);
  for (uint32_t row = 0; row < table->n_rows; row++)
    {
      const char *name = tdm_table_get_cell (table, row, 0, &scratch).word->key;

      for (uint32_t column = 1; self->csv && column < table->kind.n_columns; column++)
        printf ("%s.%s.%s,%" G_GINT64_FORMAT "\n", key, name, table->kind.columns[column].key,
                tdm_table_get_cell (table, row, column, &scratch).change);
      if (!self->json)
        continue;
      tdm_json_begin_object (&self->writer, name);
      tdm_excerpt_write_json_members (
          &(TdmExcerpt){ .table = table, .rows = NULL, .columns = TDM_ALL_COLUMNS << 1 }, row, &self->writer,
          &scratch);
      tdm_json_end_object (&self->writer);
    }
  if (self->json)
    tdm_json_end_object (&self->writer);
}

void
tdm_cli_write_totals (TdmCli *self, const char *key, TdmCell ticks, const TdmTotals *totals, bool is_change)
{
  g_autoptr (TdmFacts) facts = tdm_totals_get_facts (totals, is_change);
  g_autoptr (TdmTable) heaps = tdm_heap_table_new (totals, is_change);
  g_autoptr (TdmTable) usages = tdm_usage_table_new (totals, is_change);

  g_array_prepend_vals (facts->items,
                        &(TdmFact){
                            .section = facts->section,
                            .key = "ticks",
                            .title = is_change ? NULL : N_ ("Time"),
                            .value = ticks,
                            .needs = TDM_HAS_TIME,
                        },
                        1);
  if (self->json)
    tdm_json_begin_object (&self->writer, key);
  tdm_cli_write_facts (self, facts);
  if (!tdm_cli_is_for_people (self) || tdm_profile_has (&self->units.profile, TDM_HAS_HEAPS))
    {
      write_keyed (self, heaps, "heaps");
      write_keyed (self, usages, "usage");
    }
  tdm_cli_end_object (self);
}

void
tdm_cli_begin_object (TdmCli *self)
{
  if (self->json)
    tdm_json_begin_object (&self->writer, NULL);
}

void
tdm_cli_end_object (TdmCli *self)
{
  if (self->json)
    tdm_json_end_object (&self->writer);
}
