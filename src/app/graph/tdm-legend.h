/* SPDX-License-Identifier: MIT */

#pragma once

/* The timeline's series from the bottom of the stack up. A click hides or shows one. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_LEGEND (tdm_legend_get_type ())
G_DECLARE_FINAL_TYPE (TdmLegend, tdm_legend, TDM, LEGEND, TdmPane)
