/* SPDX-License-Identifier: MIT */

#include "describe/tdm-crash.h"
#include "describe/tdm-system.h"
#include "rules/tdm-analysis.h"
#include "tdm-resource-table.h"

/* Below this, an address is a null pointer with an offset. */
#define NULL_RANGE (UINT64_C (64) << 10)
#define NAMED_PATHS 3

typedef enum
{
  CAUSE_FREED,
  CAUSE_LIVE,
  CAUSE_OUTSIDE,
  CAUSE_HANG,
  CAUSE_UNKNOWN,
} Cause;

static const TdmWord causes[] = {
  [CAUSE_FREED] = { .key = "freed", .title = N_ ("Freed") },
  [CAUSE_LIVE] = { .key = "live", .title = N_ ("Alive") },
  [CAUSE_OUTSIDE] = { .key = "outside", .title = N_ ("Outside") },
  [CAUSE_HANG] = { .key = "hang", .title = N_ ("Hang") },
  [CAUSE_UNKNOWN] = { .key = "unknown", .title = N_ ("Unknown") },
};

/* What was at the page that faulted. Each may be TDM_NONE. */
typedef struct
{
  TdmRange page;
  TdmTime time;        /* a recording goes on after it */
  uint32_t allocation; /* a live one that holds it */
  uint32_t last;       /* the last binding that covered it */
  uint32_t nearest;    /* the nearest live binding that does not */
  uint64_t distance;
} Fault;

static bool
touches (TdmRange a, TdmRange b)
{
  return tdm_range_intersect (a, b).size > 0;
}

static bool
has_ended (const Fault *fault, TdmSpan life)
{
  return life.to <= fault->time.instant;
}

static bool
is_alive (const Fault *fault, TdmSpan life)
{
  return life.from <= fault->time.instant && !has_ended (fault, life);
}

/* When the binding lost its memory, or TDM_NEVER if it still had it at the fault. */
static TdmInstant
get_loss (const TdmTrace *trace, const Fault *fault, const TdmBinding *binding)
{
  TdmSpan held = tdm_trace_get_held_span (trace, binding);

  return has_ended (fault, held) ? held.to : TDM_NEVER;
}

static Fault
examine (const TdmTrace *trace)
{
  uint64_t address = trace->system.crash->address;
  uint64_t precision = MAX (trace->system.crash->precision, 1);
  Fault fault = { .page = { .base = address - address % precision, .size = precision },
                  .time = tdm_trace_get_time (trace, trace->system.crash->ticks),
                  .allocation = TDM_NONE,
                  .last = TDM_NONE,
                  .nearest = TDM_NONE,
                  .distance = UINT64_MAX };

  for (uint32_t i = 0; i < trace->n_allocations; i++)
    if (is_alive (&fault, trace->allocations[i].life) && touches (trace->allocations[i].range, fault.page))
      fault.allocation = i;
  for (uint32_t i = 0; i < trace->n_bindings; i++)
    {
      const TdmBinding *binding = &trace->bindings[i];
      TdmRange range = tdm_binding_get_range (binding);
      uint64_t distance = range.base > address ? range.base - address : address - tdm_range_end (range);

      if (!tdm_binding_is_counted (binding) || range.size == 0 || binding->life.from > fault.time.instant)
        continue;
      if (touches (range, fault.page))
        {
          if (fault.last == TDM_NONE
              || get_loss (trace, &fault, binding) >= get_loss (trace, &fault, &trace->bindings[fault.last]))
            fault.last = i;
        }
      else if (is_alive (&fault, binding->life) && distance <= fault.distance)
        {
          fault.nearest = i;
          fault.distance = distance;
        }
    }
  return fault;
}

uint64_t
tdm_trace_find_fault_address (const TdmTrace *trace)
{
  Fault fault = examine (trace);
  TdmRange owner = fault.last != TDM_NONE ? tdm_binding_get_range (&trace->bindings[fault.last]) : fault.page;

  return tdm_range_contains (owner, trace->system.crash->address)
             ? trace->system.crash->address
             : tdm_range_intersect (owner, fault.page).base;
}

static char *
name_suspect (const TdmAnalysis *self, TdmFinding *finding, uint32_t binding)
{
  uint32_t id = self->trace->bindings[binding].resource;
  TdmMember member = tdm_trace_get_member (self->trace, id, finding->ticks);
  g_autofree char *description = tdm_describe_resource (
      self->trace, id,
      tdm_trace_clamp_to_life (self->trace, self->trace->resources[id].life, finding->ticks));

  g_free (tdm_finding_blame_family (finding, id));
  finding->size = member.size;
  return member.name != TDM_NONE ? tdm_quote (tdm_strings_get (&self->trace->strings, member.name))
                                 : g_steal_pointer (&description);
}

static bool
is_mapped (const TdmTrace *trace, TdmRange page, bool *ever)
{
  for (uint32_t i = trace->n_mappings; i-- > 0;)
    if (touches (trace->mappings[i].range, page))
      {
        *ever = true;
        if (trace->mappings[i].life.to == TDM_NEVER)
          return true;
      }
  return false;
}

/* Drivers use an address again at once, and the fault may be older than its present owner. */
static void
mention_predecessor (const TdmAnalysis *self, TdmFinding *finding, const Fault *fault)
{
  const TdmTrace *trace = self->trace;

  for (uint32_t i = fault->last; i-- > 0;)
    {
      const TdmBinding *binding = &trace->bindings[i];
      TdmInstant lost = get_loss (trace, fault, binding);

      if (lost == TDM_NEVER || !tdm_binding_is_placed (binding)
          || binding->resource == trace->bindings[fault->last].resource
          || !touches (tdm_binding_get_range (binding), fault->page))
        continue;

      g_autofree char *description = tdm_describe_resource (trace, binding->resource, trace->instants[lost]);
      g_autofree char *name = tdm_quote (description);

      tdm_finding_say (finding, _ ("Until %s, the address belonged to %s."),
                       TIME_TEXT (trace->instants[lost]), name);
      return;
    }
}

static char *
explain_use (const TdmAnalysis *self, TdmFinding *finding, const Fault *fault)
{
  const TdmTrace *trace = self->trace;
  const TdmBinding *binding = &trace->bindings[fault->last];
  TdmSpan life = trace->resources[binding->resource].life;
  TdmInstant lost = get_loss (trace, fault, binding);
  g_autofree char *name = name_suspect (self, finding, fault->last);
  bool was_mapped = false;

  if (has_ended (fault, life))
    tdm_finding_say (finding, _ ("The resource was created at %s and destroyed at %s, %s before the crash."),
                     TIME_TEXT (trace->instants[life.from]), TIME_TEXT (trace->instants[life.to]),
                     TIME_TEXT (fault->time.ticks - trace->instants[life.to]));
  if (lost != TDM_NEVER)
    tdm_finding_say (
        finding, "%s",
        _ ("Keep it and its memory until the GPU has finished all work that uses it, and look for a descriptor that still points to it."));
  if (has_ended (fault, life))
    return g_strdup_printf (_ ("The GPU used %s after it was destroyed"), name);
  if (has_ended (fault, binding->life))
    return g_strdup_printf (_ ("The GPU used %s at an address that it had been moved from"), name);
  if (lost != TDM_NEVER || fault->allocation == TDM_NONE)
    return g_strdup_printf (_ ("The GPU used %s after its memory was freed"), name);
  if (tdm_revisions_get (&trace->evicted, fault->allocation, fault->time.ticks, false))
    return g_strdup_printf (_ ("The GPU used %s while it was evicted"), name);
  if (!is_mapped (trace, fault->page, &was_mapped)
      && (was_mapped || tdm_trace_get_description (trace, binding->resource)->is_sparse))
    return g_strdup_printf (_ ("The GPU used a part of %s that was not mapped"), name);
  tdm_finding_say (
      finding, "%s",
      _ ("The trace shows nothing that took its memory away. Look for a write to something that is read-only."));
  mention_predecessor (self, finding, fault);
  return g_strdup_printf (_ ("The GPU faulted on %s, which was alive"), name);
}

static char *
explain_stray (const TdmAnalysis *self, TdmFinding *finding, const Fault *fault)
{
  tdm_finding_say (finding, "%s",
                   _ ("No resource was ever there. Look for an index out of bounds, or a wild pointer."));
  if (self->trace->system.recording_version > 0)
    tdm_finding_say (
        finding, "%s",
        _ ("A recording lacks the addresses of sparse resources, of swapchain images and of some of the driver’s memory."));
  if (fault->allocation != TDM_NONE)
    return g_strdup (_ ("The GPU faulted on a part of an allocation that nothing was bound to"));
  if (fault->nearest == TDM_NONE)
    return g_strdup (_ ("The GPU used an address outside every resource"));

  g_autofree char *name = name_suspect (self, finding, fault->nearest);

  if (self->trace->bindings[fault->nearest].address > fault->page.base)
    return g_strdup_printf (_ ("The GPU used an address %s before the start of %s"),
                            SIZE_TEXT (fault->distance), name);
  return fault->distance == 0 ? g_strdup_printf (_ ("The GPU went past the end of %s"), name)
                              : g_strdup_printf (_ ("The GPU used an address %s past the end of %s"),
                                                 SIZE_TEXT (fault->distance), name);
}

static void
give_title (TdmFinding *finding, const TdmCrash *crash, const char *cause)
{
  g_autoptr (GPtrArray) paths = tdm_crash_list_paths (crash);
  GStrv first = paths->len > 0 ? paths->pdata[0] : NULL;
  g_autofree char *place = first != NULL ? tdm_quote (first[g_strv_length (first) - 1]) : NULL;

  if (paths->len == 0)
    finding->title = g_strdup (cause);
  else if (paths->len == 1)
    /* Translators: why the GPU crashed, and the name of a debug marker */
    finding->title = g_strdup_printf (_ ("%s, in %s"), cause, place);
  else
    finding->title = g_strdup_printf (_ ("%s, in %s or in work beside it"), cause, place);
  for (guint i = 0; i < MIN (paths->len, NAMED_PATHS); i++)
    {
      g_autofree char *path = g_strjoinv (" › ", paths->pdata[i]);

      tdm_finding_say (finding, crash->call != NULL ? _ ("In flight: %s.") : _ ("In progress: %s."), path);
    }
  if (paths->len > 1 && crash->call != NULL)
    tdm_finding_say (finding, "%s", _ ("A recording cannot tell how far the GPU had got in that work."));
  if (paths->len == 0)
    tdm_finding_say (finding, "%s", _ ("No debug marker of the program was in progress."));
}

static Cause
get_cause (const Fault *fault)
{
  if (fault->allocation != TDM_NONE)
    return CAUSE_LIVE;
  return fault->last != TDM_NONE ? CAUSE_FREED : CAUSE_OUTSIDE;
}

static char *
explain_fault (const TdmAnalysis *self, TdmFinding *finding, const TdmCrash *crash)
{
  Fault fault = examine (self->trace);

  tdm_finding_say (finding, _ ("The page fault was at %s."), tdm_format_address (crash->address).text);
  if (crash->call != NULL && crash->address < NULL_RANGE && fault.last == TDM_NONE)
    {
      finding->cause = &causes[CAUSE_OUTSIDE];
      tdm_finding_say (finding, "%s", _ ("Look for a descriptor or a buffer address that was never set."));
      return g_strdup (_ ("The GPU used a null address"));
    }
  if (!crash->has_true_addresses)
    {
      finding->cause = &causes[CAUSE_UNKNOWN];
      tdm_finding_say (
          finding, "%s",
          _ ("The recording does not have the GPU’s own addresses, so it cannot say what was there."));
      return g_strdup (_ ("The GPU faulted"));
    }

  char *cause =
      fault.last != TDM_NONE ? explain_use (self, finding, &fault) : explain_stray (self, finding, &fault);

  finding->cause = &causes[get_cause (&fault)];
  finding->evidence = TDM_EVIDENCE_ADDRESS;
  finding->address = tdm_trace_find_fault_address (self->trace);
  return cause;
}

static char *
explain_without_fault (TdmFinding *finding, const TdmCrash *crash)
{
  finding->cause = &causes[crash->has_whole_fault_log || crash->call == NULL ? CAUSE_HANG : CAUSE_UNKNOWN];
  if (crash->has_whole_fault_log)
    {
      tdm_finding_say (
          finding, "%s",
          _ ("There was no page fault. Look for a shader that never ends, or a wait that nothing signals."));
      return g_strdup (_ ("The GPU hung"));
    }
  tdm_finding_say (finding, "%s",
                   crash->call != NULL ? _ ("The driver named no address that faulted.")
                                       : _ ("The dump’s log of page faults is missing or damaged."));
  return g_strdup (_ ("The GPU hung or faulted"));
}

static void
find (TdmAnalysis *self)
{
  const TdmCrash *crash = self->trace->system.crash;
  uint64_t ticks = crash != NULL ? MIN (crash->ticks, self->trace->duration) : 0;

  if (crash == NULL || ticks < self->from || ticks > self->to)
    return;

  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_crash, ticks, 1, 0);

  if (crash->call != NULL)
    tdm_finding_say (finding, _ ("%s found the device lost at %s."), crash->call, TIME_TEXT (ticks));

  g_autofree char *cause =
      crash->precision != 0 ? explain_fault (self, finding, crash) : explain_without_fault (finding, crash);

  if (crash->description != NULL)
    {
      g_autofree char *quoted = tdm_quote (crash->description);

      tdm_finding_say (finding, _ ("The driver says %s."), quoted);
    }
  give_title (finding, crash, cause);
}

const TdmFindingKind tdm_kind_crash = {
  .word = { .key = "crash",
            .title = N_ ("Crash"),
            .explanation = N_ ("The GPU faulted or hung."),
            .needs = TDM_HAS_DRIVER_DETAIL },
  .severity = TDM_FINDING_ERROR,
  .help_page = "explain-a-crash",
  .find = find,
};
