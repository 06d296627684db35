/* SPDX-License-Identifier: MIT */

#include "gate/tdm-gate.h"

#include <glib/gi18n.h>

#include "rules/tdm-use-rules.h"
#include "summary/tdm-summary.h"
#include "tdm-peaks.h"

/* A baseline that ran this many times as long has had time to leak as much as the build. */
#define MUCH_LONGER 2

static const TdmTrace *
find_damaged (const GPtrArray *traces)
{
  for (guint i = 0; traces != NULL && i < traces->len; i++)
    if (((const TdmTrace *) traces->pdata[i])->damage->len > 0)
      return traces->pdata[i];
  return NULL;
}

static bool
has_allocations (const GPtrArray *traces)
{
  for (guint i = 0; i < traces->len; i++)
    if (tdm_trace_has_own_allocations (traces->pdata[i]))
      return true;
  return false;
}

/* One of the baseline's that the run has no file for, or NULL. */
static const TdmTrace *
find_missing_rank (const TdmGate *self)
{
  const TdmTrace *trace = self->traces->pdata[0];

  for (guint i = 0; self->baselines != NULL && i < self->baselines->len; i++)
    {
      const TdmTrace *rank = self->baselines->pdata[i];

      if (rank->origin.is_rank && !tdm_trace_has_device (trace, rank->origin.device))
        return rank;
    }
  return NULL;
}

TdmGateResult
tdm_gate_decide (const TdmGate *self, char **reason)
{
  const TdmTrace *damaged = find_damaged (self->traces);

  if (damaged == NULL)
    damaged = find_damaged (self->baselines);
  if (damaged != NULL)
    {
      g_autofree char *name = g_filename_display_name (damaged->path);

      *reason = g_strdup_printf (_ ("“%s” is damaged or was never finished, so it cannot pass"), name);
      return TDM_GATE_FAILED;
    }
  if (self->found)
    return TDM_GATE_FAILED;
  if (!self->is_about_calls && !has_allocations (self->traces))
    {
      *reason = g_strdup (_ ("The trace has no allocations"));
      return TDM_GATE_UNJUDGED;
    }
  if (self->obstacle != NULL)
    {
      *reason = g_strdup (self->obstacle);
      return TDM_GATE_UNJUDGED;
    }

  const TdmTrace *missing = find_missing_rank (self);

  if (missing != NULL)
    {
      *reason = g_strdup_printf (_ ("The baseline has a file for rank %u, and this run has none"),
                                 missing->origin.device);
      return TDM_GATE_UNJUDGED;
    }
  return TDM_GATE_PASSED;
}

static void
add_notices (GPtrArray *doubts, const GPtrArray *traces)
{
  for (guint i = 0; traces != NULL && i < traces->len; i++)
    for (TdmNoticeKind kind = 0; kind < TDM_N_NOTICE_KINDS; kind++)
      {
        const TdmTrace *trace = traces->pdata[i];
        size_t count = trace->notices[kind].length;
        bool hides_bytes = tdm_notice_get_severity (kind) == TDM_SEVERITY_WARNING
                           || kind == TDM_NOTICE_EVENTS_DROPPED || kind == TDM_NOTICE_HOST_MEMORY_SKIPPED
                           || kind == TDM_NOTICE_FURTHER_BIND;

        if (count == 0 || !hides_bytes)
          continue;

        g_autofree char *name = g_filename_display_basename (trace->path);

        /* Translators: a notice's title, a count, a file, and a sentence that explains the notice */
        g_ptr_array_add (doubts,
                         g_strdup_printf (_ ("%s (%s in “%s”). %s"), _ (tdm_notice_words[kind].title),
                                          tdm_format_count (count).text, name, tdm_notice_explain (kind)));
      }
}

/* Frames say best how far a run got, since a slow machine takes longer over them. */
static bool
ran_much_longer (const TdmTrace *baseline, const TdmTrace *trace)
{
  if (baseline->presents.length > 0)
    return baseline->presents.length >= MUCH_LONGER * trace->presents.length;
  return baseline->ticks_per_second != 0 && trace->ticks_per_second != 0
         && (TdmWide) baseline->duration * trace->ticks_per_second
                > (TdmWide) MUCH_LONGER * trace->duration * baseline->ticks_per_second;
}

static char *
describe_run (const TdmTrace *trace)
{
  TdmUnits units = tdm_trace_get_units (trace, &(TdmUnits){ .time = TDM_TIME_SECONDS });
  TdmShortText time = tdm_format_time (&units, trace->duration);
  size_t frames = trace->presents.length;

  if (frames == 0)
    return g_strdup (time.text);
  /* Translators: a count and a time */
  return g_strdup_printf (ngettext ("%s frame in %s", "%s frames in %s", frames),
                          tdm_format_count (frames).text, time.text);
}

static const char *
get_program (const TdmTrace *trace)
{
  return tdm_system_get_process_name (&trace->system, trace->system.process_id);
}

static void
add_baseline_doubts (GPtrArray *doubts, const TdmTrace *trace, const TdmTrace *baseline)
{
  if (get_program (trace) != NULL && get_program (baseline) != NULL
      && !g_str_equal (get_program (trace), get_program (baseline)))
    g_ptr_array_add (doubts, g_strdup_printf (_ ("The baseline is of another program: “%s”, not “%s”"),
                                              get_program (baseline), get_program (trace)));
  if (ran_much_longer (baseline, trace))
    {
      g_autofree char *longer = describe_run (baseline);
      g_autofree char *shorter = describe_run (trace);

      g_ptr_array_add (
          doubts,
          g_strdup_printf (_ ("The baseline is a much longer run, which can hide growth: %s against %s"),
                           longer, shorter));
    }
  if (tdm_trace_rose_unbound (trace, baseline))
    g_ptr_array_add (
        doubts,
        g_strdup_printf (
            _ ("The peak of virtual memory rose by %s, mostly in unbound memory, which --max-growth does not limit"),
            tdm_format_size (&(TdmUnits){ 0 }, trace->ledger.peak.bytes - baseline->ledger.peak.bytes).text));
}

/* A cache's file has its final state, and only the latest events before it. */
static void
add_history_doubt (GPtrArray *doubts, const TdmTrace *trace)
{
  TdmTotals totals = tdm_ledger_get_totals_at (&trace->ledger, 0);
  int64_t earlier = tdm_totals_sum (&totals).bound;

  if (tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR) && earlier > 0)
    g_ptr_array_add (
        doubts,
        g_strdup_printf (
            _ ("The history starts with %s in use. A peak or a refusal before that is not in the file"),
            tdm_format_size (&(TdmUnits){ 0 }, earlier).text));
}

GStrv
tdm_gate_list_doubts (const TdmGate *self)
{
  GPtrArray *doubts = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (find_damaged (self->traces) != NULL || find_damaged (self->baselines) != NULL)
    g_ptr_array_add (doubts,
                     g_strdup (_ ("Only a part of the run was checked, and the peak may be in the rest")));
  add_history_doubt (doubts, self->traces->pdata[0]);
  add_notices (doubts, self->traces);
  add_notices (doubts, self->baselines);
  if (self->baselines != NULL)
    add_baseline_doubts (doubts, self->traces->pdata[0], self->baselines->pdata[0]);
  return (GStrv) g_ptr_array_free (doubts, FALSE);
}

static bool
fails (TdmFindingsGate self, const TdmFinding *finding)
{
  if (finding->change == TDM_FINDING_SAME || finding->change == TDM_FINDING_FIXED)
    return false;
  if (self.names_kinds || self.names_severity)
    return true;
  if (finding->change == TDM_FINDING_NOT_COMPARED)
    return finding->severity == TDM_FINDING_ERROR;
  return finding->severity <= TDM_FINDING_WARNING;
}

bool
tdm_findings_gate_fails (TdmFindingsGate self, const TdmFindings *findings)
{
  for (guint i = 0; i < findings->items->len; i++)
    if (fails (self, tdm_findings_get (findings, i)))
      return true;
  return false;
}

static bool
can_be_severe_enough (TdmFindingsGate self, const TdmFindingKind *kind)
{
  return kind->severity <= self.least_severe || (kind->may_warn && self.least_severe == TDM_FINDING_WARNING);
}

/* Why a kind that the gate is about could not be judged, where a better run or recording could. */
static char *
find_avoidable_obstacle (TdmFindingsGate self, const TdmFindings *findings)
{
  TdmCheck leaks = findings->checks[tdm_finding_kind_get_number (&tdm_kind_leak)];
  bool asks_about_leaks =
      self.names_kinds ? (findings->kinds & tdm_finding_kind_get_bit (&tdm_kind_leak)) != 0 : leaks.applies;

  if (asks_about_leaks && leaks.outcome == TDM_OUTCOME_NOT_JUDGED)
    /* Translators: a sentence that says why */
    return g_strdup_printf (_ ("No leak could have shown. %s"), leaks.obstacle);
  /* One file can have a device that was hardly used, but every rank should have trained. */
  if (asks_about_leaks && findings->trace->origin.is_rank && leaks.unjudged_devices != 0)
    return tdm_findings_describe_unjudged_devices (findings);
  for (uint32_t i = 0; self.names_kinds && i < TDM_N_FINDING_KINDS; i++)
    if ((findings->kinds & 1u << i) != 0 && tdm_finding_kinds[i]->applies == tdm_trace_could_have_uses
        && !tdm_trace_has (findings->trace, TDM_HAS_USES))
      return g_strdup_printf (_ ("“%s” needs a recording that was made with --uses"),
                              tdm_finding_kinds[i]->word.key);
  return NULL;
}

char *
tdm_findings_gate_find_obstacle (TdmFindingsGate self, const TdmFindings *findings)
{
  const TdmTrace *trace = findings->trace;
  const char *obstacle = _ ("No finding of those kinds can be as severe as --severity asks");
  bool is_part = findings->from > 0 || findings->to < trace->duration;

  if (findings->from == findings->to && trace->duration > 0)
    return g_strdup_printf (_ ("The range is empty, or lies past the end of the trace at %s"),
                            tdm_format_time (&findings->units, trace->duration).text);
  if (is_part
      && tdm_trace_get_time (trace, findings->from).instant
             == tdm_trace_get_time (trace, findings->to).instant)
    return g_strdup (_ ("Nothing happens between those moments. A number without a unit is a time in ticks"));

  char *avoidable = find_avoidable_obstacle (self, findings);

  if (avoidable != NULL)
    return avoidable;
  for (uint32_t i = 0; i < TDM_N_FINDING_KINDS; i++)
    {
      if ((findings->kinds & 1u << i) == 0 || !can_be_severe_enough (self, tdm_finding_kinds[i]))
        continue;
      if (findings->checks[i].outcome != TDM_OUTCOME_NOT_JUDGED)
        return NULL;
      obstacle = findings->checks[i].obstacle;
    }
  return g_strdup (obstacle);
}
