/* SPDX-License-Identifier: MIT */

#pragma once

/* Every allocation as a bar, and the inside of the selected one. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_ALLOCATIONS_PANE (tdm_allocations_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmAllocationsPane, tdm_allocations_pane, TDM, ALLOCATIONS_PANE, TdmPane)
