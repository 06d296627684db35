/* SPDX-License-Identifier: MIT */

#pragma once

/* The findings. Those that follow from another are folded under it until it is selected. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_FINDING_LIST (tdm_finding_list_get_type ())
G_DECLARE_FINAL_TYPE (TdmFindingList, tdm_finding_list, TDM, FINDING_LIST, TdmPane)
