/* SPDX-License-Identifier: MIT */

#pragma once

/* An allocation over its whole life: addresses against time, a rectangle for each binding.
 * A click selects that moment, and inspects the resource there. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_BIND_HISTORY_VIEW (tdm_bind_history_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmBindHistoryView, tdm_bind_history_view, TDM, BIND_HISTORY_VIEW, TdmPane)

void tdm_bind_history_view_set (TdmBindHistoryView *self, uint32_t allocation);
