/* SPDX-License-Identifier: MIT */

#pragma once

/* The session's allocation over its whole life: addresses against time, a rectangle for each binding.
 * A click moves the cursor there, and a double click opens the resource. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_BIND_HISTORY_VIEW (tdm_bind_history_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmBindHistoryView, tdm_bind_history_view, TDM, BIND_HISTORY_VIEW, TdmPane)
