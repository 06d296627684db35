/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

#include "tdm-groups.h"

#define SMALL TDM_MIB
#define MANY_SMALL 500
/* What Vulkan promises, and many drivers on Windows stop at. */
#define USUAL_LIMIT 4096
#define NEAR_PERCENT 75

/* @rows has one resource from each allocation. */
static void
blame_majority (TdmFinding *finding, const TdmState *state, const GArray *rows)
{
  g_autoptr (TdmGroups) groups = tdm_groups_new (state->trace, state->trace, 1, TDM_GROUP_BY_FAMILY);

  tdm_groups_add (groups, 0, state, rows, false);
  for (uint32_t group = 0; group < groups->groups->len; group++)
    if ((uint64_t) tdm_groups_get_tallies (groups, group)->count > finding->count / 2)
      {
        g_autofree char *family =
            tdm_finding_blame_family (finding, tdm_groups_get (groups, group)->first.id);

        tdm_finding_say (finding, _ ("Most are for %s."), family);
      }
}

static bool
chooses_its_allocations (const TdmTrace *trace)
{
  return !tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR);
}

static void
find (TdmAnalysis *self)
{
  TdmAllocationPeak peak = tdm_trace_find_most_allocations (self->trace, self->from, self->to);
  bool is_near_limit = peak.count >= USUAL_LIMIT * NEAR_PERCENT / 100;

  if (peak.count < MANY_SMALL || (self->allocations_grow && !is_near_limit))
    return;

  g_autoptr (TdmState) state = tdm_state_new (self->trace, peak.ticks);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint64_t size = 0;

  for (uint32_t i = 0; i < state->n_allocations; i++)
    {
      const TdmLiveAllocation *allocation = &state->allocations[i];

      if ((allocation->range.size >= SMALL && !is_near_limit)
          || tdm_system_heap_is_drivers (&self->trace->system, allocation->heap))
        continue;
      g_array_append_val (ids, allocation->id);
      if (allocation->n_members > 0)
        g_array_append_val (rows, state->members[allocation->first_member]);
      size += allocation->range.size;
    }
  if (ids->len < MANY_SMALL)
    return;

  TdmFinding *finding = tdm_analysis_add (self, &tdm_kind_many_allocations, peak.ticks, ids->len, size);

  if (is_near_limit)
    {
      finding->severity = TDM_FINDING_WARNING;
      finding->title = g_strdup_printf (_ ("%s allocations live at once, and many drivers stop at %s"),
                                        COUNT_TEXT (ids->len), COUNT_TEXT (USUAL_LIMIT));
    }
  else
    finding->title = g_strdup_printf (_ ("%s allocations are each smaller than %s"), COUNT_TEXT (ids->len),
                                      tdm_format_round_size (&self->units, SMALL).text);
  tdm_finding_blame_allocations (finding, g_array_index (ids, uint32_t, ids->len / 2), g_array_ref (ids));
  blame_majority (finding, state, rows);
  finding->evidence = TDM_EVIDENCE_ALLOCATIONS;
  tdm_finding_say (finding, "%s", _ ("Allocate large blocks, and place many resources in each."));
}

const TdmFindingKind tdm_kind_many_allocations = {
  .word = { .key = "many_allocations",
            .title = N_ ("Many allocations"),
            .explanation = N_ ("There are many small allocations, or nearly as many as drivers allow.") },
  .severity = TDM_FINDING_ADVICE,
  .may_warn = true,
  .applies = chooses_its_allocations,
  .find = find,
};
