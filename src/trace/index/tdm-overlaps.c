/* SPDX-License-Identifier: MIT */

#include "index/tdm-overlaps.h"

#include "index/tdm-coverage.h"
#include "tdm-sort.h"

#define PREFETCH_DISTANCE 12
#define FEW 8
#define LEAVES_IN_CACHE 2048
#define STEPS_BETWEEN_CHECKS 4096

/* A range, between two of the distinct edges. */
typedef struct
{
  uint32_t edges[2];
  TdmInstant from;
  uint32_t level;
} Entry;

typedef struct
{
  const TdmOverlaps *overlaps;
  size_t length;
  Entry *entries;
  TdmPair *endings; /* the instant at which each ends, and its number */
  TdmCoverage coverage;
  uint64_t reported[TDM_MAX_OVERLAP_LEVELS];
} Sweep;

static bool
prepare (Sweep *self)
{
  tdm_autodiscard TdmPair *corners = tdm_try_new (TdmPair, 2 * self->length);
  tdm_autodiscard uint64_t *edges = tdm_try_new (uint64_t, 2 * self->length);
  size_t n_edges = 0;

  if (corners == NULL || edges == NULL)
    return false;
  for (uint32_t i = 0; i < self->length; i++)
    {
      const TdmLiveRange *live = &self->overlaps->ranges[i];

      self->entries[i] = (Entry){ .from = live->span.from, .level = live->level };
      self->endings[i] = (TdmPair){ .key = live->span.to, .value = i };
      corners[2 * (size_t) i] = (TdmPair){ .key = live->range.base, .value = 2 * i };
      corners[2 * (size_t) i + 1] = (TdmPair){ .key = tdm_range_end (live->range), .value = 2 * i + 1 };
    }
  tdm_sort_pairs (self->endings, self->length);
  tdm_sort_pairs (corners, 2 * self->length);
  for (size_t i = 0; i < 2 * self->length; i++)
    {
      if (i == 0 || corners[i].key != corners[i - 1].key)
        edges[n_edges++] = corners[i].key;
      self->entries[corners[i].value / 2].edges[corners[i].value % 2] = n_edges - 1;
    }
  return tdm_coverage_init (&self->coverage, edges, n_edges, self->overlaps->n_levels);
}

static void
cover (Sweep *self, const Entry *entry, const Entry *next, int change)
{
  if (self->coverage.leaves > LEAVES_IN_CACHE)
    tdm_coverage_prefetch (&self->coverage, next->edges[0], next->edges[1], next->level);
  tdm_coverage_update (&self->coverage, entry->edges[0], entry->edges[1], entry->level, change);
}

/* The entry that ends @ended-th, or the last to end. */
static const Entry *
get_ending (const Sweep *self, size_t ended)
{
  return &self->entries[self->endings[MIN (ended, self->length - 1)].value];
}

/* Appends what differs between the @bytes of each level and the @reported ones. */
static bool
report (const TdmOverlaps *overlaps, TdmInstant instant, const uint64_t *bytes, uint64_t *reported,
        TdmVector *changes)
{
  if (changes->capacity - changes->length < overlaps->n_levels
      && !tdm_vector_reserve (changes, overlaps->n_levels, sizeof (TdmAliasChange)))
    return false;
  for (size_t level = 0; level < overlaps->n_levels; level++)
    {
      if (bytes[level] != reported[level])
        ((TdmAliasChange *) changes->items)[changes->length++] = (TdmAliasChange){
          .instant = instant,
          .allocation = overlaps->allocation,
          .bytes = (int64_t) (bytes[level] - reported[level]),
          .tag = overlaps->tags[level],
        };
      reported[level] = bytes[level];
    }
  return true;
}

static inline TdmInstant
get_next_instant (const Sweep *self, size_t started, size_t ended)
{
  return MIN (started < self->length ? self->entries[started].from : TDM_NEVER,
              ended < self->length ? self->endings[ended].key : TDM_NEVER);
}

static bool
sweep (Sweep *self, TdmVector *changes, GCancellable *cancellable)
{
  for (size_t started = 0, ended = 0;
       (started + ended) % STEPS_BETWEEN_CHECKS != 0 || !g_cancellable_is_cancelled (cancellable);)
    {
      TdmInstant now = get_next_instant (self, started, ended);

      if (now == TDM_NEVER)
        break;
      if (self->endings[ended].key == now)
        {
          __builtin_prefetch (get_ending (self, ended + PREFETCH_DISTANCE));
          cover (self, get_ending (self, ended), get_ending (self, ended + 1), -1);
          ended++;
        }
      else
        {
          cover (self, &self->entries[started], &self->entries[MIN (started + 1, self->length - 1)], +1);
          started++;
        }
      if (get_next_instant (self, started, ended) == now)
        continue;

      uint64_t bytes[TDM_MAX_OVERLAP_LEVELS];

      for (size_t level = 0; level < self->overlaps->n_levels; level++)
        bytes[level] = tdm_coverage_get (&self->coverage, level);
      if (!report (self->overlaps, now, bytes, self->reported, changes))
        return false;
    }
  return true;
}

/* @live is in order of address. A level has what it and those below cover, less what those cover. */
static void
share_out (const TdmLiveRange *live, size_t n_live, size_t n_levels, uint64_t *bytes)
{
  uint64_t below = 0;

  for (size_t level = 0; level < n_levels; level++)
    {
      uint64_t covered = 0;

      for (uint64_t i = 0, reach = 0; i < n_live; i++)
        if (live[i].level <= level && tdm_range_end (live[i].range) > reach)
          {
            covered += tdm_range_end (live[i].range) - MAX (reach, live[i].range.base);
            reach = tdm_range_end (live[i].range);
          }
      bytes[level] = covered - below;
      below = covered;
    }
}

/* A frame's transient targets are only a few at a time, which needs no tree. Returns false if there are more,
 * or when out of memory. */
static bool
sweep_few (const TdmOverlaps *self, TdmVector *changes)
{
  const TdmLiveRange *next = self->ranges;
  const TdmLiveRange *end = next + self->n_ranges;
  TdmLiveRange live[FEW];
  size_t n_live = 0;
  uint64_t bytes[TDM_MAX_OVERLAP_LEVELS];
  uint64_t reported[TDM_MAX_OVERLAP_LEVELS];

  memset (reported, 0, self->n_levels * sizeof *reported);
  for (TdmInstant now = next->span.from; now != TDM_NEVER;)
    {
      size_t before = n_live;

      n_live = 0;
      for (size_t i = 0; i < before; i++)
        if (live[i].span.to != now)
          live[n_live++] = live[i];
      for (; next < end && next->span.from == now; next++)
        {
          size_t place = n_live++;

          if (place == FEW)
            return false;
          for (; place > 0 && live[place - 1].range.base > next->range.base; place--)
            live[place] = live[place - 1];
          live[place] = *next;
        }
      share_out (live, n_live, self->n_levels, bytes);
      if (!report (self, now, bytes, reported, changes))
        return false;
      now = next < end ? next->span.from : TDM_NEVER;
      for (size_t i = 0; i < n_live; i++)
        now = MIN (now, live[i].span.to);
    }
  return true;
}

bool
tdm_overlaps_resolve (const TdmOverlaps *self, TdmVector *changes, GCancellable *cancellable)
{
  size_t length = changes->length;

  if (sweep_few (self, changes))
    return true;
  changes->length = length;

  tdm_autodiscard Entry *entries = tdm_try_new (Entry, self->n_ranges);
  tdm_autodiscard TdmPair *endings = tdm_try_new (TdmPair, self->n_ranges);
  Sweep state = { .overlaps = self, .length = self->n_ranges, .entries = entries, .endings = endings };
  bool done = entries != NULL && endings != NULL && prepare (&state) && sweep (&state, changes, cancellable);

  tdm_coverage_clear (&state.coverage);
  return done;
}
