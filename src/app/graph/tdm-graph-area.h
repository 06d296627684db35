/* SPDX-License-Identifier: MIT */

#pragma once

/* What stays on top of every page: the selection's chips, the graph's controls, and the graph. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_GRAPH_AREA (tdm_graph_area_get_type ())
G_DECLARE_FINAL_TYPE (TdmGraphArea, tdm_graph_area, TDM, GRAPH_AREA, TdmPane)

/* Asks for a file, and writes the full graph to it. */
void tdm_graph_area_export (TdmGraphArea *self);
