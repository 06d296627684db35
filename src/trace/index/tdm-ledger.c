/* SPDX-License-Identifier: MIT */

#include "index/tdm-ledger.h"

#include "tdm-parallel.h"
#include "tdm-sort.h"

TdmSums
tdm_totals_sum (const TdmTotals *self)
{
  TdmSums sums = { 0 };

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    {
      sums.allocations += self->heaps[heap].allocations;
      sums.virtual += self->heaps[heap].requested;
      sums.bound += self->heaps[heap].bound;
    }
  for (TdmUsage usage = 0; usage <= TDM_USAGE_HEAP; usage++)
    sums.resources += self->usages[usage].count;
  sums.own_resources = sums.resources - self->usages[TDM_USAGE_HEAP].count;
  sums.unbound = sums.virtual - sums.bound;
  return sums;
}

TdmTotals
tdm_totals_subtract (const TdmTotals *self, const TdmTotals *base)
{
  TdmTotals delta = *self;

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    {
      delta.heaps[heap].requested -= base->heaps[heap].requested;
      delta.heaps[heap].bound -= base->heaps[heap].bound;
      delta.heaps[heap].committed -= base->heaps[heap].committed;
      delta.heaps[heap].allocations -= base->heaps[heap].allocations;
      delta.heaps[heap].resources -= base->heaps[heap].resources;
    }
  for (TdmUsage usage = 0; usage <= TDM_USAGE_HEAP; usage++)
    {
      delta.usages[usage].count -= base->usages[usage].count;
      delta.usages[usage].bytes -= base->usages[usage].bytes;
    }
  return delta;
}

static inline void
apply (TdmTotals *totals, TdmChange change)
{
  if (change.account == TDM_ACCOUNT_COMMITTED)
    totals->heaps[change.heap].committed += change.bytes;
  else if (change.account == TDM_ACCOUNT_REQUESTED)
    {
      totals->heaps[change.heap].requested += change.bytes;
      totals->heaps[change.heap].allocations += change.count;
    }
  else
    {
      totals->usages[change.account].count += change.count;
      totals->usages[change.account].bytes += change.bytes;
      totals->heaps[change.heap].bound += change.bytes;
      totals->heaps[change.heap].resources += change.placed;
    }
}

/* @totals are those after the first @position changes, which are all that lie at or before @from. */
static inline TdmPeak
climb (const TdmLedger *self, TdmPeakKind kind, uint32_t heaps, const TdmTotals *totals, size_t position,
       uint64_t from, uint64_t to)
{
  int64_t requested = 0;
  int64_t bound = 0;

  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    if (heaps >> heap & 1)
      {
        requested += kind == TDM_PEAK_OF_REQUESTED ? totals->heaps[heap].requested : 0;
        bound += totals->heaps[heap].bound;
      }

  int64_t most_requested = requested;
  int64_t most_bound = bound;

  for (const TdmChange *change = self->changes + position;
       change < self->changes + self->length && change->ticks <= to; change++)
    {
      int64_t bytes = heaps >> change->heap & 1 ? change->bytes : 0;

      requested += change->account == TDM_ACCOUNT_REQUESTED && kind == TDM_PEAK_OF_REQUESTED ? bytes : 0;
      bound += change->account < TDM_N_USAGES ? bytes : 0;
      if ((requested > most_requested || (requested == most_requested && bound > most_bound))
          && tdm_change_ends_instant (change))
        {
          most_requested = requested;
          most_bound = bound;
          from = change->ticks;
        }
    }
  return (TdmPeak){ kind == TDM_PEAK_OF_REQUESTED ? most_requested : most_bound, from };
}

TdmPeak
tdm_ledger_find_peak (const TdmLedger *self, TdmPeakKind kind, uint32_t heaps, uint64_t from, uint64_t to)
{
  size_t position = tdm_ledger_count_up_to (self, from);
  TdmTotals totals = tdm_ledger_get_totals (self, position);

  return climb (self, kind, heaps, &totals, position, from, to);
}

static void
write_steps (TdmLedger *self)
{
  TdmTotals running = { 0 };

  for (size_t step = 0; step < self->n_steps; step++)
    {
      self->totals[step] = running;
      self->step_ticks[step] = self->changes[step * TDM_LEDGER_STEP].ticks;
      for (size_t i = step * TDM_LEDGER_STEP; i < MIN ((step + 1) * TDM_LEDGER_STEP, self->length); i++)
        apply (&running, self->changes[i]);
    }
}

static void
seal_part (size_t part, void *data)
{
  TdmLedger *self = data;

  if (part == 0)
    write_steps (self);
  else
    self->peak = climb (self, TDM_PEAK_OF_REQUESTED, TDM_ALL_HEAPS, &(TdmTotals){ 0 }, 0, 0, UINT64_MAX);
}

bool
tdm_ledger_seal (TdmLedger *self)
{
  self->changes[self->length].ticks = UINT64_MAX;
  self->n_steps = self->length / TDM_LEDGER_STEP + 1;
  self->totals = tdm_try_new (TdmTotals, self->n_steps);
  self->step_ticks = tdm_try_new (uint64_t, self->n_steps);
  if (self->totals == NULL || self->step_ticks == NULL)
    return false;

  tdm_parallel_run (2, seal_part, self);
  return true;
}

void
tdm_ledger_clear (TdmLedger *self)
{
  g_free (self->changes);
  g_free (self->totals);
  g_free (self->step_ticks);
  *self = (TdmLedger){ 0 };
}

size_t
tdm_ledger_find_step (const TdmLedger *self, uint64_t ticks)
{
  size_t begun = tdm_count_up_to (self->step_ticks, self->n_steps, ticks);

  return begun > 0 ? begun - 1 : 0;
}

size_t
tdm_ledger_count_up_to (const TdmLedger *self, uint64_t ticks)
{
  size_t position = tdm_ledger_find_step (self, ticks) * TDM_LEDGER_STEP;

  while (position < self->length && self->changes[position].ticks <= ticks)
    position++;
  return position;
}

TdmTotals
tdm_ledger_get_totals (const TdmLedger *self, size_t position)
{
  TdmTotals totals = self->totals[position / TDM_LEDGER_STEP];

  for (size_t i = position - position % TDM_LEDGER_STEP; i < position; i++)
    apply (&totals, self->changes[i]);
  return totals;
}

TdmTotals
tdm_ledger_get_totals_at (const TdmLedger *self, uint64_t ticks)
{
  return tdm_ledger_get_totals (self, tdm_ledger_count_up_to (self, ticks));
}
