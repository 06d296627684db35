/* SPDX-License-Identifier: MIT */

#include "growth/tdm-verdict.h"

#include <math.h>

/* Fewer steps could be a few things that each came once. */
#define LEAST_STEPS 4
/* Training steps, and the stretches between a user's marks, are meant to be alike. */
#define LEAST_ALIKE_STEPS 3
/* Steps that lie within this share of the run count as one: a load takes several rounds. */
#define ONE_LOAD 0.05
/* The share of the run through which a leak rises. */
#define LEAST_STRETCH 0.3
/* The last members of a set that turns over have not had time to end. So this many times its largest fall, or
 * its longest life, is no evidence at the end of the run. */
#define TURNOVER_MARGIN 1.5
/* A leak that pauses for longer than this many of its own gaps has stopped. */
#define MOST_QUIET_GAPS 2
/* The shares of a leak's gain that lie in the second and in the middle half of its stretch. */
#define LEAST_IN_SECOND_HALF 0.2
#define LEAST_IN_MIDDLE_HALF 0.15
/* A set slows down if its pace drops to this share, and by more standard deviations than chance explains. */
#define SLOWER_PACE 0.8
#define BEYOND_CHANCE 1.5
/* Unless it keeps this share of its pace through a later quarter. */
#define KEPT_PACE 0.95
/* A step of this many times the usual one is a load that happens to fall among the others. */
#define LOAD_AMONG_STEPS 8
/* A cache has shown its bound once it replaced members at one level in so many parts of the run. If that is a
 * level of its count, its bytes may drift by one of so many parts of their gain. */
#define BOUND_REPLACEMENTS 3
#define BOUND_DRIFT_PARTS 48

/* Some steps of a floor. */
typedef struct
{
  const TdmFloorStep *items;
  guint length;
} Steps;

static Steps
get_steps (const GArray *array)
{
  return (Steps){ .items = (const TdmFloorStep *) array->data, .length = array->len };
}

static Steps
get_steps_in_play (Steps steps, const TdmRounds *rounds)
{
  guint n_loading = TDM_BISECT (i, steps.length, steps.items[i].round < rounds->n_loading);

  if (n_loading == 0)
    return steps;
  return (Steps){ .items = steps.items + n_loading, .length = steps.length - n_loading };
}

static const TdmFloorStep *
get_last (Steps steps)
{
  return &steps.items[steps.length - 1];
}

static uint32_t
get_stretch (Steps steps)
{
  return get_last (steps)->round - steps.items[0].round;
}

static uint32_t
count_separate_steps (Steps steps, const TdmRounds *rounds)
{
  uint32_t count = 0;
  double next = 0;

  for (guint i = 0; i < steps.length; i++)
    if (steps.items[i].round >= next)
      {
        count++;
        next = steps.items[i].round + ONE_LOAD * rounds->count;
      }
  return count;
}

/* The most steps that have a mark between each and the next. */
static uint32_t
count_marked_steps (Steps steps, const TdmRounds *rounds)
{
  uint32_t count = 1;
  uint32_t previous = steps.items[0].round;
  uint32_t mark = 0;

  for (guint i = 1; i < steps.length; i++)
    {
      while (mark < rounds->n_marks && rounds->marks[mark] < previous)
        mark++;
      if (mark < rounds->n_marks && rounds->marks[mark] <= steps.items[i].round)
        {
          count++;
          mark++;
          previous = steps.items[i].round;
        }
    }
  return count;
}

static uint32_t
count_marks_before (const TdmRounds *rounds, uint32_t round)
{
  return TDM_BISECT (i, rounds->n_marks, rounds->marks[i] < round);
}

/* Whether the marks go on for longer than three steps explain. One more may close the run. */
static bool
has_missed_a_mark (Steps steps, const TdmRounds *rounds)
{
  uint32_t first = count_marks_before (rounds, steps.items[0].round);
  uint32_t last = count_marks_before (rounds, get_last (steps)->round + 1);
  uint32_t end = MAX (count_marks_before (rounds, rounds->count), rounds->n_marks - 1);
  uint32_t per_step = (last - first) / (LEAST_ALIKE_STEPS - 1);

  return end > first + LEAST_ALIKE_STEPS * per_step;
}

static bool
has_enough_steps (Steps steps, const TdmRounds *rounds)
{
  if (rounds->source == TDM_ROUNDS_MOMENTS)
    return get_steps_in_play (steps, rounds).length >= MIN (LEAST_ALIKE_STEPS, rounds->count - 1);
  if (rounds->source == TDM_ROUNDS_STEPS)
    return steps.length >= LEAST_ALIKE_STEPS;

  uint32_t n_separate = count_separate_steps (steps, rounds);

  if (n_separate != LEAST_ALIKE_STEPS)
    return n_separate >= LEAST_STEPS;
  return count_marked_steps (steps, rounds) >= LEAST_ALIKE_STEPS && !has_missed_a_mark (steps, rounds);
}

/* @n_blind rounds at the end could not have shown a step. */
static bool
has_stopped (Steps play, const TdmRounds *rounds, double n_blind)
{
  uint32_t longest_gap = 0;

  for (guint i = 1; i < play.length; i++)
    longest_gap = MAX (longest_gap, play.items[i].round - play.items[i - 1].round);

  double n_quiet = tdm_floor_count_rounds (rounds) - get_last (play)->round - n_blind;
  double quiet_gaps = n_quiet / longest_gap;

  /* Moments are chosen to be alike, so a set that misses its turn at the last one has levelled off. */
  if (rounds->source == TDM_ROUNDS_MOMENTS)
    return n_quiet > longest_gap;
  /* With two steps there is only one gap to go by, so the set may not have missed the next. */
  return play.length > 2 ? quiet_gaps > MOST_QUIET_GAPS : quiet_gaps >= MOST_QUIET_GAPS;
}

/* The floor's count at that @share of the stretch, on a line from each step to the next. */
static double
interpolate (Steps steps, double share)
{
  double round = steps.items[0].round + share * get_stretch (steps);
  size_t next = TDM_BISECT (i, steps.length - 1, steps.items[i].round <= round);
  const TdmFloorStep *from = &steps.items[next - 1];
  const TdmFloorStep *to = &steps.items[next];
  double progress = (round - from->round) / (to->round - from->round);

  return (double) from->after.count + progress * (double) (to->after.count - from->after.count);
}

static double
get_gain (Steps steps, double from_share, double to_share)
{
  return interpolate (steps, to_share) - interpolate (steps, from_share);
}

/* Two loads with a rest between them are not, nor is a set that had nearly all by the middle. */
static bool
is_spread_out (Steps play)
{
  double gain = get_gain (play, 0, 1);

  return get_gain (play, 0.5, 1) >= LEAST_IN_SECOND_HALF * gain
         && get_gain (play, 0.25, 0.75) >= LEAST_IN_MIDDLE_HALF * gain;
}

/* As a cache does that is filled on first use. The first quarter may hold a load, so it sets no pace. */
static bool
is_slowing (Steps steps)
{
  double variance = 0;

  for (guint i = 1; i < steps.length; i++)
    variance += pow ((double) (steps.items[i].after.count - steps.items[i - 1].after.count), 2);

  double second_half = get_gain (steps, 0.5, 1);
  double second_quarter = get_gain (steps, 0.25, 0.5);
  /* A dip or a pause slows only a part of the second half. */
  double fastest_later = MAX (get_gain (steps, 0.5, 0.75), get_gain (steps, 0.75, 1));

  return second_half < SLOWER_PACE * 2 * second_quarter && fastest_later < KEPT_PACE * second_quarter
         && get_gain (steps, 0, 0.5) - second_half > BEYOND_CHANCE * sqrt (variance);
}

/* Where the clock cannot, only pauses or marks tell going round from a loop that loads. */
static bool
may_be_loading (Steps steps, const TdmRounds *rounds)
{
  bool has_pauses = get_stretch (steps) >= 2 * (steps.length - 1);

  return rounds->may_be_loading && (rounds->precedes_work || !has_pauses)
         && count_marked_steps (steps, rounds) < LEAST_ALIKE_STEPS;
}

/* TDM_REASON_NONE if the @steps are a leak's. */
static TdmGrowthReason
find_objection (Steps steps, const TdmRounds *rounds, double n_blind)
{
  Steps play = get_steps_in_play (steps, rounds);

  if (play.length < 2 || !has_enough_steps (steps, rounds))
    return TDM_REASON_FEW_STEPS;
  if (get_stretch (play) < LEAST_STRETCH * tdm_floor_count_rounds (rounds))
    return TDM_REASON_SHORT_STRETCH;
  if (has_stopped (play, rounds, n_blind))
    return TDM_REASON_STOPPED;
  if (!is_spread_out (play) || is_slowing (steps))
    return TDM_REASON_SLOWING;
  if (may_be_loading (steps, rounds))
    return TDM_REASON_LOADING;
  return TDM_REASON_NONE;
}

static TdmGrowthVerdict
make_verdict (TdmGrowth growth, Steps steps, const TdmRounds *rounds)
{
  Steps play = get_steps_in_play (steps, rounds);

  g_assert (play.length >= 2);

  const TdmFloorStep *last = get_last (play);
  /* The first quarter of the stretch is where a set also fills up. */
  double steady = play.items[0].round + get_stretch (play) / 4.0;
  const TdmFloorStep *first = &play.items[TDM_BISECT (i, play.length - 2, play.items[i].round < steady)];
  TdmGrowthVerdict verdict = { .growth = growth,
                               .step_rounds = g_array_new (FALSE, FALSE, sizeof (uint32_t)),
                               .gain = tdm_amount_subtract (last->after, play.items[0].before),
                               .rate = { .gain = tdm_amount_subtract (last->after, first->after),
                                         .n_steps = last - first,
                                         .n_rounds = last->round - first->round } };

  for (guint i = 0; i < play.length; i++)
    g_array_append_val (verdict.step_rounds, play.items[i].round);

  /* While the program loaded, the set leaked no more in each step than it did later. */
  int64_t n_earlier = steps.length - play.length;
  TdmAmount loaded = play.items[0].before;

  verdict.gain.count += MIN (loaded.count, verdict.gain.count / play.length * n_earlier);
  verdict.gain.bytes += MIN (loaded.bytes, verdict.gain.bytes / play.length * n_earlier);
  return verdict;
}

typedef double (*Measure) (TdmAmount amount);

static double
get_count (TdmAmount amount)
{
  return (double) amount.count;
}

static double
get_bytes (TdmAmount amount)
{
  return (double) amount.bytes;
}

static GArray *
list_steps (const TdmFloor *floor, Measure measure)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (TdmFloorStep));

  for (guint i = 0; i < floor->steps->len; i++)
    {
      const TdmFloorStep *step = &g_array_index (floor->steps, TdmFloorStep, i);

      if (measure (step->after) > measure (step->before))
        g_array_append_vals (steps, step, 1);
    }
  return steps;
}

/* Takes the final climb off @steps. Returns how many rounds that leaves without evidence, at their pace. */
static double
drop_final_climb (GArray *steps, const TdmFloor *floor, const TdmRounds *rounds, Measure measure)
{
  double top = measure (tdm_floor_get (floor, floor->n_rounds));
  double foot = top - TURNOVER_MARGIN * measure (floor->largest_fall);

  g_array_set_size (
      steps, TDM_BISECT (i, steps->len, measure (g_array_index (steps, TdmFloorStep, i).before) < foot));

  Steps play = get_steps_in_play (get_steps (steps), rounds);

  if (play.length < 2)
    return 0;

  double reached = measure (get_last (play)->after);
  double pace = (reached - measure (play.items[0].after)) / get_stretch (play);

  return TURNOVER_MARGIN * (top - reached) / pace;
}

static int
compare_gains (const void *a, const void *b)
{
  const TdmFloorStep *left = a;
  const TdmFloorStep *right = b;

  return TDM_COMPARE (left->after.count - left->before.count, right->after.count - right->before.count);
}

/* Makes each load among the @steps as large as the usual step, so that it sets neither a pace nor a rate. */
static void
level_loads (GArray *steps)
{
  if (steps->len == 0)
    return;

  g_autoptr (GArray) sorted = g_array_copy (steps);
  TdmAmount left_out = { 0 };

  g_array_sort (sorted, compare_gains);

  const TdmFloorStep *median = &g_array_index (sorted, TdmFloorStep, sorted->len / 2);
  TdmAmount usual = tdm_amount_subtract (median->after, median->before);

  for (guint i = 0; i < steps->len; i++)
    {
      TdmFloorStep *step = &g_array_index (steps, TdmFloorStep, i);
      TdmAmount excess = tdm_amount_subtract (tdm_amount_subtract (step->after, step->before), usual);

      step->before = tdm_amount_subtract (step->before, left_out);
      if (excess.count > LOAD_AMONG_STEPS * usual.count)
        {
          left_out.count += excess.count;
          left_out.bytes += MAX (excess.bytes, 0);
        }
      step->after = tdm_amount_subtract (step->after, left_out);
    }
}

/* A cache that is limited in its bytes can still gain members, by holding smaller ones. */
static bool
still_gains_bytes (const TdmFloor *floor, const TdmRounds *rounds)
{
  g_autoptr (GArray) steps = list_steps (floor, get_bytes);
  double n_blind = drop_final_climb (steps, floor, rounds, get_bytes);
  Steps play = get_steps_in_play (get_steps (steps), rounds);

  return play.length >= 2 && !has_stopped (play, rounds, n_blind);
}

static TdmGrowthVerdict
judge_floor (const TdmFloor *floor, const TdmRounds *rounds)
{
  g_autoptr (GArray) steps = list_steps (floor, get_count);
  double n_blind = drop_final_climb (steps, floor, rounds, get_count);

  level_loads (steps);

  TdmGrowthReason reason = find_objection (get_steps (steps), rounds, n_blind);

  if (reason == TDM_REASON_NONE && floor->has_bytes && !still_gains_bytes (floor, rounds))
    reason = TDM_REASON_STOPPED;
  if (reason != TDM_REASON_NONE)
    return (TdmGrowthVerdict){ .reason = reason };
  return make_verdict (TDM_GROWTH_LEAK, get_steps (steps), rounds);
}

/* A level that frees all but a few of its members falls by far more than it leaks, so its whole floor lies
 * within a final climb. The members that have outlived every other still show the leak. */
static TdmGrowthVerdict
judge_oldest_members (const GArray *lifetimes, const TdmFloor *floor, const TdmRounds *rounds)
{
  uint32_t n_blind = (uint32_t) ceil (TURNOVER_MARGIN * floor->longest_life);

  if (n_blind == 0 || n_blind > LEAST_STRETCH * floor->n_rounds)
    return (TdmGrowthVerdict){ 0 };

  uint32_t last_round = floor->n_rounds - 1 - n_blind;
  g_autoptr (GArray) oldest = g_array_new (FALSE, FALSE, sizeof (TdmLifetime));

  for (guint i = 0; i < lifetimes->len; i++)
    {
      const TdmLifetime *member = &g_array_index (lifetimes, TdmLifetime, i);

      if (member->span.from <= rounds->ends[last_round]
          && member->span.to > rounds->ends[floor->n_rounds - 1])
        g_array_append_vals (oldest, member, 1);
    }

  g_autoptr (TdmFloor) own = tdm_floor_new (oldest, rounds);
  Steps steps = get_steps (own->steps);

  if (own->has_bytes != floor->has_bytes || find_objection (steps, rounds, n_blind) != TDM_REASON_NONE)
    return (TdmGrowthVerdict){ 0 };

  /* In a full cache, the members that are used most stay too, but only in the place of others. */
  Steps play = get_steps_in_play (steps, rounds);
  TdmAmount stayed = tdm_amount_subtract (get_last (play)->after, play.items[0].after);
  TdmAmount gained =
      tdm_amount_subtract (tdm_floor_get (floor, floor->n_rounds - 1 - floor->longest_life),
                           tdm_floor_get (floor, play.items[0].round + get_stretch (play) / 2));

  if (4 * gained.count < stayed.count)
    return (TdmGrowthVerdict){ 0 };
  return make_verdict (TDM_GROWTH_LEAK, steps, rounds);
}

static int64_t
find_largest_lasting_fall (const TdmFloor *floor)
{
  int64_t highest = 0;
  int64_t fall = 0;

  for (uint32_t part = 0; part < floor->n_parts; part++)
    {
      highest = MAX (highest, floor->parts[part].low.bytes);
      fall = MAX (fall, highest - floor->parts[part].low.bytes);
    }
  return fall;
}

/* Whether the set ends by turning over at one level, of its bytes or of its count, which it reached with most
 * of its @gain. */
static bool
shows_bound (const TdmFloor *floor, int64_t gain, int64_t lasting_fall)
{
  TdmAmount level = floor->parts[floor->n_parts - 1].low;
  uint32_t n_replacements = 0;

  for (uint32_t part = floor->n_parts; part-- > 0;)
    {
      TdmAmount shortfall = tdm_amount_subtract (level, floor->parts[part].low);

      if (shortfall.bytes > lasting_fall
          && (shortfall.count > 1 || shortfall.bytes > gain / BOUND_DRIFT_PARTS))
        break;
      if (floor->parts[part].has_end)
        n_replacements++;
    }
  return n_replacements >= BOUND_REPLACEMENTS;
}

static TdmGrowthVerdict
judge_rise (const TdmFloor *floor, const TdmRounds *rounds, uint64_t least_rise)
{
  g_autoptr (GArray) array = list_steps (floor, get_bytes);
  Steps steps = get_steps (array);
  Steps play = get_steps_in_play (steps, rounds);

  /* Slices of time cannot tell play from loading. */
  if (rounds->source == TDM_ROUNDS_TIME || play.length < 2)
    return (TdmGrowthVerdict){ 0 };

  /* What comes in the last part may be a level that has only begun. */
  int64_t gain = floor->parts[floor->n_parts - 1].low.bytes - play.items[0].before.bytes;
  int64_t lasting_fall = find_largest_lasting_fall (floor);
  bool goes_on = tdm_floor_find_part (floor, get_last (play)->round) == floor->n_parts - 1;
  bool is_one_load = count_separate_steps (steps, rounds) < 2 && !goes_on;

  if (gain < (int64_t) least_rise || gain <= 2 * lasting_fall || is_one_load
      || shows_bound (floor, gain, lasting_fall))
    return (TdmGrowthVerdict){ 0 };

  TdmGrowthVerdict verdict = make_verdict (TDM_GROWTH_RISE, steps, rounds);

  verdict.gain = tdm_amount_subtract (get_last (play)->after, play.items[0].before);
  return verdict;
}

TdmGrowthVerdict
tdm_judge_growth (const GArray *lifetimes, const TdmRounds *rounds, uint64_t least_rise)
{
  g_autoptr (TdmFloor) floor = tdm_floor_new (lifetimes, rounds);
  TdmGrowthVerdict verdict = judge_floor (floor, rounds);
  TdmGrowthReason reason = verdict.reason;

  if (verdict.growth == TDM_GROWTH_QUIET)
    verdict = judge_oldest_members (lifetimes, floor, rounds);
  if (verdict.growth == TDM_GROWTH_LEAK)
    return verdict;

  verdict = judge_rise (floor, rounds, least_rise);
  verdict.reason = reason;
  return verdict;
}

void
tdm_growth_verdict_clear (TdmGrowthVerdict *self)
{
  g_clear_pointer (&self->step_rounds, g_array_unref);
}
