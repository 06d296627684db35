/* SPDX-License-Identifier: MIT */

#pragma once

#include "widgets/tdm-pane.h"

/* The findings under the graph, or for a clean trace what was checked. */

#define TDM_TYPE_FINDING_LIST (tdm_finding_list_get_type ())
G_DECLARE_FINAL_TYPE (TdmFindingList, tdm_finding_list, TDM, FINDING_LIST, TdmPane)
