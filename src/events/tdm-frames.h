/* SPDX-License-Identifier: MIT */

#pragma once

/* Frames and the submits inside them, each with what it did to memory. It is immutable.
 *
 * A frame ends at a present and a submit group at a submit; each starts after the present or submit
 * before it. Events at the very time of its end count for it. */

#include "tdm-timeline.h"
#include "tdm-viewport.h"

typedef struct _TdmFrames TdmFrames;

TdmFrames *tdm_frames_new (const TdmTrace *trace);
TdmFrames *tdm_frames_ref (const TdmFrames *self);
void tdm_frames_unref (TdmFrames *self);

/* A row's identity is its frame's or submit's place, from 0. */
TdmTable *tdm_frame_table_new (const TdmFrames *frames);
/* The submits of the frame at that place, or with TDM_NONE all of them. */
TdmTable *tdm_submit_table_new (const TdmFrames *frames, uint32_t frame);
/* The places of the submits in the frame at that place, or with TDM_NONE of all. */
void tdm_frames_get_submits (const TdmFrames *self, uint32_t frame, uint32_t *first, uint32_t *count);
/* The ticks that a row of either table spans. */
TdmViewport tdm_frames_table_get_span (const TdmTable *table, uint32_t row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmFrames, tdm_frames_unref)
