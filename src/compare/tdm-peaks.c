/* SPDX-License-Identifier: MIT */

#include "tdm-peaks.h"

TdmPeak
tdm_trace_find_peak (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  return tdm_ledger_find_peak (&trace->ledger, TDM_PEAK_OF_REQUESTED, TDM_ALL_HEAPS, from, to);
}

TdmPeak
tdm_trace_find_main_peak (const TdmTrace *trace, uint64_t from, uint64_t to)
{
  TdmPeakKind kind =
      tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR) ? TDM_PEAK_OF_BOUND : TDM_PEAK_OF_REQUESTED;

  return tdm_ledger_find_peak (&trace->ledger, kind, TDM_ALL_HEAPS, from, to);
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
  return trace->ledger.bound_peak.bytes - baseline->ledger.bound_peak.bytes < rise / 2;
}
