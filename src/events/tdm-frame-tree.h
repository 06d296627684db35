/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-frames.h"

/* Frames, their submits and the work in those, as one tree. Submits after the last frame stand alone. */

TdmTable *tdm_frame_tree_new (const TdmTrace *trace);

/* The ticks that a row spans. Work that was not timed has only the time of its submit. */
TdmViewport tdm_frame_tree_get_span (const TdmTable *table, uint32_t row);
/* An attachment's resource, or TDM_NONE. */
uint32_t tdm_frame_tree_get_resource (const TdmTable *table, uint32_t row);
/* The outermost row that spans @ticks, or else the last. The table must have rows. */
uint32_t tdm_frame_tree_find (const TdmTable *table, uint64_t ticks);

/* A row's place among the journal's timings, and the other way round; or TDM_NONE. */
uint32_t tdm_frame_tree_get_timing (const TdmTable *table, uint32_t row);
uint32_t tdm_frame_tree_find_timing (const TdmTable *table, uint32_t timing);
