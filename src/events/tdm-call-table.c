/* SPDX-License-Identifier: MIT */

#include "tdm-call-table.h"

#include <glib/gi18n.h>
#include <inttypes.h>
#include <math.h>

#include "groups/tdm-matcher.h"

#define CALLS_BETWEEN_CHECKS 4096

enum
{
  COLUMN_NUMBER,
  COLUMN_TICKS,
  COLUMN_THREAD,
  COLUMN_THREAD_ID,
  COLUMN_THREAD_NAME,
  COLUMN_CALL,
  COLUMN_OBJECT,
  COLUMN_HANDLE,
  COLUMN_NAME,
  COLUMN_RESULT,
  COLUMN_ARGUMENTS,
  COLUMN_SITE,
  N_COLUMNS
};

typedef struct
{
  TdmTrace *trace;
  uint32_t first;
  uint32_t count;
} Rows;

static float
get_real (const TdmArgument *argument)
{
  uint32_t bits = argument->value;
  float value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

static TdmShortText
format_real (const TdmArgument *argument)
{
  TdmShortText label;

  g_ascii_formatd (label.text, sizeof label.text, "%.6g", (double) get_real (argument));
  return label;
}

static void
append_value (const TdmJournal *journal, const TdmArgument *argument, bool with_handle, GString *out)
{
  if (argument->kind == TDM_ARGUMENT_NUMBER)
    g_string_append_printf (out, "%" PRIu64, argument->value);
  else if (argument->kind == TDM_ARGUMENT_BYTES)
    tdm_text_append_whole_size (out, argument->value);
  else if (argument->kind == TDM_ARGUMENT_REAL)
    g_string_append (out, format_real (argument).text);
  else if (argument->value == TDM_NONE)
    g_string_append (out, "NULL");
  else if (argument->kind != TDM_ARGUMENT_OBJECT)
    g_string_append_printf (out, argument->kind == TDM_ARGUMENT_TEXT ? "\"%s\"" : "%s",
                            tdm_journal_get_text (journal, argument->value));
  else
    {
      tdm_journal_append_object_id (journal, argument->value, out);
      if (with_handle)
        g_string_append_printf (out, " [0x%" PRIx64 "]", journal->objects.items[argument->value].handle);
    }
}

void
tdm_call_append_arguments (const TdmJournal *journal, const TdmCall *call, bool with_handles, GString *out)
{
  TdmArgument arguments[TDM_MAX_ARGUMENTS];

  for (size_t i = 0, length = tdm_journal_get_arguments (journal, call, arguments); i < length; i++)
    {
      g_string_append_printf (out, "%s%s=", i > 0 ? ", " : "",
                              tdm_journal_get_text (journal, arguments[i].name));
      append_value (journal, &arguments[i], with_handles, out);
    }
}

char *
tdm_call_describe (const TdmJournal *journal, uint32_t call, bool with_handles)
{
  const TdmCall *record = &journal->calls.items[call];
  g_autoptr (GString) text = g_string_new (tdm_journal_get_text (journal, record->name));

  tdm_call_append_arguments (journal, record, with_handles, g_string_append (text, " ("));
  g_string_append_c (text, ')');
  if (record->result != TDM_NONE)
    g_string_append_printf (text, " → %s", tdm_journal_get_text (journal, record->result));
  if (record->stack != TDM_NONE)
    g_string_append_printf (text, " @ %s", tdm_stacks_name_site (journal->stacks, record->stack));
  return tdm_text_printable (text->str);
}

bool
tdm_call_has_failed (const TdmJournal *journal, uint32_t call)
{
  const char *result = tdm_journal_get_text (journal, journal->calls.items[call].result);

  /* A result that the recorder has no name for is its number, and errors are negative. */
  return result != NULL && (g_str_has_prefix (result, "VK_ERROR_") || result[0] == '-');
}

static void
write_argument (const TdmJournal *journal, const TdmArgument *argument, TdmJson *json, GString *text)
{
  tdm_json_begin_object (json, NULL);
  tdm_json_string (json, "name", tdm_journal_get_text (journal, argument->name));
  if (argument->kind == TDM_ARGUMENT_NUMBER || argument->kind == TDM_ARGUMENT_BYTES)
    tdm_json_unsigned (json, "value", argument->value);
  else if (argument->kind == TDM_ARGUMENT_REAL)
    tdm_json_literal (json, "value", isfinite (get_real (argument)) ? format_real (argument).text : "null");
  else if (argument->kind != TDM_ARGUMENT_OBJECT)
    tdm_json_string (json, "value", tdm_journal_get_text (journal, argument->value));
  else
    {
      tdm_cell_write_json (tdm_journal_get_object_cell (journal, argument->value, text), json, "value");
      tdm_cell_write_json (argument->value != TDM_NONE
                               ? tdm_cell_address (journal->objects.items[argument->value].handle)
                               : TDM_NULL_CELL,
                           json, "handle");
    }
  tdm_json_end_object (json);
}

void
tdm_call_write_json (const TdmJournal *journal, uint32_t call, TdmJson *json)
{
  const TdmCall *record = &journal->calls.items[call];
  g_autoptr (GString) text = g_string_new (NULL);
  TdmArgument arguments[TDM_MAX_ARGUMENTS];

  tdm_json_unsigned (json, "number", call);
  tdm_json_unsigned (json, "ticks", record->ticks);
  tdm_json_unsigned (json, "thread", record->thread + 1);
  tdm_json_string (json, "call", tdm_journal_get_text (journal, record->name));
  tdm_cell_write_json (
      tdm_journal_get_object_cell (journal, tdm_journal_get_call_object (journal, record), text), json,
      "object");
  tdm_json_string (json, "result", tdm_journal_get_text (journal, record->result));
  tdm_json_string (json, "call_site", tdm_stacks_name_site (journal->stacks, record->stack));
  tdm_json_begin_array (json, "arguments");
  for (size_t i = 0, length = tdm_journal_get_arguments (journal, record, arguments); i < length; i++)
    write_argument (journal, &arguments[i], json, text);
  tdm_json_end_array (json);
}

TdmSubject
tdm_call_get_subject (const TdmTrace *trace, uint32_t call)
{
  const TdmCall *record = &trace->journal.calls.items[call];
  uint32_t object = tdm_journal_get_call_object (&trace->journal, record);

  for (uint32_t event = record->first_event; event < record->end_event; event++)
    if (trace->subjects[event] != TDM_NONE && trace->subjects[event] >= TDM_SUBJECT_ALLOCATION)
      return trace->subjects[event];
  return object != TDM_NONE ? trace->journal.objects.items[object].resource : TDM_NONE;
}

/* The last one, since a program names an object only after it has made it. */
static const char *
get_object_name (const TdmTrace *trace, uint32_t object)
{
  uint32_t resource = object != TDM_NONE ? trace->journal.objects.items[object].resource : TDM_NONE;

  return resource != TDM_NONE
             ? tdm_strings_get (&trace->strings, tdm_trace_get_resource_name (trace, resource, UINT64_MAX))
             : NULL;
}

static TdmCell
get_object_cell (const TdmTrace *trace, const TdmCall *call, uint32_t column, TdmScratch *scratch)
{
  uint32_t object = tdm_journal_get_call_object (&trace->journal, call);

  if (column == COLUMN_OBJECT || object == TDM_NONE)
    return tdm_journal_get_object_cell (&trace->journal, object, tdm_scratch_begin_text (scratch));
  return column == COLUMN_NAME ? tdm_cell_text (get_object_name (trace, object))
                               : tdm_cell_address (trace->journal.objects.items[object].handle);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmJournal *journal = &rows->trace->journal;
  const TdmCall *call = &journal->calls.items[rows->first + row];

  switch (column)
    {
    case COLUMN_NUMBER:
      return tdm_cell_id (rows->first + row);
    case COLUMN_TICKS:
      return tdm_cell_ticks (call->ticks);
    case COLUMN_THREAD:
      return tdm_cell_id (call->thread + 1);
    case COLUMN_THREAD_ID:
      return tdm_cell_id (journal->threads.items[call->thread].system_id);
    case COLUMN_THREAD_NAME:
      return tdm_journal_get_cell (journal, journal->threads.items[call->thread].name);
    case COLUMN_CALL:
      return tdm_journal_get_cell (journal, call->name);
    case COLUMN_RESULT:
      return tdm_journal_get_cell (journal, call->result);
    case COLUMN_ARGUMENTS:
      tdm_call_append_arguments (journal, call, false, tdm_scratch_begin_text (scratch));
      return tdm_cell_text (scratch->text->str);
    case COLUMN_SITE:
      return tdm_cell_text (tdm_stacks_name_site (journal->stacks, call->stack));
    default:
      return get_object_cell (rows->trace, call, column, scratch);
    }
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return ((const Rows *) data)->first + row;
}

static GArray *
search (const void *data, const char *folded, GCancellable *cancellable)
{
  const Rows *rows = data;
  g_auto (TdmCallSearch) wanted = tdm_call_search_new (rows->trace, folded);
  GArray *found = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t row = 0;
       row < rows->count && (row % CALLS_BETWEEN_CHECKS != 0 || !g_cancellable_is_cancelled (cancellable));
       row++)
    if (tdm_call_search_matches (&wanted, rows->first + row))
      g_array_append_val (found, row);
  return found;
}

static void
rows_free (void *data)
{
  tdm_trace_unref (((Rows *) data)->trace);
  g_free (data);
}

TdmTable *
tdm_call_table_new (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  static const TdmColumn columns[N_COLUMNS] = {
    [COLUMN_NUMBER] = {
      .key = "number",
      .title = N_ ("Number"),
      .explanation = N_ ("The call’s place in the log, from 0."),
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
    [COLUMN_THREAD] = {
      .key = "thread",
      .title = N_ ("Thread"),
      .explanation = N_ ("The thread that made the call, numbered in the order in which threads first appear."),
      .kind = TDM_CELL_ID,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_THREAD_ID] = {
      .key = "thread_id",
      .title = N_ ("Thread id"),
      .explanation = N_ ("The id that the system gave that thread."),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_THREAD_NAME] = {
      .key = "thread_name",
      .title = N_ ("Thread name"),
      .explanation = N_ ("The name that the program gave that thread."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_CALL] = {
      .key = "call",
      .title = N_ ("Call"),
      .explanation = N_ ("The Vulkan function that was called."),
      .kind = TDM_CELL_TEXT,
      .priority = TDM_PRIORITY_ESSENTIAL,
    },
    [COLUMN_OBJECT] = {
      .key = "object",
      .title = N_ ("Object"),
      .explanation = N_ ("The object that it made or worked on."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_LINK,
      .priority = TDM_PRIORITY_HIGH,
    },
    [COLUMN_HANDLE] = {
      .key = "handle",
      .title = N_ ("Handle"),
      .explanation = N_ ("That object’s Vulkan handle."),
      .kind = TDM_CELL_ADDRESS,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_NAME] = {
      .key = "name",
      .title = N_ ("Name"),
      .explanation = N_ ("The name that the program gave that object."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_RESULT] = {
      .key = "result",
      .title = N_ ("Result"),
      .explanation = N_ ("What it returned."),
      .kind = TDM_CELL_TEXT,
    },
    [COLUMN_ARGUMENTS] = {
      .key = "arguments",
      .title = N_ ("Arguments"),
      .explanation = N_ ("What it was given."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE,
    },
    [COLUMN_SITE] = {
      .key = "call_site",
      .title = N_ ("Call site"),
      .explanation = N_ ("The innermost line of the program’s own code that made the call."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
    },
  };
  static const TdmTableKind kind = {
    .columns = columns,
    .n_columns = N_COLUMNS,
    .get_cell = get_cell,
    .covers = NULL,
    .get_identity = get_identity,
    .search = search,
  };
  uint32_t first = from > 0 ? tdm_count_timed_in (trace->journal.calls, from - 1) : 0;
  Rows rows = {
    .trace = tdm_trace_ref (trace),
    .first = first,
    .count = MAX (tdm_count_timed_in (trace->journal.calls, to), first) - first,
  };

  return tdm_table_new (&kind, rows.count, g_memdup2 (&rows, sizeof rows), rows_free);
}

static bool
object_matches (const TdmCallSearch *self, const TdmTrace *trace, uint32_t object, const char *folded,
                GString *id)
{
  const char *name = get_object_name (trace, object);

  if (self->is_number && self->journal->objects.items[object].handle == self->number)
    return true;
  if (strchr (folded, '#') != NULL
      && g_str_equal (tdm_journal_get_object_cell (self->journal, object, id).text, folded))
    return true;
  return name != NULL && tdm_text_contains (name, folded);
}

TdmCallSearch
tdm_call_search_new (const TdmTrace *trace, const char *folded)
{
  const TdmJournal *journal = &trace->journal;
  TdmCallSearch self = {
    .journal = journal,
    .texts = g_new (bool, journal->strings.offsets.length + 1),
    .objects = g_new (bool, journal->objects.length + 1),
    .sites = g_new (bool, trace->stacks.stacks.length + 1),
  };
  g_autoptr (TdmMatcher) matcher = tdm_matcher_new (trace, folded);
  bool is_hexadecimal = g_str_has_prefix (folded, "0x");
  g_autoptr (GString) id = g_string_new (NULL);

  self.is_number = g_ascii_string_to_unsigned (folded + (is_hexadecimal ? 2 : 0), is_hexadecimal ? 16 : 10, 0,
                                               G_MAXUINT64, &self.number, NULL);
  for (uint32_t text = 0; text < journal->strings.offsets.length; text++)
    self.texts[text] = tdm_text_contains (tdm_journal_get_text (journal, text), folded);
  for (uint32_t stack = 0; stack < trace->stacks.stacks.length; stack++)
    self.sites[stack] = tdm_matcher_has_stack (matcher, stack);
  for (uint32_t object = 0; object < journal->objects.length; object++)
    self.objects[object] = object_matches (&self, trace, object, folded, id);
  return self;
}

static bool
text_matches (const TdmCallSearch *self, uint32_t text)
{
  return text != TDM_NONE && self->texts[text];
}

static bool
argument_matches (const TdmCallSearch *self, const TdmArgument *argument)
{
  if (argument->kind == TDM_ARGUMENT_OBJECT)
    return argument->value != TDM_NONE && self->objects[argument->value];
  if (argument->kind == TDM_ARGUMENT_WORDS || argument->kind == TDM_ARGUMENT_TEXT)
    return text_matches (self, argument->value);
  return argument->kind == TDM_ARGUMENT_REAL ? text_matches (self, argument->name)
                                             : self->is_number && argument->value == self->number;
}

bool
tdm_call_search_matches (const TdmCallSearch *self, uint32_t call)
{
  const TdmCall *record = &self->journal->calls.items[call];
  TdmArgument arguments[TDM_MAX_ARGUMENTS];

  if (text_matches (self, record->name) || text_matches (self, record->result)
      || (record->stack != TDM_NONE && self->sites[record->stack]))
    return true;
  for (size_t i = 0, length = tdm_journal_get_arguments (self->journal, record, arguments); i < length; i++)
    if (argument_matches (self, &arguments[i]))
      return true;
  return false;
}

void
tdm_call_search_clear (TdmCallSearch *self)
{
  g_clear_pointer (&self->texts, g_free);
  g_clear_pointer (&self->objects, g_free);
  g_clear_pointer (&self->sites, g_free);
}
