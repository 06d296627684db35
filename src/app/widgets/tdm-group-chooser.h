/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-pane.h"

/* Chooses what resources are grouped by. It starts with families, and offers call sites only where there
 * are stacks. The user's changes emit "changed". With "plain-title", a first choice is not to group. */

#define TDM_TYPE_GROUP_CHOOSER (tdm_group_chooser_get_type ())
G_DECLARE_FINAL_TYPE (TdmGroupChooser, tdm_group_chooser, TDM, GROUP_CHOOSER, TdmPane)

bool tdm_group_chooser_is_grouped (TdmGroupChooser *self);
TdmGrouping tdm_group_chooser_get_grouping (TdmGroupChooser *self);
/* Only with "plain-title". It emits nothing. */
void tdm_group_chooser_set_plain (TdmGroupChooser *self);
void tdm_group_chooser_set_grouping (TdmGroupChooser *self, TdmGrouping grouping);
