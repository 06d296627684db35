/* SPDX-License-Identifier: MIT */

#include "tdm-frames.h"

#include <glib/gi18n.h>

#include "tdm-counters.h"
#include "tdm-event.h"

/* A present or a submit. */
typedef struct
{
  TdmCounters counters;
  uint32_t event;
} Beat;

struct _TdmFrames
{
  TdmTimeline *timeline;
  Beat *beats;      /* the first stands for the start, and the last for whatever follows all others */
  uint32_t *frames; /* the beat that ends each */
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

/* Merges presents and submits, and returns how many beats that makes with the first. */
static uint32_t
list_beats (TdmFrames *self, const TdmTrace *trace)
{
  const TdmBeat *presents = trace->presents.items;
  const TdmBeat *submits = trace->submits.items;
  uint32_t length = 1;

  for (size_t frame = 0, submit = 0; frame < trace->presents.length || submit < trace->submits.length;
       length++)
    {
      bool is_present = submit == trace->submits.length
                        || (frame < trace->presents.length && presents[frame].event < submits[submit].event);
      TdmBeat beat = is_present ? presents[frame] : submits[submit];

      *(is_present ? &self->frames[frame++] : &self->submits[submit++]) = length;
      self->beats[length] = (Beat){ { trace->instants[beat.instant] }, .event = beat.event };
    }
  self->beats[length].counters.ticks = UINT64_MAX;
  return length;
}

static inline void
count (Beat *beats, const uint32_t *beat_of, TdmInstant instant, TdmCounter counter, uint64_t amount)
{
  if (instant != TDM_NEVER)
    beats[beat_of[instant]].counters.sums[counter] += amount;
}

static void
count_lifetimes (Beat *beats, const uint32_t *beat_of, const TdmTrace *trace)
{
  for (uint32_t i = 0; i < trace->n_allocations; i++)
    {
      count (beats, beat_of, trace->allocations[i].life.from, TDM_COUNTER_ALLOCATED,
             trace->allocations[i].range.size);
      count (beats, beat_of, trace->allocations[i].life.to, TDM_COUNTER_FREED,
             trace->allocations[i].range.size);
    }
  for (uint32_t i = 0; i < trace->n_resources; i++)
    {
      count (beats, beat_of, trace->resources[i].life.from, TDM_COUNTER_CREATED, !trace->resources[i].hidden);
      count (beats, beat_of, trace->resources[i].life.to, TDM_COUNTER_DESTROYED, !trace->resources[i].hidden);
    }
  for (const TdmBinding *binding = trace->bindings; binding < trace->bindings + trace->n_bindings; binding++)
    if (!binding->hidden && !binding->continued && binding->usage != TDM_USAGE_HEAP
        && binding->allocation != TDM_NONE)
      count (beats, beat_of, binding->life.from, TDM_COUNTER_BOUND,
             tdm_trace_get_held_range (trace, binding).size);

  /* What is left of a split mapping keeps its old event, and is not paged in again. */
  for (uint32_t i = 0, next_event = 0; i < trace->n_mappings; i++)
    if (trace->mappings[i].event >= next_event)
      {
        count (beats, beat_of, trace->mappings[i].life.from, TDM_COUNTER_PAGED,
               trace->mappings[i].range.size);
        next_event = trace->mappings[i].event + 1;
      }
}

TdmFrames *
tdm_frames_new (const TdmTrace *trace)
{
  TdmFrames *self = g_atomic_rc_box_new (TdmFrames);
  g_autofree uint32_t *beat_of = g_new0 (uint32_t, trace->n_instants);

  *self = (TdmFrames){ tdm_timeline_new (trace, TDM_MODE_HEAP, 0),
                       g_new0 (Beat, trace->presents.length + trace->submits.length + 2),
                       g_new0 (uint32_t, trace->presents.length + 1),
                       g_new0 (uint32_t, trace->submits.length + 1) };

  uint32_t n_beats = list_beats (self, trace);
  for (uint32_t instant = 0, beat = 1; instant < trace->n_instants; instant++)
    {
      while (self->beats[beat].counters.ticks < trace->instants[instant])
        beat++;
      beat_of[instant] = beat;
    }
  count_lifetimes (self->beats, beat_of, trace);
  for (uint32_t beat = 1; beat < n_beats; beat++)
    for (TdmCounter counter = 0; counter < TDM_N_COUNTERS; counter++)
      self->beats[beat].counters.sums[counter] += self->beats[beat - 1].counters.sums[counter];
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
  g_free (self->beats);
  g_free (self->frames);
  g_free (self->submits);
}

void
tdm_frames_unref (TdmFrames *self)
{
  g_atomic_rc_box_release_full (self, frames_clear);
}

/* The beat before the frame at that place. */
static uint32_t
beat_before_frame (const TdmFrames *self, uint32_t frame)
{
  return frame > 0 ? self->frames[frame - 1] : 0;
}

static void
get_ends (const Rows *rows, uint32_t row, const Beat **start, const Beat **end)
{
  const TdmFrames *self = rows->frames;

  *end = &self->beats[(rows->of_submits ? self->submits : self->frames)[rows->first + row]];
  *start = rows->of_submits ? *end - 1 : &self->beats[beat_before_frame (self, row)];
}

static TdmCell
get_queue (const TdmTrace *trace, uint32_t event, TdmScratch *scratch)
{
  if (scratch->cache == NULL)
    {
      scratch->cache = tdm_event_reader_new (trace);
      scratch->free_cache = (GDestroyNotify) tdm_event_reader_free;
    }
  return tdm_field_info_read (tdm_event_get_fields (TDM_TOKEN_MISC),
                              tdm_event_reader_get (scratch->cache, event).token, false,
                              tdm_scratch_begin_text (scratch));
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmTimeline *timeline = rows->frames->timeline;

  const Beat *start;
  const Beat *end;

  get_ends (rows, row, &start, &end);
  switch (column)
    {
    case COLUMN_NUMBER:
      return tdm_cell_id (rows->first + row + 1);
    case COLUMN_DETAIL:
      return rows->of_submits ? get_queue (tdm_timeline_get_trace (timeline), end->event, scratch)
                              : tdm_cell_count (end - start - 1);
    default:
      return tdm_counters_get_cell (&start->counters, &end->counters, timeline,
                                    column - COLUMN_FIRST_COUNTER);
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
  return tdm_table_new (&(TdmTableKind){ columns, n_columns, get_cell, NULL, get_identity }, n_rows,
                        g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmTable *
tdm_frame_table_new (const TdmFrames *frames)
{
  static const TdmColumn columns[] = { { "frame", N_ ("Frame"), TDM_CELL_ID },
                                       { "submit_count", N_ ("Submits"), TDM_CELL_COUNT },
                                       TDM_COUNTER_COLUMNS };

  return table_new (columns, G_N_ELEMENTS (columns), (Rows){ tdm_frames_ref (frames) },
                    tdm_timeline_get_trace (frames->timeline)->presents.length);
}

void
tdm_frames_get_submits (const TdmFrames *self, uint32_t frame, uint32_t *first, uint32_t *count)
{
  /* Of the beats before the frame, as many as its place are presents, and the rest are submits. */
  *first = frame != TDM_NONE ? beat_before_frame (self, frame) - frame : 0;
  *count = frame != TDM_NONE ? self->frames[frame] - beat_before_frame (self, frame) - 1
                             : tdm_timeline_get_trace (self->timeline)->submits.length;
}

TdmTable *
tdm_submit_table_new (const TdmFrames *frames, uint32_t frame)
{
  static const TdmColumn columns[] = { { "submit", N_ ("Submit"), TDM_CELL_ID },
                                       { "kind", N_ ("Kind"), TDM_CELL_WORD },
                                       TDM_COUNTER_COLUMNS };

  uint32_t first;
  uint32_t n_submits;

  tdm_frames_get_submits (frames, frame, &first, &n_submits);
  return table_new (columns, G_N_ELEMENTS (columns), (Rows){ tdm_frames_ref (frames), true, first },
                    n_submits);
}

TdmViewport
tdm_frames_table_get_span (const TdmTable *table, uint32_t row)
{
  const Beat *start;
  const Beat *end;

  get_ends (table->data, row, &start, &end);
  return (TdmViewport){ start->counters.ticks, end->counters.ticks };
}
