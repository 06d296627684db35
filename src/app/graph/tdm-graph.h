/* SPDX-License-Identifier: MIT */

#pragma once

/* The session's timeline, to look at and to handle. A click selects a moment and a drag a range. Off its own
 * page it is slim. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_GRAPH (tdm_graph_get_type ())
G_DECLARE_FINAL_TYPE (TdmGraph, tdm_graph, TDM, GRAPH, TdmPane)

/* Writes what shows, at its size on the screen, to a .png or .svg file. */
bool tdm_graph_export (TdmGraph *self, const char *path, GError **error);
