/* SPDX-License-Identifier: MIT */

#include "tdm-findings.h"

#include "rules/tdm-rules.h"
#include "tdm-blame.h"

#include <glib/gi18n.h>

#define NAMED_FAMILIES 3

/* In this order, since later rules keep quiet about what earlier ones explain. */
static void (*const rules[TDM_N_FINDING_KINDS]) (TdmInquiry *) = {
  tdm_find_crash,     tdm_find_refusals,    tdm_find_leaks, tdm_find_damage,           tdm_find_overruns,
  tdm_find_leftovers, tdm_find_idle_memory, tdm_find_churn, tdm_find_many_allocations, tdm_find_uncompressed,
};

static int
compare_findings (const void *a, const void *b)
{
  const TdmFinding *left = *(TdmFinding *const *) a;
  const TdmFinding *right = *(TdmFinding *const *) b;

  if (left->severity != right->severity)
    return TDM_COMPARE (left->severity, right->severity);
  /* A crash has no size to rank it by, and is what its dump was opened for. */
  if (left->kind == TDM_FINDING_CRASH || right->kind == TDM_FINDING_CRASH)
    return TDM_COMPARE (left->kind, right->kind);
  return left->size != right->size ? TDM_COMPARE (right->size, left->size)
                                   : TDM_COMPARE (right->count, left->count);
}

TdmFindings *
tdm_findings_new (const TdmTrace *trace, TdmFindingKinds kinds, uint64_t from, uint64_t to,
                  const TdmUnits *units, GCancellable *cancellable)
{
  TdmFindings *self = g_atomic_rc_box_new0 (TdmFindings);
  TdmInquiry inquiry = { trace,
                         tdm_run_over (trace, from, to),
                         from,
                         to,
                         units,
                         cancellable,
                         g_ptr_array_new_with_free_func ((GDestroyNotify) tdm_finding_free) };
  TdmFindingKinds need_leaks =
      1u << TDM_FINDING_NOT_DESTROYED | 1u << TDM_FINDING_IDLE_MEMORY | 1u << TDM_FINDING_MANY_ALLOCATIONS;
  TdmFindingKinds needed = kinds | (kinds & need_leaks ? 1u << TDM_FINDING_LEAK : 0);

  for (TdmFindingKind kind = 0; kind < TDM_N_FINDING_KINDS && !g_cancellable_is_cancelled (cancellable);
       kind++)
    if (needed >> kind & 1)
      rules[kind](&inquiry);
  *self = (TdmFindings){ tdm_trace_ref (trace), inquiry.findings, tdm_run_is_too_short (&inquiry.run) };
  g_ptr_array_sort (self->items, compare_findings);
  for (guint i = self->items->len; i-- > 0;)
    if (!(kinds >> tdm_findings_get (self, i)->kind & 1))
      g_ptr_array_remove_index (self->items, i);
  return self;
}

TdmFindings *
tdm_findings_ref (const TdmFindings *self)
{
  return g_atomic_rc_box_acquire ((TdmFindings *) self);
}

static void
findings_clear (void *data)
{
  TdmFindings *self = data;

  g_ptr_array_unref (self->items);
  tdm_trace_unref (self->trace);
}

void
tdm_findings_unref (TdmFindings *self)
{
  g_atomic_rc_box_release_full (self, findings_clear);
}

char *
tdm_findings_describe_checks (const TdmFindings *self)
{
  if (self->trace->n_allocations == 0 && self->trace->n_objects == 0)
    return g_strdup (_ ("The trace has no allocations, so there was nothing to check."));
  if (!tdm_trace_has (self->trace, TDM_HAS_TIME))
    return g_strdup (
        _ ("Checked for full heaps, idle memory and many small allocations. One moment cannot show a leak."));
  if (self->trace->origin.dialect == TDM_DIALECT_TENSORS)
    return g_strdup (
        self->is_too_short
            ? _ ("Checked for running out of memory. Showing a leak takes at least three steps.")
            : _ (
                "Checked for running out of memory, leaks, unused reserved memory and segments that come and go."));
  return g_strdup (
      self->is_too_short
          ? _ (
              "Checked for refused allocations, full heaps, idle memory, many small allocations and uncompressed textures. The run is too short to show a leak.")
          : _ (
              "Checked for leaks, refused allocations, full heaps, idle memory, churn, many small allocations and uncompressed textures."));
}

char *
tdm_trace_describe_peak (const TdmTrace *trace, const TdmUnits *units)
{
  g_autoptr (TdmState) state = tdm_state_new (trace, trace->ledger.peak.ticks);
  g_autoptr (TdmTable) table = tdm_blame_total (state, TDM_ALL_HEAPS, TDM_GROUP_BY_FAMILY, false);
  g_autofree char *largest = tdm_list_largest (table, NAMED_FAMILIES, units);
  TdmShortText size = tdm_format_size (units, trace->ledger.peak.bytes);
  TdmShortText time = tdm_format_time (units, state->time.ticks);

  if (!tdm_trace_has (trace, TDM_HAS_TIME) && largest != NULL)
    return g_strdup_printf (_ ("The blocks take %s. The largest families are %s."), size.text, largest);
  return largest != NULL ? g_strdup_printf (_ ("The peak is %s, at %s. The largest families then are %s."),
                                            size.text, time.text, largest)
                         : g_strdup_printf (_ ("The peak is %s, at %s."), size.text, time.text);
}
