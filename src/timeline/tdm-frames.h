/* SPDX-License-Identifier: MIT */

#pragma once

/* Frames and the submits inside them, each with what it did to memory. It is immutable.
 *
 * A frame ends at a present and a submit group at a submit; each starts after the present or submit
 * before it. Events at the very time of its end count for it. */

#include "tdm-paint.h"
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

/* tdm-frame-track.c: these need only the trace. */
bool tdm_trace_has_beats (const TdmTrace *trace);
/* The frame at @ticks, or where there is none, the submit group. Returns false if there is neither. */
bool tdm_trace_find_beat_span (const TdmTrace *trace, uint64_t ticks, TdmViewport *span);
/* Frames as numbered bands, and submits as marks under them. */
void tdm_frame_track_draw (const TdmPaint *paint, TdmRect area, const TdmTrace *trace, TdmViewport view);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmFrames, tdm_frames_unref)
