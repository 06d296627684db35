/* SPDX-License-Identifier: MIT */

#pragma once

#include "widgets/tdm-pane.h"

/* The selected finding with what it is about: its resources and their stack, or a crash's suspects and
 * markers. */

#define TDM_TYPE_EVIDENCE_PANE (tdm_evidence_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmEvidencePane, tdm_evidence_pane, TDM, EVIDENCE_PANE, TdmPane)
