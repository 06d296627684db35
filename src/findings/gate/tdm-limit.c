/* SPDX-License-Identifier: MIT */

#include "gate/tdm-limit.h"

#include <glib/gi18n.h>

#include "tdm-blame.h"
#include "tdm-peaks.h"
#include "time/tdm-rounds.h"

const TdmWord tdm_limit_words[TDM_N_LIMIT_KINDS] = {
  [TDM_LIMIT_BOUND] = { .key = "max-bound", .title = N_ ("Bound memory"), .noun = TDM_NOUN_BOUND_MEMORY },
  [TDM_LIMIT_VIRTUAL] = { .key = "max-virtual",
                          .title = N_ ("Virtual memory"),
                          .noun = TDM_NOUN_VIRTUAL_MEMORY },
  [TDM_LIMIT_HEAP] = { .key = "max-heap", .title = N_ ("Requested memory") },
  [TDM_LIMIT_GROWTH] = { .key = "max-growth",
                         .title = N_ ("Growth of bound memory"),
                         .noun = TDM_NOUN_BOUND_MEMORY_GROWTH },
  [TDM_LIMIT_ALLOCATIONS] = { .key = "max-allocations",
                              .title = N_ ("Allocations"),
                              .noun = TDM_NOUN_ALLOCATIONS },
  [TDM_LIMIT_DAMAGE] = { .key = "complete", .title = N_ ("Damaged or unfinished parts of the trace") },
};

static bool
is_within (int64_t actual, TdmLimit limit)
{
  return actual <= 0 || (uint64_t) actual <= limit.value;
}

static int64_t
get_bound (const TdmState *state)
{
  return tdm_totals_sum (&state->totals).bound;
}

/* NULL if the run is too short to have one. */
static TdmState *
get_end_of_play (const TdmTrace *trace)
{
  g_autoptr (TdmRounds) rounds = tdm_rounds_new (trace, 0, trace->duration);

  if (rounds->is_too_short)
    return NULL;
  return tdm_state_new (trace, trace->instants[tdm_rounds_get_end_of_play (rounds)]);
}

/* A spike while loading can be the peak of both builds, and hide what one of them keeps afterwards. */
static void
check_growth (TdmLimitResult *result, const TdmTrace *trace, const TdmTrace *baseline, TdmGrouping grouping)
{
  g_autoptr (TdmState) peak = tdm_state_new (trace, trace->ledger.bound_peak.ticks);
  g_autoptr (TdmState) base_peak = tdm_state_new (baseline, baseline->ledger.bound_peak.ticks);
  g_autoptr (TdmState) end = get_end_of_play (trace);
  g_autoptr (TdmState) base_end = get_end_of_play (baseline);

  result->is_at_end_of_play = end != NULL && base_end != NULL
                              && is_within (get_bound (peak) - get_bound (base_peak), result->limit)
                              && !is_within (get_bound (end) - get_bound (base_end), result->limit);

  const TdmState *state = result->is_at_end_of_play ? end : peak;
  const TdmState *base = result->is_at_end_of_play ? base_end : base_peak;

  result->actual = get_bound (state) - get_bound (base);
  result->ticks = state->time.ticks;
  result->groups = tdm_blame_rise (base, state, grouping, tdm_trace_rose_unbound (trace, baseline));
}

static void
check_total (TdmLimitResult *result, const TdmTrace *trace, TdmGrouping grouping)
{
  TdmLimit limit = result->limit;
  uint32_t heaps = limit.kind == TDM_LIMIT_HEAP ? 1u << limit.heap : TDM_ALL_HEAPS;

  if (limit.kind == TDM_LIMIT_DAMAGE)
    {
      result->actual = trace->damage->len;
      result->ticks = MIN (tdm_trace_get_damaged_from (trace), trace->duration);
      heaps = 0;
    }
  else if (limit.kind == TDM_LIMIT_ALLOCATIONS)
    {
      TdmAllocationPeak peak = tdm_trace_find_most_allocations (trace, 0, trace->duration);

      result->actual = peak.count;
      result->ticks = peak.ticks;
    }
  else
    {
      TdmPeakKind kind = limit.kind == TDM_LIMIT_BOUND ? TDM_PEAK_OF_BOUND : TDM_PEAK_OF_REQUESTED;
      TdmPeak peak = tdm_ledger_find_peak (&trace->ledger, kind, heaps, 0, trace->duration);

      result->actual = peak.bytes;
      result->ticks = peak.ticks;
    }

  g_autoptr (TdmState) state = tdm_state_new (trace, result->ticks);
  bool has_unbound = limit.kind == TDM_LIMIT_VIRTUAL || limit.kind == TDM_LIMIT_HEAP;

  result->groups = tdm_blame_total (state, heaps, grouping, has_unbound);
}

TdmLimitResult
tdm_limit_check (TdmLimit limit, const TdmTrace *trace, const TdmTrace *baseline, TdmGrouping grouping)
{
  TdmLimitResult result = { .limit = limit,
                            .device = trace->origin.devices != 0 ? trace->origin.device : TDM_NONE };

  if (limit.kind == TDM_LIMIT_GROWTH)
    check_growth (&result, trace, baseline, grouping);
  else
    check_total (&result, trace, grouping);
  result.passed = is_within (result.actual, limit);
  return result;
}

static void
result_clear (void *data)
{
  g_clear_pointer (&((TdmLimitResult *) data)->groups, tdm_table_unref);
}

GArray *
tdm_limit_results_new (void)
{
  GArray *results = g_array_new (FALSE, FALSE, sizeof (TdmLimitResult));

  g_array_set_clear_func (results, result_clear);
  return results;
}

enum
{
  COLUMN_RULE,
  COLUMN_HEAP,
  COLUMN_LIMIT_BYTES,
  COLUMN_ACTUAL_BYTES,
  COLUMN_TICKS,
  COLUMN_PASSED,
  COLUMN_LIMIT_COUNT,
  COLUMN_ACTUAL_COUNT,
  COLUMN_DEVICE,
  COLUMN_END_OF_PLAY,
  N_COLUMNS
};

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmLimitResult *result = &g_array_index ((const GArray *) data, TdmLimitResult, row);
  TdmLimit limit = result->limit;

  switch (column)
    {
    case COLUMN_RULE:
      return tdm_cell_word (&tdm_limit_words[limit.kind]);
    case COLUMN_HEAP:
      return limit.kind == TDM_LIMIT_HEAP ? tdm_cell_word (&tdm_heap_words[limit.heap]) : TDM_NULL_CELL;
    case COLUMN_LIMIT_BYTES:
      return tdm_limit_is_count (limit) ? TDM_NULL_CELL : tdm_cell_bytes (limit.value);
    case COLUMN_ACTUAL_BYTES:
      return tdm_limit_is_count (limit) ? TDM_NULL_CELL : tdm_cell_bytes_change (result->actual);
    case COLUMN_TICKS:
      return tdm_cell_ticks (result->ticks);
    case COLUMN_PASSED:
      return tdm_cell_flag (result->passed);
    case COLUMN_LIMIT_COUNT:
      return tdm_limit_is_count (limit) ? tdm_cell_count (limit.value) : TDM_NULL_CELL;
    case COLUMN_ACTUAL_COUNT:
      return tdm_limit_is_count (limit) ? tdm_cell_count (result->actual) : TDM_NULL_CELL;
    case COLUMN_DEVICE:
      return result->device != TDM_NONE ? tdm_cell_id (result->device) : TDM_NULL_CELL;
    default:
      return tdm_cell_flag (result->is_at_end_of_play);
    }
}

TdmTable *
tdm_limit_table_new (GArray *results)
{
  /* People get sentences instead, so these have no titles. */
  static const TdmColumn columns[N_COLUMNS] = {
    [COLUMN_RULE] = { .key = "rule", .kind = TDM_CELL_WORD },
    [COLUMN_HEAP] = { .key = "heap", .kind = TDM_CELL_WORD },
    [COLUMN_LIMIT_BYTES] = { .key = "limit_bytes", .kind = TDM_CELL_BYTES },
    [COLUMN_ACTUAL_BYTES] = { .key = "actual_bytes", .kind = TDM_CELL_BYTES_CHANGE },
    [COLUMN_TICKS] = { .key = "ticks", .kind = TDM_CELL_TICKS },
    [COLUMN_PASSED] = { .key = "passed", .kind = TDM_CELL_FLAG },
    [COLUMN_LIMIT_COUNT] = { .key = "limit_count", .kind = TDM_CELL_COUNT },
    [COLUMN_ACTUAL_COUNT] = { .key = "actual_count", .kind = TDM_CELL_COUNT },
    [COLUMN_DEVICE] = { .key = "device", .kind = TDM_CELL_ID },
    [COLUMN_END_OF_PLAY] = { .key = "at_end_of_play", .kind = TDM_CELL_FLAG },
  };
  static const TdmTableKind kind = { .columns = columns, .n_columns = N_COLUMNS, .get_cell = get_cell };

  return tdm_table_new (&kind, results->len, g_array_ref (results), (GDestroyNotify) g_array_unref);
}
