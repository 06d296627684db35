/* SPDX-License-Identifier: MIT */

#include "rules/tdm-analysis.h"

static void
find (TdmAnalysis *self)
{
  const TdmTrace *trace = self->trace;
  g_autofree char *damage = tdm_trace_describe_damage (trace, &self->units);

  if (damage == NULL)
    return;

  TdmFinding *finding =
      tdm_analysis_add (self, &tdm_kind_incomplete, MIN (tdm_trace_get_damaged_from (trace), trace->duration),
                        trace->damage->len, 0);

  finding->title =
      g_strdup (_ ("The trace is damaged or cut short, so problems may be missing from this list"));
  tdm_finding_say (finding, "%s", damage);
}

const TdmFindingKind tdm_kind_incomplete = {
  .word = { .key = "incomplete",
            .title = N_ ("Incomplete trace"),
            .explanation = N_ ("The trace is damaged or was never finished, so it passes no gate.") },
  .severity = TDM_FINDING_ERROR,
  .help_page = "limits#damaged-files",
  .find = find,
};
