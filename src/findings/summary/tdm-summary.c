/* SPDX-License-Identifier: MIT */

#include "summary/tdm-summary.h"

#include "tdm-peaks.h"

/* A folder is a part unless one thing in it has this much of it. */
#define DOMINANT_PERCENT 34
/* Each saving is weighed anew after every choice, so only the findings at the head of the list take part. */
#define MOST_SAVINGS 32

/* The bytes of the peak that no saving has claimed yet. */
typedef struct
{
  const TdmState *peak;
  uint64_t *counted; /* by row */
  uint64_t unbound;
} Unclaimed;

static uint64_t
weigh_saving (Unclaimed *unclaimed, const TdmSaving *saving, bool claims)
{
  uint64_t size = MIN (saving->unbound, unclaimed->unbound);

  if (claims)
    unclaimed->unbound -= size;
  for (guint i = 0; saving->resources != NULL && i < saving->resources->len; i++)
    {
      uint32_t row =
          tdm_state_find_resource (unclaimed->peak, g_array_index (saving->resources, uint32_t, i));

      if (row == TDM_NONE)
        continue;

      uint64_t share = unclaimed->counted[row] * saving->percent / 100;

      size += share;
      if (claims)
        unclaimed->counted[row] -= share;
    }
  return size;
}

/* Acting on a finding does away with those that follow from it too. */
static uint64_t
weigh_cause (Unclaimed *unclaimed, const TdmFindings *findings, uint32_t lead, bool claims)
{
  g_autoptr (GArray) followers = tdm_findings_list_followers (findings, lead);
  uint64_t size = weigh_saving (unclaimed, &tdm_findings_get (findings, lead)->saving, claims);

  for (guint i = 0; i < followers->len; i++)
    size += weigh_saving (
        unclaimed, &tdm_findings_get (findings, g_array_index (followers, uint32_t, i))->saving, claims);
  return size;
}

static GArray *
list_candidates (const TdmFindings *findings)
{
  GArray *places = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = 0; i < findings->items->len && places->len < MOST_SAVINGS; i++)
    {
      const TdmFinding *finding = tdm_findings_get (findings, i);
      bool has_saving = finding->saving.resources != NULL || finding->saving.unbound > 0;

      if (finding->trace == findings->trace && finding->size > 0 && has_saving
          && finding->follows == TDM_NONE)
        g_array_append_val (places, i);
    }
  return places;
}

/* Takes the largest saving, then the largest of what that leaves, and so on. */
static GArray *
list_savings (const TdmFindings *findings, const TdmState *peak)
{
  GArray *savings = g_array_new (FALSE, FALSE, sizeof (TdmSavingStep));
  g_autoptr (GArray) candidates = list_candidates (findings);
  g_autofree uint64_t *counted = g_new0 (uint64_t, peak->n_resources + peak->n_objects);
  TdmSums sums = tdm_totals_sum (&peak->totals);
  Unclaimed unclaimed = { .peak = peak, .counted = counted, .unbound = sums.virtual - sums.bound };

  for (uint32_t row = 0; row < peak->n_resources; row++)
    counted[row] = peak->resources[row].counted;
  while (candidates->len > 0)
    {
      TdmSavingStep best = { 0 };
      guint chosen = 0;

      for (guint i = 0; i < candidates->len; i++)
        {
          uint32_t place = g_array_index (candidates, uint32_t, i);
          uint64_t size = weigh_cause (&unclaimed, findings, place, false);

          if (size > best.size)
            {
              best = (TdmSavingStep){ .finding = place, .size = size };
              chosen = i;
            }
        }
      if (best.size == 0)
        break;
      best.size = weigh_cause (&unclaimed, findings, best.finding, true);
      g_array_append_val (savings, best);
      g_array_remove_index (candidates, chosen);
    }
  return savings;
}

static TdmState *
get_state (const TdmFindings *findings, TdmInstant instant)
{
  return tdm_state_new (findings->trace,
                        CLAMP (findings->trace->instants[instant], findings->from, findings->to));
}

TdmSummary *
tdm_summary_new (const TdmFindings *findings)
{
  TdmSummary *self = g_atomic_rc_box_new (TdmSummary);
  const TdmTrace *trace = findings->trace;
  g_autoptr (TdmState) peak =
      tdm_state_new (trace, tdm_trace_find_main_peak (trace, findings->from, findings->to).ticks);
  g_autoptr (TdmState) loaded = get_state (findings, tdm_rounds_get_end_of_loading (findings->rounds));
  g_autoptr (TdmState) played = get_state (findings, tdm_rounds_get_end_of_play (findings->rounds));

  *self = (TdmSummary){ .findings = tdm_findings_ref (findings),
                        .peak = tdm_trace_has (trace, TDM_HAS_ROLES)
                                    ? tdm_account_new_by_role (peak)
                                    : tdm_account_new (NULL, peak, DOMINANT_PERCENT),
                        .bound = tdm_totals_sum (&peak->totals).bound,
                        .highest = tdm_trace_find_peak (trace, findings->from, findings->to),
                        .gained = tdm_account_new (loaded, played, DOMINANT_PERCENT),
                        .savings = list_savings (findings, peak) };
  if (tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR))
    self->reserve = tdm_reserve_measure (peak);
  return self;
}

TdmSummary *
tdm_summary_ref (const TdmSummary *self)
{
  return g_atomic_rc_box_acquire ((TdmSummary *) self);
}

static void
summary_clear (void *data)
{
  TdmSummary *self = data;

  g_array_unref (self->savings);
  tdm_account_clear (&self->gained);
  tdm_account_clear (&self->peak);
  tdm_findings_unref (self->findings);
}

void
tdm_summary_unref (TdmSummary *self)
{
  g_atomic_rc_box_release_full (self, summary_clear);
}

TdmBudgetFit
tdm_summary_fit_budget (const TdmSummary *self, uint64_t budget)
{
  uint64_t peak = self->highest.bytes;
  TdmBudgetFit fit = { .budget = budget, .over = peak > budget ? peak - budget : 0 };

  while (fit.saved < fit.over && fit.n_savings < self->savings->len)
    fit.saved += tdm_summary_get_saving (self, fit.n_savings++)->size;
  return fit;
}
