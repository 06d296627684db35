/* SPDX-License-Identifier: MIT */

#pragma once

/* An allocation as a bar with its resources in place, and aliased ones in lanes. */

#include "tdm-paint.h"
#include "tdm-state.h"
#include "widgets/tdm-pane.h"

void tdm_draw_allocation (const TdmPaint *paint, TdmRect area, const TdmState *state,
                          const TdmLiveAllocation *allocation);

/* The same as a widget. A click inspects a resource. */
#define TDM_TYPE_ALLOCATION_PICTURE (tdm_allocation_picture_get_type ())
G_DECLARE_FINAL_TYPE (TdmAllocationPicture, tdm_allocation_picture, TDM, ALLOCATION_PICTURE, TdmPane)

/* Outlines @resource, unless that is TDM_NONE. */
void tdm_allocation_picture_set (TdmAllocationPicture *self, const TdmState *state, uint32_t allocation,
                                 uint32_t resource);
