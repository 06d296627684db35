/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#include <math.h>

TdmAnalysis
tdm_analysis_new (const TdmTrace *trace, uint64_t from, uint64_t to, const TdmUnits *units,
                  GCancellable *cancellable)
{
  return (TdmAnalysis){ .trace = trace,
                        .from = MIN (from, trace->duration),
                        .to = MIN (to, trace->duration),
                        .rounds = tdm_rounds_new (trace, from, to),
                        .units = tdm_trace_get_units (trace, units),
                        .cancellable = cancellable,
                        .findings = g_ptr_array_new_with_free_func ((GDestroyNotify) tdm_finding_free) };
}

void
tdm_analysis_clear (TdmAnalysis *self)
{
  g_clear_pointer (&self->findings, g_ptr_array_unref);
  g_clear_pointer (&self->growing_sets, g_array_unref);
  g_clear_pointer (&self->peak, tdm_state_unref);
  g_clear_pointer (&self->round_totals, g_free);
  g_clear_pointer (&self->rounds, tdm_rounds_free);
  tdm_key_set_clear (&self->explained);
}

const TdmState *
tdm_analysis_get_peak (TdmAnalysis *self)
{
  if (self->peak == NULL)
    self->peak = tdm_state_new (self->trace, tdm_trace_find_peak (self->trace, self->from, self->to).ticks);
  return self->peak;
}

uint64_t
tdm_analysis_get_round_ticks (const TdmAnalysis *self, uint32_t round)
{
  return CLAMP (self->trace->instants[self->rounds->ends[round]], self->from, self->to);
}

const TdmRoundTotals *
tdm_analysis_get_round_totals (TdmAnalysis *self)
{
  if (self->round_totals != NULL)
    return self->round_totals;

  const TdmLedger *ledger = &self->trace->ledger;
  size_t next = tdm_ledger_count_up_to (ledger, self->from);
  TdmTotals totals = tdm_ledger_get_totals (ledger, next);
  TdmSums sums = tdm_totals_sum (&totals);

  self->round_totals = g_new (TdmRoundTotals, self->rounds->count);
  for (uint32_t round = 0; round < self->rounds->count; round++)
    {
      TdmRoundTotals extremes = {
        .most = { [TDM_PEAK_OF_REQUESTED] = sums.virtual, [TDM_PEAK_OF_BOUND] = sums.bound },
        .least_unbound = sums.virtual - sums.bound
      };

      for (size_t end = tdm_ledger_count_up_to (ledger, tdm_analysis_get_round_ticks (self, round));
           next < end; next++)
        {
          TdmChange change = ledger->changes[next];

          if (change.account == TDM_ACCOUNT_REQUESTED)
            sums.virtual += change.bytes;
          else if (change.account < TDM_N_USAGES)
            sums.bound += change.bytes;
          if (!tdm_ledger_ends_instant (ledger, next))
            continue;
          extremes.most[TDM_PEAK_OF_REQUESTED] = MAX (extremes.most[TDM_PEAK_OF_REQUESTED], sums.virtual);
          extremes.most[TDM_PEAK_OF_BOUND] = MAX (extremes.most[TDM_PEAK_OF_BOUND], sums.bound);
          extremes.least_unbound = MIN (extremes.least_unbound, sums.virtual - sums.bound);
        }
      self->round_totals[round] = extremes;
    }
  return self->round_totals;
}

const char *
tdm_analysis_check_length (const TdmAnalysis *self)
{
  if (!self->rounds->is_too_short)
    return NULL;
  return self->rounds->source == TDM_ROUNDS_STEPS ? _ ("The run has fewer than three steps.")
                                                  : _ ("The run is too short to judge.");
}

TdmFinding *
tdm_analysis_add (TdmAnalysis *self, const TdmFindingKind *kind, uint64_t ticks, uint64_t count,
                  uint64_t size)
{
  TdmFinding *finding = tdm_finding_new (self->trace, kind);

  finding->ticks = ticks;
  finding->count = count;
  finding->size = size;
  g_ptr_array_add (self->findings, finding);
  return finding;
}

void
tdm_analysis_mark_explained (TdmAnalysis *self, uint32_t id)
{
  tdm_key_set_add (&self->explained, id);
}

bool
tdm_analysis_is_explained (const TdmAnalysis *self, uint32_t id)
{
  return tdm_key_set_find (&self->explained, id) != TDM_NONE;
}

char *
tdm_analysis_describe_rate (const TdmAnalysis *self, const char *amount, double n_rounds)
{
  unsigned long n = MAX (lround (n_rounds), 1);

  switch (self->rounds->source)
    {
    case TDM_ROUNDS_FRAMES:
      /* Translators: a size or “3 objects”, and in the second a count */
      return n == 1 ? g_strdup_printf (_ ("%s a frame"), amount)
                    : g_strdup_printf (ngettext ("%s every %s frame", "%s every %s frames", n), amount,
                                       COUNT_TEXT (n));
    case TDM_ROUNDS_STEPS:
      return n == 1 ? g_strdup_printf (_ ("%s a step"), amount)
                    : g_strdup_printf (ngettext ("%s every %s step", "%s every %s steps", n), amount,
                                       COUNT_TEXT (n));
    case TDM_ROUNDS_SUBMITS:
      return n == 1 ? g_strdup_printf (_ ("%s a submit"), amount)
                    : g_strdup_printf (ngettext ("%s every %s submit", "%s every %s submits", n), amount,
                                       COUNT_TEXT (n));
    default:
      /* Translators: a size or “3 objects”, and a time */
      return g_strdup_printf (
          _ ("%s every %s"), amount,
          TIME_TEXT ((uint64_t) (n_rounds * (double) self->rounds->ticks / self->rounds->count)));
    }
}
