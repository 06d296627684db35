/* SPDX-License-Identifier: MIT */

#include "tdm-timeline.h"

#include "tdm-parallel.h"

#include <glib/gi18n.h>

#define RUN 16
#define LEVELS 6
#define BLOCKS_PER_JOB 4096
#define PREFETCH_DISTANCE 3
#define CACHE_LINE 64

/* The visible series' sum after the first @position changes of the ledger. */
typedef struct
{
  int64_t total;
  int64_t without_unbound; /* breaks ties */
  size_t position;
} Height;

/* What one unit of a change adds to a Height. */
typedef struct
{
  int8_t total;
  int8_t without_unbound;
} Weight;

struct _TdmTimeline
{
  TdmTrace *trace;
  const TdmLedger *ledger;
  TdmTail *tail; /* or NULL */
  TdmMode mode;
  TdmSeriesSet hidden;
  TdmStacking *stacking;
  TdmSeries series[TDM_MAX_SERIES];
  size_t n_series;
  size_t unbound; /* the series, or TDM_MAX_SERIES */
  Weight weights[TDM_ACCOUNT_OF_SERIES (TDM_MAX_SERIES)][TDM_N_HEAPS];
  Height *starts;        /* at each of the ledger's blocks */
  Height *peaks[LEVELS]; /* the highest in each block, then in each run of the level below */
};

static inline void
keep_higher (Height *best, const Height *other)
{
  if (other->total > best->total
      || (other->total == best->total && other->without_unbound > best->without_unbound))
    *best = *other;
}

/* Moves @cursor over the changes before @end, and keeps the highest state. */
static inline void
scan_changes (const TdmTimeline *self, Height *cursor, size_t end, Height *best)
{
  const TdmChange *changes = self->ledger->changes;
  bool by_count = self->mode == TDM_MODE_COUNT;
  Height at = *cursor;
  Height highest = *best;

  while (at.position < end)
    {
      const TdmChange *change = &changes[at.position++];
      Weight weight = self->weights[change->account][change->heap];
      int64_t amount = by_count ? change->count : change->bytes;

      at.total += amount * weight.total;
      at.without_unbound += amount * weight.without_unbound;
      /* With & and | this is one branch, which is rarely taken. */
      if ((at.total >= highest.total)
          & ((at.total > highest.total) | (at.without_unbound > highest.without_unbound))
          & tdm_ledger_ends_instant (self->ledger, at.position - 1))
        highest = at;
    }
  *cursor = at;
  *best = highest;
}

/* 1 for a series that shows, and otherwise 0. */
static int8_t
get_factor (const TdmTimeline *self, size_t series)
{
  return series < TDM_MAX_SERIES && !tdm_series_set_has (self->hidden, series) ? 1 : 0;
}

static Weight
weigh (const TdmTimeline *self, size_t account, TdmHeap heap)
{
  int8_t unbound = get_factor (self, self->unbound);

  if (account == TDM_ACCOUNT_REQUESTED && self->mode == TDM_MODE_HEAP)
    return (Weight){ .total = get_factor (self, heap), .without_unbound = get_factor (self, heap) };
  if (account == TDM_ACCOUNT_REQUESTED)
    return (Weight){ .total = unbound };
  if (self->mode == TDM_MODE_HEAP || (account >= TDM_N_USAGES && account < TDM_N_ACCOUNTS))
    return (Weight){ 0 };

  /* Bytes that become bound stop being unbound. */
  int8_t shown = get_factor (self, account < TDM_N_USAGES ? account : account - TDM_ACCOUNT_OF_SERIES (0));

  return (Weight){ .total = (int8_t) (shown - unbound), .without_unbound = shown };
}

/* Puts 0 for the hidden series, and returns the sum. */
static int64_t
hide_values (const TdmTimeline *self, int64_t values[TDM_MAX_SERIES])
{
  int64_t sum = 0;

  for (size_t series = 0; series < TDM_MAX_SERIES; series++)
    {
      if (tdm_series_set_has (self->hidden, series))
        values[series] = 0;
      sum += values[series];
    }
  return sum;
}

/* Fills in the values after the first @position changes, with 0 for the hidden series, and returns their sum.
 */
static int64_t
get_values (const TdmTimeline *self, size_t position, int64_t values[TDM_MAX_SERIES])
{
  if (self->stacking == NULL)
    {
      TdmTotals totals = tdm_ledger_get_totals (self->ledger, position);

      return tdm_series_get_values (self->mode, self->hidden, &totals, values);
    }
  tdm_stacking_get_values (self->stacking, position, values);
  return hide_values (self, values);
}

/* The same for a state of the tail. */
static int64_t
get_tail_values (const TdmTimeline *self, const TdmTailState *state, int64_t values[TDM_MAX_SERIES])
{
  if (self->stacking == NULL)
    return tdm_series_get_values (self->mode, self->hidden, &state->totals, values);
  tdm_stacking_get_tail_values (self->stacking, state, values);
  return hide_values (self, values);
}

static void
index_blocks (size_t job, void *data)
{
  TdmTimeline *self = data;
  const TdmLedger *ledger = self->ledger;
  size_t first = job * BLOCKS_PER_JOB;
  int64_t values[TDM_MAX_SERIES];
  int64_t total = get_values (self, first * TDM_LEDGER_BLOCK, values);
  Height cursor = {
    .total = total,
    .without_unbound = total - (self->unbound < TDM_MAX_SERIES ? values[self->unbound] : 0),
    .position = first * TDM_LEDGER_BLOCK,
  };

  for (size_t block = first; block < MIN (first + BLOCKS_PER_JOB, ledger->n_blocks); block++)
    {
      self->starts[block] = cursor;
      self->peaks[0][block] = (Height){ .total = -1 };
      scan_changes (self, &cursor, MIN (cursor.position + TDM_LEDGER_BLOCK, ledger->length),
                    &self->peaks[0][block]);
    }
}

static TdmTimeline *
index_ledger (TdmTimeline *self)
{
  size_t length = self->ledger->n_blocks;

  self->unbound = self->n_series > 0 && self->series[self->n_series - 1].kind == TDM_SERIES_OF_UNBOUND
                      ? self->n_series - 1
                      : TDM_MAX_SERIES;
  for (size_t account = 0; account < G_N_ELEMENTS (self->weights); account++)
    for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
      self->weights[account][heap] = weigh (self, account, heap);
  self->starts = g_new (Height, length);

  self->peaks[0] = g_new (Height, length);
  tdm_parallel_run ((length + BLOCKS_PER_JOB - 1) / BLOCKS_PER_JOB, index_blocks, self);
  for (size_t level = 1; level < LEVELS; level++)
    {
      length /= RUN;
      self->peaks[level] = g_new (Height, length + 1);
      for (size_t run = 0; run < length; run++)
        {
          self->peaks[level][run] = self->peaks[level - 1][run * RUN];
          for (size_t i = 1; i < RUN; i++)
            keep_higher (&self->peaks[level][run], &self->peaks[level - 1][run * RUN + i]);
        }
    }
  return self;
}

TdmTimeline *
tdm_timeline_new (const TdmTrace *trace, TdmMode mode, TdmSeriesSet hidden)
{
  TdmTimeline *self = g_new (TdmTimeline, 1);

  *self = (TdmTimeline){
    .trace = tdm_trace_ref (trace),
    .ledger = &trace->ledger,
    .mode = mode,
    .hidden = hidden,
    .n_series = tdm_mode_count_series (mode),
  };
  for (size_t series = 0; series < self->n_series; series++)
    self->series[series] = tdm_trace_get_series (trace, mode, series);
  return index_ledger (self);
}

TdmTimeline *
tdm_timeline_new_stacked (const TdmStacking *stacking, TdmSeriesSet hidden)
{
  TdmTimeline *self = g_new (TdmTimeline, 1);

  *self = (TdmTimeline){
    .trace = tdm_trace_ref (stacking->trace),
    .ledger = &stacking->ledger,
    .mode = stacking->mode,
    .hidden = hidden,
    .stacking = tdm_stacking_ref (stacking),
    .n_series = stacking->n_series,
  };
  memcpy (self->series, stacking->series, sizeof self->series);
  return index_ledger (self);
}

void
tdm_timeline_free (TdmTimeline *self)
{
  for (size_t level = 0; level < LEVELS; level++)
    g_free (self->peaks[level]);
  g_free (self->starts);
  g_clear_pointer (&self->tail, tdm_tail_unref);
  g_clear_pointer (&self->stacking, tdm_stacking_unref);
  tdm_trace_unref (self->trace);
  g_free (self);
}

const TdmTrace *
tdm_timeline_get_trace (const TdmTimeline *self)
{
  return self->trace;
}

void
tdm_timeline_set_tail (TdmTimeline *self, const TdmTail *tail)
{
  G_GNUC_UNUSED g_autoptr (TdmTail) old = self->tail;

  self->tail = tail != NULL ? tdm_tail_ref (tail) : NULL;
}

const TdmTail *
tdm_timeline_get_tail (const TdmTimeline *self)
{
  return self->tail;
}

TdmMode
tdm_timeline_get_mode (const TdmTimeline *self)
{
  return self->mode;
}

TdmSeriesSet
tdm_timeline_get_hidden (const TdmTimeline *self)
{
  return self->hidden;
}

const TdmStacking *
tdm_timeline_get_stacking (const TdmTimeline *self)
{
  return self->stacking;
}

size_t
tdm_timeline_count_series (const TdmTimeline *self)
{
  return self->n_series;
}

const TdmSeries *
tdm_timeline_get_series (const TdmTimeline *self, size_t series)
{
  return &self->series[series];
}

bool
tdm_timeline_is_whole (const TdmTimeline *self)
{
  return self->hidden == 0 && (self->stacking == NULL || !self->stacking->is_narrowed);
}

char *
tdm_timeline_make_title (const TdmTimeline *self)
{
  if (self->stacking == NULL || self->stacking->grouping == TDM_GROUP_BY_KIND)
    return g_strdup (tdm_trace_get_title (self->trace, &tdm_mode_words[self->mode]));
  /* Translators: %s is a way to group, such as “Family” */
  return g_strdup_printf (self->mode == TDM_MODE_COUNT ? _ ("Count by %s") : _ ("Size by %s"),
                          _ (tdm_grouping_words[self->stacking->grouping].title));
}

/* Takes the whole blocks from @first up to @end from left to right, so that the earliest wins a tie. */
static void
scan_blocks (const TdmTimeline *self, size_t first, size_t end, Height *best)
{
  while (first < end)
    {
      size_t level = 0;
      size_t place = first;
      size_t blocks = 1;

      for (; level + 1 < LEVELS && place % RUN == 0 && first + blocks * RUN <= end; level++)
        {
          place /= RUN;
          blocks *= RUN;
        }
      keep_higher (best, &self->peaks[level][place]);
      first += blocks;
    }
}

/* Moves @cursor to the bucket's end, which lies in @last_block, and returns the bucket's highest state. */
static Height
scan_bucket (const TdmTimeline *self, Height *cursor, const TdmBucket *bucket, size_t last_block)
{
  Height best = *cursor;

  /* Buckets adjoin, so after the first this is one instant at most. */
  while (cursor->position < self->ledger->length
         && tdm_ledger_get_ticks (self->ledger, cursor->position + 1) <= bucket->from)
    scan_changes (self, cursor, cursor->position + 1, &best);
  best = *cursor;

  size_t next_block = cursor->position / TDM_LEDGER_BLOCK + 1;
  if (last_block > next_block)
    {
      scan_changes (self, cursor, next_block * TDM_LEDGER_BLOCK, &best);
      scan_blocks (self, next_block, last_block, &best);
      *cursor = self->starts[last_block];
    }
  scan_changes (self, cursor, tdm_ledger_count_in_block (self->ledger, last_block, bucket->to), &best);
  return best;
}

static inline void
prefetch_range (const void *start, size_t size)
{
  for (size_t offset = 0; offset < size; offset += CACHE_LINE)
    __builtin_prefetch ((const char *) start + offset);
}

/* Buckets lie far apart in the ledger. Each pass therefore finds the places that the next one reads,
 * and that one fetches them a few buckets ahead. */
static void
fill_buckets (const TdmTimeline *self, TdmBucket *buckets, uint32_t n_buckets)
{
  const TdmLedger *ledger = self->ledger;
  g_autofree size_t *places = g_new0 (size_t, n_buckets + PREFETCH_DISTANCE);
  Height cursor = self->starts[tdm_ledger_find_block (ledger, buckets[0].from)];

  for (uint32_t i = 0; i < n_buckets; i++)
    places[i] = tdm_ledger_find_block (ledger, buckets[i].to);
  for (uint32_t i = 0; i < n_buckets; i++)
    {
      prefetch_range (ledger->changes + places[i + PREFETCH_DISTANCE] * TDM_LEDGER_BLOCK,
                      TDM_LEDGER_BLOCK * sizeof (TdmChange));
      prefetch_range (ledger->instants + ledger->block_instants[places[i + PREFETCH_DISTANCE]],
                      TDM_LEDGER_BLOCK * sizeof *ledger->instants);
      __builtin_prefetch (&self->starts[places[i + PREFETCH_DISTANCE]]);
      places[i] = scan_bucket (self, &cursor, &buckets[i], places[i]).position;
    }
  for (uint32_t i = 0; i < n_buckets; i++)
    {
      size_t ahead = places[i + PREFETCH_DISTANCE];

      if (ledger->totals != NULL)
        prefetch_range (&ledger->totals[ahead / TDM_TOTALS_INTERVAL], sizeof (TdmTotals));
      prefetch_range (ledger->changes + ahead - ahead % TDM_TOTALS_INTERVAL,
                      ahead % TDM_TOTALS_INTERVAL * sizeof (TdmChange));

      buckets[i].at = MAX (buckets[i].from, tdm_ledger_get_ticks (ledger, places[i]));
      buckets[i].total = get_values (self, places[i], buckets[i].values);
    }
}

/* Corrects a bucket that reaches past the trace's end. */
static void
continue_bucket (const TdmTimeline *self, TdmBucket *bucket)
{
  const GArray *states = self->tail->states;
  uint64_t from = MAX (bucket->from, self->trace->duration + 1);
  size_t first = tdm_tail_states_count_up_to (states, from);
  size_t end = tdm_tail_states_count_up_to (states, bucket->to);

  for (size_t i = first > 0 ? first - 1 : 0; i < end; i++)
    {
      const TdmTailState *state = &g_array_index (states, TdmTailState, i);
      TdmBucket other = { .from = bucket->from, .to = bucket->to, .at = MAX (from, state->ticks) };

      other.total = get_tail_values (self, state, other.values);
      if (other.at == bucket->from || other.total > bucket->total)
        *bucket = other;
    }
}

static void
continue_buckets (const TdmTimeline *self, TdmBucket *buckets, uint32_t n_buckets)
{
  if (tdm_tail_get_end (self->tail, self->trace) == self->trace->duration
      || (self->stacking != NULL && self->stacking->is_narrowed))
    return;
  for (uint32_t i = 0; i < n_buckets; i++)
    if (buckets[i].to > self->trace->duration)
      continue_bucket (self, &buckets[i]);
}

GArray *
tdm_timeline_get_buckets (const TdmTimeline *self, uint64_t from, uint64_t to, uint32_t n_buckets)
{
  return tdm_timeline_split_view (self, (TdmViewport){ .from = from, .to = to }, n_buckets);
}

GArray *
tdm_timeline_split_view (const TdmTimeline *self, TdmViewport view, uint32_t n_buckets)
{
  uint32_t count = tdm_viewport_count_parts (view, n_buckets);
  GArray *array = g_array_set_size (g_array_sized_new (FALSE, FALSE, sizeof (TdmBucket), count), count);
  TdmBucket *buckets = (TdmBucket *) array->data;

  for (uint32_t i = 0; i < count; i++)
    {
      buckets[i].from = i > 0 ? buckets[i - 1].to + 1 : view.from;
      buckets[i].to = tdm_viewport_get_part_end (view, i, count);
    }
  fill_buckets (self, buckets, count);
  continue_buckets (self, buckets, count);
  return array;
}

TdmBucket
tdm_timeline_get_peak (const TdmTimeline *self, uint64_t from, uint64_t to)
{
  TdmBucket bucket = { .from = from, .to = to };

  fill_buckets (self, &bucket, 1);
  continue_buckets (self, &bucket, 1);
  return bucket;
}

int64_t
tdm_timeline_get_total (const TdmTimeline *self, uint64_t ticks)
{
  return tdm_timeline_get_peak (self, ticks, ticks).total;
}
