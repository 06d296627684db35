/* SPDX-License-Identifier: MIT */

#include "tdm-event-table.h"

#include <glib/gi18n.h>

#include "tdm-call-table.h"
#include "tdm-resource-table.h"
#include "tdm-table-select.h"

enum
{
  COLUMN_NUMBER,
  COLUMN_TICKS,
  COLUMN_STREAM,
  COLUMN_TYPE,
  COLUMN_OBJECT,
  COLUMN_ARGUMENTS,
  /* Only in a trace with a call log. */
  COLUMN_CALL,
  COLUMN_THREAD,
  COLUMN_CALL_ARGUMENTS,
  N_COLUMNS
};

enum
{
  HISTORY_TICKS,
  HISTORY_EVENT,
  HISTORY_ARGUMENTS,
};

typedef struct
{
  TdmTrace *trace;
  TdmEventSet set;
  TdmUnits units;
  bool for_people;
} Rows;

static TdmEvent
event_at (const Rows *rows, uint32_t row, TdmScratch *scratch)
{
  if (scratch->cache == NULL)
    {
      scratch->cache = tdm_event_reader_new (rows->trace);
      scratch->free_cache = (GDestroyNotify) tdm_event_reader_free;
    }
  return tdm_event_reader_get (scratch->cache, tdm_event_set_get (&rows->set, row));
}

typedef struct
{
  const Rows *rows;
  GString *out;
  bool in_description;
} Sentence;

/* People get a flag only when it is set, a choice without its label, and only what stands out of a
 * description. */
static void
append_field (TdmWord name, TdmCell cell, void *data)
{
  const Sentence *sentence = data;
  GString *out = sentence->out;

  if (!sentence->rows->for_people)
    {
      g_string_append_printf (out, "%s%s=", out->len > 0 ? " " : "", name.key);
      if (cell.kind == TDM_CELL_TEXT)
        g_string_append (out, cell.text);
      else
        tdm_cell_append_csv (cell, out);
      return;
    }
  if ((cell.kind == TDM_CELL_FLAG || sentence->in_description) && cell.number == 0)
    return;
  g_string_append (out, out->len > 0 ? " · " : "");
  if (cell.kind != TDM_CELL_WORD || sentence->in_description)
    g_string_append_printf (out, cell.kind == TDM_CELL_FLAG ? "%s" : "%s ", _ (name.title));
  if (cell.kind != TDM_CELL_FLAG)
    tdm_cell_append (cell, &sentence->rows->units, out);
}

static TdmCell
get_arguments (const Rows *rows, const TdmEvent *event, GString *out)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Sentence sentence = { .rows = rows, .out = out };
  TdmFieldVisitor visitor = {
    .func = append_field, .data = &sentence, .for_people = rows->for_people, .text = text
  };

  tdm_event_visit_fields (rows->trace, event, TDM_FIELDS_OWN, &visitor);
  sentence.in_description = true;
  tdm_event_visit_fields (rows->trace, event, TDM_FIELDS_DESCRIPTION, &visitor);
  return tdm_cell_text (out->str);
}

static TdmCell
get_object (const TdmTrace *trace, const TdmEvent *event, TdmScratch *scratch)
{
  if (event->subject == TDM_NONE)
    return TDM_NULL_CELL;
  return tdm_scratch_take_text (scratch, tdm_describe_subject (trace, event->subject, event->ticks));
}

static TdmCell
get_call_cell (const TdmJournal *journal, uint32_t number, uint32_t column, TdmScratch *scratch)
{
  if (number == TDM_NONE)
    return TDM_NULL_CELL;

  const TdmCall *call = &journal->calls.items[number];

  if (column != COLUMN_CALL_ARGUMENTS)
    return column == COLUMN_CALL ? tdm_journal_get_cell (journal, call->name)
                                 : tdm_cell_id (call->thread + 1);
  tdm_call_append_arguments (journal, call, false, tdm_scratch_begin_text (scratch));
  return tdm_cell_text (scratch->text->str);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  TdmEvent event = event_at (rows, row, scratch);

  switch (column)
    {
    case COLUMN_NUMBER:
      return tdm_cell_id (event.number);
    case COLUMN_TICKS:
      return tdm_cell_ticks (event.ticks);
    case COLUMN_STREAM:
      return tdm_cell_id (event.stream);
    case COLUMN_TYPE:
      return tdm_cell_word (&tdm_event_type_words[event.type]);
    case COLUMN_OBJECT:
      return get_object (rows->trace, &event, scratch);
    case COLUMN_ARGUMENTS:
      return get_arguments (rows, &event, tdm_scratch_begin_text (scratch));
    default:
      return get_call_cell (&rows->trace->journal,
                            tdm_journal_find_call (&rows->trace->journal, event.number), column, scratch);
    }
}

static TdmCell
get_history_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  TdmEvent event = event_at (data, row, scratch);

  if (column == HISTORY_EVENT)
    return tdm_cell_word (tdm_event_get_action (((const Rows *) data)->trace, &event));
  return get_cell (data, row, column == HISTORY_TICKS ? COLUMN_TICKS : COLUMN_ARGUMENTS, scratch);
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return tdm_event_set_get (&((const Rows *) data)->set, row);
}

static GArray *
search (const void *data, const char *folded, GCancellable *cancellable)
{
  const Rows *rows = data;

  return tdm_events_search (rows->trace, &rows->set, folded, cancellable);
}

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_trace_unref (rows->trace);
  g_clear_pointer (&rows->set.numbers, g_array_unref);
  g_free (rows);
}

static TdmTable *
table_new (const TdmTableKind *kind, const TdmTrace *trace, TdmEventSet set, const TdmUnits *units)
{
  Rows rows = {
    .trace = tdm_trace_ref (trace),
    .set = set,
    .units = units != NULL ? *units : (TdmUnits){ 0 },
    .for_people = units != NULL,
  };

  return tdm_table_new (kind, set.count, g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmTable *
tdm_event_table_new (const TdmTrace *trace, TdmEventSet set, const TdmUnits *units)
{
  static const TdmColumn columns[] = {
    [COLUMN_NUMBER] = {
      .key = "number",
      .title = N_ ("Number"),
      .explanation = N_ ("The event’s place in the trace, from 0."),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_TICKS] = {
      .key = "ticks",
      .title = N_ ("Time"),
      .explanation = N_ ("The time from the start of the trace."),
      .kind = TDM_CELL_TICKS,
      .needs = TDM_HAS_TIME,
      .priority = TDM_PRIORITY_HIGH,
    },
    [COLUMN_STREAM] = {
      .key = "stream",
      .title = N_ ("Stream"),
      .explanation = N_ ("The stream of the file that holds it."),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
      .needs = TDM_HAS_DRIVER_DETAIL,
    },
    [COLUMN_TYPE] = {
      .key = "type",
      .title = N_ ("Type"),
      .explanation = N_ ("What happened."),
      .kind = TDM_CELL_WORD,
      .priority = TDM_PRIORITY_ESSENTIAL,
    },
    [COLUMN_OBJECT] = {
      .key = "object",
      .title = N_ ("Object"),
      .explanation = N_ ("The resource or allocation that it is about."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_LINK,
      .priority = TDM_PRIORITY_HIGH,
    },
    [COLUMN_ARGUMENTS] = {
      .key = "arguments",
      .title = N_ ("Arguments"),
      .explanation = N_ ("What the file says of it."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE,
    },
    [COLUMN_CALL] = {
      .key = "call",
      .title = N_ ("Call"),
      .explanation = N_ ("The Vulkan call that caused it."),
      .kind = TDM_CELL_TEXT,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_THREAD] = {
      .key = "thread",
      .title = N_ ("Thread"),
      .explanation = N_ ("The thread that made the call, numbered in the order in which threads first appear."),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_CALL_ARGUMENTS] = {
      .key = "call_arguments",
      .title = N_ ("Call’s arguments"),
      .explanation = N_ ("The arguments of that call."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE | TDM_COLUMN_EXTRA,
    },
  };

  return table_new (
      &(TdmTableKind){
          .columns = columns,
          .n_columns = tdm_trace_has (trace, TDM_HAS_CALLS) ? N_COLUMNS : COLUMN_CALL,
          .get_cell = get_cell,
          .covers = NULL,
          .get_identity = get_identity,
          .search = search,
      },
      trace, set, units);
}

TdmTable *
tdm_history_table_new (const TdmTrace *trace, TdmEventSet set, const TdmUnits *units)
{
  static const TdmColumn columns[] = {
    {
        .key = "ticks",
        .title = N_ ("Time"),
        .explanation = N_ ("The time from the start of the trace."),
        .kind = TDM_CELL_TICKS,
        .flags = TDM_COLUMN_LINK,
        .needs = TDM_HAS_TIME,
        .priority = TDM_PRIORITY_HIGH,
    },
    {
        .key = "event",
        .title = N_ ("Event"),
        .explanation = N_ ("What happened."),
        .kind = TDM_CELL_WORD,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "arguments",
        .title = N_ ("Arguments"),
        .explanation = N_ ("What the file says of it."),
        .kind = TDM_CELL_TEXT,
        .flags = TDM_COLUMN_WIDE,
    },
  };

  return table_new (
      &(TdmTableKind){
          .columns = columns,
          .n_columns = G_N_ELEMENTS (columns),
          .get_cell = get_history_cell,
          .covers = NULL,
          .get_identity = get_identity,
      },
      trace, set, units);
}

TdmTable *
tdm_list_history (const TdmTrace *trace, TdmSubject subject, const TdmUnits *units, GCancellable *cancellable)
{
  TdmEventFilter filter = { .to = UINT64_MAX, .subject = subject };

  return tdm_history_table_new (trace, tdm_events_find (trace, &filter, cancellable), units);
}

TdmEvent
tdm_event_table_get (const TdmTable *table, uint32_t row, TdmScratch *scratch)
{
  return event_at (table->data, row, scratch);
}

uint32_t
tdm_event_table_count_up_to (const TdmTable *table, uint64_t ticks)
{
  const Rows *rows = table->data;
  g_autoptr (TdmEventReader) reader = tdm_event_reader_new (rows->trace);
  uint32_t n_events = tdm_event_reader_count_up_to (reader, ticks);

  return TDM_BISECT (i, rows->set.count, tdm_event_set_get (&rows->set, i) < n_events);
}

static void
write_field (TdmWord name, TdmCell cell, void *json)
{
  tdm_cell_write_json (cell, json, name.key);
}

static void
write_event (const TdmTrace *trace, const TdmEvent *event, TdmJson *json, GString *text)
{
  uint32_t call = tdm_journal_find_call (&trace->journal, event->number);
  TdmFieldVisitor visitor = { .func = write_field, .data = json, .for_people = false, .text = text };
  tdm_json_begin_object (json, NULL);
  tdm_json_unsigned (json, "number", event->number);
  tdm_json_unsigned (json, "ticks", event->ticks);
  tdm_json_unsigned (json, "stream", event->stream);
  tdm_json_string (json, "type", tdm_event_type_words[event->type].key);
  if (tdm_subject_is_resource (event->subject))
    {
      tdm_json_unsigned (json, "resource", event->subject);
      tdm_json_string (json, "name",
                       tdm_strings_get (&trace->strings,
                                        tdm_trace_get_resource_name (trace, event->subject, event->ticks)));
    }
  else if (event->subject != TDM_NONE)
    tdm_cell_write_json (
        tdm_cell_address (trace->allocations[tdm_subject_get_allocation (event->subject)].range.base), json,
        "allocation");
  tdm_event_visit_fields (trace, event, TDM_FIELDS_OWN, &visitor);
  if (event->type == TDM_EVENT_RESOURCE_CREATE)
    {
      tdm_json_begin_object (json, "description");
      tdm_event_visit_fields (trace, event, TDM_FIELDS_DESCRIPTION, &visitor);
      tdm_json_end_object (json);
    }
  if (call != TDM_NONE)
    {
      tdm_json_begin_object (json, "call");
      tdm_call_write_json (&trace->journal, call, json);
      tdm_json_end_object (json);
    }
  tdm_json_end_object (json);
}

void
tdm_event_table_write_json (const TdmTable *table, const GArray *rows, TdmJson *json, const char *key)
{
  g_auto (TdmScratch) scratch = { 0 };

  tdm_json_begin_array (json, key);
  for (uint32_t i = 0; i < tdm_rows_count (table, rows) && !ferror (json->out); i++)
    {
      TdmEvent event = event_at (table->data, tdm_rows_get (rows, i), &scratch);

      write_event (((const Rows *) table->data)->trace, &event, json, tdm_scratch_begin_text (&scratch));
    }
  tdm_json_end_array (json);
}
