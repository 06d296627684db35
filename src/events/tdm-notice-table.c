/* SPDX-License-Identifier: MIT */

#include "tdm-notice-table.h"

#include <glib/gi18n.h>

static TdmNotice
notice_at (const TdmTrace *trace, uint32_t row)
{
  TdmNoticeKind kind = 0;

  while (kind < TDM_N_NOTICE_KINDS && (trace->notices[kind].length == 0 || row-- > 0))
    kind++;
  return (TdmNotice){ kind, kind < TDM_N_NOTICE_KINDS ? TDM_NONE : row };
}

static TdmCell
get_severity (TdmMessageLevel level)
{
  static const TdmSeverity severities[] = { TDM_SEVERITY_INFO, TDM_SEVERITY_INFO, TDM_SEVERITY_WARNING,
                                            TDM_SEVERITY_ERROR };

  return tdm_cell_word (&tdm_severity_words[severities[level]]);
}

static TdmCell
get_group_cell (const TdmJournal *journal, const TdmMessageGroup *group, uint32_t column)
{
  static const TdmWord message = { "message", N_ ("Message") };
  const TdmWording *first = &journal->wordings.items[group->wording];
  const TdmCell cells[] = { tdm_cell_word (&message), get_severity (group->level),
                            tdm_cell_count (group->count), tdm_journal_get_cell (journal, first->text),
                            tdm_journal_get_cell (journal, first->id) };

  return cells[column];
}

static TdmCell
get_notice_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmTrace *trace = data;
  TdmNotice notice = notice_at (trace, row);

  if (notice.message_group != TDM_NONE)
    return get_group_cell (&trace->journal, &trace->journal.message_groups.items[notice.message_group],
                           column);

  const TdmCell cells[] = {
    tdm_cell_word (&tdm_notice_words[notice.kind]),
    tdm_cell_word (&tdm_severity_words[tdm_notice_get_severity (notice.kind)]),
    tdm_cell_count (trace->notices[notice.kind].length),
    tdm_cell_text (tdm_notice_explain (notice.kind)),
    TDM_NULL_CELL,
  };

  return cells[column];
}

/* With messages, their id comes second. */
static TdmCell
get_cell_with_id (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  static const uint32_t order[] = { 0, 4, 1, 2, 3 };

  return get_notice_cell (data, row, order[column], scratch);
}

TdmTable *
tdm_notice_table_new (const TdmTrace *trace)
{
#define KIND_COLUMN                                                                                          \
  {                                                                                                          \
    "kind", N_ ("Notice"), TDM_CELL_WORD                                                                     \
  }
#define OTHER_COLUMNS                                                                                        \
  { "severity", N_ ("Severity"), TDM_CELL_WORD }, { "count", N_ ("Count"), TDM_CELL_COUNT },                 \
  {                                                                                                          \
    "explanation", N_ ("Explanation"), TDM_CELL_TEXT, TDM_COLUMN_WIDE                                        \
  }
  static const TdmColumn plain[] = { KIND_COLUMN, OTHER_COLUMNS };
  static const TdmColumn with_id[] = { KIND_COLUMN,
                                       { "message_id", N_ ("Message id"), TDM_CELL_TEXT, TDM_COLUMN_WIDE },
                                       OTHER_COLUMNS };
  static const TdmTableKind kinds[] = { { plain, G_N_ELEMENTS (plain), get_notice_cell },
                                        { with_id, G_N_ELEMENTS (with_id), get_cell_with_id } };
  uint32_t n_rows = trace->journal.message_groups.length;

  for (TdmNoticeKind kind = 0; kind < TDM_N_NOTICE_KINDS; kind++)
    n_rows += trace->notices[kind].length > 0;
  return tdm_trace_table_new (&kinds[trace->journal.message_groups.length > 0], trace, n_rows);
}

TdmNotice
tdm_notice_table_get (const TdmTable *table, uint32_t row)
{
  return notice_at (table->data, row);
}

size_t
tdm_trace_count_warnings (const TdmTrace *self)
{
  size_t count = 0;

  for (TdmNoticeKind kind = 0; kind < TDM_N_NOTICE_KINDS; kind++)
    if (tdm_notice_get_severity (kind) == TDM_SEVERITY_WARNING)
      count += self->notices[kind].length;
  return count;
}

typedef struct
{
  TdmTrace *trace;
  GArray *numbers;
} Messages;

static uint64_t
get_message_number (const void *data, uint32_t row)
{
  return g_array_index (((const Messages *) data)->numbers, uint32_t, row);
}

static TdmCell
get_message_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmJournal *journal = &((const Messages *) data)->trace->journal;
  const TdmMessage *message = &journal->messages.items[get_message_number (data, row)];
  const TdmWording *wording = &journal->wordings.items[message->wording];
  const TdmCell cells[] = {
    tdm_cell_ticks (message->ticks),
    tdm_cell_id (message->thread + 1),
    get_severity (wording->level),
    tdm_journal_get_cell (journal, wording->source),
    tdm_journal_get_cell (journal, wording->id),
    tdm_journal_get_cell (journal, wording->text),
  };

  return cells[column];
}

static void
messages_free (void *data)
{
  tdm_trace_unref (((Messages *) data)->trace);
  g_array_unref (((Messages *) data)->numbers);
  g_free (data);
}

TdmTable *
tdm_message_table_new (const TdmTrace *trace, uint32_t group)
{
  static const TdmColumn columns[] = {
    { "ticks", N_ ("Time"), TDM_CELL_TICKS },
    { "thread", N_ ("Thread"), TDM_CELL_ID },
    { "severity", N_ ("Severity"), TDM_CELL_WORD },
    { "types", N_ ("Types"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA },
    { "message_id", N_ ("Message id"), TDM_CELL_TEXT },
    { "text", N_ ("Text"), TDM_CELL_TEXT, TDM_COLUMN_WIDE },
  };
  static const TdmTableKind kind = { columns, G_N_ELEMENTS (columns), get_message_cell, NULL,
                                     get_message_number };
  const TdmJournal *journal = &trace->journal;
  Messages rows = { tdm_trace_ref (trace), g_array_new (FALSE, FALSE, sizeof (uint32_t)) };

  for (uint32_t i = 0; i < journal->messages.length; i++)
    if (group == TDM_NONE || journal->wordings.items[journal->messages.items[i].wording].group == group)
      g_array_append_val (rows.numbers, i);
  return tdm_table_new (&kind, rows.numbers->len, g_memdup2 (&rows, sizeof rows), messages_free);
}

uint32_t
tdm_trace_find_message_group (const TdmTrace *self, const char *id)
{
  const TdmJournal *journal = &self->journal;

  for (uint32_t group = 0; group < journal->message_groups.length; group++)
    if (g_strcmp0 (tdm_journal_get_text (
                       journal, journal->wordings.items[journal->message_groups.items[group].wording].id),
                   id)
        == 0)
      return group;
  return TDM_NONE;
}
