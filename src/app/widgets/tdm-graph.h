/* SPDX-License-Identifier: MIT */

#pragma once

/* The session's timeline, to look at and to handle. Without cursors it is the full graph, in which a
 * drag selects a range; with some it is the slim one, in which a drag moves the nearest. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_GRAPH (tdm_graph_get_type ())
G_DECLARE_FINAL_TYPE (TdmGraph, tdm_graph, TDM, GRAPH, TdmPane)

/* Bit n is TdmCursor n. */
void tdm_graph_set_cursors (TdmGraph *self, uint32_t cursors);
/* Writes what shows, at its size on the screen, to a .png or .svg file. */
bool tdm_graph_export (TdmGraph *self, const char *path, GError **error);
