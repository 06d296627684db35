/* SPDX-License-Identifier: MIT */

#pragma once

/* What happened to the session's resource, as a small timeline and a table. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_HISTORY_VIEW (tdm_history_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmHistoryView, tdm_history_view, TDM, HISTORY_VIEW, TdmPane)
