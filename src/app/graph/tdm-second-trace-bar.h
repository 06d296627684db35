/* SPDX-License-Identifier: MIT */

#pragma once

/* Opens and closes a second trace, and offers the snapshots that both traces have. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_SECOND_TRACE_BAR (tdm_second_trace_bar_get_type ())
G_DECLARE_FINAL_TYPE (TdmSecondTraceBar, tdm_second_trace_bar, TDM, SECOND_TRACE_BAR, TdmPane)
