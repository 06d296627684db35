/* SPDX-License-Identifier: MIT */

#pragma once

/* The memory of two traces on one chart, with one axis of time and one of size. A drag moves the nearer of
 * their two moments. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_TWO_TRACE_GRAPH (tdm_two_trace_graph_get_type ())
G_DECLARE_FINAL_TYPE (TdmTwoTraceGraph, tdm_two_trace_graph, TDM, TWO_TRACE_GRAPH, TdmPane)
