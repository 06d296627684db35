/* SPDX-License-Identifier: MIT */

#include "tdm-queue-labels.h"

#include "tdm-counters.h"
#include "tdm-sort.h"

enum
{
  COLUMN_NAME,
  COLUMN_QUEUE,
  COLUMN_DEPTH,
  COLUMN_FIRST_COUNTER
};

struct _TdmQueueLabels
{
  TdmTimeline *timeline; /* NULL without labels */
  const TdmJournal *journal;
  TdmCounters *ends; /* of each label, its begin and its end */
};

typedef struct
{
  TdmQueueLabels *labels;
  TdmPair *order;
} Rows;

TdmQueueLabels *
tdm_queue_labels_new (const TdmTrace *trace)
{
  const TdmJournal *journal = &trace->journal;
  size_t n_ends = 2 * journal->queue_labels.length;
  TdmQueueLabels *self = g_atomic_rc_box_new (TdmQueueLabels);
  g_autofree TdmPair *order = g_new (TdmPair, n_ends + 1);
  g_autofree TdmCounters *marks = g_new0 (TdmCounters, n_ends + 1);
  g_autofree uint32_t *events = g_new0 (uint32_t, n_ends + 1);

  *self = (TdmQueueLabels){
    .timeline = n_ends > 0 ? tdm_timeline_new (trace, TDM_MODE_HEAP, 0) : NULL,
    .journal = journal,
    .ends = g_new (TdmCounters, n_ends + 1),
  };
  for (uint32_t i = 0; i < n_ends; i++)
    order[i] = (TdmPair){ .key = i % 2 == 0 ? journal->queue_labels.items[i / 2].begin_call
                                            : journal->queue_labels.items[i / 2].end_call,
                          .value = i };
  tdm_sort_pairs (order, n_ends);
  for (uint32_t i = 0; i < n_ends; i++)
    {
      const TdmCall *call = order[i].key != TDM_NONE ? &journal->calls.items[order[i].key] : NULL;

      marks[i].ticks = call != NULL ? call->ticks : trace->duration;
      events[i] = call != NULL ? call->first_event : trace->n_events;
    }
  /* By events rather than by time: a label and the call after it often share one tick of the clock. */
  if (n_ends > 0)
    tdm_counters_sum (trace, marks, events, n_ends);
  for (uint32_t i = 0; i < n_ends; i++)
    self->ends[order[i].value] = marks[i];
  return self;
}

static void
labels_clear (void *data)
{
  TdmQueueLabels *self = data;

  g_clear_pointer (&self->timeline, tdm_timeline_free);
  g_free (self->ends);
}

void
tdm_queue_labels_unref (TdmQueueLabels *self)
{
  g_atomic_rc_box_release_full (self, labels_clear);
}

static uint64_t
get_number (const void *data, uint32_t row)
{
  return ((const Rows *) data)->order[row].value;
}

static uint32_t
get_depth (const void *data, uint32_t row)
{
  return ((const Rows *) data)->labels->journal->queue_labels.items[get_number (data, row)].depth;
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmQueueLabels *self = ((const Rows *) data)->labels;
  const TdmQueueLabel *label = &self->journal->queue_labels.items[get_number (data, row)];
  const TdmCounters *ends = &self->ends[2 * get_number (data, row)];

  switch (column)
    {
    case COLUMN_NAME:
      return tdm_journal_get_cell (self->journal, label->name);
    case COLUMN_QUEUE:
      return tdm_journal_get_object_cell (self->journal, label->queue, tdm_scratch_begin_text (scratch));
    case COLUMN_DEPTH:
      return tdm_cell_id (label->depth);
    default:
      return tdm_counters_get_cell (&ends[0], &ends[1], self->timeline, column - COLUMN_FIRST_COUNTER);
    }
}

static void
rows_free (void *data)
{
  tdm_queue_labels_unref (((Rows *) data)->labels);
  g_free (((Rows *) data)->order);
  g_free (data);
}

TdmTable *
tdm_queue_label_table_new (const TdmQueueLabels *labels, TdmViewport span)
{
  static const TdmColumn columns[] = {
    {
        .key = "name",
        .title = N_ ("Queue label"),
        .explanation = N_ ("The label that the program put around some submits."),
        .kind = TDM_CELL_TEXT,
        .flags = TDM_COLUMN_TREE | TDM_COLUMN_WIDE,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "queue",
        .title = N_ ("Queue"),
        .explanation = N_ ("The queue that it is on."),
        .kind = TDM_CELL_TEXT,
        .flags = TDM_COLUMN_EXTRA,
    },
    {
        .key = "depth",
        .title = N_ ("Depth"),
        .explanation = N_ ("How deep the row lies in the tree."),
        .kind = TDM_CELL_ID,
        .flags = TDM_COLUMN_EXTRA,
    },
    TDM_COUNTER_COLUMNS,
  };
  static const TdmTableKind kind = {
    .columns = columns,
    .n_columns = G_N_ELEMENTS (columns),
    .get_cell = get_cell,
    .covers = NULL,
    .get_identity = get_number,
    .search = NULL,
    .get_depth = get_depth,
  };
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (TdmPair));

  for (size_t i = 0; labels->timeline != NULL && i < labels->journal->queue_labels.length; i++)
    if (labels->ends[2 * i].ticks <= span.to && labels->ends[2 * i + 1].ticks >= span.from)
      g_array_append_vals (order,
                           &(TdmPair){ .key = labels->journal->queue_labels.items[i].queue, .value = i }, 1);
  tdm_sort_pairs ((TdmPair *) order->data, order->len);

  gsize n_rows;
  Rows rows = { .labels = g_atomic_rc_box_acquire ((TdmQueueLabels *) labels),
                .order = g_array_steal (order, &n_rows) };

  return tdm_table_new (&kind, n_rows, g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmViewport
tdm_queue_label_table_get_span (const TdmTable *table, uint32_t row)
{
  const TdmCounters *ends = &((const Rows *) table->data)->labels->ends[2 * get_number (table->data, row)];

  return (TdmViewport){ .from = ends[0].ticks, .to = ends[1].ticks };
}
