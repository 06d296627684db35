/* SPDX-License-Identifier: MIT */

#pragma once

/* The physical layout of one heap at the cursor. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_SEGMENTS_PANE (tdm_segments_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmSegmentsPane, tdm_segments_pane, TDM, SEGMENTS_PANE, TdmPane)
