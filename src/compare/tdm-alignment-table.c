/* SPDX-License-Identifier: MIT */

#include "tdm-alignment.h"
#include "tdm-call-table.h"

#include <glib/gi18n.h>

#define PAIRS_BETWEEN_CHECKS 4096

enum
{
  SIDE_NUMBER,
  SIDE_TICKS,
  SIDE_CALL,
  SIDE_ARGUMENTS,
  SIDE_RESULT,
  SIDE_SITE,
  N_SIDE_COLUMNS
};

enum
{
  COLUMN_DIFFERENCE,
  COLUMN_FIRST_SIDE,
  COLUMN_CHANGES = COLUMN_FIRST_SIDE + 2 * N_SIDE_COLUMNS,
  N_COLUMNS
};

typedef struct
{
  TdmAlignment *alignment;
  bool differences_only;
} Rows;

static const TdmWord difference_words[] = {
  { "same", N_ ("Same") },
  { "changed", N_ ("Changed") },
  { "only_in_base", N_ ("Only in base") },
  { "only_in_diff", N_ ("Only in diff") },
};

static uint64_t
get_place (const void *data, uint32_t row)
{
  const Rows *rows = data;

  return rows->differences_only ? g_array_index (rows->alignment->differences, uint32_t, row) : row;
}

static TdmCell
get_side_cell (const TdmJournal *journal, uint32_t number, uint32_t column, TdmScratch *scratch)
{
  if (number == TDM_NONE)
    return TDM_NULL_CELL;

  const TdmCall *call = &journal->calls.items[number];
  const TdmCell cells[N_SIDE_COLUMNS] = {
    tdm_cell_id (number),
    tdm_cell_ticks (call->ticks),
    tdm_journal_get_cell (journal, call->name),
    TDM_NULL_CELL,
    tdm_journal_get_cell (journal, call->result),
    tdm_cell_text (tdm_stacks_name_site (journal->stacks, call->stack)),
  };

  if (column != SIDE_ARGUMENTS)
    return cells[column];
  tdm_call_append_arguments (journal, call, false, tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmAlignment *alignment = ((const Rows *) data)->alignment;
  const TdmCallPair *pair = tdm_alignment_get (alignment, get_place (data, row));
  size_t side = (column - COLUMN_FIRST_SIDE) / N_SIDE_COLUMNS;

  if (column == COLUMN_DIFFERENCE)
    return tdm_cell_word (&difference_words[pair->difference]);
  if (column != COLUMN_CHANGES)
    return get_side_cell (&alignment->traces[side]->journal, pair->calls[side],
                          (column - COLUMN_FIRST_SIDE) % N_SIDE_COLUMNS, scratch);
  if (pair->difference != TDM_CALL_CHANGED)
    return TDM_NULL_CELL;
  tdm_alignment_append_changes (alignment, pair, tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
}

static uint32_t
count_rows (const Rows *rows)
{
  return (rows->differences_only ? rows->alignment->differences : rows->alignment->pairs)->len;
}

static GArray *
search (const void *data, const char *folded, GCancellable *cancellable)
{
  const TdmAlignment *alignment = ((const Rows *) data)->alignment;
  g_auto (TdmCallSearch) base = tdm_call_search_new (alignment->traces[0], folded);
  g_auto (TdmCallSearch) diff = tdm_call_search_new (alignment->traces[1], folded);
  GArray *found = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0; row < count_rows (data)
                         && (row % PAIRS_BETWEEN_CHECKS != 0 || !g_cancellable_is_cancelled (cancellable));
       row++)
    {
      const uint32_t *calls = tdm_alignment_get (alignment, get_place (data, row))->calls;

      if ((calls[0] != TDM_NONE && tdm_call_search_matches (&base, calls[0]))
          || (calls[1] != TDM_NONE && tdm_call_search_matches (&diff, calls[1])))
        g_array_append_val (found, row);
    }
  return found;
}

static void
rows_free (void *data)
{
  tdm_alignment_unref (((Rows *) data)->alignment);
  g_free (data);
}

TdmTable *
tdm_alignment_table_new (const TdmAlignment *alignment, bool differences_only)
{
  static const TdmColumn columns[N_COLUMNS] = {
    { "difference", N_ ("Difference"), TDM_CELL_WORD },
    { "base.number", N_ ("Base number"), TDM_CELL_ID, TDM_COLUMN_EXTRA },
    { "base.ticks", N_ ("Base time"), TDM_CELL_TICKS, TDM_COLUMN_EXTRA },
    { "base.call", N_ ("Base call"), TDM_CELL_TEXT },
    { "base.arguments", N_ ("Base arguments"), TDM_CELL_TEXT, TDM_COLUMN_WIDE },
    { "base.result", N_ ("Base result"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA },
    { "base.call_site", N_ ("Base call site"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA },
    { "diff.number", N_ ("Diff number"), TDM_CELL_ID, TDM_COLUMN_EXTRA },
    { "diff.ticks", N_ ("Diff time"), TDM_CELL_TICKS, TDM_COLUMN_EXTRA },
    { "diff.call", N_ ("Diff call"), TDM_CELL_TEXT },
    { "diff.arguments", N_ ("Diff arguments"), TDM_CELL_TEXT, TDM_COLUMN_WIDE },
    { "diff.result", N_ ("Diff result"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA },
    { "diff.call_site", N_ ("Diff call site"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA },
    { "changes", N_ ("What changed"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA },
  };
  static const TdmTableKind kind = { columns, N_COLUMNS, get_cell, NULL, get_place, search };
  Rows rows = { tdm_alignment_ref (alignment), differences_only };

  return tdm_table_new (&kind, count_rows (&rows), g_memdup2 (&rows, sizeof rows), rows_free);
}

const TdmAlignment *
tdm_alignment_table_get_alignment (const TdmTable *table)
{
  return ((const Rows *) table->data)->alignment;
}

char *
tdm_alignment_summarize (const TdmAlignment *self)
{
  guint count = self->differences->len;

  if (count == 0)
    return g_strdup_printf (
        ngettext ("No difference in %s call", "No difference in %s calls", self->pairs->len),
        tdm_format_count (self->pairs->len).text);
  /* Translators: two counts */
  return g_strdup_printf (ngettext ("%s difference; equal calls before it: %s",
                                    "%s differences; equal calls before the first: %s", count),
                          tdm_format_count (count).text,
                          tdm_format_count (g_array_index (self->differences, uint32_t, 0)).text);
}
