/* SPDX-License-Identifier: MIT */

#include "tdm-work-table.h"

#include "tdm-sort.h"

#include <glib/gi18n.h>

#define KIND_SUBMIT TDM_N_WORK_KINDS
#define MAX_ROWS (UINT64_C (1) << 30)

enum
{
  COLUMN_NAME,
  COLUMN_KIND,
  COLUMN_DRAWS,
  COLUMN_DISPATCHES,
  COLUMN_BYTES,
  COLUMN_OBJECT,
  COLUMN_RESOURCE,
  COLUMN_SUBMIT,
  COLUMN_DEPTH,
  N_COLUMNS
};

/* The row of a submit, or those of one of its command buffers. */
typedef struct
{
  TdmWorkNode head;
  uint32_t submit;
  uint32_t first_node;
} Run;

typedef struct
{
  TdmTrace *trace;
  GArray *runs;
  GArray *first_rows; /* uint64_t, of each run */
} Rows;

static const TdmWord kind_words[TDM_N_WORK_KINDS + 1] = {
  { "command_buffer", N_ ("Command buffer") },
  { "label", N_ ("Label") },
  { "render_pass", N_ ("Render pass") },
  { "attachment", N_ ("Attachment") },
  { "submit", N_ ("Submit") },
};

static TdmWorkNode
node_at (const Rows *rows, uint32_t row, uint32_t *submit)
{
  size_t place = tdm_count_up_to ((const uint64_t *) rows->first_rows->data, rows->first_rows->len, row) - 1;
  const Run *run = &g_array_index (rows->runs, Run, place);
  uint64_t inside = row - g_array_index (rows->first_rows, uint64_t, place);

  *submit = run->submit;
  if (inside == 0)
    return run->head;

  TdmWorkNode node = rows->trace->journal.nodes.items[run->first_node + inside - 1];

  node.depth += run->head.depth + 1;
  return node;
}

static uint32_t
get_resource (const TdmJournal *journal, const TdmWorkNode *node)
{
  return node->object != TDM_NONE ? journal->objects.items[node->object].resource : TDM_NONE;
}

static TdmCell
get_name (const TdmJournal *journal, const TdmWorkNode *node, uint32_t submit, GString *text)
{
  const char *name = tdm_journal_get_text (journal, node->name);

  if ((unsigned) node->kind == KIND_SUBMIT)
    g_string_printf (text, _ ("Submit %u"), submit + 1);
  else
    return name != NULL ? tdm_cell_text (name) : tdm_journal_get_object_cell (journal, node->object, text);
  return tdm_cell_text (text->str);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmJournal *journal = &((const Rows *) data)->trace->journal;
  uint32_t submit;
  TdmWorkNode node = node_at (data, row, &submit);

  switch (column)
    {
    case COLUMN_NAME:
      return get_name (journal, &node, submit, tdm_scratch_begin_text (scratch));
    case COLUMN_KIND:
      return tdm_cell_word (&kind_words[node.kind]);
    case COLUMN_DRAWS:
    case COLUMN_DISPATCHES:
      return node.kind != TDM_WORK_ATTACHMENT
                 ? tdm_cell_count (column == COLUMN_DRAWS ? node.draws : node.dispatches)
                 : TDM_NULL_CELL;
    case COLUMN_BYTES:
      return node.kind == TDM_WORK_ATTACHMENT || node.kind == TDM_WORK_RENDER_PASS
                 ? tdm_cell_bytes (node.bytes)
                 : TDM_NULL_CELL;
    case COLUMN_OBJECT:
      return tdm_journal_get_object_cell (journal, node.object, tdm_scratch_begin_text (scratch));
    case COLUMN_RESOURCE:
      return get_resource (journal, &node) != TDM_NONE ? tdm_cell_id (get_resource (journal, &node))
                                                       : TDM_NULL_CELL;
    case COLUMN_SUBMIT:
      return tdm_cell_id (submit + 1);
    default:
      return tdm_cell_id (node.depth);
    }
}

static uint32_t
get_depth (const void *data, uint32_t row)
{
  uint32_t submit;

  return node_at (data, row, &submit).depth;
}

static size_t
find_first_submission (const TdmJournal *journal, uint32_t call)
{
  size_t low = 0;

  for (size_t high = journal->submissions.length; low < high;)
    {
      size_t middle = low + (high - low) / 2;

      if (journal->submissions.items[middle].call < call)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

static void
add_run (const Rows *rows, const Run *run, uint64_t *n_rows)
{
  g_array_append_vals (rows->runs, run, 1);
  g_array_append_vals (rows->first_rows, n_rows, 1);
  *n_rows += (uint64_t) run->head.n_inside + 1;
}

static void
add_submit (const Rows *rows, uint32_t submit, bool with_own_row, uint64_t *n_rows)
{
  const TdmJournal *journal = &rows->trace->journal;
  uint32_t event = ((const TdmBeat *) rows->trace->submits.items)[submit].event;
  uint32_t call = tdm_journal_find_call (journal, event);
  guint own_run = rows->runs->len;
  Run own = { { .name = TDM_NONE, .object = TDM_NONE, .kind = KIND_SUBMIT }, submit };

  if (with_own_row)
    add_run (rows, &own, n_rows);
  if (call == TDM_NONE || journal->calls.items[call].first_event != event)
    return;
  for (size_t i = find_first_submission (journal, call);
       i < journal->submissions.length && journal->submissions.items[i].call == call && *n_rows < MAX_ROWS;
       i++)
    {
      const TdmSubmission *submission = &journal->submissions.items[i];
      const TdmWork *work = &journal->works.items[submission->work];

      add_run (rows,
               &(Run){ { work->draws, work->dispatches, 0, submission->name, submission->object,
                         work->n_nodes, TDM_WORK_COMMAND_BUFFER, with_own_row },
                       submit,
                       work->first_node },
               n_rows);
      own.head.draws += work->draws;
      own.head.dispatches += work->dispatches;
      own.head.n_inside += work->n_nodes + 1;
    }
  if (with_own_row)
    g_array_index (rows->runs, Run, own_run) = own;
}

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_trace_unref (rows->trace);
  g_array_unref (rows->runs);
  g_array_unref (rows->first_rows);
  g_free (rows);
}

TdmTable *
tdm_work_table_new (const TdmTrace *trace, uint32_t first, uint32_t n_submits, bool with_submits)
{
  static const TdmColumn columns[N_COLUMNS] = {
    { "name", N_ ("Name"), TDM_CELL_TEXT, TDM_COLUMN_TREE | TDM_COLUMN_WIDE },
    { "kind", N_ ("Kind"), TDM_CELL_WORD },
    { "draws", N_ ("Draws"), TDM_CELL_COUNT },
    { "dispatches", N_ ("Dispatches"), TDM_CELL_COUNT },
    { "attachment_bytes", N_ ("Attachments"), TDM_CELL_BYTES },
    { "object", N_ ("Object"), TDM_CELL_TEXT, TDM_COLUMN_EXTRA },
    { "resource", N_ ("Resource"), TDM_CELL_ID, TDM_COLUMN_EXTRA },
    { "submit", N_ ("Submit"), TDM_CELL_ID, TDM_COLUMN_EXTRA },
    { "depth", N_ ("Depth"), TDM_CELL_ID, TDM_COLUMN_EXTRA },
  };
  static const TdmTableKind kind = { columns, N_COLUMNS, get_cell, .get_depth = get_depth };
  Rows rows = { tdm_trace_ref (trace), g_array_new (FALSE, FALSE, sizeof (Run)),
                g_array_new (FALSE, FALSE, sizeof (uint64_t)) };
  uint64_t n_rows = 0;

  for (uint32_t submit = first; submit < first + n_submits && n_rows < MAX_ROWS; submit++)
    add_submit (&rows, submit, with_submits, &n_rows);
  return tdm_table_new (&kind, n_rows, g_memdup2 (&rows, sizeof rows), rows_free);
}

uint64_t
tdm_work_table_count_inside (const TdmTable *table, uint32_t row)
{
  uint32_t submit;

  return node_at (table->data, row, &submit).n_inside;
}

uint32_t
tdm_work_table_get_resource (const TdmTable *table, uint32_t row, uint64_t *ticks)
{
  const TdmTrace *trace = ((const Rows *) table->data)->trace;
  uint32_t submit;
  TdmWorkNode node = node_at (table->data, row, &submit);

  *ticks = trace->instants[((const TdmBeat *) trace->submits.items)[submit].instant];
  return get_resource (&trace->journal, &node);
}
