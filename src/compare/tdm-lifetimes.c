/* SPDX-License-Identifier: MIT */

#include "tdm-lifetimes.h"

#define PREFETCH_DISTANCE 16

TdmSweep
tdm_sweep_new (const GArray *lifetimes, TdmInstant last)
{
  TdmSweep self = { .lifetimes = lifetimes, .last = last, .ends = tdm_try_new (TdmPair, lifetimes->len) };

  tdm_need_memory (self.ends != NULL);
  for (guint i = 0; i < lifetimes->len; i++)
    {
      TdmInstant end = g_array_index (lifetimes, TdmLifetime, i).span.to;

      if (end <= last)
        self.ends[self.n_ends++] = (TdmPair){ .key = end, .value = i };
    }
  tdm_sort_pairs (self.ends, self.n_ends);
  return self;
}

/* Whether the next end comes before a start at that @instant. */
static bool
ends_first (const TdmSweep *self, TdmInstant instant)
{
  const TdmPair *end = &self->ends[self->next_end];

  if (end->key != instant)
    return end->key < instant;
  return (self->next_end > 0 && end[-1].key == instant)
         || (self->next_end + 1 < self->n_ends && end[1].key == instant);
}

bool
tdm_sweep_next (TdmSweep *self)
{
  const TdmLifetime *lifetimes = (const TdmLifetime *) self->lifetimes->data;
  bool has_start =
      self->next_start < self->lifetimes->len && lifetimes[self->next_start].span.from <= self->last;
  bool has_end = self->next_end < self->n_ends;

  if (has_end && (!has_start || ends_first (self, lifetimes[self->next_start].span.from)))
    {
      __builtin_prefetch (
          &lifetimes[self->ends[MIN (self->next_end + PREFETCH_DISTANCE, self->n_ends - 1)].value]);
      self->ended = &lifetimes[self->ends[self->next_end++].value];
      self->instant = self->ended->span.to;
      self->held.count--;
      self->held.bytes -= (int64_t) self->ended->size;
      return true;
    }
  if (!has_start)
    return false;

  const TdmLifetime *started = &lifetimes[self->next_start++];

  self->ended = NULL;
  self->instant = started->span.from;
  self->held.count++;
  self->held.bytes += (int64_t) started->size;
  return true;
}

void
tdm_sweep_clear (TdmSweep *self)
{
  g_clear_pointer (&self->ends, g_free);
}

TdmAmount
tdm_lifetimes_find_highest (const GArray *lifetimes, TdmInstant last, TdmInstant *instant)
{
  g_auto (TdmSweep) sweep = tdm_sweep_new (lifetimes, last);
  TdmAmount highest = { 0 };

  while (tdm_sweep_next (&sweep))
    {
      /* Nothing is held between the changes of one instant. */
      if (sweep.next_end < sweep.n_ends && sweep.ends[sweep.next_end].key == sweep.instant)
        continue;

      bool is_largest = sweep.held.bytes > highest.bytes
                        || (sweep.held.bytes == highest.bytes && sweep.held.count > highest.count);

      if (is_largest && instant != NULL)
        *instant = sweep.instant;
      highest.count = MAX (highest.count, sweep.held.count);
      highest.bytes = MAX (highest.bytes, sweep.held.bytes);
    }
  return highest;
}
