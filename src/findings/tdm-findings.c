/* SPDX-License-Identifier: MIT */

#include "tdm-findings.h"

#include <glib/gi18n.h>

#include "gate/tdm-baseline.h"
#include "gate/tdm-suppressions.h"
#include "rules/tdm-analysis.h"

const TdmWord tdm_outcome_words[TDM_N_OUTCOMES] = {
  [TDM_OUTCOME_NOT_JUDGED] = { .key = "not_judged", .title = N_ ("Not judged") },
  [TDM_OUTCOME_CLEAR] = { .key = "clear", .title = N_ ("Nothing found") },
  [TDM_OUTCOME_FOUND] = { .key = "found", .title = N_ ("Found") },
};

TdmFindingsQuery
tdm_findings_query_all (const TdmTrace *trace, const TdmUnits *units)
{
  return (TdmFindingsQuery){ .trace = trace,
                             .units = *units,
                             .to = UINT64_MAX,
                             .kinds = TDM_ALL_FINDING_KINDS,
                             .least_severe = TDM_FINDING_NOTE };
}

static TdmCheck
run_rule (TdmAnalysis *analysis, const TdmFindingKind *kind)
{
  guint n_before = analysis->findings->len;

  if (!tdm_trace_has (analysis->trace, kind->word.needs)
      || (kind->applies != NULL && !kind->applies (analysis->trace)))
    return (TdmCheck){ .obstacle = _ ("This kind of file cannot show it.") };

  kind->find (analysis);
  if (analysis->findings->len > n_before)
    return (TdmCheck){ .outcome = TDM_OUTCOME_FOUND, .applies = true };

  const char *obstacle = kind->get_obstacle != NULL ? kind->get_obstacle (analysis) : NULL;

  return (TdmCheck){ .outcome = obstacle == NULL ? TDM_OUTCOME_CLEAR : TDM_OUTCOME_NOT_JUDGED,
                     .obstacle = obstacle,
                     .applies = true };
}

static void
complete_title (TdmFinding *finding, bool names_device)
{
  g_autofree char *title = g_steal_pointer (&finding->title);
  bool lacks_site = finding->call_site != NULL && strstr (title, finding->call_site) == NULL
                    && g_strcmp0 (finding->call_site, finding->name) != 0;
  /* Translators: a finding, and the function or line that made what it is about */
  g_autofree char *with_site =
      lacks_site ? g_strdup_printf (_ ("%s, from %s"), title, finding->call_site) : g_strdup (title);
  const char *script_site = tdm_stacks_name_script_site (&finding->trace->stacks, finding->stack);

  if (script_site != NULL)
    tdm_finding_say (finding, _ ("The script’s own line is %s."), script_site);
  /* Translators: a GPU's number, and a finding */
  finding->title = names_device
                       ? g_strdup_printf (_ ("Device %u: %s"), finding->trace->origin.device, with_site)
                       : g_steal_pointer (&with_site);
}

/* Adds the findings of one device to @items. Of several devices, @checks keep the most that any showed. */
static void
analyze_device (const TdmTrace *trace, const GPtrArray *devices, const TdmFindingsQuery *query,
                GPtrArray *items, TdmCheck checks[TDM_N_FINDING_KINDS], GCancellable *cancellable)
{
  /* Each device has an end of its own. */
  uint64_t to = query->to < query->trace->duration ? query->to : UINT64_MAX;
  g_auto (TdmAnalysis) analysis = tdm_analysis_new (trace, query->from, to, &query->units, cancellable);

  analysis.devices = devices;
  for (size_t i = 0; i < TDM_N_FINDING_KINDS && !g_cancellable_is_cancelled (cancellable); i++)
    {
      TdmCheck check = run_rule (&analysis, tdm_finding_kinds[i]);
      uint64_t unjudged = checks[i].unjudged_devices;

      if (check.applies && check.outcome == TDM_OUTCOME_NOT_JUDGED
          && trace->origin.is_rank == query->trace->origin.is_rank)
        unjudged |= UINT64_C (1) << trace->origin.device;
      if (check.outcome > checks[i].outcome || trace == query->trace)
        checks[i] = check;
      checks[i].unjudged_devices = unjudged;
    }
  for (guint i = 0; i < analysis.findings->len; i++)
    complete_title (analysis.findings->pdata[i], __builtin_popcountll (trace->origin.devices) > 1);
  g_ptr_array_extend_and_steal (items, g_steal_pointer (&analysis.findings));
}

static GPtrArray *
analyze (const TdmFindingsQuery *query, TdmCheck checks[TDM_N_FINDING_KINDS], GCancellable *cancellable)
{
  GPtrArray *items = g_ptr_array_new_with_free_func ((GDestroyNotify) tdm_finding_free);
  g_autoptr (GPtrArray) devices = g_ptr_array_new ();

  g_ptr_array_add (devices, (void *) query->trace);
  for (guint i = 0; query->devices != NULL && i < query->devices->len; i++)
    if (query->devices->pdata[i] != query->trace)
      g_ptr_array_add (devices, query->devices->pdata[i]);
  for (guint i = 0; i < devices->len; i++)
    analyze_device (devices->pdata[i], devices, query, items, checks, cancellable);
  return items;
}

static void
compare_with_baseline (GPtrArray *items, const TdmFindingsQuery *query, GCancellable *cancellable)
{
  TdmFindingsQuery earlier = tdm_findings_query_all (query->baseline, &query->units);
  TdmCheck checks[TDM_N_FINDING_KINDS] = { 0 };

  earlier.devices = query->baseline_devices;
  tdm_compare_findings (items, analyze (&earlier, checks, cancellable));
}

/* A run that could not have shown a problem has not fixed it. */
static void
drop_unproven_fixes (GPtrArray *items, const TdmTrace *trace, const TdmCheck checks[TDM_N_FINDING_KINDS])
{
  bool is_whole = checks[tdm_finding_kind_get_number (&tdm_kind_incomplete)].outcome == TDM_OUTCOME_CLEAR;

  for (guint i = items->len; i-- > 0;)
    {
      const TdmFinding *finding = items->pdata[i];
      const TdmCheck *check = &checks[tdm_finding_kind_get_number (finding->kind)];
      const TdmFileFacts *earlier = &finding->trace->origin;
      bool is_missing = earlier->is_rank && !tdm_trace_has_device (trace, earlier->device);
      bool is_judged =
          check->outcome != TDM_OUTCOME_NOT_JUDGED && (check->unjudged_devices >> earlier->device & 1) == 0;

      if (finding->change == TDM_FINDING_FIXED && (!is_whole || is_missing || !is_judged))
        g_ptr_array_remove_index (items, i);
    }
}

static int
compare_findings (const void *a, const void *b)
{
  const TdmFinding *left = *(TdmFinding *const *) a;
  const TdmFinding *right = *(TdmFinding *const *) b;

  if ((left->change == TDM_FINDING_FIXED) != (right->change == TDM_FINDING_FIXED))
    return TDM_COMPARE (left->change, right->change);
  if (left->severity != right->severity)
    return TDM_COMPARE (left->severity, right->severity);
  /* A crash has no size to rank it by, and is what its dump was opened for. */
  if (left->kind != right->kind && (left->kind == &tdm_kind_crash || right->kind == &tdm_kind_crash))
    return left->kind == &tdm_kind_crash ? -1 : 1;
  if (left->size != right->size)
    return TDM_COMPARE (right->size, left->size);
  return TDM_COMPARE (right->count, left->count);
}

/* What is new never hides under what a team has lived with. */
static uint64_t
get_cause_key (const TdmFinding *finding)
{
  uint64_t key = tdm_key_join ((uintptr_t) finding->trace, finding->cause_id);

  return tdm_key_join (key, finding->change == TDM_FINDING_SAME);
}

/* Sorts @items. Of those with one cause the first leads, and the others become its notes. */
static void
fold (GPtrArray *items)
{
  g_auto (TdmKeySet) causes = { 0 };
  g_autoptr (GPtrArray) leads = g_ptr_array_new ();

  g_ptr_array_sort (items, compare_findings);
  for (guint i = 0; i < items->len; i++)
    {
      TdmFinding *finding = items->pdata[i];

      if (finding->cause_id == TDM_NONE)
        continue;

      uint32_t cause = tdm_key_set_add (&causes, get_cause_key (finding));

      if (cause == leads->len)
        g_ptr_array_add (leads, finding);
      else
        finding->severity = TDM_FINDING_NOTE;
    }
  g_ptr_array_sort (items, compare_findings);
}

static void
link_followers (GPtrArray *items)
{
  g_auto (TdmKeySet) causes = { 0 };
  g_autoptr (GArray) leads = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = 0; i < items->len; i++)
    {
      TdmFinding *finding = items->pdata[i];

      if (finding->cause_id == TDM_NONE)
        continue;

      uint32_t cause = tdm_key_set_add (&causes, get_cause_key (finding));

      if (cause == leads->len)
        g_array_append_val (leads, i);
      else
        finding->follows = g_array_index (leads, uint32_t, cause);
    }
}

/* Removes the findings that @is_wanted refuses, and returns how many. */
static guint
keep_only (GPtrArray *items, bool (*is_wanted) (const TdmFinding *, const TdmFindingsQuery *),
           const TdmFindingsQuery *query)
{
  guint n_before = items->len;
  guint n_kept = 0;

  for (guint i = 0; i < n_before; i++)
    {
      TdmFinding *finding = items->pdata[i];

      if (finding->kind != &tdm_kind_incomplete && !is_wanted (finding, query))
        continue;
      items->pdata[i] = items->pdata[n_kept];
      items->pdata[n_kept++] = finding;
    }
  g_ptr_array_set_size (items, (int) n_kept);
  return n_before - n_kept;
}

static bool
is_of_wanted_kind (const TdmFinding *finding, const TdmFindingsQuery *query)
{
  return (query->kinds & tdm_finding_kind_get_bit (finding->kind)) != 0;
}

static bool
is_not_accepted (const TdmFinding *finding, const TdmFindingsQuery *query)
{
  return query->suppressions == NULL || !tdm_suppressions_accept (query->suppressions, finding);
}

static bool
is_severe_enough (const TdmFinding *finding, const TdmFindingsQuery *query)
{
  return finding->severity <= query->least_severe;
}

TdmFindings *
tdm_findings_new (const TdmFindingsQuery *query, GCancellable *cancellable)
{
  TdmFindings *self = g_atomic_rc_box_new (TdmFindings);

  *self = (TdmFindings){ .trace = tdm_trace_ref (query->trace),
                         .units = tdm_trace_get_units (query->trace, &query->units),
                         .from = MIN (query->from, query->trace->duration),
                         .to = MIN (query->to, query->trace->duration),
                         .rounds = tdm_rounds_new (query->trace, query->from, query->to),
                         .kinds = query->kinds,
                         .least_severe = query->least_severe };
  self->items = analyze (query, self->checks, cancellable);
  if (query->baseline != NULL)
    {
      self->baseline = tdm_trace_ref (query->baseline);
      compare_with_baseline (self->items, query, cancellable);
      drop_unproven_fixes (self->items, self->trace, self->checks);
    }

  /* Findings are folded only now, so that one whose lead is left out stands on its own. */
  keep_only (self->items, is_of_wanted_kind, query);
  self->n_accepted = keep_only (self->items, is_not_accepted, query);
  fold (self->items);
  keep_only (self->items, is_severe_enough, query);
  link_followers (self->items);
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
  tdm_rounds_free (self->rounds);
  g_clear_pointer (&self->baseline, tdm_trace_unref);
  tdm_trace_unref (self->trace);
}

void
tdm_findings_unref (TdmFindings *self)
{
  g_atomic_rc_box_release_full (self, findings_clear);
}

GArray *
tdm_findings_list_followers (const TdmFindings *self, uint32_t lead)
{
  GArray *followers = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  if (tdm_findings_get (self, lead)->cause_id == TDM_NONE)
    return followers;
  for (uint32_t i = lead + 1; i < self->items->len; i++)
    if (tdm_findings_get (self, i)->follows == lead)
      g_array_append_val (followers, i);
  return followers;
}
