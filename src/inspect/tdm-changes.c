/* SPDX-License-Identifier: MIT */

#include "tdm-changes.h"

#include "tdm-questions.h"

#include <glib/gi18n.h>

/* As many bars as a small picture in a row can show. */
#define N_SAMPLES 16

const TdmWord tdm_resource_set_words[TDM_N_SETS] = {
  [TDM_SET_KEPT] = { .key = "kept",
                     .title = N_ ("Created and Kept"),
                     .explanation = N_ ("Alive at the diff moment, and not at the base.") },
  [TDM_SET_NEVER_DESTROYED] = { .key = "never-destroyed",
                                .title = N_ ("Created and Never Freed"),
                                .explanation = N_ (
                                    "Not alive at the base, and alive from the diff moment to the end of the trace.") },
  [TDM_SET_ONLY_IN_BASE] = { .key = "only-in-base",
                             .title = N_ ("Older and Freed"),
                             .explanation = N_ ("Alive at the base moment, and not at the diff.") },
  [TDM_SET_IN_BOTH] = { .key = "in-both",
                        .title = N_ ("In Both"),
                        .explanation = N_ ("Alive at both moments.") },
  [TDM_SET_TRANSIENT] = { .key = "transient",
                          .title = N_ ("Temporary"),
                          .explanation = N_ ("Both created and freed between the two moments.") },
  [TDM_SET_CREATED] = { .key = "created",
                        .title = N_ ("All Created"),
                        .explanation = N_ ("Created between the two moments, whether it was kept or not.") },
  [TDM_SET_DESTROYED] = { .key = "destroyed",
                          .title = N_ ("All Freed"),
                          .explanation = N_ ("Freed between the two moments, whenever it was created.") },
  [TDM_SET_ALIVE] = { .key = "alive",
                      .title = N_ ("Everything"),
                      .explanation = N_ ("Alive at any time between the two moments.") },
};

static TdmTable *
list_by_presence (const TdmComparison *self, TdmPresence presence, bool never_destroyed)
{
  TdmPresenceQuery query = { .presences = 1u << presence,
                             .never_destroyed = never_destroyed,
                             .with_objects = true };
  TdmTally tallies[TDM_N_PRESENCES];

  return tdm_comparison_list_resources (self, query, tallies);
}

static TdmTable *
list_by_fate (const TdmComparison *self, TdmFate fate)
{
  uint64_t base = self->base->time.ticks;
  uint64_t diff = self->diff->time.ticks;
  g_autoptr (TdmState) state =
      tdm_state_new_over (self->base->trace, MIN (base, diff), MAX (base, diff), fate);
  TdmResourceQuery query = { .filter = { .hidden_usages = 1u << TDM_USAGE_HEAP, .with_objects = true } };

  return tdm_list_resources (state, &query);
}

TdmTable *
tdm_comparison_list_set (const TdmComparison *self, TdmResourceSet set)
{
  switch (set)
    {
    case TDM_SET_KEPT:
      return list_by_presence (self, TDM_ONLY_IN_DIFF, false);
    case TDM_SET_NEVER_DESTROYED:
      return list_by_presence (self, TDM_ONLY_IN_DIFF, true);
    case TDM_SET_ONLY_IN_BASE:
      return list_by_presence (self, TDM_ONLY_IN_BASE, false);
    case TDM_SET_IN_BOTH:
      return list_by_presence (self, TDM_IN_BOTH, false);
    case TDM_SET_TRANSIENT:
      return list_by_fate (self, TDM_FATE_TRANSIENT);
    case TDM_SET_CREATED:
      return list_by_fate (self, TDM_FATE_CREATED);
    case TDM_SET_DESTROYED:
      return list_by_fate (self, TDM_FATE_DESTROYED);
    default:
      return list_by_fate (self, TDM_FATE_ANY);
    }
}

TdmGroups *
tdm_trace_sample_groups (const TdmTrace *trace, TdmViewport range, TdmGrouping grouping,
                         GCancellable *cancellable)
{
  TdmGroups *groups = tdm_groups_new (trace, trace, N_SAMPLES, grouping);

  for (uint32_t i = 0; i < N_SAMPLES && !g_cancellable_is_cancelled (cancellable); i++)
    {
      uint64_t offset = (uint64_t) ((TdmWide) (range.to - range.from) * i / (N_SAMPLES - 1));
      g_autoptr (TdmState) state = tdm_state_new (trace, range.from + offset);

      tdm_groups_add (groups, i, state, NULL, false);
    }
  return groups;
}
