/* SPDX-License-Identifier: MIT */

/* Leaks and rises, which one search finds. */

#include "rules/tdm-analysis.h"

#include <math.h>

#include "growth/tdm-growing-sets.h"
#include "rules/tdm-use-rules.h"
#include "summary/tdm-account.h"
#include "tdm-groups.h"

/* A leak that gained less is a warning. */
#define ERROR_BYTES ((int64_t) TDM_MIB)
#define ERROR_OBJECTS 100
/* “Every 3 frames” may be this far from the true pace. Beyond it, the amount is that of 3 frames. */
#define PACE_TOLERANCE 0.02
/* A cause that leaks this much faster than its largest set has its own rate told too. */
#define NOTABLY_FASTER 1.1
/* A run that ends with this many times the most that any step held has not been torn down. */
#define GREW_AFTER_PLAY 1.5
/* A folder is named unless one of its families has this much of it. */
#define DOMINANT_PERCENT 75
/* A model seldom returns this many tensors. */
#define LEAST_GRAPH_TENSORS 5

/* What the sets with one cause have together. */
typedef struct
{
  int64_t gained_bytes;
  double bytes_per_round;
} Cause;

static double
get_bytes_per_round (const TdmGrowingSet *set)
{
  return (double) set->verdict.rate.gain.bytes / set->verdict.rate.n_rounds;
}

static char *
describe_rate (const TdmAnalysis *self, TdmRate rate)
{
  double pace = (double) rate.n_rounds / rate.n_steps;
  double n_steps = rate.n_steps;

  if (self->rounds->source != TDM_ROUNDS_TIME && fabs (round (pace) - pace) > PACE_TOLERANCE * pace)
    {
      pace = round (pace);
      n_steps = rate.n_rounds / pace;
    }

  uint64_t count = MAX (llround ((double) rate.gain.count / n_steps), 1);
  g_autofree char *amount =
      rate.gain.bytes > 0 ? g_strdup (SIZE_TEXT (llround ((double) rate.gain.bytes / n_steps)))
                          : g_strdup_printf (ngettext ("%s object", "%s objects", count), COUNT_TEXT (count));

  return tdm_analysis_describe_rate (self, amount, pace);
}

static const TdmBinding *
get_binding (const TdmTrace *trace, uint32_t id)
{
  uint32_t binding = trace->resources[id].binding;

  if (binding == TDM_NONE || trace->bindings[binding].allocation == TDM_NONE)
    return NULL;
  return &trace->bindings[binding];
}

/* A set is largest once its last member is made, but that has its bytes and its name only when it is bound.
 */
static TdmInstant
wait_for_binds (const TdmTrace *trace, const TdmGrowingSet *set, TdmInstant made)
{
  const TdmLifetime *members = (const TdmLifetime *) set->members->data;
  TdmInstant bound = made;

  for (size_t i = TDM_BISECT (at, set->members->len, members[at].span.from < made);
       i < set->members->len && members[i].span.from == made; i++)
    if (get_binding (trace, members[i].id) != NULL && !trace->resources[members[i].id].rebound)
      bound = MAX (bound, get_binding (trace, members[i].id)->life.from);
  return bound;
}

/* The ids of the members that are made after the instant @after. */
static GArray *
list_ids (const TdmGrowingSet *set, int64_t after)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (guint i = 0; i < set->members->len; i++)
    if (g_array_index (set->members, TdmLifetime, i).span.from > after)
      g_array_append_val (ids, g_array_index (set->members, TdmLifetime, i).id);
  return ids;
}

/* Returns what a sentence calls the set. */
static char *
blame (TdmAnalysis *self, TdmFinding *finding, const TdmGrowingSet *set)
{
  uint32_t first_round = g_array_index (set->verdict.step_rounds, uint32_t, 0);

  if (set->kind == TDM_SET_EMPTY_ALLOCATIONS)
    {
      self->allocations_grow = true;
      finding->saving.unbound = set->verdict.gain.bytes;
      tdm_finding_blame_allocations (finding, set->typical, list_ids (set, -1));
      return g_strdup (_ ("Memory with nothing bound in it"));
    }

  const TdmBinding *binding = get_binding (self->trace, set->typical);

  if (binding != NULL)
    finding->heap = &tdm_heap_words[self->trace->allocations[binding->allocation].heap];
  finding->saving =
      (TdmSaving){ .resources = list_ids (set, self->rounds->ends[first_round - 1]), .percent = 100 };
  for (guint i = 0; i < set->members->len; i++)
    tdm_analysis_mark_explained (self, g_array_index (set->members, TdmLifetime, i).id);
  if (set->kind == TDM_SET_FAMILY || set->kind == TDM_SET_FOLDER)
    return tdm_finding_blame_group (finding, set->typical, set->group);

  finding->evidence = TDM_EVIDENCE_RESOURCES;
  finding->ids = list_ids (set, -1);
  return tdm_finding_blame_kind (finding, set->typical);
}

static const char *
explain_doubt (const TdmGrowthVerdict *verdict)
{
  if (verdict->gain.count == 0)
    return _ ("Nothing piles up: its members are replaced by ever larger ones.");
  switch (verdict->reason)
    {
    case TDM_REASON_SHORT_STRETCH:
      return _ (
          "It rose for too little of the run to prove a leak. A run with more of the same work would tell.");
    case TDM_REASON_STOPPED:
      return _ ("It then stopped, so it may be a load, or a leak in a part of the program that went idle.");
    case TDM_REASON_SLOWING:
      return _ ("It rose unevenly or ever more slowly, so it may be a load, or a cache that is filling up.");
    default:
      return _ (
          "After loading, it rose in too few separate steps to prove a leak. A run with more of the same work would tell.");
    }
}

/* A kept result is one tensor a step. A graph has all that its forward pass saved. */
static const char *
advise_on_tensors (const TdmAnalysis *self, const TdmGrowingSet *set)
{
  const TdmGrowingSet *sets = (const TdmGrowingSet *) self->growing_sets->data;
  double n_activations = 0;

  for (guint i = 0; i < self->growing_sets->len && n_activations < LEAST_GRAPH_TENSORS; i++)
    if (sets[i].lead == set->lead && tdm_trace_get_role (self->trace, sets[i].typical) == TDM_ROLE_ACTIVATION)
      n_activations += (double) sets[i].verdict.rate.gain.count / sets[i].verdict.rate.n_rounds;
  if (n_activations >= LEAST_GRAPH_TENSORS)
    return _ (
        "Each step’s activations stay, so something probably keeps its autograd graph. Add up loss.item() rather than the loss, detach() what you keep, and evaluate under torch.no_grad().");
  return _ (
      "Something keeps each step’s tensor. If it is a list of results, keep item() or detach().cpu() instead.");
}

static void
explain (const TdmAnalysis *self, TdmFinding *finding, const TdmGrowingSet *set)
{
  const TdmTrace *trace = self->trace;
  const GArray *steps = set->verdict.step_rounds;
  TdmSpan life = set->kind == TDM_SET_EMPTY_ALLOCATIONS ? trace->allocations[set->typical].life
                                                        : trace->resources[set->typical].life;

  if (finding->size > 0)
    tdm_finding_say (finding, _ ("It reaches %s, and a count of %s."), SIZE_TEXT (finding->size),
                     COUNT_TEXT (finding->count));
  else
    tdm_finding_say (finding, _ ("It reaches a count of %s."), COUNT_TEXT (finding->count));
  if (set->verdict.growth == TDM_GROWTH_LEAK)
    tdm_finding_say (finding, "%s", _ ("It has not levelled off when the run ends."));
  else
    {
      tdm_finding_say (
          finding, _ ("It rose from %s to %s."),
          TIME_TEXT (tdm_analysis_get_round_ticks (self, g_array_index (steps, uint32_t, 0))),
          TIME_TEXT (tdm_analysis_get_round_ticks (self, g_array_index (steps, uint32_t, steps->len - 1))));
      tdm_finding_say (finding, "%s", explain_doubt (&set->verdict));
    }
  if (life.to != TDM_NEVER && life.to > self->rounds->ends[tdm_floor_count_rounds (self->rounds) - 1])
    tdm_finding_say (finding, "%s", _ ("It is freed only at the end."));
  if (tdm_trace_has (trace, TDM_HAS_USES) && set->kind != TDM_SET_EMPTY_ALLOCATIONS && finding->size > 0)
    {
      g_autoptr (GArray) ids = list_ids (set, -1);

      tdm_finding_tell_last_use (finding, self, ids);
    }
  if (self->rounds->source == TDM_ROUNDS_STEPS && set->verdict.gain.count > 0)
    tdm_finding_say (finding, "%s", advise_on_tensors (self, set));
  if (tdm_growing_set_is_drivers (set, trace) && set->verdict.gain.bytes > 0)
    tdm_finding_say (finding, "%s",
                     _ ("The driver takes this memory for the program’s objects and commands."));
  else if (tdm_growing_set_is_drivers (set, trace))
    tdm_finding_say (finding, "%s",
                     _ ("The OpenGL driver makes these for itself, and the program never sees them."));
  else if (finding->call_site == NULL && trace->system.recording_version > 0)
    tdm_finding_say (finding, "%s", _ ("Record with call stacks to see the line that makes it."));
}

static bool
is_error (const TdmTrace *trace, const TdmGrowingSet *set, const Cause *cause)
{
  if (set->verdict.growth != TDM_GROWTH_LEAK || tdm_growing_set_is_drivers (set, trace))
    return false;
  if (set->verdict.gain.bytes > 0)
    return cause->gained_bytes >= ERROR_BYTES;
  return set->verdict.gain.count >= ERROR_OBJECTS;
}

/* Zink, for one, binds two buffers over the same bytes. */
static bool
shares_bytes (const TdmTrace *trace, const TdmGrowingSet *set, const TdmGrowingSet *lead)
{
  if (set == lead || set->kind == TDM_SET_EMPTY_ALLOCATIONS || lead->kind == TDM_SET_EMPTY_ALLOCATIONS)
    return false;

  const TdmBinding *own = get_binding (trace, set->typical);

  for (guint i = 0; own != NULL && own->may_overlap && i < lead->members->len; i++)
    {
      const TdmBinding *other = get_binding (trace, g_array_index (lead->members, TdmLifetime, i).id);

      if (other != NULL && other->allocation == own->allocation && other->life.from < own->life.to
          && own->life.from < other->life.to
          && tdm_range_intersect (tdm_binding_get_range (own), tdm_binding_get_range (other)).size > 0)
        return true;
    }
  return false;
}

static void
report (TdmAnalysis *self, const TdmGrowingSet *set, const Cause *cause)
{
  const TdmTrace *trace = self->trace;
  bool is_leak = set->verdict.growth == TDM_GROWTH_LEAK;
  const TdmGrowingSet *lead = &g_array_index (self->growing_sets, TdmGrowingSet, set->lead);
  TdmInstant moment = 0;
  TdmAmount highest =
      tdm_lifetimes_find_highest (set->members, tdm_trace_get_time (trace, self->to).instant, &moment);

  if (set->kind != TDM_SET_EMPTY_ALLOCATIONS)
    moment = wait_for_binds (trace, set, moment);

  TdmFinding *finding =
      tdm_analysis_add (self, is_leak ? &tdm_kind_leak : &tdm_kind_rise,
                        MIN (trace->instants[moment], self->to), highest.count, highest.bytes);
  g_autofree char *what = blame (self, finding, set);
  g_autofree char *rate = describe_rate (self, set->verdict.rate);

  finding->severity = is_error (trace, set, cause) ? TDM_FINDING_ERROR : TDM_FINDING_WARNING;
  finding->cause_id = set->lead;
  finding->bytes_per_round = get_bytes_per_round (set);
  finding->objects_per_round = (double) set->verdict.rate.gain.count / set->verdict.rate.n_rounds;
  finding->cause_bytes_per_round = cause->bytes_per_round;
  if (tdm_growing_set_is_drivers (set, trace) && set->verdict.gain.bytes <= 0)
    {
      /* The program's line is only the OpenGL call during which the driver made them. */
      finding->call_site = NULL;
      finding->title = g_strdup_printf (_ ("The driver’s own %s leaks %s"), what, rate);
    }
  else if (shares_bytes (trace, set, lead))
    finding->title = g_strdup_printf (_ ("%s lies over the same bytes"), what);
  else if (is_leak)
    /* Translators: a name, and a rate such as “64 KiB a frame” */
    finding->title = g_strdup_printf (_ ("%s leaks %s"), what, rate);
  else
    finding->title = g_strdup_printf (_ ("%s grew by %s and did not come back"), what,
                                      SIZE_TEXT (set->verdict.gain.bytes));
  explain (self, finding, set);
  if (is_leak && set == lead && cause->bytes_per_round > NOTABLY_FASTER * finding->bytes_per_round)
    {
      TdmRate whole = set->verdict.rate;

      whole.gain.bytes = llround (cause->bytes_per_round * whole.n_rounds);

      g_autofree char *whole_rate = describe_rate (self, whole);

      /* Translators: a rate such as “64 KiB a frame” */
      tdm_finding_say (finding, _ ("With all that follows from it, the rate is %s."), whole_rate);
    }
}

static void
report_all (TdmAnalysis *self, TdmGrowth growth)
{
  if (self->growing_sets == NULL)
    self->growing_sets = tdm_find_growing_sets (self->trace, self->rounds, self->to,
                                                &self->is_growth_undecided, self->cancellable);

  const TdmGrowingSet *sets = (const TdmGrowingSet *) self->growing_sets->data;
  g_autofree Cause *causes = g_new0 (Cause, self->growing_sets->len);

  for (guint i = 0; i < self->growing_sets->len; i++)
    if (!shares_bytes (self->trace, &sets[i], &sets[sets[i].lead]))
      {
        causes[sets[i].lead].gained_bytes += sets[i].verdict.gain.bytes;
        causes[sets[i].lead].bytes_per_round += get_bytes_per_round (&sets[i]);
      }
  for (guint i = 0; i < self->growing_sets->len; i++)
    if (sets[i].verdict.growth == growth)
      report (self, &sets[i], &causes[sets[i].lead]);
}

/* Whether a script goes on after its last step and piles memory up, as by keeping what it evaluates. The
 * start of one more step is no such thing. */
static bool
grows_after_play (const TdmAnalysis *self)
{
  const TdmRounds *rounds = self->rounds;

  if (rounds->source != TDM_ROUNDS_STEPS || rounds->is_too_short)
    return false;

  const TdmLedger *ledger = &self->trace->ledger;
  TdmInstant end_of_play = tdm_rounds_get_end_of_play (rounds);
  TdmInstant last_step = end_of_play - rounds->ends[rounds->count - 2];
  TdmInstant afterwards = tdm_trace_get_time (self->trace, self->to).instant - end_of_play;
  TdmPeak in_play = tdm_ledger_find_peak (ledger, TDM_PEAK_OF_BOUND, TDM_ALL_HEAPS, self->from,
                                          tdm_analysis_get_round_ticks (self, rounds->count - 1));
  TdmTotals at_end = tdm_ledger_get_totals_at (ledger, self->to);
  int64_t held = tdm_totals_sum (&at_end).bound;

  return afterwards / 2 > last_step && held - in_play.bytes >= TDM_LEAST_RISE
         && (double) held > GREW_AFTER_PLAY * (double) in_play.bytes;
}

/* There are no rounds to measure a floor in, so this is the largest group of the difference. */
static void
report_rise_after_play (TdmAnalysis *self)
{
  g_autoptr (TdmState) played =
      tdm_state_new (self->trace, tdm_analysis_get_round_ticks (self, self->rounds->count - 1));
  g_autoptr (TdmState) end = tdm_state_new (self->trace, self->to);
  g_auto (TdmAccount) account = tdm_account_new (played, end, DOMINANT_PERCENT);
  const TdmPart *part = tdm_account_get_part (&account, 0);

  if (!tdm_part_is_group (part) || part->size < TDM_LEAST_RISE
      || tdm_analysis_is_explained (self, part->member.id))
    return;

  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_rise, self->to, MAX (part->count, 1), part->size);
  g_autofree char *what = tdm_finding_blame_group (finding, part->member.id, part->group);
  g_autoptr (GArray) rows = tdm_group_find_members (part->group, end, NULL);

  finding->title = g_strdup_printf (_ ("%s grew by %s and did not come back"), what, SIZE_TEXT (part->size));
  finding->saving = (TdmSaving){ .resources = g_array_new (FALSE, FALSE, sizeof (uint32_t)), .percent = 100 };
  for (guint i = 0; i < rows->len; i++)
    {
      uint32_t id = end->resources[g_array_index (rows, uint32_t, i)].id;

      tdm_analysis_mark_explained (self, id);
      if (self->trace->resources[id].life.from > played->time.instant)
        g_array_append_val (finding->saving.resources, id);
    }
  tdm_finding_say (finding, _ ("It rose from %s to %s."), TIME_TEXT (played->time.ticks),
                   TIME_TEXT (self->to));
  tdm_finding_say (
      finding, "%s",
      _ ("That is after the last step. If a loop keeps its results, keep item() or detach().cpu() instead."));
}

static void
find_leaks (TdmAnalysis *self)
{
  report_all (self, TDM_GROWTH_LEAK);
}

static void
find_rises (TdmAnalysis *self)
{
  report_all (self, TDM_GROWTH_RISE);
  if (grows_after_play (self))
    report_rise_after_play (self);
}

static const char *
get_obstacle_to_leaks (const TdmAnalysis *self)
{
  if (grows_after_play (self))
    return _ ("Much of the memory comes after the last step.");
  if (self->is_growth_undecided)
    return _ ("Without frames or submits, steady growth cannot be told from one long load.");
  return tdm_analysis_check_length (self);
}

static const char *
get_obstacle_to_rises (const TdmAnalysis *self)
{
  if (!self->rounds->is_too_short && self->rounds->source == TDM_ROUNDS_TIME)
    return _ ("Without frames or submits, play cannot be told from loading.");
  return tdm_analysis_check_length (self);
}

const TdmFindingKind tdm_kind_leak = {
  .word = { .key = "leak",
            .title = N_ ("Leak"),
            .explanation = N_ ("Something keeps piling up, and has not levelled off when the run ends."),
            .needs = TDM_HAS_TIME },
  .severity = TDM_FINDING_ERROR,
  .help_page = "find-a-leak",
  .get_obstacle = get_obstacle_to_leaks,
  .find = find_leaks,
};

const TdmFindingKind tdm_kind_rise = {
  .word = { .key = "rise",
            .title = N_ ("Rise"),
            .explanation =
                N_ ("Something grew a lot and did not come back, but the run cannot prove a leak."),
            .needs = TDM_HAS_TIME },
  .severity = TDM_FINDING_WARNING,
  .help_page = "leaks#rises",
  .get_obstacle = get_obstacle_to_rises,
  .find = find_rises,
};
