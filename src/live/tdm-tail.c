/* SPDX-License-Identifier: MIT */

#include "tdm-tail.h"

#include "tdm-sort.h"
#include "time/tdm-snapshots.h"

TdmTail *
tdm_tail_new (uint64_t end, GArray *states, const GArray *snapshots)
{
  TdmTail *self = g_atomic_rc_box_new (TdmTail);

  *self =
      (TdmTail){ .end = end, .states = g_array_copy (states), .snapshots = tdm_snapshots_copy (snapshots) };
  return self;
}

TdmTail *
tdm_tail_ref (const TdmTail *self)
{
  return g_atomic_rc_box_acquire ((TdmTail *) self);
}

static void
tail_clear (void *data)
{
  TdmTail *self = data;

  g_array_unref (self->states);
  g_array_unref (self->snapshots);
}

void
tdm_tail_unref (TdmTail *self)
{
  g_atomic_rc_box_release_full (self, tail_clear);
}

size_t
tdm_tail_states_count_up_to (const GArray *states, uint64_t ticks)
{
  return TDM_BISECT (i, states->len, g_array_index (states, TdmTailState, i).ticks <= ticks);
}

uint64_t
tdm_tail_get_end (const TdmTail *self, const TdmTrace *trace)
{
  return self != NULL ? MAX (self->end, trace->duration) : trace->duration;
}

const TdmTailState *
tdm_tail_get_state (const TdmTail *self, const TdmTrace *trace, uint64_t ticks)
{
  if (MIN (ticks, tdm_tail_get_end (self, trace)) <= trace->duration)
    return NULL;

  size_t count = tdm_tail_states_count_up_to (self->states, ticks);

  return count > 0 ? &g_array_index (self->states, TdmTailState, count - 1) : NULL;
}

TdmTotals
tdm_tail_get_totals (const TdmTail *self, const TdmTrace *trace, uint64_t ticks)
{
  const TdmTailState *state = tdm_tail_get_state (self, trace, ticks);

  return state != NULL ? state->totals : tdm_ledger_get_totals_at (&trace->ledger, ticks);
}

TdmPeak
tdm_tail_get_peak (const TdmTail *self, const TdmTrace *trace)
{
  TdmPeak peak = tdm_trace_get_main_peak (trace);

  for (guint i = 0; self != NULL && i < self->states->len; i++)
    {
      const TdmTailState *state = &g_array_index (self->states, TdmTailState, i);
      int64_t bytes = tdm_totals_sum (&state->totals).virtual;

      if (bytes > peak.bytes)
        peak = (TdmPeak){ .bytes = bytes, .ticks = state->ticks };
    }
  return peak;
}

static int
compare_times (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmSnapshot *) a)->ticks, ((const TdmSnapshot *) b)->ticks);
}

GArray *
tdm_tail_complete_snapshots (const TdmTail *self, const GArray *snapshots)
{
  GArray *all = tdm_snapshots_copy (snapshots);

  if (self == NULL)
    return all;

  g_autoptr (GArray) lacking = tdm_snapshots_subtract (self->snapshots, snapshots);

  for (guint i = 0; i < lacking->len; i++)
    tdm_snapshots_append (all, tdm_snapshots_get (lacking, i));
  g_array_sort (all, compare_times);
  return all;
}
