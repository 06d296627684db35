/* SPDX-License-Identifier: MIT */

#pragma once

/* The top of the Compare page: the two cursors, and the second trace if there is one. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_COMPARE_BAR (tdm_compare_bar_get_type ())
G_DECLARE_FINAL_TYPE (TdmCompareBar, tdm_compare_bar, TDM, COMPARE_BAR, TdmPane)
