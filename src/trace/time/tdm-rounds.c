/* SPDX-License-Identifier: MIT */

#include "time/tdm-rounds.h"

#include <glib/gi18n.h>

#include "time/tdm-snapshots.h"

#define LEAST_ROUNDS 5
#define LEAST_OBJECTS 5
#define TIME_SLICES 64
#define LOADING_PARTS 5
/* A program is shutting down if, in the last of so many parts of its rounds, it gives back all but one of so
 * many parts of its memory. */
#define CLOSING_PARTS 10

const TdmWord tdm_round_source_words[TDM_N_ROUND_SOURCES] = {
  [TDM_ROUNDS_FRAMES] = { .key = "frames", .title = N_ ("Frames") },
  [TDM_ROUNDS_STEPS] = { .key = "steps", .title = N_ ("Steps") },
  [TDM_ROUNDS_SUBMITS] = { .key = "submits", .title = N_ ("Submits") },
  [TDM_ROUNDS_TIME] = { .key = "time", .title = N_ ("Slices of time") },
  [TDM_ROUNDS_MOMENTS] = { .key = "moments", .title = N_ ("Moments") },
};

/* The first and the last instant at which something is made. */
typedef struct
{
  TdmInstant first;
  TdmInstant last;
} Creations;

static TdmInstant
get_start (const TdmSpanIndex *index, size_t record)
{
  return ((const TdmSpan *) (index->records + record * index->record_size))->from;
}

static size_t
count_starts (const TdmSpanIndex *index, TdmInstant last)
{
  return TDM_BISECT (record, index->length, get_start (index, record) <= last);
}

/* Between the instants @first and @last. If nothing is made there, both are @last. */
static Creations
find_creations (const TdmTrace *trace, TdmInstant first, TdmInstant last)
{
  const TdmSpanIndex *indexes[] = { &trace->live_allocations, &trace->live_resources, &trace->live_objects };
  Creations found = { .first = TDM_NEVER, .last = 0 };

  for (size_t i = 0; i < G_N_ELEMENTS (indexes); i++)
    {
      size_t begin = TDM_BISECT (record, indexes[i]->length, get_start (indexes[i], record) < first);
      size_t end = count_starts (indexes[i], last);

      if (begin == end)
        continue;
      found.first = MIN (found.first, get_start (indexes[i], begin));
      found.last = MAX (found.last, get_start (indexes[i], end - 1));
    }
  return found.first != TDM_NEVER ? found : (Creations){ .first = last, .last = last };
}

/* A splash screen's frames, or the submits of a load, are no clock for all that the program does later. */
static bool
covers_the_run (const TdmTrace *trace, const TdmVector *work)
{
  if (work->length < LEAST_ROUNDS)
    return false;

  const TdmQueueEvent *submits = trace->submits.items;
  TdmInstant last = ((const TdmQueueEvent *) work->items)[work->length - 1].instant;
  size_t n_submitted = TDM_BISECT (i, trace->submits.length, submits[i].instant <= last);
  size_t n_made = count_starts (&trace->live_allocations, last) + count_starts (&trace->live_resources, last)
                  + count_starts (&trace->live_objects, last);

  return 2 * n_submitted >= trace->submits.length
         && 2 * n_made >= (size_t) trace->n_allocations + tdm_trace_count_ids (trace);
}

static TdmRoundSource
choose_source (const TdmTrace *trace)
{
  if (tdm_trace_has (trace, TDM_HAS_TRAINING_STEPS))
    return TDM_ROUNDS_STEPS;
  if (covers_the_run (trace, &trace->presents))
    return TDM_ROUNDS_FRAMES;
  if (covers_the_run (trace, &trace->submits))
    return TDM_ROUNDS_SUBMITS;
  return TDM_ROUNDS_TIME;
}

/* The bound bytes at the end of a round, or in a trace without any the virtual ones. */
static int64_t
get_held (const TdmTrace *trace, const GArray *ends, guint round)
{
  TdmTotals totals =
      tdm_ledger_get_totals_at (&trace->ledger, trace->instants[g_array_index (ends, TdmInstant, round)]);
  TdmSums sums = tdm_totals_sum (&totals);

  return trace->n_bindings > 0 ? sums.bound : sums.virtual;
}

/* Programs free everything, and then still show a last screen or wait for a submit. That is teardown. */
static void
drop_closing_rounds (GArray *ends, const TdmTrace *trace)
{
  if (ends->len <= LEAST_ROUNDS)
    return;

  guint earliest = ends->len - 1 - MAX (ends->len / CLOSING_PARTS, 1);
  int64_t little = get_held (trace, ends, earliest) / CLOSING_PARTS;
  guint last = ends->len - 1;

  if (get_held (trace, ends, last) >= little)
    return;
  while (last > earliest
         && (get_held (trace, ends, last) < little
             || get_held (trace, ends, last - 1) > get_held (trace, ends, last)))
    last--;
  g_array_set_size (ends, last + 1);
}

static void
add_work (GArray *ends, const TdmVector *work, TdmInstant first, TdmInstant last)
{
  const TdmQueueEvent *items = work->items;

  for (size_t i = TDM_BISECT (at, work->length, items[at].instant < first);
       i < work->length && items[i].instant <= last; i++)
    g_array_append_val (ends, items[i].instant);
}

static void
add_slices (GArray *ends, const TdmTrace *trace, Creations creations)
{
  uint64_t from = trace->instants[creations.first];
  uint64_t length = trace->instants[creations.last] - from;

  for (uint32_t slice = 1; slice <= TIME_SLICES && length > 0; slice++)
    {
      TdmTime end = tdm_trace_get_time (trace, from + (uint64_t) ((TdmWide) length * slice / TIME_SLICES));

      g_array_append_val (ends, end.instant);
    }
}

static int
compare_rounds (const void *a, const void *b)
{
  return TDM_COMPARE (*(const uint32_t *) a, *(const uint32_t *) b);
}

static void
find_marks (TdmRounds *self, const TdmTrace *trace)
{
  const GArray *snapshots = trace->recorded_snapshots;

  self->n_marks = snapshots->len;
  self->marks = g_new (uint32_t, snapshots->len + 1);
  for (guint i = 0; i < snapshots->len; i++)
    self->marks[i] =
        tdm_rounds_find (self, tdm_trace_get_time (trace, tdm_snapshots_get (snapshots, i)->ticks).instant);
  qsort (self->marks, self->n_marks, sizeof *self->marks, compare_rounds);
}

static bool
makes_too_little (const TdmTrace *trace)
{
  uint64_t count = trace->n_objects;

  for (uint32_t id = 0; id < trace->n_allocations && count < LEAST_OBJECTS; id++)
    if (!tdm_system_heap_is_drivers (&trace->system, trace->allocations[id].heap))
      count++;
  for (uint32_t id = 0; id < trace->n_resources && count < LEAST_OBJECTS; id++)
    if (tdm_resource_is_counted (&trace->resources[id]) && !tdm_trace_get_description (trace, id)->is_drivers)
      count++;
  return count < LEAST_OBJECTS;
}

/* Whether resources end in at least half of the slices of time. */
static bool
frees_throughout (const TdmRounds *self, const TdmTrace *trace)
{
  bool has_end[TIME_SLICES + 1] = { false };
  uint32_t n_slices = 0;

  for (uint32_t id = 0; id < tdm_trace_count_ids (trace); id++)
    has_end[tdm_rounds_find (self, trace->resources[id].life.to)] = true;
  for (uint32_t slice = 0; slice < self->count; slice++)
    if (has_end[slice])
      n_slices++;
  return 2 * n_slices >= self->count;
}

static TdmInstant
get_first_instant (const TdmVector *work)
{
  return work->length > 0 ? ((const TdmQueueEvent *) work->items)->instant : TDM_NEVER;
}

static bool
works_only_after (const TdmTrace *trace, TdmInstant instant)
{
  TdmInstant first = MIN (get_first_instant (&trace->submits), get_first_instant (&trace->presents));

  return first != TDM_NEVER && first >= instant;
}

TdmRounds *
tdm_rounds_new (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  TdmRounds *self = g_new0 (TdmRounds, 1);
  GArray *ends = g_array_new (FALSE, FALSE, sizeof (TdmInstant));
  TdmInstant first = tdm_trace_get_time (trace, from).instant;
  TdmInstant last = tdm_trace_get_time (trace, to).instant;
  Creations creations = find_creations (trace, first, last);

  self->source = choose_source (trace);
  if (self->source == TDM_ROUNDS_TIME)
    add_slices (ends, trace, creations);
  else
    add_work (ends, self->source == TDM_ROUNDS_SUBMITS ? &trace->submits : &trace->presents, first, last);
  if (self->source == TDM_ROUNDS_FRAMES || self->source == TDM_ROUNDS_SUBMITS)
    drop_closing_rounds (ends, trace);
  if (ends->len == 0)
    g_array_append_val (ends, last);

  self->count = ends->len;
  self->ends = (TdmInstant *) g_array_free (ends, FALSE);
  self->n_loading = MAX (self->count / LOADING_PARTS, 1);

  TdmInstant start = self->source == TDM_ROUNDS_TIME ? creations.first : first;

  self->ticks = trace->instants[tdm_rounds_get_end_of_play (self)] - trace->instants[start];
  self->is_brief = self->ticks < trace->ticks_per_second;
  self->may_be_loading =
      self->source == TDM_ROUNDS_TIME && (self->is_brief || !frees_throughout (self, trace));
  self->precedes_work =
      self->source == TDM_ROUNDS_TIME && works_only_after (trace, tdm_rounds_get_end_of_play (self));
  self->is_too_short =
      self->count < (self->source == TDM_ROUNDS_STEPS ? TDM_LEAST_TRAINING_STEPS : LEAST_ROUNDS)
      || makes_too_little (trace);
  find_marks (self, trace);
  return self;
}

TdmRounds *
tdm_rounds_new_at_moments (const TdmTrace *trace, const uint64_t *ticks, uint32_t n_moments)
{
  TdmRounds *self = g_new (TdmRounds, 1);
  uint64_t latest = 0;

  *self = (TdmRounds){
    .source = TDM_ROUNDS_MOMENTS, .count = n_moments, .n_loading = 1, .ends = g_new (TdmInstant, n_moments)
  };
  for (uint32_t i = 0; i < n_moments; i++)
    {
      latest = MAX (latest, ticks[i]);
      self->ends[i] = tdm_trace_get_time (trace, latest).instant;
    }
  self->ticks = latest - ticks[0];
  self->is_too_short = tdm_rounds_get_end_of_loading (self) == tdm_rounds_get_end_of_play (self);
  return self;
}

void
tdm_rounds_free (TdmRounds *self)
{
  g_free (self->ends);
  g_free (self->marks);
  g_free (self);
}
