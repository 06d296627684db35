/* SPDX-License-Identifier: MIT */

#include "queries.h"

#include "tdm-memory.h"
#include "tdm-table-select.h"
#include "tdm-table-write.h"

#define MAX_OUTPUT_BYTES (64 << 10)
#define WRITTEN_ROWS 6

static ssize_t
collect (void *text, const char *bytes, size_t size)
{
  if (((GString *) text)->len > MAX_OUTPUT_BYTES)
    return 0;
  g_string_append_len (text, bytes, (gssize) size);
  return (ssize_t) size;
}

static int
check_collected (void *data)
{
  g_autoptr (GString) text = data;
  const char *end;

  /* A refused write can leave half a character. */
  g_assert_true (g_utf8_validate_len (text->str, text->len, &end)
                 || (text->len > MAX_OUTPUT_BYTES && text->str + text->len - end < 4));
  for (const char *at = text->str; at < end; at = g_utf8_next_char (at))
    g_assert_true ((*at >= ' ' && *at <= '~') || *at == '\n' || !tdm_text_is_control (g_utf8_get_char (at)));
  return 0;
}

FILE *
open_checked_output (void)
{
  return fopencookie (g_string_new (NULL), "w",
                      (cookie_io_functions_t){ .write = collect, .close = check_collected });
}

static void
check_cells (const TdmTable *table, uint32_t row, TdmScratch *scratch)
{
  tdm_table_get_identity (table, row);
  if (table->kind.get_depth != NULL)
    table->kind.get_depth (table->data, row);
  for (uint32_t column = 0; column < table->kind.n_columns; column++)
    {
      TdmCell cell = tdm_table_get_cell (table, row, column, scratch);

      if (cell.kind == TDM_CELL_WORD)
        g_assert_true (cell.word->key != NULL && cell.word->title != NULL);
      /* A size this large is a difference that went below zero. */
      if (cell.kind == TDM_CELL_BYTES)
        g_assert_cmpuint (cell.number, <=, INT64_MAX);
    }
}

static void
write_rows (const Queries *self, const TdmTable *table, const GArray *rows)
{
  TdmExcerpt excerpt = { table, rows, TDM_ALL_COLUMNS };
  FILE *out = open_checked_output ();
  uint32_t form = pick_below (self, 3);

  if (form == 0)
    tdm_excerpt_write_text (&excerpt, &self->units, out);
  else if (form == 1)
    tdm_excerpt_write_csv (&excerpt, out);
  else
    tdm_excerpt_write_json (&excerpt, &(TdmJson){ out }, NULL);
  fclose (out);
}

void
check_table (const Queries *self, TdmTable *table)
{
  static const char *const searches[] = { "e", "buffer", "Ö", "0x100001000", "1", "buffer#1" };
  TdmTableQuery query = { pick_below (self, 4) == 0 ? searches[pick_below (self, G_N_ELEMENTS (searches))]
                                                    : NULL,
                          pick_below (self, table->kind.n_columns), pick_below (self, 2) };
  g_autoptr (GArray) rows = tdm_table_select (table, &query, NULL);
  g_auto (TdmScratch) scratch = { 0 };

  g_assert_true (query.search != NULL ? rows->len <= table->n_rows : rows->len == table->n_rows);
  for (uint32_t row = 0; row < table->n_rows; row += 1 + row / WRITTEN_ROWS)
    check_cells (table, row, &scratch);
  g_array_set_size (rows, MIN (rows->len, WRITTEN_ROWS));
  write_rows (self, table, rows);
  tdm_table_unref (table);
}

void
check_facts (const Queries *self, TdmFacts *facts)
{
  FILE *out = open_checked_output ();
  TdmJson json = { out };

  tdm_facts_write_text (facts, &self->units, out);
  tdm_facts_write_csv (facts, out);
  tdm_json_begin_object (&json, NULL);
  tdm_facts_write_json (facts, &json);
  tdm_json_end_object (&json);
  fclose (out);
  tdm_facts_free (facts);
}

void
check_sentence (char *text)
{
  g_assert_true (text == NULL || g_utf8_validate (text, -1, NULL));
  g_free (text);
}
