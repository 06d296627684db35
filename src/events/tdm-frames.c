/* SPDX-License-Identifier: MIT */

#include "tdm-frames.h"

#include <glib/gi18n.h>

#include "tdm-counters.h"

struct _TdmFrames
{
  TdmTimeline *timeline;
  TdmCounters *marks; /* at the start, and then at each present and submit */
  uint32_t *frames;   /* the mark that ends each */
  uint32_t *submits;
};

typedef struct
{
  TdmFrames *frames;
  bool of_submits;
  uint32_t first;
} Rows;

enum
{
  COLUMN_NUMBER,
  COLUMN_DETAIL,
  COLUMN_FIRST_COUNTER,
};

/* Merges presents and submits, and returns how many marks that makes with the first. */
static uint32_t
list_marks (TdmFrames *self, const TdmTrace *trace)
{
  const TdmQueueEvent *presents = trace->presents.items;
  const TdmQueueEvent *submits = trace->submits.items;
  uint32_t length = 1;

  for (size_t frame = 0, submit = 0; frame < trace->presents.length || submit < trace->submits.length;
       length++)
    {
      bool is_present = submit == trace->submits.length
                        || (frame < trace->presents.length && presents[frame].event < submits[submit].event);

      self->marks[length].ticks =
          trace->instants[is_present ? presents[frame].instant : submits[submit].instant];
      if (is_present)
        self->frames[frame++] = length;
      else
        self->submits[submit++] = length;
    }
  return length;
}

TdmFrames *
tdm_frames_new (const TdmTrace *trace)
{
  TdmFrames *self = g_atomic_rc_box_new (TdmFrames);

  *self = (TdmFrames){
    .timeline = tdm_timeline_new (trace, TDM_MODE_HEAP, 0),
    .marks = g_new0 (TdmCounters, trace->presents.length + trace->submits.length + 2),
    .frames = g_new0 (uint32_t, trace->presents.length + 1),
    .submits = g_new0 (uint32_t, trace->submits.length + 1),
  };

  tdm_counters_sum (trace, self->marks + 1, NULL, list_marks (self, trace) - 1);
  return self;
}

TdmFrames *
tdm_frames_ref (const TdmFrames *self)
{
  return g_atomic_rc_box_acquire ((TdmFrames *) self);
}

static void
frames_clear (void *data)
{
  TdmFrames *self = data;

  tdm_timeline_free (self->timeline);
  g_free (self->marks);
  g_free (self->frames);
  g_free (self->submits);
}

void
tdm_frames_unref (TdmFrames *self)
{
  g_atomic_rc_box_release_full (self, frames_clear);
}

/* The mark before the frame at that place. */
static uint32_t
mark_before_frame (const TdmFrames *self, uint32_t frame)
{
  return frame > 0 ? self->frames[frame - 1] : 0;
}

static void
get_ends (const Rows *rows, uint32_t row, const TdmCounters **start, const TdmCounters **end)
{
  const TdmFrames *self = rows->frames;

  *end = &self->marks[(rows->of_submits ? self->submits : self->frames)[rows->first + row]];
  *start = rows->of_submits ? *end - 1 : &self->marks[mark_before_frame (self, row)];
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  static const TdmWord queues[TDM_N_QUEUE_KINDS] = { TDM_WORD ("graphics submit"),
                                                     TDM_WORD ("compute submit"), TDM_WORD ("copy submit") };
  const Rows *rows = data;
  const TdmTimeline *timeline = rows->frames->timeline;
  const TdmQueueEvent *submits = tdm_timeline_get_trace (timeline)->submits.items;
  const TdmCounters *start;
  const TdmCounters *end;

  get_ends (rows, row, &start, &end);
  switch (column)
    {
    case COLUMN_NUMBER:
      return tdm_cell_id (rows->first + row + 1);
    case COLUMN_DETAIL:
      if (rows->of_submits)
        return tdm_cell_word (&queues[submits[rows->first + row].queue]);
      return tdm_cell_count (end - start - 1);
    default:
      return tdm_counters_get_cell (start, end, timeline, column - COLUMN_FIRST_COUNTER);
    }
}

static uint64_t
get_identity (const void *data, uint32_t row)
{
  return ((const Rows *) data)->first + row;
}

static void
rows_free (void *data)
{
  tdm_frames_unref (((Rows *) data)->frames);
  g_free (data);
}

static TdmTable *
table_new (const TdmColumn *columns, uint32_t n_columns, Rows rows, uint32_t n_rows)
{
  return tdm_table_new (
      &(TdmTableKind){
          .columns = columns,
          .n_columns = n_columns,
          .get_cell = get_cell,
          .covers = NULL,
          .get_identity = get_identity,
      },
      n_rows, g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmTable *
tdm_frame_table_new (const TdmFrames *frames)
{
  static const TdmColumn columns[] = {
    {
        .key = "frame",
        .title = N_ ("Frame"),
        .explanation = N_ ("Its number, from 1."),
        .kind = TDM_CELL_ID,
        .noun = TDM_NOUN_FRAME,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "submit_count",
        .title = N_ ("Submits"),
        .explanation = N_ ("How many submits it has."),
        .kind = TDM_CELL_COUNT,
        .needs = TDM_HAS_DRIVER_DETAIL,
    },
    TDM_COUNTER_COLUMNS,
  };

  return table_new (columns, G_N_ELEMENTS (columns), (Rows){ .frames = tdm_frames_ref (frames) },
                    tdm_timeline_get_trace (frames->timeline)->presents.length);
}

void
tdm_frames_get_submits (const TdmFrames *self, uint32_t frame, uint32_t *first, uint32_t *count)
{
  /* Of the marks before the frame, as many as its place are presents, and the rest are submits. */
  *first = frame != TDM_NONE ? mark_before_frame (self, frame) - frame : 0;
  *count = frame != TDM_NONE ? self->frames[frame] - mark_before_frame (self, frame) - 1
                             : tdm_timeline_get_trace (self->timeline)->submits.length;
}

TdmTable *
tdm_submit_table_new (const TdmFrames *frames, uint32_t frame)
{
  static const TdmColumn columns[] = {
    {
        .key = "submit",
        .title = N_ ("Submit"),
        .explanation = N_ ("Its number, from 1."),
        .kind = TDM_CELL_ID,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "kind",
        .title = N_ ("Kind"),
        .explanation = N_ ("The kind of queue that it went to."),
        .kind = TDM_CELL_WORD,
    },
    TDM_COUNTER_COLUMNS,
  };

  uint32_t first;
  uint32_t n_submits;

  tdm_frames_get_submits (frames, frame, &first, &n_submits);
  return table_new (columns, G_N_ELEMENTS (columns),
                    (Rows){ .frames = tdm_frames_ref (frames), .of_submits = true, .first = first },
                    n_submits);
}

TdmViewport
tdm_frames_table_get_span (const TdmTable *table, uint32_t row)
{
  const TdmCounters *start;
  const TdmCounters *end;

  get_ends (table->data, row, &start, &end);
  return (TdmViewport){ .from = start->ticks, .to = end->ticks };
}
