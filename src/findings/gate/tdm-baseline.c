/* SPDX-License-Identifier: MIT */

#include "gate/tdm-baseline.h"

#include <glib/gi18n.h>

#include "calls/tdm-sites.h"

/* Two runs of one build differ a little. */
#define WORSE_FACTOR 1.1

static bool
is_of_one_format (const TdmTrace *a, const TdmTrace *b)
{
  /* A driver's trace comes in several containers, and Tidemark's recordings use one of them too. */
  if (tdm_trace_has (a, TDM_HAS_DRIVER_DETAIL) && tdm_trace_has (b, TDM_HAS_DRIVER_DETAIL))
    return (a->system.recording_version > 0) == (b->system.recording_version > 0);
  return a->origin.format == b->origin.format;
}

static bool
has_worked (const TdmTrace *trace)
{
  return trace->presents.length > 0 || trace->submits.length > 0;
}

char *
tdm_baseline_find_obstacle (const TdmTrace *baseline, const TdmTrace *trace)
{
  if (!is_of_one_format (baseline, trace))
    return g_strdup (_ ("The baseline is another kind of file, whose figures mean something else"));
  if (!tdm_trace_has_own_allocations (baseline))
    return g_strdup (_ ("The baseline has no allocations"));
  if (has_worked (baseline) && !has_worked (trace) && tdm_trace_has (trace, TDM_HAS_DRIVER_DETAIL))
    return g_strdup (_ ("The baseline has frames or submits, but this run ended before its first"));
  return NULL;
}

static bool
is_growth (const TdmFinding *finding)
{
  return finding->kind == &tdm_kind_leak || finding->kind == &tdm_kind_rise;
}

/* Lines and addresses move from build to build, so a thing is known by its family or its function. */
static uint64_t
get_subject_key (const TdmFinding *finding)
{
  const TdmTrace *trace = finding->trace;
  const char *function = tdm_stack_get_site_function (&trace->stacks, finding->stack, false);
  uint64_t key = function != NULL ? g_str_hash (function) : 0;

  if (finding->subject == TDM_NONE || !tdm_subject_is_resource (finding->subject))
    return key;
  if (finding->name != NULL && !tdm_trace_has (trace, TDM_HAS_SITE_NAMES))
    return finding->group.key != 0 ? finding->group.key : g_str_hash (finding->name);
  return tdm_key_join (key,
                       tdm_description_get_kind_key (tdm_trace_get_description (trace, finding->subject)));
}

static uint64_t
get_identity (const TdmFinding *finding)
{
  /* A rise that a longer run shows to be a leak is the same trouble. */
  const TdmFindingKind *kind = is_growth (finding) ? &tdm_kind_leak : finding->kind;
  uint64_t key = tdm_key_join ((uintptr_t) kind, (uintptr_t) finding->cause);

  key = tdm_key_join (key, (uintptr_t) finding->usage);
  return tdm_key_join (key, get_subject_key (finding));
}

static bool
is_worse (const TdmFinding *now, const TdmFinding *before)
{
  if (now->severity < before->severity)
    return true;
  /* A leak's size only says how long the run was. */
  if (now->kind == &tdm_kind_leak && before->kind == &tdm_kind_leak)
    return now->bytes_per_round > WORSE_FACTOR * before->bytes_per_round
           || (now->size == 0 && now->objects_per_round > WORSE_FACTOR * before->objects_per_round);
  if (now->size == 0)
    return (double) now->count > WORSE_FACTOR * (double) before->count;
  return (double) now->size > WORSE_FACTOR * (double) before->size;
}

void
tdm_compare_findings (GPtrArray *findings, GPtrArray *earlier)
{
  g_auto (TdmKeySet) identities = { 0 };
  /* For each identity, the earlier findings that have no partner yet. */
  g_autoptr (GPtrArray) waiting = g_ptr_array_new_with_free_func ((GDestroyNotify) g_queue_free);

  for (guint i = 0; i < earlier->len; i++)
    {
      TdmFinding *before = earlier->pdata[i];
      uint32_t identity = tdm_key_set_add (&identities, get_identity (before));

      if (identity == waiting->len)
        g_ptr_array_add (waiting, g_queue_new ());
      g_queue_push_tail (waiting->pdata[identity], before);
      before->change = TDM_FINDING_FIXED;
    }
  for (guint i = 0; i < findings->len; i++)
    {
      TdmFinding *now = findings->pdata[i];
      uint32_t identity = tdm_key_set_find (&identities, get_identity (now));
      TdmFinding *before = identity != TDM_NONE ? g_queue_pop_head (waiting->pdata[identity]) : NULL;

      now->change = TDM_FINDING_NEW;
      if (before != NULL)
        now->change = before->change = is_worse (now, before) ? TDM_FINDING_WORSE : TDM_FINDING_SAME;
    }

  g_ptr_array_set_free_func (earlier, NULL);
  for (guint i = 0; i < earlier->len; i++)
    {
      TdmFinding *before = earlier->pdata[i];

      if (before->change == TDM_FINDING_FIXED && before->kind != &tdm_kind_incomplete)
        g_ptr_array_add (findings, before);
      else
        tdm_finding_free (before);
    }
  g_ptr_array_unref (earlier);
}
