/* SPDX-License-Identifier: MIT */

#pragma once

/* All that a window shows of an open trace: its banners, the search, the graph, the views and the inspector.
 */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_TRACE_VIEW (tdm_trace_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmTraceView, tdm_trace_view, TDM, TRACE_VIEW, TdmPane)

/* Adds the actions that need its widgets to @actions. */
TdmTraceView *tdm_trace_view_new (TdmSession *session, GActionMap *actions);
AdwViewStack *tdm_trace_view_get_pages (TdmTraceView *self);
GtkSearchBar *tdm_trace_view_get_search_bar (TdmTraceView *self);
