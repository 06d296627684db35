/* SPDX-License-Identifier: MIT */

#pragma once

/* What holds the peak: a bar of the summary's parts, and a key that leads to each. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_PEAK_BAR (tdm_peak_bar_get_type ())
G_DECLARE_FINAL_TYPE (TdmPeakBar, tdm_peak_bar, TDM, PEAK_BAR, TdmPane)
