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
scan_changes (const TdmLedger *self, TdmPeakKind kind, uint32_t heaps, const TdmTotals *totals,
              size_t position, uint64_t from, uint64_t to)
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

  size_t highest = position;

  for (size_t end = tdm_ledger_count_up_to (self, to); position < end; position++)
    {
      const TdmChange *change = &self->changes[position];
      int64_t bytes = heaps >> change->heap & 1 ? change->bytes : 0;

      requested += change->account == TDM_ACCOUNT_REQUESTED && kind == TDM_PEAK_OF_REQUESTED ? bytes : 0;
      bound += change->account < TDM_N_USAGES ? bytes : 0;
      if ((requested > most_requested || (requested == most_requested && bound > most_bound))
          && tdm_ledger_ends_instant (self, position))
        {
          most_requested = requested;
          most_bound = bound;
          highest = position + 1;
        }
    }
  return (TdmPeak){ .bytes = kind == TDM_PEAK_OF_REQUESTED ? most_requested : most_bound,
                    .ticks = MAX (from, tdm_ledger_get_ticks (self, highest)) };
}

TdmPeak
tdm_ledger_find_peak (const TdmLedger *self, TdmPeakKind kind, uint32_t heaps, uint64_t from, uint64_t to)
{
  if (heaps == TDM_ALL_HEAPS && from == 0 && to >= self->instants[self->n_instants - 1])
    return kind == TDM_PEAK_OF_BOUND ? self->bound_peak : self->peak;

  size_t position = tdm_ledger_count_up_to (self, from);
  TdmTotals totals = tdm_ledger_get_totals (self, position);

  return scan_changes (self, kind, heaps, &totals, position, from, to);
}

static void
write_checkpoints (TdmLedger *self)
{
  TdmTotals running = { 0 };

  for (size_t first = 0; first <= self->length; first += TDM_TOTALS_INTERVAL)
    {
      self->totals[first / TDM_TOTALS_INTERVAL] = running;
      for (size_t i = first, end = MIN (first + TDM_TOTALS_INTERVAL, self->length); i < end; i++)
        apply (&running, self->changes[i]);
    }
}

static void
seal_part (size_t part, void *data)
{
  static const TdmTotals start;
  TdmLedger *self = data;

  if (part == 0)
    write_checkpoints (self);
  else if (part == 1)
    self->peak = scan_changes (self, TDM_PEAK_OF_REQUESTED, TDM_ALL_HEAPS, &start, 0, 0, UINT64_MAX);
  else
    self->bound_peak = scan_changes (self, TDM_PEAK_OF_BOUND, TDM_ALL_HEAPS, &start, 0, 0, UINT64_MAX);
}

bool
tdm_ledger_seal (TdmLedger *self)
{
  self->totals = tdm_try_new (TdmTotals, self->length / TDM_TOTALS_INTERVAL + 1);
  if (self->totals == NULL)
    return false;

  tdm_parallel_run (3, seal_part, self);
  return true;
}

void
tdm_ledger_clear (TdmLedger *self)
{
  g_free (self->changes);
  g_free (self->totals);
  g_free (self->ends);
  g_free (self->block_instants);
  g_free (self->block_ticks);
  *self = (TdmLedger){ 0 };
}

size_t
tdm_ledger_find_block (const TdmLedger *self, uint64_t ticks)
{
  size_t begun = tdm_count_up_to (self->block_ticks, self->n_blocks, ticks);

  return begun > 0 ? begun - 1 : 0;
}

size_t
tdm_ledger_count_in_block (const TdmLedger *self, size_t block, uint64_t ticks)
{
  uint64_t ends = self->ends[block];
  size_t count = 0;

  for (const uint64_t *instant = self->instants + self->block_instants[block]; ends != 0 && *instant <= ticks;
       instant++, ends &= ends - 1)
    count = __builtin_ctzll (ends) + 1;
  return block * TDM_LEDGER_BLOCK + count;
}

size_t
tdm_ledger_count_up_to (const TdmLedger *self, uint64_t ticks)
{
  return tdm_ledger_count_in_block (self, tdm_ledger_find_block (self, ticks), ticks);
}

uint64_t
tdm_ledger_get_ticks (const TdmLedger *self, size_t position)
{
  size_t change = position > 0 ? position - 1 : 0;
  size_t block = change / TDM_LEDGER_BLOCK;

  return self->instants[self->block_instants[block]
                        + __builtin_popcountll (self->ends[block]
                                                & ((UINT64_C (1) << change % TDM_LEDGER_BLOCK) - 1))];
}

TdmTotals
tdm_ledger_get_totals (const TdmLedger *self, size_t position)
{
  TdmTotals totals = self->totals[position / TDM_TOTALS_INTERVAL];

  for (size_t i = position - position % TDM_TOTALS_INTERVAL; i < position; i++)
    apply (&totals, self->changes[i]);
  return totals;
}

TdmTotals
tdm_ledger_get_totals_at (const TdmLedger *self, uint64_t ticks)
{
  return tdm_ledger_get_totals (self, tdm_ledger_count_up_to (self, ticks));
}
