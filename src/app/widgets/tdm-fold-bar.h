/* SPDX-License-Identifier: MIT */

#pragma once

/* Chooses whether a list of resources is folded into groups, and by what. Call sites are on offer only
 * where there are stacks. The user's changes emit "changed". With "always-folded", only they are a choice. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_FOLD_BAR (tdm_fold_bar_get_type ())
G_DECLARE_FINAL_TYPE (TdmFoldBar, tdm_fold_bar, TDM, FOLD_BAR, TdmPane)

bool tdm_fold_bar_is_folded (TdmFoldBar *self);
TdmGrouping tdm_fold_bar_get_grouping (TdmFoldBar *self);
