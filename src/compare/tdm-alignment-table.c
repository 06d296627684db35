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
  [TDM_CALL_SAME] = { .key = "same", .title = N_ ("Same") },
  [TDM_CALL_CHANGED] = { .key = "changed", .title = N_ ("Changed") },
  [TDM_CALL_ONLY_IN_BASE] = { .key = "only_in_base", .title = N_ ("Only in base") },
  [TDM_CALL_ONLY_IN_DIFF] = { .key = "only_in_diff", .title = N_ ("Only in diff") },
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
    [SIDE_NUMBER] = tdm_cell_id (number),
    [SIDE_TICKS] = tdm_cell_ticks (call->ticks),
    [SIDE_CALL] = tdm_journal_get_cell (journal, call->name),
    [SIDE_RESULT] = tdm_journal_get_cell (journal, call->result),
    [SIDE_SITE] = tdm_cell_text (tdm_stacks_name_site (journal->stacks, call->stack)),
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
    { .key = "difference",
      .title = N_ ("Difference"),
      .kind = TDM_CELL_WORD,
      .explanation = N_ ("Whether the call is in both logs, and the same there.") },
    { .key = "base.number",
      .title = N_ ("Base number"),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("The call’s place in its log.") },
    { .key = "base.ticks",
      .title = N_ ("Base time"),
      .kind = TDM_CELL_TICKS,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("When the call was made.") },
    { .key = "base.call",
      .title = N_ ("Base call"),
      .kind = TDM_CELL_TEXT,
      .explanation = N_ ("The Vulkan function that was called.") },
    { .key = "base.arguments",
      .title = N_ ("Base arguments"),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE,
      .explanation = N_ ("What the call was given.") },
    { .key = "base.result",
      .title = N_ ("Base result"),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("What the call returned.") },
    { .key = "base.call_site",
      .title = N_ ("Base call site"),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("The line that made the call.") },
    { .key = "diff.number",
      .title = N_ ("Diff number"),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("The call’s place in its log.") },
    { .key = "diff.ticks",
      .title = N_ ("Diff time"),
      .kind = TDM_CELL_TICKS,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("When the call was made.") },
    { .key = "diff.call",
      .title = N_ ("Diff call"),
      .kind = TDM_CELL_TEXT,
      .explanation = N_ ("The Vulkan function that was called.") },
    { .key = "diff.arguments",
      .title = N_ ("Diff arguments"),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE,
      .explanation = N_ ("What the call was given.") },
    { .key = "diff.result",
      .title = N_ ("Diff result"),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("What the call returned.") },
    { .key = "diff.call_site",
      .title = N_ ("Diff call site"),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("The line that made the call.") },
    { .key = "changes",
      .title = N_ ("What changed"),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("The arguments whose values differ.") },
  };
  static const TdmTableKind kind = { .columns = columns,
                                     .n_columns = N_COLUMNS,
                                     .get_cell = get_cell,
                                     .get_identity = get_place,
                                     .search = search };
  Rows rows = { .alignment = tdm_alignment_ref (alignment), .differences_only = differences_only };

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
