/* SPDX-License-Identifier: MIT */

#include "tdm-peaks.h"

TdmPeak
tdm_trace_find_peak (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  if (from == 0 && to >= trace->duration)
    return trace->ledger.peak;
  return tdm_ledger_find_peak (&trace->ledger, TDM_PEAK_OF_REQUESTED, TDM_ALL_HEAPS, from, to);
}

TdmPeak
tdm_trace_find_main_peak (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  TdmPeakKind kind =
      tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR) ? TDM_PEAK_OF_BOUND : TDM_PEAK_OF_REQUESTED;

  if (from == 0 && to >= trace->duration)
    return tdm_trace_get_main_peak (trace);
  return tdm_ledger_find_peak (&trace->ledger, kind, TDM_ALL_HEAPS, from, to);
}

TdmPeak
tdm_trace_find_highest_bound (const TdmTrace *trace)
{
  return tdm_ledger_find_peak (&trace->ledger, TDM_PEAK_OF_BOUND, TDM_ALL_HEAPS, 0, trace->duration);
}

TdmAllocationPeak
tdm_trace_find_most_allocations (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  const TdmLedger *ledger = &trace->ledger;
  TdmTotals totals = tdm_ledger_get_totals_at (ledger, from);
  int64_t count = tdm_totals_sum (&totals).allocations;

  if (tdm_system_heap_is_drivers (&trace->system, TDM_HEAP_UNSPECIFIED))
    count -= totals.heaps[TDM_HEAP_UNSPECIFIED].allocations;

  TdmAllocationPeak peak = { .count = count, .ticks = from };
  size_t end = tdm_ledger_count_up_to (ledger, to);

  for (size_t i = tdm_ledger_count_up_to (ledger, from); i < end; i++)
    {
      if (ledger->changes[i].account == TDM_ACCOUNT_REQUESTED
          && !tdm_system_heap_is_drivers (&trace->system, ledger->changes[i].heap))
        count += ledger->changes[i].count;
      if (count > peak.count && tdm_ledger_ends_instant (ledger, i))
        peak = (TdmAllocationPeak){ .count = count, .ticks = tdm_ledger_get_ticks (ledger, i + 1) };
    }
  return peak;
}

bool
tdm_trace_rose_unbound (const TdmTrace *trace, const TdmTrace *baseline)
{
  int64_t rise = trace->ledger.peak.bytes - baseline->ledger.peak.bytes;

  if (rise <= baseline->ledger.peak.bytes / 100)
    return false;
  return tdm_trace_find_highest_bound (trace).bytes - tdm_trace_find_highest_bound (baseline).bytes
         < rise / 2;
}
