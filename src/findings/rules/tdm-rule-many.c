/* SPDX-License-Identifier: MIT */

#include "rules/tdm-rules.h"

#include "tdm-budget.h"

#define SMALL TDM_MIB
#define MANY_SMALL 500
/* What Vulkan promises, and many drivers on Windows stop at. */
#define USUAL_LIMIT 4096
#define NEAR_PERCENT 75

void
tdm_find_many_allocations (TdmInquiry *self)
{
  const TdmTrace *trace = self->trace;
  TdmPeak peak = tdm_trace_find_most_allocations (trace, self->from, self->to);
  bool is_near = peak.bytes >= USUAL_LIMIT * NEAR_PERCENT / 100;

  if (peak.bytes < MANY_SMALL || trace->origin.dialect == TDM_DIALECT_TENSORS
      || (self->allocations_leak && !is_near))
    return;

  g_autoptr (TdmState) state = tdm_state_new (trace, peak.ticks);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint64_t size = 0;

  for (const TdmLiveAllocation *allocation = state->allocations;
       allocation < state->allocations + state->n_allocations; allocation++)
    if (allocation->range.size < SMALL || is_near)
      {
        g_array_append_val (ids, allocation->id);
        g_array_append_vals (rows, state->members + allocation->first_member, MIN (allocation->n_members, 1));
        size += allocation->range.size;
      }
  if (ids->len < MANY_SMALL)
    return;

  TdmFinding *finding = tdm_inquiry_add (self, TDM_FINDING_MANY_ALLOCATIONS, peak.ticks, ids->len, size);
  g_autoptr (TdmGroups) groups = tdm_groups_new (trace, trace, 1, TDM_GROUP_BY_FAMILY);

  finding->severity = is_near ? TDM_SEVERITY_WARNING : TDM_SEVERITY_INFO;
  finding->title =
      g_strdup_printf (is_near ? _ ("%s allocations live at once, and many drivers stop at %s")
                               : _ ("%s allocations are each smaller than %s"),
                       COUNT_TEXT (ids->len),
                       is_near ? COUNT_TEXT (USUAL_LIMIT) : tdm_format_round_size (self->units, SMALL).text);
  tdm_groups_add (groups, 0, state, rows, false);
  for (uint32_t group = 0; group < groups->groups->len; group++)
    if (tdm_groups_get_tallies (groups, group)->count > ids->len / 2)
      {
        g_autofree char *family =
            tdm_inquiry_blame_family (self, finding, tdm_groups_get (groups, group)->first.id);

        tdm_finding_say (finding, _ ("Most are for %s."), family);
      }
  tdm_finding_say (finding, "%s", _ ("Allocate large blocks, and place many resources in each."));
  finding->evidence = TDM_EVIDENCE_ALLOCATIONS;
  finding->ids = g_steal_pointer (&ids);
}
