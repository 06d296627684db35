/* SPDX-License-Identifier: MIT */

#pragma once

/* What the rules have in common that look at uses. */

#include "rules/tdm-analysis.h"

/* For TdmFindingKind.applies: whether another run of the program could have uses. */
bool tdm_trace_could_have_uses (const TdmTrace *trace);
/* For TdmFindingKind.get_obstacle. */
const char *tdm_analysis_check_uses (const TdmAnalysis *self);

/* Whether a finding about that many bytes is worth reading. */
bool tdm_analysis_is_worth_saving (TdmAnalysis *self, uint64_t size);

/* Says how many bytes are of unknown use at the finding's time, if any are. */
void tdm_finding_tell_unknown (TdmFinding *finding, const TdmAnalysis *self, const TdmState *state);
/* Says when those of the resources @ids were last used that are alive at the finding's time. */
void tdm_finding_tell_last_use (TdmFinding *finding, const TdmAnalysis *self, const GArray *ids);
