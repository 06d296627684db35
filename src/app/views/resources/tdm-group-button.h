/* SPDX-License-Identifier: MIT */

#pragma once

/* The one menu that says how the tree is grouped and the treemap is coloured. The user's changes emit
 * "changed". */

#include "tdm-breakdown.h"
#include "widgets/tdm-pane.h"

#define TDM_TYPE_GROUP_BUTTON (tdm_group_button_get_type ())
G_DECLARE_FINAL_TYPE (TdmGroupButton, tdm_group_button, TDM, GROUP_BUTTON, TdmPane)

void tdm_group_button_get_levels (TdmGroupButton *self, TdmFacet levels[static TDM_BREAKDOWN_LEVELS]);
TdmFacet tdm_group_button_get_coloring (TdmGroupButton *self);
