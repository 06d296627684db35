/* SPDX-License-Identifier: MIT */

#pragma once

/* What changed between the two cursors: the totals as signed bars, and the groups. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_DELTA_PANE (tdm_delta_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmDeltaPane, tdm_delta_pane, TDM, DELTA_PANE, TdmPane)
