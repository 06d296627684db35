/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-breakdown.h"
#include "widgets/tdm-pane.h"

/* A breakdown as a treemap with its legend. The signals "picked" and "activated" carry a branch. */

#define TDM_TYPE_TREEMAP_VIEW (tdm_treemap_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmTreemapView, tdm_treemap_view, TDM, TREEMAP_VIEW, TdmPane)

void tdm_treemap_view_set (TdmTreemapView *self, const TdmBreakdown *tree, TdmFacet coloring);
/* These take a branch's identity. */
void tdm_treemap_view_highlight (TdmTreemapView *self, uint64_t identity);
void tdm_treemap_view_zoom (TdmTreemapView *self, uint64_t identity);
