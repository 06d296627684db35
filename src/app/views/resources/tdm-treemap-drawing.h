/* SPDX-License-Identifier: MIT */

#pragma once

#include "session/tdm-session.h"
#include "tdm-paint.h"
#include "tdm-treemap.h"

TdmColor tdm_facet_get_color (TdmFacet facet, uint64_t value, const TdmPalette *palette);
void tdm_treemap_draw (const TdmTreemap *map, const TdmPaint *paint, const TdmViewState *view_state);
/* The whole pixels that a box takes. */
TdmRect tdm_box_snap (TdmRect box);
