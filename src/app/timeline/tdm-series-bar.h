/* SPDX-License-Identifier: MIT */

#pragma once

#include "widgets/tdm-pane.h"

/* The controls for what the timeline shows: its mode, stacking, search and budget. */

#define TDM_TYPE_SERIES_BAR (tdm_series_bar_get_type ())
G_DECLARE_FINAL_TYPE (TdmSeriesBar, tdm_series_bar, TDM, SERIES_BAR, TdmPane)
