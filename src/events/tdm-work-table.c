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
  COLUMN_GPU_FROM,
  COLUMN_GPU_TO,
  COLUMN_GPU_TIME,
  N_COLUMNS
};

/* The row of a submit, or those of one of its command buffers. */
typedef struct
{
  TdmWorkNode head;
  uint32_t submit;
  uint32_t first_node;
  uint32_t first_timing;
  TdmViewport gpu_span; /* of its head */
} Run;

#define UNTIMED ((TdmViewport){ UINT64_MAX, 0 })

typedef struct
{
  TdmTrace *trace;
  GArray *runs;
  GArray *first_rows; /* uint64_t, of each run */
} Rows;

const TdmWord tdm_work_kind_words[TDM_N_WORK_KINDS + 1] = {
  { .key = "command_buffer", .title = N_ ("Command buffer") },
  { .key = "label", .title = N_ ("Label") },
  { .key = "render_pass", .title = N_ ("Render pass") },
  { .key = "attachment", .title = N_ ("Attachment") },
  { .key = "submit", .title = N_ ("Submit") },
};

static const Run *
run_at (const Rows *rows, uint32_t row, uint32_t *inside)
{
  size_t place = tdm_count_up_to ((const uint64_t *) rows->first_rows->data, rows->first_rows->len, row) - 1;

  *inside = (uint32_t) (row - g_array_index (rows->first_rows, uint64_t, place));
  return &g_array_index (rows->runs, Run, place);
}

static TdmViewport
get_span (const TdmJournal *journal, uint32_t first_timing, uint32_t inside)
{
  const TdmTiming *timing = first_timing != TDM_NONE ? &journal->timings.items[first_timing + inside] : NULL;

  return timing != NULL && timing->from != UINT64_MAX
             ? (TdmViewport){ .from = timing->from, .to = timing->to }
             : UNTIMED;
}

static TdmViewport
gpu_span_at (const Rows *rows, uint32_t row)
{
  uint32_t inside;
  const Run *run = run_at (rows, row, &inside);

  return inside == 0 ? run->gpu_span : get_span (&rows->trace->journal, run->first_timing, inside);
}

static TdmWorkNode
node_at (const Rows *rows, uint32_t row, uint32_t *submit)
{
  uint32_t inside;
  const Run *run = run_at (rows, row, &inside);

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
  TdmViewport span = column >= COLUMN_GPU_FROM ? gpu_span_at (data, row) : UNTIMED;
  bool is_timed = span.from != UINT64_MAX;

  switch (column)
    {
    case COLUMN_GPU_FROM:
      return is_timed ? tdm_cell_ticks (span.from) : TDM_NULL_CELL;
    case COLUMN_GPU_TO:
      return is_timed ? tdm_cell_ticks (span.to) : TDM_NULL_CELL;
    case COLUMN_GPU_TIME:
      return is_timed ? tdm_cell_duration (span.to - span.from) : TDM_NULL_CELL;
    case COLUMN_NAME:
      return get_name (journal, &node, submit, tdm_scratch_begin_text (scratch));
    case COLUMN_KIND:
      return tdm_cell_word (&tdm_work_kind_words[node.kind]);
    case COLUMN_DRAWS:
      return node.kind != TDM_WORK_ATTACHMENT ? tdm_cell_count (node.draws) : TDM_NULL_CELL;
    case COLUMN_DISPATCHES:
      return node.kind != TDM_WORK_ATTACHMENT ? tdm_cell_count (node.dispatches) : TDM_NULL_CELL;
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
  uint32_t event = ((const TdmQueueEvent *) rows->trace->submits.items)[submit].event;
  uint32_t call = tdm_journal_find_call (journal, event);
  guint own_run = rows->runs->len;
  Run own = {
    .head = { .name = TDM_NONE, .object = TDM_NONE, .kind = KIND_SUBMIT },
    .submit = submit,
    .first_node = 0,
    .first_timing = TDM_NONE,
    .gpu_span = UNTIMED,
  };

  if (with_own_row)
    add_run (rows, &own, n_rows);
  if (call == TDM_NONE || journal->calls.items[call].first_event != event)
    return;
  for (size_t i = TDM_BISECT (at, journal->submissions.length, journal->submissions.items[at].call < call);
       i < journal->submissions.length && journal->submissions.items[i].call == call && *n_rows < MAX_ROWS;
       i++)
    {
      const TdmSubmission *submission = &journal->submissions.items[i];
      const TdmWork *work = &journal->works.items[submission->work];
      TdmViewport span = get_span (journal, submission->first_timing, 0);

      add_run (rows,
               &(Run){ .head = { .draws = work->draws, .dispatches = work->dispatches, .bytes = 0, .name = submission->name, .object = submission->object,
                         .n_inside = work->n_nodes, .kind = TDM_WORK_COMMAND_BUFFER, .depth = with_own_row, },
                       .submit = submit,
                       .first_node = work->first_node,
                       .first_timing = submission->first_timing,
                       .gpu_span = span, },
               n_rows);
      own.gpu_span =
          (TdmViewport){ .from = MIN (own.gpu_span.from, span.from), .to = MAX (own.gpu_span.to, span.to) };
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
    [COLUMN_NAME] = {
      .key = "name",
      .title = N_ ("Name"),
      .explanation = N_ ("A submit, or the work inside one."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_TREE | TDM_COLUMN_WIDE,
      .priority = TDM_PRIORITY_ESSENTIAL,
    },
    [COLUMN_KIND] = {
      .key = "kind",
      .title = N_ ("Kind"),
      .explanation = N_ ("Whether it is a submit, a command buffer, a label, a render pass or an attachment."),
      .kind = TDM_CELL_WORD,
    },
    [COLUMN_DRAWS] = {
      .key = "draws",
      .title = N_ ("Draws"),
      .explanation = N_ ("How many draw calls it has."),
      .kind = TDM_CELL_COUNT,
    },
    [COLUMN_DISPATCHES] = {
      .key = "dispatches",
      .title = N_ ("Dispatches"),
      .explanation = N_ ("How many compute dispatches it has."),
      .kind = TDM_CELL_COUNT,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_BYTES] = {
      .key = "attachment_bytes",
      .title = N_ ("Attachments"),
      .explanation = N_ ("The size of the images that it draws into."),
      .kind = TDM_CELL_BYTES,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_OBJECT] = {
      .key = "object",
      .title = N_ ("Object"),
      .explanation = N_ ("The Vulkan object behind it."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_RESOURCE] = {
      .key = "resource",
      .title = N_ ("Resource"),
      .explanation = N_ ("The id of an attachment’s image."),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_SUBMIT] = {
      .key = "submit",
      .title = N_ ("Submit"),
      .explanation = N_ ("The number of its submit, from 1."),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_DEPTH] = {
      .key = "depth",
      .title = N_ ("Depth"),
      .explanation = N_ ("How deep the row lies in the tree."),
      .kind = TDM_CELL_ID,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_GPU_FROM] = {
      .key = "gpu_from_ticks",
      .title = N_ ("On the GPU from"),
      .explanation = N_ ("When the GPU started on it."),
      .kind = TDM_CELL_TICKS,
      .priority = TDM_PRIORITY_LOW,
    },
    [COLUMN_GPU_TO] = {
      .key = "gpu_to_ticks",
      .title = N_ ("On the GPU until"),
      .explanation = N_ ("When the GPU was done with it."),
      .kind = TDM_CELL_TICKS,
      .flags = TDM_COLUMN_EXTRA,
    },
    [COLUMN_GPU_TIME] = {
      .key = "gpu_ticks",
      .title = N_ ("GPU time"),
      .explanation = N_ ("How long the GPU worked on it."),
      .kind = TDM_CELL_DURATION,
      .priority = TDM_PRIORITY_HIGH,
    },
  };
  static const TdmTableKind kind = {
    .columns = columns,
    .n_columns = N_COLUMNS,
    .get_cell = get_cell,
    .get_depth = get_depth,
  };
  Rows rows = {
    .trace = tdm_trace_ref (trace),
    .runs = g_array_new (FALSE, FALSE, sizeof (Run)),
    .first_rows = g_array_new (FALSE, FALSE, sizeof (uint64_t)),
  };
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

  *ticks = trace->instants[((const TdmQueueEvent *) trace->submits.items)[submit].instant];
  return get_resource (&trace->journal, &node);
}

TdmViewport
tdm_work_table_get_gpu_span (const TdmTable *table, uint32_t row)
{
  return gpu_span_at (table->data, row);
}

uint32_t
tdm_work_table_get_timing (const TdmTable *table, uint32_t row)
{
  uint32_t inside;
  const Run *run = run_at (table->data, row, &inside);

  return run->first_timing != TDM_NONE && gpu_span_at (table->data, row).from != UINT64_MAX
             ? run->first_timing + inside
             : TDM_NONE;
}

uint32_t
tdm_work_table_find_timing (const TdmTable *table, uint32_t timing)
{
  const Rows *rows = table->data;

  for (guint i = 0; i < rows->runs->len; i++)
    {
      const Run *run = &g_array_index (rows->runs, Run, i);

      if (run->first_timing <= timing && timing - run->first_timing <= run->head.n_inside)
        return (uint32_t) g_array_index (rows->first_rows, uint64_t, i) + timing - run->first_timing;
    }
  return TDM_NONE;
}
