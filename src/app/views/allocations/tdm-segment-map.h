/* SPDX-License-Identifier: MIT */

#pragma once

/* A segment as lines of bytes, read like text. A click on a block emits "picked" with its row. */

#include <adwaita.h>

#include "tdm-palette.h"
#include "tdm-segment.h"

#define TDM_TYPE_SEGMENT_MAP (tdm_segment_map_get_type ())
G_DECLARE_FINAL_TYPE (TdmSegmentMap, tdm_segment_map, TDM, SEGMENT_MAP, AdwBin)

TdmColor tdm_block_state_get_color (TdmBlockState state, const TdmPalette *palette);
/* The outline of the blocks that the latest event changed. */
TdmColor tdm_block_change_get_color (const TdmPalette *palette);

void tdm_segment_map_clear (TdmSegmentMap *self);
void tdm_segment_map_set (TdmSegmentMap *self, const TdmSegment *segment, const TdmUnits *units);
/* Outlines the block in that row, or none with TDM_NONE. */
void tdm_segment_map_highlight (TdmSegmentMap *self, uint32_t row);
