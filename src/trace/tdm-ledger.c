/* SPDX-License-Identifier: MIT */

#include "tdm-ledger.h"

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

bool
tdm_ledger_seal (TdmLedger *self)
{
  TdmTotals running = { 0 };
  int64_t virtual = 0;

  self->changes[self->length].ticks = UINT64_MAX;
  self->n_steps = self->length / TDM_LEDGER_STEP + 1;
  self->totals = tdm_try_new (TdmTotals, self->n_steps);
  self->step_ticks = tdm_try_new (uint64_t, self->n_steps);
  if (self->totals == NULL || self->step_ticks == NULL)
    return false;

  for (size_t step = 0; step < self->n_steps; step++)
    {
      const TdmChange *change = self->changes + step * TDM_LEDGER_STEP;
      const TdmChange *end = self->changes + MIN ((step + 1) * TDM_LEDGER_STEP, self->length);

      self->totals[step] = running;
      self->step_ticks[step] = change->ticks;
      for (; change < end; change++)
        {
          apply (&running, *change);
          if (change->account == TDM_ACCOUNT_REQUESTED)
            virtual += change->bytes;
          if (virtual > self->peak_bytes && tdm_change_ends_instant (change))
            {
              self->peak_bytes = virtual;
              self->peak_ticks = change->ticks;
            }
        }
    }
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
