/* SPDX-License-Identifier: MIT */

#pragma once

/* An allocation as a bar with its resources in place, and aliased ones in lanes. */

#include "tdm-paint.h"
#include "tdm-state.h"
#include "widgets/tdm-pane.h"

void tdm_draw_allocation (const TdmPaint *paint, TdmRect area, const TdmState *state,
                          const TdmLiveAllocation *allocation);

/* The same as a widget, for the session's allocation and resource. A click picks a resource and a
 * double click opens it. */
#define TDM_TYPE_ALLOCATION_PICTURE (tdm_allocation_picture_get_type ())
G_DECLARE_FINAL_TYPE (TdmAllocationPicture, tdm_allocation_picture, TDM, ALLOCATION_PICTURE, TdmPane)
