/* SPDX-License-Identifier: MIT */

#include "tdm-frames.h"

#include <glib/gi18n.h>

#include "tdm-event.h"

typedef enum
{
  ALLOCATED,
  FREED,
  BOUND,
  PAGED,
  CREATED,
  DESTROYED,
  N_COUNTERS
} Counter;

/* A present or a submit, with the counters summed from the trace's start. */
typedef struct
{
  uint64_t ticks;
  uint64_t sums[N_COUNTERS];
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

#define COUNTER_COLUMNS                                                                                      \
  { "from_ticks", N_ ("From"), TDM_CELL_TICKS },                                                             \
      { "to_ticks", N_ ("To"), TDM_CELL_TICKS, TDM_COLUMN_EXTRA },                                           \
      { "duration_ticks", N_ ("Duration"), TDM_CELL_TICKS },                                                 \
      { "allocated_bytes", N_ ("Allocated"), TDM_CELL_BYTES },                                               \
      { "freed_bytes", N_ ("Freed"), TDM_CELL_BYTES }, { "bound_bytes", N_ ("Bound"), TDM_CELL_BYTES },      \
      { "paged_bytes", N_ ("Paged"), TDM_CELL_BYTES },                                                       \
      { "resources_created", N_ ("Created"), TDM_CELL_COUNT },                                               \
      { "resources_destroyed", N_ ("Destroyed"), TDM_CELL_COUNT },                                           \
  {                                                                                                          \
    "peak_bytes", N_ ("Peak"), TDM_CELL_BYTES                                                                \
  }

enum
{
  COLUMN_NUMBER,
  COLUMN_DETAIL,
  COLUMN_FROM,
  COLUMN_TO,
  COLUMN_DURATION,
  COLUMN_FIRST_COUNTER,
  COLUMN_PEAK = COLUMN_FIRST_COUNTER + N_COUNTERS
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
      self->beats[length] = (Beat){ trace->instants[beat.instant], .event = beat.event };
    }
  self->beats[length].ticks = UINT64_MAX;
  return length;
}

static inline void
count (Beat *beats, const uint32_t *beat_of, TdmInstant instant, Counter counter, uint64_t amount)
{
  if (instant != TDM_NEVER)
    beats[beat_of[instant]].sums[counter] += amount;
}

static void
count_lifetimes (Beat *beats, const uint32_t *beat_of, const TdmTrace *trace)
{
  for (uint32_t i = 0; i < trace->n_allocations; i++)
    {
      count (beats, beat_of, trace->allocations[i].life.from, ALLOCATED, trace->allocations[i].range.size);
      count (beats, beat_of, trace->allocations[i].life.to, FREED, trace->allocations[i].range.size);
    }
  for (uint32_t i = 0; i < trace->n_resources; i++)
    {
      count (beats, beat_of, trace->resources[i].life.from, CREATED, !trace->resources[i].hidden);
      count (beats, beat_of, trace->resources[i].life.to, DESTROYED, !trace->resources[i].hidden);
    }
  for (const TdmBinding *binding = trace->bindings; binding < trace->bindings + trace->n_bindings; binding++)
    if (!binding->hidden && !binding->continued && binding->usage != TDM_USAGE_HEAP
        && binding->allocation != TDM_NONE)
      count (beats, beat_of, binding->life.from, BOUND, tdm_trace_get_held_range (trace, binding).size);

  /* What is left of a split mapping keeps its old event, and is not paged in again. */
  for (uint32_t i = 0, next_event = 0; i < trace->n_mappings; i++)
    if (trace->mappings[i].event >= next_event)
      {
        count (beats, beat_of, trace->mappings[i].life.from, PAGED, trace->mappings[i].range.size);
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
      while (self->beats[beat].ticks < trace->instants[instant])
        beat++;
      beat_of[instant] = beat;
    }
  count_lifetimes (self->beats, beat_of, trace);
  for (uint32_t beat = 1; beat < n_beats; beat++)
    for (Counter counter = 0; counter < N_COUNTERS; counter++)
      self->beats[beat].sums[counter] += self->beats[beat - 1].sums[counter];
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

  tdm_timeline_unref (self->timeline);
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
  Counter counter = column - COLUMN_FIRST_COUNTER;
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
    case COLUMN_FROM:
      return tdm_cell_ticks (start->ticks);
    case COLUMN_TO:
      return tdm_cell_ticks (end->ticks);
    case COLUMN_DURATION:
      return tdm_cell_ticks (end->ticks - start->ticks);
    case COLUMN_PEAK:
      return tdm_cell_bytes (tdm_timeline_get_peak (timeline, start->ticks, end->ticks).total);
    default:
      return tdm_cell_number (counter >= CREATED ? TDM_CELL_COUNT : TDM_CELL_BYTES,
                              end->sums[counter] - start->sums[counter]);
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
table_new (const TdmColumn *columns, Rows rows, uint32_t n_rows)
{
  return tdm_table_new (&(TdmTableKind){ columns, COLUMN_PEAK + 1, get_cell, NULL, get_identity }, n_rows,
                        g_memdup2 (&rows, sizeof rows), rows_free);
}

TdmTable *
tdm_frame_table_new (const TdmFrames *frames)
{
  static const TdmColumn columns[] = { { "frame", N_ ("Frame"), TDM_CELL_ID },
                                       { "submit_count", N_ ("Submits"), TDM_CELL_COUNT },
                                       COUNTER_COLUMNS };

  return table_new (columns, (Rows){ tdm_frames_ref (frames) },
                    tdm_timeline_get_trace (frames->timeline)->presents.length);
}

TdmTable *
tdm_submit_table_new (const TdmFrames *frames, uint32_t frame)
{
  static const TdmColumn columns[] = { { "submit", N_ ("Submit"), TDM_CELL_ID },
                                       { "kind", N_ ("Kind"), TDM_CELL_WORD },
                                       COUNTER_COLUMNS };

  if (frame == TDM_NONE)
    return table_new (columns, (Rows){ tdm_frames_ref (frames), true },
                      tdm_timeline_get_trace (frames->timeline)->submits.length);

  /* Of the beats before the frame, as many as its place are presents, and the rest are submits. */
  uint32_t before = beat_before_frame (frames, frame);
  return table_new (columns, (Rows){ tdm_frames_ref (frames), true, before - frame },
                    frames->frames[frame] - before - 1);
}

TdmViewport
tdm_frames_table_get_span (const TdmTable *table, uint32_t row)
{
  const Beat *start;
  const Beat *end;

  get_ends (table->data, row, &start, &end);
  return (TdmViewport){ start->ticks, end->ticks };
}
