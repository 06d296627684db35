/* SPDX-License-Identifier: MIT */

#include "rules/tdm-rules.h"

#include "tdm-leaks.h"

static uint64_t
count_frames (const TdmTrace *trace, TdmInstant from, TdmInstant to)
{
  const TdmBeat *presents = trace->presents.items;

  return TDM_BISECT (i, trace->presents.length, presents[i].instant <= to)
         - TDM_BISECT (i, trace->presents.length, presents[i].instant < from);
}

static uint64_t
divide (uint64_t total, uint64_t parts)
{
  return (total + parts / 2) / MAX (parts, 1);
}

/* As in “64 KiB a frame”. It is measured from the first member that stays to the last, which ends a step. */
static char *
describe_rate (const TdmInquiry *self, const TdmRise *rise)
{
  const TdmTrace *trace = self->trace;
  uint64_t frames = count_frames (trace, rise->since, rise->until);
  uint64_t ticks = trace->instants[rise->until] - trace->instants[rise->since];
  uint64_t steps = rise->n_bursts > 1 ? rise->n_bursts
                   : frames > 0       ? MIN (rise->n_staying, frames + 1)
                                      : rise->n_staying;
  uint64_t each = divide (rise->n_staying, steps);
  uint64_t pause = divide (frames, steps - 1);
  g_autofree char *amount =
      rise->staying_bytes > 0
          ? g_strdup (SIZE_TEXT (divide (rise->staying_bytes, steps)))
          : g_strdup_printf (ngettext ("%s object", "%s objects", each), COUNT_TEXT (each));

  if (pause == 0)
    /* Translators: a size or “3 objects”, and a time */
    return g_strdup_printf (_ ("%s every %s"), amount, TIME_TEXT (divide (ticks, steps - 1)));
  if (pause == 1)
    /* Translators: a size or “3 objects” */
    return g_strdup_printf (tdm_trace_term (trace, _ ("%s a frame")), amount);
  return g_strdup_printf (trace->origin.dialect == TDM_DIALECT_TENSORS
                              ? ngettext ("%s every %s step", "%s every %s steps", pause)
                              : ngettext ("%s every %s frame", "%s every %s frames", pause),
                          amount, COUNT_TEXT (pause));
}

static char *
blame_allocations (TdmInquiry *self, TdmFinding *finding, TdmLeak *leak)
{
  const TdmStacks *stacks = &self->trace->stacks;

  self->allocations_leak = true;
  finding->subject = leak->rise.typical | TDM_SUBJECT_ALLOCATION;
  finding->heap = &tdm_heap_words[self->trace->allocations[leak->rise.typical].heap];
  finding->stack = tdm_stacks_get_of_allocation (stacks, leak->rise.typical);
  finding->call_site = tdm_stacks_name_site (stacks, finding->stack);
  finding->object = self->trace->system.recording_version > 0 ? "VkDeviceMemory" : NULL;
  finding->evidence = TDM_EVIDENCE_ALLOCATIONS;
  finding->ids = g_steal_pointer (&leak->allocations);
  return g_strdup (_ ("Memory with nothing bound in it"));
}

static const TdmWord *
find_heap (const TdmTrace *trace, uint32_t id)
{
  uint32_t binding = trace->resources[id].binding;
  uint32_t allocation = binding != TDM_NONE ? trace->bindings[binding].allocation : TDM_NONE;

  return allocation != TDM_NONE ? &tdm_heap_words[trace->allocations[allocation].heap] : NULL;
}

/* The members are the most when the last is created, and have their bytes only once that is bound. */
static TdmInstant
find_moment (const TdmTrace *trace, const TdmLeak *leak)
{
  TdmInstant moment = leak->high.at;

  for (size_t id = TDM_BISECT (i, trace->n_resources, trace->resources[i].life.from < leak->high.at);
       !leak->is_of_allocations && id < trace->n_resources && trace->resources[id].life.from == leak->high.at;
       id++)
    if (trace->resources[id].binding != TDM_NONE && !trace->resources[id].rebound)
      moment = MAX (moment, trace->bindings[trace->resources[id].binding].life.from);
  return moment;
}

/* Such as the semaphores that Zink makes on a thread of its own. Memory may be made there for the program. */
static bool
is_of_library (const TdmTrace *trace, const TdmFinding *finding)
{
  TdmStackEntry own;

  return finding->size == 0 && finding->stack != TDM_NONE
         && tdm_stack_list_own (&trace->stacks, finding->stack, &own, 1) == 0;
}

static void
report (TdmInquiry *self, TdmLeak *leak)
{
  const TdmTrace *trace = self->trace;
  TdmFinding *finding =
      tdm_inquiry_add (self, TDM_FINDING_LEAK, MIN (trace->instants[find_moment (trace, leak)], self->to),
                       leak->high.count, leak->high.bytes);
  g_autofree char *what = leak->is_of_allocations
                              ? blame_allocations (self, finding, leak)
                              : tdm_inquiry_blame (self, finding, leak->rise.typical, leak->group);
  g_autofree char *rate = describe_rate (self, &leak->rise);
  TdmSpan life = leak->is_of_allocations ? trace->allocations[leak->rise.typical].life
                                         : trace->resources[leak->rise.typical].life;

  if (!leak->is_of_allocations)
    finding->heap = find_heap (trace, leak->rise.typical);
  finding->title = finding->call_site != NULL && g_strcmp0 (finding->call_site, finding->name) != 0
                       /* Translators: a name, a rate such as “64 KiB a frame”, and a function */
                       ? g_strdup_printf (_ ("%s leaks %s, from %s"), what, rate, finding->call_site)
                       : g_strdup_printf (_ ("%s leaks %s"), what, rate);
  if (finding->size > 0)
    tdm_finding_say (
        finding,
        _ ("It rises from %s on, reaches a count of %s and %s, and has not levelled off when the run ends."),
        TIME_TEXT (trace->instants[leak->rise.since]), COUNT_TEXT (finding->count),
        SIZE_TEXT (finding->size));
  else
    tdm_finding_say (
        finding,
        _ ("It rises from %s on, reaches a count of %s, and has not levelled off when the run ends."),
        TIME_TEXT (trace->instants[leak->rise.since]), COUNT_TEXT (finding->count));
  if (life.to != TDM_NEVER && life.to <= tdm_run_get_end (&self->run))
    tdm_finding_say (finding, "%s", _ ("They are freed only at the end."));
  if (trace->origin.dialect == TDM_DIALECT_TENSORS)
    tdm_finding_say (
        finding, "%s",
        _ ("Something keeps each step’s tensor. If it is a list of results, keep item() or detach().cpu() instead."));
  if (is_of_library (trace, finding))
    {
      finding->severity = TDM_SEVERITY_WARNING;
      tdm_finding_say (
          finding, "%s",
          _ ("No function of the program is on their stack, so the leak is a library’s or the driver’s."));
    }
  if (finding->call_site == NULL && trace->system.recording_version > 0)
    tdm_finding_say (finding, "%s", _ ("Record with call stacks to see the line that makes them."));
}

void
tdm_find_leaks (TdmInquiry *self)
{
  g_autoptr (GArray) leaks = tdm_run_find_leaks (&self->run, self->cancellable);

  for (guint i = 0; i < leaks->len; i++)
    report (self, &g_array_index (leaks, TdmLeak, i));
}
