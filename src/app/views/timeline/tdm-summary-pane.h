/* SPDX-License-Identifier: MIT */

#pragma once

/* What holds the peak, what is wrong, what was gained and checked, and how the peak stands to the budget. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_SUMMARY_PANE (tdm_summary_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmSummaryPane, tdm_summary_pane, TDM, SUMMARY_PANE, TdmPane)
