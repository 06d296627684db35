/* SPDX-License-Identifier: MIT */

#include "growth/tdm-floor.h"

/* Programs free their memory and then still show a frame or wait for a submit, so the last of every so many
 * rounds count as teardown. */
#define ROUNDS_PER_CLOSING_ROUND 50

/* A round in which the set changes. */
typedef struct
{
  uint32_t round;
  bool has_end;
  TdmAmount low;
  TdmAmount end;
} Sample;

static TdmAmount
get_least (TdmAmount a, TdmAmount b)
{
  return (TdmAmount){ .count = MIN (a.count, b.count), .bytes = MIN (a.bytes, b.bytes) };
}

static TdmAmount
get_most (TdmAmount a, TdmAmount b)
{
  return (TdmAmount){ .count = MAX (a.count, b.count), .bytes = MAX (a.bytes, b.bytes) };
}

/* A busy set changes in every round, so the @first that it could be is nearly always the one. */
static uint32_t
find_round_from (const TdmRounds *rounds, uint32_t first, TdmInstant instant)
{
  return instant <= rounds->ends[first] ? first : tdm_rounds_find (rounds, instant);
}

static void
note_life (TdmFloor *self, const TdmRounds *rounds, TdmInstant start, uint32_t last_round)
{
  if (last_round >= self->longest_life && start <= rounds->ends[last_round - self->longest_life])
    self->longest_life = last_round - tdm_rounds_find (rounds, start) + 1;
}

static GArray *
take_samples (TdmFloor *self, const GArray *lifetimes, const TdmRounds *rounds)
{
  GArray *samples = g_array_new (FALSE, FALSE, sizeof (Sample));
  g_auto (TdmSweep) sweep = tdm_sweep_new (lifetimes, rounds->ends[self->n_rounds - 1]);
  TdmAmount highest = { 0 };
  TdmAmount previous = { 0 };
  Sample *sample = NULL;

  while (tdm_sweep_next (&sweep))
    {
      if (sample == NULL || sweep.instant > rounds->ends[sample->round])
        {
          Sample next = { .round =
                              find_round_from (rounds, sample != NULL ? sample->round + 1 : 0, sweep.instant),
                          .low = previous };

          g_array_append_val (samples, next);
          sample = &g_array_index (samples, Sample, samples->len - 1);
        }
      previous = sample->end = sweep.held;
      highest = get_most (highest, sweep.held);
      if (sweep.ended == NULL)
        continue;
      sample->has_end = true;
      sample->low = get_least (sample->low, sweep.held);
      self->largest_fall = get_most (self->largest_fall, tdm_amount_subtract (highest, sweep.held));
      note_life (self, rounds, sweep.ended->span.from, sample->round);
    }
  self->has_bytes = highest.bytes > 0;
  return samples;
}

static void
find_steps (TdmFloor *self, const Sample *samples, guint n_samples)
{
  g_autofree TdmAmount *floors = g_new (TdmAmount, n_samples);
  TdmAmount later_low = { .count = INT64_MAX, .bytes = INT64_MAX };
  TdmAmount before = { 0 };

  for (guint i = n_samples; i-- > 0;)
    {
      floors[i] = get_least (samples[i].end, later_low);
      later_low = get_least (floors[i], samples[i].low);
    }
  for (guint i = 0; i < n_samples; i++)
    if (floors[i].count > before.count || floors[i].bytes > before.bytes)
      {
        TdmFloorStep step = { .round = samples[i].round, .before = before, .after = floors[i] };

        g_array_append_val (self->steps, step);
        before = floors[i];
      }
}

static void
fill_parts (TdmFloor *self, const Sample *samples, guint n_samples)
{
  TdmAmount held = { 0 };
  guint next = 0;

  for (uint32_t number = 0; number < self->n_parts; number++)
    {
      TdmFloorPart *part = &self->parts[number];

      part->low = held;
      for (; next < n_samples && tdm_floor_find_part (self, samples[next].round) == number; next++)
        {
          part->low = get_least (part->low, samples[next].low);
          part->has_end |= samples[next].has_end;
          held = samples[next].end;
        }
    }
}

uint32_t
tdm_floor_count_rounds (const TdmRounds *rounds)
{
  if (rounds->source != TDM_ROUNDS_FRAMES && rounds->source != TDM_ROUNDS_SUBMITS)
    return rounds->count;
  return rounds->count - rounds->count / ROUNDS_PER_CLOSING_ROUND;
}

TdmFloor *
tdm_floor_new (const GArray *lifetimes, const TdmRounds *rounds)
{
  TdmFloor *self = g_new0 (TdmFloor, 1);

  self->n_rounds = tdm_floor_count_rounds (rounds);
  self->n_parts = MIN (self->n_rounds, TDM_FLOOR_PARTS);
  self->steps = g_array_new (FALSE, FALSE, sizeof (TdmFloorStep));

  g_autoptr (GArray) samples = take_samples (self, lifetimes, rounds);

  find_steps (self, (const Sample *) samples->data, samples->len);
  fill_parts (self, (const Sample *) samples->data, samples->len);
  return self;
}

void
tdm_floor_free (TdmFloor *self)
{
  g_array_unref (self->steps);
  g_free (self);
}

TdmAmount
tdm_floor_get (const TdmFloor *self, uint32_t round)
{
  const TdmFloorStep *steps = (const TdmFloorStep *) self->steps->data;
  size_t n_reached = TDM_BISECT (i, self->steps->len, steps[i].round <= round);

  return n_reached > 0 ? steps[n_reached - 1].after : (TdmAmount){ 0 };
}
