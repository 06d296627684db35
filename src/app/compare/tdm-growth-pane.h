/* SPDX-License-Identifier: MIT */

#pragma once

/* Each group's trend over the snapshots. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_GROWTH_PANE (tdm_growth_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmGrowthPane, tdm_growth_pane, TDM, GROWTH_PANE, TdmPane)
