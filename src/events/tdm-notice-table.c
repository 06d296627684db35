/* SPDX-License-Identifier: MIT */

#include "tdm-notice-table.h"

#include <glib/gi18n.h>

enum
{
  COLUMN_KIND,
  COLUMN_MESSAGE_ID,
  COLUMN_SEVERITY,
  COLUMN_COUNT,
  COLUMN_EXPLANATION,
  N_COLUMNS
};

static TdmNotice
notice_at (const TdmTrace *trace, uint32_t row)
{
  TdmNoticeKind kind = 0;

  while (kind < TDM_N_NOTICE_KINDS && (trace->notices[kind].length == 0 || row-- > 0))
    kind++;
  return (TdmNotice){ .kind = kind, .message_group = kind < TDM_N_NOTICE_KINDS ? TDM_NONE : row };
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
  static const TdmWord message = { .key = "message", .title = N_ ("Message") };
  const TdmWording *first = &journal->wordings.items[group->wording];
  const TdmCell cells[N_COLUMNS] = {
    [COLUMN_KIND] = tdm_cell_word (&message),
    [COLUMN_MESSAGE_ID] = tdm_journal_get_cell (journal, first->id),
    [COLUMN_SEVERITY] = get_severity (group->level),
    [COLUMN_COUNT] = tdm_cell_count (group->count),
    [COLUMN_EXPLANATION] = tdm_journal_get_cell (journal, first->text),
  };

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

  const TdmCell cells[N_COLUMNS] = {
    [COLUMN_KIND] = tdm_cell_word (&tdm_notice_words[notice.kind]),
    [COLUMN_SEVERITY] = tdm_cell_word (&tdm_severity_words[tdm_notice_get_severity (notice.kind)]),
    [COLUMN_COUNT] = tdm_cell_count (trace->notices[notice.kind].length),
    [COLUMN_EXPLANATION] = tdm_cell_text (tdm_notice_explain (notice.kind)),
  };

  return cells[column];
}

TdmTable *
tdm_notice_table_new (const TdmTrace *trace)
{
  static const TdmColumn columns[N_COLUMNS] = {
    [COLUMN_KIND] = {
      .key = "kind",
      .title = N_ ("Notice"),
      .explanation = N_ ("What is odd."),
      .kind = TDM_CELL_WORD,
      .priority = TDM_PRIORITY_ESSENTIAL,
    },
    [COLUMN_MESSAGE_ID] = {
      .key = "message_id",
      .title = N_ ("Message id"),
      .explanation = N_ ("The id that the driver or the validation layer gave the message."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE,
    },
    [COLUMN_SEVERITY] = {
      .key = "severity",
      .title = N_ ("Severity"),
      .explanation = N_ ("Whether it is an error, a warning or only information."),
      .kind = TDM_CELL_WORD,
      .priority = TDM_PRIORITY_HIGH,
    },
    [COLUMN_COUNT] = {
      .key = "count",
      .title = N_ ("Count"),
      .explanation = N_ ("How often it happens."),
      .kind = TDM_CELL_COUNT,
      .priority = TDM_PRIORITY_HIGH,
    },
    [COLUMN_EXPLANATION] = {
      .key = "explanation",
      .title = N_ ("Explanation"),
      .explanation = N_ ("What it means for the figures."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE,
    },
  };
  static const TdmTableKind all = { .columns = columns, .n_columns = N_COLUMNS, .get_cell = get_notice_cell };
  TdmColumnSet left_out = trace->journal.message_groups.length > 0 ? 0 : TDM_COLUMN_BIT (COLUMN_MESSAGE_ID);
  TdmTableKind picked = tdm_table_kind_pick (&all, ~left_out);
  uint32_t n_rows = trace->journal.message_groups.length;

  for (TdmNoticeKind kind = 0; kind < TDM_N_NOTICE_KINDS; kind++)
    if (trace->notices[kind].length > 0)
      n_rows++;
  return tdm_trace_table_new (&picked, trace, n_rows);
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
    {
        .key = "ticks",
        .title = N_ ("Time"),
        .explanation = N_ ("The time from the start of the trace."),
        .kind = TDM_CELL_TICKS,
        .needs = TDM_HAS_TIME,
        .priority = TDM_PRIORITY_HIGH,
    },
    {
        .key = "thread",
        .title = N_ ("Thread"),
        .explanation =
            N_ ("The thread that made the call, numbered in the order in which threads first appear."),
        .kind = TDM_CELL_ID,
        .priority = TDM_PRIORITY_LOW,
    },
    {
        .key = "severity",
        .title = N_ ("Severity"),
        .explanation = N_ ("Whether it is an error, a warning or only information."),
        .kind = TDM_CELL_WORD,
        .priority = TDM_PRIORITY_HIGH,
    },
    {
        .key = "types",
        .title = N_ ("Types"),
        .explanation = N_ ("Whether the message is about validation, performance or something else."),
        .kind = TDM_CELL_TEXT,
        .flags = TDM_COLUMN_EXTRA,
    },
    {
        .key = "message_id",
        .title = N_ ("Message id"),
        .explanation = N_ ("The id that the driver or the validation layer gave the message."),
        .kind = TDM_CELL_TEXT,
    },
    {
        .key = "text",
        .title = N_ ("Text"),
        .explanation = N_ ("What the message says."),
        .kind = TDM_CELL_TEXT,
        .flags = TDM_COLUMN_WIDE,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
  };
  static const TdmTableKind kind = {
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .get_cell = get_message_cell,
    .covers = NULL,
    .get_identity = get_message_number,
  };
  const TdmJournal *journal = &trace->journal;
  Messages rows = { .trace = tdm_trace_ref (trace),
                    .numbers = g_array_new (FALSE, FALSE, sizeof (uint32_t)) };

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
