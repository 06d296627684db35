/* SPDX-License-Identifier: MIT */

/* The leak detector's measure and verdict, on plain arrays. Round n is instants 10n + 1 to 10n + 10. */

#include "growth/tdm-verdict.h"

#define MIB (UINT64_C (1) << 20)
#define PER_ROUND 10
#define SEEDS 200
#define LEAST_RISE (8 * MIB)

typedef struct
{
  GRand *random;
  uint32_t n_rounds;
  GArray *lifetimes;
  GArray *alive; /* places (guint) in @lifetimes, the oldest first */
  uint32_t round;
  uint32_t step; /* within the round */
} Run;

static Run
run_new (uint32_t seed, uint32_t n_rounds)
{
  return (Run){ .random = g_rand_new_with_seed (seed),
                .n_rounds = n_rounds,
                .lifetimes = g_array_new (FALSE, FALSE, sizeof (TdmLifetime)),
                .alive = g_array_new (FALSE, FALSE, sizeof (guint)) };
}

static void
run_clear (Run *self)
{
  g_rand_free (self->random);
  g_array_unref (self->lifetimes);
  g_array_unref (self->alive);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Run, run_clear)

static uint32_t
pick (const Run *self, uint32_t least, uint32_t most)
{
  return g_rand_int_range (self->random, (int32_t) least, (int32_t) most + 1);
}

/* A round between two percentages of the run. */
static uint32_t
pick_round (const Run *self, uint32_t least, uint32_t most)
{
  return pick (self, MAX (self->n_rounds * least / 100, 1), self->n_rounds * most / 100);
}

static bool
next_round (Run *self)
{
  self->step = 0;
  return ++self->round < self->n_rounds;
}

static TdmInstant
tick (Run *self)
{
  self->step = MIN (self->step + 1, PER_ROUND);
  return self->round * PER_ROUND + self->step;
}

static void
make (Run *self, uint32_t count, uint64_t size)
{
  TdmLifetime lifetime = { .span = { .from = tick (self), .to = TDM_NEVER }, .size = size };

  for (uint32_t i = 0; i < count; i++)
    {
      g_array_append_val (self->alive, self->lifetimes->len);
      g_array_append_val (self->lifetimes, lifetime);
    }
}

/* Ends @count of those alive, from the @first oldest on. */
static void
drop (Run *self, guint first, guint count)
{
  TdmInstant now = tick (self);

  for (guint i = first; i < first + count; i++)
    g_array_index (self->lifetimes, TdmLifetime, g_array_index (self->alive, guint, i)).span.to = now;
  g_array_remove_range (self->alive, first, count);
}

/* Of the rounds from @first up to @end. */
static TdmRounds *
rounds_new (uint32_t first, uint32_t end)
{
  TdmRounds *rounds = g_new0 (TdmRounds, 1);

  rounds->source = TDM_ROUNDS_FRAMES;
  rounds->count = end - first;
  rounds->n_loading = MAX (rounds->count / 5, 1);
  rounds->ends = g_new (TdmInstant, rounds->count);
  for (uint32_t i = 0; i < rounds->count; i++)
    rounds->ends[i] = (first + i + 1) * PER_ROUND;
  return rounds;
}

static TdmGrowth
judge_part (const Run *self, uint32_t first, uint32_t end)
{
  g_autoptr (TdmRounds) rounds = rounds_new (first, end);
  g_auto (TdmGrowthVerdict) verdict = tdm_judge_growth (self->lifetimes, rounds, LEAST_RISE);

  return verdict.growth;
}

/* Plots. Each plays a whole run. */

static void
leak_steadily (Run *self)
{
  uint32_t period = pick_round (self, 0, 12);
  uint32_t start = pick_round (self, 0, 45);

  make (self, pick (self, 0, 1) * pick (self, 1, 500), MIB);
  while (next_round (self))
    if (self->round >= start && (self->round - start) % period == 0)
      make (self, 1, MIB);
}

static void
leak_beside_one_load (Run *self)
{
  uint32_t period = pick_round (self, 0, 5);
  uint32_t load = pick_round (self, 5, 95);

  while (next_round (self))
    {
      if (self->round % period == 0)
        make (self, 1, MIB);
      if (self->round == load)
        make (self, pick (self, 20, 500), MIB);
    }
}

static void
leak_at_random (Run *self)
{
  uint32_t period = pick_round (self, 0, 3);

  while (next_round (self))
    if (pick (self, 1, period) == 1)
      make (self, 1, pick (self, 1, 8) * MIB);
}

static void
leak_in_uneven_bursts (Run *self)
{
  for (uint32_t next = pick_round (self, 0, 10); next_round (self);)
    if (self->round == next)
      {
        make (self, pick (self, 1, 10), MIB);
        next += pick_round (self, 4, 18);
      }
}

static void
leak_and_dip_once (Run *self)
{
  uint32_t period = pick_round (self, 0, 6);
  uint32_t dip = pick_round (self, 25, 90);

  while (next_round (self))
    {
      if (self->round % period == 0)
        make (self, 1, MIB);
      if (self->round == dip)
        drop (self, 0, 1 + self->alive->len / pick (self, 6, 20));
    }
}

static void
leak_among_turnover (Run *self)
{
  uint32_t n_kept = 0;
  uint32_t pool = pick (self, 2, 40);
  uint32_t period = pick_round (self, 0, 3);

  while (next_round (self))
    {
      make (self, 1, MIB);
      if (self->alive->len - n_kept > pool && self->round % (period + 1) == 0)
        n_kept++;
      else if (self->alive->len - n_kept > pool)
        drop (self, n_kept, 1);
    }
}

static void
play_levels (Run *self, uint32_t n_lost, uint32_t growth)
{
  uint32_t length = pick_round (self, 5, 13);
  uint32_t n_kept = 0;

  for (uint32_t level = 0; next_round (self);)
    if (self->round % length == 1)
      {
        n_kept += level > 0 ? n_lost : 0;
        drop (self, n_kept, self->alive->len - n_kept);
        make (self, pick (self, 20, 60) + growth * level++, MIB);
      }
}

static void
leak_a_little_of_each_level (Run *self)
{
  play_levels (self, pick (self, 1, 3), 0);
}

static void
fall_behind (Run *self)
{
  uint32_t period = pick (self, 3, 20);

  while (next_round (self))
    {
      make (self, 1, MIB);
      if (self->round % period != 0 && self->alive->len > 1)
        drop (self, 0, 1);
    }
}

static void
leak_and_free_before_the_last_frame (Run *self)
{
  while (next_round (self))
    if (self->round < self->n_rounds - 2)
      make (self, 1, MIB);
    else
      drop (self, 0, self->alive->len);
}

static void
grow_between (Run *self, uint32_t first, uint32_t last)
{
  while (next_round (self))
    if (self->round >= first && self->round <= last)
      make (self, 1, 4 * MIB);
}

static void
grow_at_the_end (Run *self)
{
  grow_between (self, pick_round (self, 75, 92), self->n_rounds);
}

static void
grow_then_idle (Run *self)
{
  grow_between (self, 0, pick_round (self, 26, 90));
}

static void
grow_three_times (Run *self)
{
  uint32_t period = pick_round (self, 26, 30);

  while (next_round (self))
    if (self->round % period == 0)
      make (self, 1, 64 * MIB);
}

static void
keep_doubling (Run *self)
{
  uint64_t size = MIB;
  uint32_t next = pick_round (self, 1, 3);

  make (self, 1, size);
  while (next_round (self))
    if (self->round == next)
      {
        size *= 2;
        next *= 2;
        make (self, 1, size);
        drop (self, 0, 1);
      }
}

static void
regrow_one_buffer (Run *self)
{
  uint32_t period = pick_round (self, 0, 5);

  make (self, 1, MIB);
  while (next_round (self))
    if (self->round % period == 0)
      {
        make (self, 1, self->round * MIB);
        drop (self, 0, 1);
      }
}

static void
fill_a_budget_of_bytes (Run *self)
{
  uint64_t budget = pick_round (self, 5, 88) * 4 * MIB;
  uint64_t held = 0;

  while (next_round (self))
    {
      uint64_t size = pick (self, 1, 7) * MIB;

      for (held += size; held > budget; drop (self, 0, 1))
        held -= g_array_index (self->lifetimes, TdmLifetime, g_array_index (self->alive, guint, 0)).size;
      make (self, 1, size);
    }
}

static void
load_twice (Run *self)
{
  uint32_t second = pick_round (self, 25, 85);
  uint32_t length = pick_round (self, 1, 12);

  while (next_round (self))
    if (self->round < length || (self->round >= second && self->round < second + length))
      make (self, 1, MIB);
}

static void
fill_on_first_use (Run *self)
{
  uint32_t n_items = pick (self, 40, 400);
  uint32_t mean_wait = pick_round (self, 10, 40);

  while (next_round (self))
    for (uint32_t n_missing = n_items - self->alive->len; n_missing > 0; n_missing--)
      if (pick (self, 1, mean_wait) == 1)
        make (self, 1, MIB);
}

static void
fill_then_evict (Run *self)
{
  uint32_t period = pick (self, 1, 5);
  uint32_t capacity = pick_round (self, 5, 90) / period;
  bool is_in_order = pick (self, 0, 1) == 0;

  while (next_round (self))
    if (self->round % period == 0)
      {
        if (self->alive->len > capacity)
          drop (self, is_in_order ? 0 : pick (self, 0, capacity), 1);
        make (self, 1, pick (self, 1, 4) * MIB);
      }
}

/* What is used most stays for good, in the place of something that is not. */
static void
keep_the_favorites (Run *self)
{
  uint32_t capacity = pick (self, 30, 60);
  uint32_t period = pick_round (self, 4, 8);

  while (next_round (self))
    {
      if (self->alive->len >= capacity)
        drop (self, self->round / period, 1);
      make (self, 1, MIB);
    }
}

static void
flush (Run *self)
{
  uint32_t period = pick_round (self, 5, 55);

  while (next_round (self))
    {
      make (self, 1, MIB);
      if (self->round % period == 0)
        drop (self, 0, self->alive->len);
    }
}

static void
stream (Run *self)
{
  uint32_t longest = pick_round (self, 2, 15);

  while (next_round (self))
    {
      make (self, pick (self, 0, 2), pick (self, 1, 8) * MIB);
      for (guint i = self->alive->len; i-- > 0;)
        if (pick (self, 1, longest / 2 + 1) == 1
            && g_array_index (self->lifetimes, TdmLifetime, g_array_index (self->alive, guint, i)).span.from
                   <= self->round * PER_ROUND)
          drop (self, i, 1);
    }
}

static void
play_ever_larger_levels (Run *self)
{
  play_levels (self, 0, pick (self, 0, 20));
}

static void
load (Run *self)
{
  grow_between (self, 0, pick_round (self, 1, 19));
}

static void
resize_both_ways (Run *self)
{
  uint32_t period = pick_round (self, 3, 8);

  make (self, 1, 32 * MIB);
  while (next_round (self))
    if (self->round % period == 0)
      {
        make (self, 1, (self->round / period % 2 == 0 ? pick (self, 48, 64) : pick (self, 8, 24)) * MIB);
        drop (self, 0, 1);
      }
}

typedef struct
{
  const char *name;
  void (*play) (Run *self);
  TdmGrowth least;
  TdmGrowth most;
  /* Some runs look like those of another plot: a leak at random may slow down by chance, and a late dip is
   * what a full cache does. No rule could get all of those right. */
  uint32_t percent_right;
} Plot;

#define PLOT(function, low, high, percent)                                                                   \
  {                                                                                                          \
    .name = #function, .play = (function), .least = TDM_GROWTH_##low, .most = TDM_GROWTH_##high,             \
    .percent_right = (percent)                                                                               \
  }

static const Plot plots[] = {
  PLOT (leak_steadily, LEAK, LEAK, 100),
  PLOT (leak_beside_one_load, LEAK, LEAK, 100),
  PLOT (leak_at_random, LEAK, LEAK, 90),
  PLOT (leak_in_uneven_bursts, LEAK, LEAK, 90),
  PLOT (leak_and_dip_once, LEAK, LEAK, 95),
  PLOT (leak_among_turnover, LEAK, LEAK, 100),
  PLOT (leak_a_little_of_each_level, LEAK, LEAK, 100),
  PLOT (fall_behind, LEAK, LEAK, 100),
  PLOT (leak_and_free_before_the_last_frame, LEAK, LEAK, 100),
  PLOT (grow_at_the_end, RISE, RISE, 100),
  PLOT (grow_then_idle, RISE, RISE, 100),
  PLOT (grow_three_times, RISE, RISE, 100),
  PLOT (keep_doubling, RISE, RISE, 100),
  PLOT (regrow_one_buffer, RISE, RISE, 100),
  PLOT (fill_a_budget_of_bytes, QUIET, QUIET, 98),
  PLOT (load_twice, QUIET, RISE, 100),
  PLOT (fill_on_first_use, QUIET, RISE, 95),
  PLOT (fill_then_evict, QUIET, QUIET, 98),
  PLOT (keep_the_favorites, QUIET, QUIET, 100),
  PLOT (flush, QUIET, QUIET, 100),
  PLOT (stream, QUIET, QUIET, 99),
  PLOT (play_ever_larger_levels, QUIET, QUIET, 100),
  PLOT (load, QUIET, QUIET, 100),
  PLOT (resize_both_ways, QUIET, QUIET, 100),
};

static Run
play (void (*plot) (Run *), uint32_t seed)
{
  Run run = run_new (seed, 0);

  run.n_rounds = pick (&run, 300, 1000);
  plot (&run);
  return run;
}

static void
test_plot (const void *data)
{
  const Plot *plot = data;
  uint32_t n_right = 0;

  for (uint32_t seed = 0; seed < SEEDS; seed++)
    {
      g_auto (Run) run = play (plot->play, seed);
      TdmGrowth growth = judge_part (&run, 0, run.n_rounds);

      /* A healthy run may get a warning by chance, but never an error. */
      if (plot->most == TDM_GROWTH_QUIET)
        g_assert_cmpint (growth, !=, TDM_GROWTH_LEAK);
      if (growth >= plot->least && growth <= plot->most)
        n_right++;
      else
        g_test_message ("Seed %u gives verdict %d", seed, growth);
    }
  if (n_right * 100 < SEEDS * plot->percent_right)
    g_test_fail_printf ("%u of %u are right", n_right, SEEDS);
}

static void
test_cutting_a_healthy_run (void)
{
  static void (*const healthy[]) (Run *) = { play_ever_larger_levels, resize_both_ways, keep_the_favorites,
                                             load };

  for (uint32_t seed = 0; seed < SEEDS; seed++)
    {
      g_auto (Run) run = play (healthy[seed % G_N_ELEMENTS (healthy)], seed);

      g_assert_cmpint (judge_part (&run, pick_round (&run, 0, 80), run.n_rounds), !=, TDM_GROWTH_LEAK);
      g_assert_cmpint (judge_part (&run, 0, pick_round (&run, 25, 100)), !=, TDM_GROWTH_LEAK);
    }
}

static void
test_marks_hide_nothing_and_invent_nothing (void)
{
  for (uint32_t seed = 0; seed < SEEDS; seed++)
    {
      const Plot *plot = &plots[seed % G_N_ELEMENTS (plots)];
      g_auto (Run) run = play (plot->play, seed);
      g_autoptr (TdmRounds) rounds = rounds_new (0, run.n_rounds);
      TdmGrowth unmarked = judge_part (&run, 0, run.n_rounds);

      rounds->n_marks = pick (&run, 1, 30);
      rounds->marks = g_new (uint32_t, rounds->n_marks);
      for (uint32_t i = 0; i < rounds->n_marks; i++)
        rounds->marks[i] = run.n_rounds * i / rounds->n_marks;

      g_auto (TdmGrowthVerdict) marked = tdm_judge_growth (run.lifetimes, rounds, LEAST_RISE);

      g_assert_cmpint (marked.growth, >=, unmarked);
      if (plot->most == TDM_GROWTH_QUIET)
        g_assert_cmpint (marked.growth, ==, unmarked);
    }
}

/* What is alive after an instant, by looking at every member. */
static int64_t
count_bytes (const GArray *lifetimes, TdmInstant instant)
{
  int64_t bytes = 0;

  for (guint i = 0; i < lifetimes->len; i++)
    {
      const TdmLifetime *member = &g_array_index (lifetimes, TdmLifetime, i);

      if (member->span.from <= instant && instant < member->span.to)
        bytes += (int64_t) member->size;
    }
  return bytes;
}

static void
test_the_floor_is_the_least_from_then_on (void)
{
  for (uint32_t seed = 0; seed < SEEDS; seed++)
    {
      g_auto (Run) run = run_new (seed, 30);

      do
        for (uint32_t n = pick (&run, 0, 4); n > 0; n--)
          if (run.alive->len > 0 && pick (&run, 0, 4) < 2)
            drop (&run, pick (&run, 0, run.alive->len - 1), 1);
          else
            make (&run, 1, pick (&run, 1, 9));
      while (next_round (&run));

      g_autoptr (TdmRounds) rounds = rounds_new (0, run.n_rounds);
      g_autoptr (TdmFloor) floor = tdm_floor_new (run.lifetimes, rounds);
      int64_t least = INT64_MAX;

      for (TdmInstant instant = run.n_rounds * PER_ROUND; instant >= PER_ROUND; instant--)
        {
          least = MIN (least, count_bytes (run.lifetimes, instant));
          if (instant % PER_ROUND == 0)
            g_assert_cmpint (tdm_floor_get (floor, instant / PER_ROUND - 1).bytes, ==, least);
        }
    }
}

static void
test_the_rate_is_the_programs (void)
{
  for (uint32_t period = 1; period < 60; period += 7)
    {
      g_auto (Run) run = run_new (period, 1000);

      make (&run, 300, 4 * MIB);
      while (next_round (&run))
        if (run.round >= 500 && run.round % period == 0)
          make (&run, run.round / period == 800 / period ? 200 : 3, MIB);

      g_autoptr (TdmRounds) rounds = rounds_new (0, run.n_rounds);
      g_auto (TdmGrowthVerdict) verdict = tdm_judge_growth (run.lifetimes, rounds, LEAST_RISE);

      g_assert_cmpint (verdict.growth, ==, TDM_GROWTH_LEAK);
      g_assert_cmpuint (verdict.rate.n_rounds, ==, (uint64_t) verdict.rate.n_steps * period);
      g_assert_cmpuint (verdict.rate.gain.bytes, ==, 3 * MIB * verdict.rate.n_steps);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (plots); i++)
    {
      g_autofree char *path = g_strconcat ("/growth/plot/", plots[i].name, NULL);

      g_test_add_data_func (path, &plots[i], test_plot);
    }
  g_test_add_func ("/growth/cutting", test_cutting_a_healthy_run);
  g_test_add_func ("/growth/marks", test_marks_hide_nothing_and_invent_nothing);
  g_test_add_func ("/growth/floor", test_the_floor_is_the_least_from_then_on);
  g_test_add_func ("/growth/rate", test_the_rate_is_the_programs);
  return g_test_run ();
}
