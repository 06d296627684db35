/* SPDX-License-Identifier: MIT */

#include "tdm-run.h"

#define LEAST_BEATS 8
#define LEAST_STEPS 3

/* The beats between two instants. */
typedef struct
{
  const TdmBeat *items;
  size_t length;
} Beats;

static Beats
find_beats (const TdmVector *all, TdmInstant first, TdmInstant last)
{
  const TdmBeat *items = all->items;
  size_t before = TDM_BISECT (i, all->length, items[i].instant <= first);

  return (Beats){ all->length > 0 ? items + before : NULL,
                  TDM_BISECT (i, all->length, items[i].instant <= last) - before };
}

static TdmInstant
find_last_start (const TdmSpanIndex *index, TdmInstant last)
{
#define START_OF(i) (((const TdmSpan *) (index->records + (i) *index->record_size))->from)
  size_t count = TDM_BISECT (i, index->length, START_OF (i) <= last);

  return count > 0 ? START_OF (count - 1) : 0;
}

static TdmInstant
find_last_creation (const TdmTrace *trace, TdmInstant last)
{
  TdmInstant resource = find_last_start (&trace->live_resources, last);
  TdmInstant object = find_last_start (&trace->live_objects, last);
  TdmInstant allocation = find_last_start (&trace->live_allocations, last);

  return MAX (resource, MAX (object, allocation));
}

/* Where things are still made after the last beat, beats are taken to go on at their usual pace. */
static void
cut_by_beats (TdmRun *self, Beats beats, uint64_t last_creation)
{
  const uint64_t *instants = self->trace->instants;
  uint64_t last = instants[beats.items[beats.length - 1].instant];
  double pace = (double) (last - instants[beats.items[0].instant] + 1) / (double) (beats.length - 1);
  double extra = last_creation > last ? (double) (last_creation - last) / pace : 0;
  double total = (double) beats.length + extra;

  self->n_parts = (uint32_t) MIN (total, TDM_RUN_PARTS);
  for (uint32_t part = 1; part < self->n_parts; part++)
    {
      double place = total * part / self->n_parts;

      self->ticks[part] = place < (double) beats.length + 1
                              ? instants[beats.items[(size_t) place - 1].instant]
                              : last + (uint64_t) ((place - (double) beats.length) * pace);
    }
}

static void
find_edges (TdmRun *self)
{
  for (uint32_t i = 0; i <= self->n_parts; i++)
    self->edges[i] = tdm_trace_get_time (self->trace, self->ticks[i]).instant;
}

/* A script's steps are alike, and each is a part. The last goes on to the end. */
static TdmRun
cut_by_steps (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  TdmInstant first = tdm_trace_get_time (trace, from).instant;
  TdmInstant last = tdm_trace_get_time (trace, to).instant;
  Beats steps = find_beats (&trace->presents, first, last);
  g_autofree uint64_t *ticks = g_new (uint64_t, steps.length + 2);

  steps.length -= steps.length > 0 && steps.items[steps.length - 1].instant == last;
  ticks[0] = from;
  for (size_t i = 0; i < steps.length; i++)
    ticks[i + 1] = trace->instants[steps.items[i].instant];
  ticks[steps.length + 1] = to;

  TdmRun self = tdm_run_between (trace, ticks, (uint32_t) steps.length + 2);

  self.teardown = find_last_creation (trace, last);
  self.is_timed = self.n_parts < LEAST_STEPS;
  return self;
}

TdmRun
tdm_run_over (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  if (trace->origin.dialect == TDM_DIALECT_TENSORS)
    return cut_by_steps (trace, from, to);

  TdmInstant first = tdm_trace_get_time (trace, from).instant;
  TdmInstant last = tdm_trace_get_time (trace, to).instant;
  TdmInstant last_creation = find_last_creation (trace, last);
  Beats frames = find_beats (&trace->presents, first, last);
  Beats beats = frames.length >= LEAST_BEATS ? frames : find_beats (&trace->submits, first, last);
  TdmRun self = { trace, TDM_RUN_PARTS, .is_timed = beats.length < LEAST_BEATS };

  if (!self.is_timed)
    cut_by_beats (&self, beats, trace->instants[last_creation]);
  for (uint32_t part = 1; self.is_timed && part < self.n_parts; part++)
    self.ticks[part] = from + (uint64_t) ((TdmWide) (to - from) * part / self.n_parts);
  self.ticks[0] = from;
  self.ticks[self.n_parts] = to;
  find_edges (&self);
  /* A program can make a few things while it shuts down. */
  self.teardown = MIN (last_creation, self.edges[self.n_parts - 1]);
  return self;
}

TdmRun
tdm_run_between (const TdmTrace *trace, const uint64_t *ticks, uint32_t n_moments)
{
  TdmRun self = { trace, MIN (n_moments - 1, TDM_RUN_PARTS), .is_chosen = true };

  for (uint32_t i = 0; i <= self.n_parts; i++)
    self.ticks[i] = MAX (ticks[(size_t) i * (n_moments - 1) / self.n_parts], self.ticks[i - (i > 0)]);
  find_edges (&self);
  self.teardown = tdm_run_get_end (&self);
  return self;
}

bool
tdm_run_is_too_short (const TdmRun *self)
{
  uint64_t length = self->ticks[self->n_parts] - self->ticks[0];

  /* Within a step or two, weights and activations look like a leak. */
  if (self->trace->origin.dialect == TDM_DIALECT_TENSORS)
    return self->is_timed;
  return length == 0
         || (self->is_timed && length < self->trace->ticks_per_second
             && self->trace->recorded_snapshots->len < 3);
}
