/* SPDX-License-Identifier: MIT */

#include "tdm-rise.h"

/* Fewer could be a few things that each came once. Moments that the user chose are meant to look alike. */
#define LEAST_STEPS 4
#define LEAST_CHOSEN_STEPS 3
/* These are shares of the run: how long a rise lasts at least, the pause at its end that always and never
 * passes, and the start after which it may be the refill of something flushed. */
#define LEAST_LENGTH 0.3
#define SHORT_PAUSE 0.12
#define LONG_PAUSE 0.36
#define LATE_START 0.3
/* How much slower it may get before it counts as levelling off. */
#define SLOWING 4
#define LEAST_TIMED_SECONDS 1

/* What happens to a set in each part of a run. Place 0 is what came before it. */
typedef struct
{
  uint32_t staying[TDM_RUN_PARTS + 2]; /* born then, and still there at the end */
  uint32_t floors[TDM_RUN_PARTS + 2];  /* the least that live at any time from the part's end on */
  uint32_t highs[TDM_RUN_PARTS + 2];
  uint32_t lows[TDM_RUN_PARTS + 2];
} Profile;

/* Where the steps of a rise lie, in parts. */
typedef struct
{
  uint32_t count;
  uint32_t first;
  uint32_t last;
  uint32_t longest_gap;
  uint32_t n_bursts;
} Steps;

static Steps
measure_steps (uint64_t parts)
{
  Steps steps = { __builtin_popcountll (parts), parts != 0 ? __builtin_ctzll (parts) + 1 : 0,
                  .n_bursts = __builtin_popcountll (parts & ~(parts << 1)) };

  for (steps.last = steps.first; parts != 0; parts &= parts - 1)
    {
      uint32_t part = __builtin_ctzll (parts) + 1;

      steps.longest_gap = MAX (steps.longest_gap, part - steps.last);
      steps.last = part;
    }
  return steps;
}

static uint32_t
count_needed_steps (const TdmRun *run)
{
  guint n_marks = run->trace->recorded_snapshots->len;
  /* A program that marks its rounds, and has only three, cannot show more. */
  bool has_few_rounds = n_marks == LEAST_CHOSEN_STEPS || n_marks == LEAST_CHOSEN_STEPS + 1;

  return run->is_chosen || has_few_rounds ? MIN (LEAST_CHOSEN_STEPS, run->n_parts) : LEAST_STEPS;
}

bool
tdm_run_may_show_rise (const TdmRun *run, uint64_t parts)
{
  Steps steps = measure_steps (parts);

  return steps.count >= count_needed_steps (run)
         && steps.last - steps.first + 1 >= LEAST_LENGTH * run->n_parts
         && run->n_parts - steps.last <= LONG_PAUSE * run->n_parts;
}

static TdmPair *
sort_deaths (const TdmLife *lives, size_t length, TdmInstant last, size_t *n_deaths)
{
  TdmPair *deaths = g_new (TdmPair, length + 1);

  *n_deaths = 0;
  for (size_t i = 0; i < length; i++)
    if (lives[i].span.to <= last)
      deaths[(*n_deaths)++] = (TdmPair){ lives[i].span.to, i };
  tdm_sort_pairs (deaths, *n_deaths);
  deaths[*n_deaths].key = TDM_NEVER;
  return deaths;
}

TdmHigh
tdm_lives_find_high (const TdmLife *lives, size_t length, TdmInstant last)
{
  size_t n_deaths;
  g_autofree TdmPair *deaths = sort_deaths (lives, length, last, &n_deaths);
  TdmHigh high = { 0 };
  uint64_t bytes = 0;

  for (size_t born = 0, dead = 0; born < length && lives[born].span.from <= last;)
    {
      TdmInstant now = lives[born].span.from;

      for (; born < length && lives[born].span.from == now; born++)
        bytes += lives[born].size;
      for (; deaths[dead].key <= now; dead++)
        bytes -= lives[deaths[dead].value].size;
      high = (TdmHigh){ MAX (high.count, born - dead), MAX (high.bytes, bytes),
                        born - dead > high.count ? now : high.at };
    }
  return high;
}

static void
draw_profile (Profile *self, const TdmLife *lives, size_t length, const TdmRun *run, TdmInstant at)
{
  size_t n_deaths;
  g_autofree TdmPair *deaths = sort_deaths (lives, length, at, &n_deaths);
  uint32_t ends[TDM_RUN_PARTS + 1];
  size_t born = 0;
  size_t dead = 0;

  for (uint32_t part = 0; part <= run->n_parts; part++)
    {
      self->highs[part] = self->lows[part] = born - dead;
      for (;;)
        {
          TdmInstant now = MIN (born < length ? lives[born].span.from : TDM_NEVER, deaths[dead].key);

          if (now > MIN (run->edges[part], at))
            break;
          for (; born < length && lives[born].span.from == now; born++)
            self->staying[part] += lives[born].span.to > at;
          while (deaths[dead].key == now)
            dead++;
          self->highs[part] = MAX (self->highs[part], born - dead);
          self->lows[part] = MIN (self->lows[part], born - dead);
        }
      ends[part] = born - dead;
    }
  self->floors[run->n_parts] = ends[run->n_parts];
  for (uint32_t part = run->n_parts; part-- > 0;)
    self->floors[part] = MIN (self->floors[part + 1], self->lows[part + 1]);
}

/* The most that the set falls in the parts from @first to @last. */
static uint32_t
find_deepest_fall (const Profile *self, uint32_t first, uint32_t last)
{
  uint32_t highest = 0;
  uint32_t fall = 0;

  for (uint32_t part = first; part <= last; part++)
    {
      fall = MAX (fall, highest - MIN (highest, self->lows[part]));
      highest = MAX (highest, self->highs[part]);
    }
  return fall;
}

/* A rise slows down if its last third has far fewer steps or members than the middle one. */
static bool
slows_down (const uint32_t *gains, Steps steps, uint32_t n_parts)
{
  uint32_t third = (n_parts - steps.first + 1) / 3;
  uint64_t members[3] = { 0 };

  if (third < 2 * steps.longest_gap)
    return false;
  for (uint32_t part = n_parts; part > MAX (n_parts - 3 * third, steps.first); part--)
    members[(n_parts - part) / third] += gains[part];
  return members[0] * SLOWING < members[1]
         || (members[0] * SLOWING < members[2] && members[0] * 3 < members[1] * 2);
}

/* The rise is over once the pause after it is longer than its pace explains. A load at the start is no part
 * of that. */
static bool
has_levelled_off (uint64_t parts, const TdmRun *run)
{
  Steps steps = measure_steps (parts);
  Steps later = measure_steps (parts & (parts - 1));
  double pace = (double) (later.last - later.first) / MAX (later.count - 1, 1);
  double pause = run->n_parts - steps.last;

  if (run->is_chosen)
    return pause > MAX (later.longest_gap, SHORT_PAUSE * run->n_parts)
           || (pause > 0 && steps.count <= LEAST_CHOSEN_STEPS);
  return pause > MAX (SHORT_PAUSE * run->n_parts, MAX (2 * pace, 1.25 * later.longest_gap) + 1);
}

/* Each of a few loads can span two parts, so a step is a run of neighbouring ones. A long run is many steps.
 */
static uint32_t
count_separate_steps (uint64_t parts, const TdmRun *run)
{
  uint32_t count = 0;

  if (run->n_parts < TDM_RUN_PARTS / 2 || run->is_chosen)
    return __builtin_popcountll (parts);
  for (; parts != 0; count++)
    parts &= ~((parts & -parts) * 7);
  return count;
}

/* Without frames or submits, only a pause or a snapshot tells going round from loading. */
static bool
lasts (const TdmRun *run, Steps steps)
{
  const TdmTrace *trace = run->trace;

  return !run->is_timed || trace->recorded_snapshots->len >= LEAST_STEPS - 1 || trace->ticks_per_second == 0
         || run->ticks[steps.last] - run->ticks[steps.first - 1]
                >= (uint64_t) LEAST_TIMED_SECONDS * trace->ticks_per_second
         || (steps.count * 2 <= steps.last - steps.first + 1
             && steps.longest_gap * 2 <= steps.last - steps.first);
}

static bool
keeps_rising (const Profile *profile, const TdmRun *run, Steps *steps)
{
  uint32_t gains[TDM_RUN_PARTS + 2] = { 0 };
  uint64_t parts = 0;
  uint64_t gained = 0;
  uint64_t stayed = 0;

  for (uint32_t part = 1; part <= run->n_parts; part++)
    {
      gains[part] = MIN (profile->staying[part], profile->floors[part] - profile->floors[part - 1]);
      parts |= (uint64_t) (gains[part] > 0) << (part - 1);
    }
  *steps = measure_steps (parts);
  if (!tdm_run_may_show_rise (run, parts) || count_separate_steps (parts, run) < count_needed_steps (run)
      || has_levelled_off (parts, run) || slows_down (gains, *steps, run->n_parts) || !lasts (run, *steps))
    return false;
  /* In a set that turns over, the young outnumber what its floor gains by chance. */
  for (uint32_t part = steps->first + 1; part <= steps->first + (steps->last - steps->first) * 3 / 4; part++)
    {
      gained += gains[part];
      stayed += profile->staying[part];
    }
  if (gained * 3 < stayed * 2)
    return false;

  /* One that fell as far before, and not since, is filling up again. What stayed from the start does not date
   * it. */
  Steps later = measure_steps (parts & (parts - 1));
  uint32_t start = later.first - steps->first > LATE_START * run->n_parts ? later.first : steps->first;
  uint32_t flush = find_deepest_fall (profile, 0, start);

  return start <= LATE_START * run->n_parts
         || flush * 2 < profile->floors[run->n_parts] - profile->floors[start - 1]
         || find_deepest_fall (profile, start + 1, run->n_parts) * 2 >= flush;
}

static void
describe (TdmRise *rise, const TdmLife *lives, size_t length, TdmInstant since)
{
  rise->since = TDM_NEVER;
  for (size_t i = 0; i < length; i++)
    if (lives[i].span.from > since && lives[i].span.from <= rise->at && lives[i].span.to > rise->at)
      {
        rise->since = MIN (rise->since, lives[i].span.from);
        rise->until = lives[i].span.from;
        rise->n_staying++;
        rise->staying_bytes += lives[i].size;
        /* The first are often a load, and the last a level that has not ended. */
        if ((uint64_t) lives[i].span.from * 2 <= (uint64_t) rise->since + rise->at || rise->n_staying <= 2)
          rise->typical = lives[i].id;
      }
}

/* Parts are too coarse to tell close bursts apart. A pause is half of the one that most of the time is in. */
static uint32_t
count_bursts (const TdmRise *rise, const TdmLife *lives, size_t length, const uint64_t *instants)
{
  double whole = (double) (instants[rise->until] - instants[rise->since]);
  double usual = 0;
  uint32_t count = 1;

  for (int counts = 0; counts < 2 && whole > 0; counts++)
    for (size_t i = 0, last = rise->since; i < length && lives[i].span.from <= rise->until; i++)
      if (lives[i].span.from > last && lives[i].span.to > rise->at)
        {
          double pause = (double) (instants[lives[i].span.from] - instants[last]);

          usual += counts ? 0 : pause * pause / whole;
          count += counts && pause * 2 >= usual;
          last = lives[i].span.from;
        }
  return count;
}

bool
tdm_lives_leak (const TdmLife *lives, size_t length, const TdmRun *run, TdmRise *rise)
{
  size_t n_born = TDM_BISECT (i, length, lives[i].span.from <= tdm_run_get_end (run));
  Profile profile = { 0 };
  Steps steps;

  if (n_born == 0)
    return false;

  /* What is born in the last part may come after a teardown, so both ends are tried. */
  const TdmInstant ends[] = { MAX (lives[n_born - 1].span.from, run->teardown), run->teardown };

  for (size_t i = 0; i < 1u + (ends[0] != ends[1]); i++)
    {
      profile = (Profile){ 0 };
      draw_profile (&profile, lives, n_born, run, ends[i]);
      if (!keeps_rising (&profile, run, &steps))
        continue;
      *rise =
          (TdmRise){ ends[i],
                     .n_bursts = steps.count * 3 <= (steps.last - steps.first + 1) * 2 ? steps.n_bursts : 0 };
      describe (rise, lives, n_born, run->edges[steps.first - 1]);
      if (rise->n_bursts > 0)
        {
          uint32_t count = count_bursts (rise, lives, n_born, run->trace->instants);

          rise->n_bursts = MAX (rise->n_bursts, count);
        }
      return true;
    }
  return false;
}
