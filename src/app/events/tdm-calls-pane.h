/* SPDX-License-Identifier: MIT */

#pragma once

/* A recording's Vulkan calls in order. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_CALLS_PANE (tdm_calls_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmCallsPane, tdm_calls_pane, TDM, CALLS_PANE, TdmPane)
