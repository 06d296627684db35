/* SPDX-License-Identifier: MIT */

#pragma once

/* The bands under the graph. */

#include "tdm-paint.h"
#include "tdm-trace.h"
#include "tdm-viewport.h"

/* tdm-frame-track.c */
/* The frame at @ticks, or where there is none, the submit group. Returns false if there is neither. */
bool tdm_trace_find_frame_span (const TdmTrace *trace, uint64_t ticks, TdmViewport *span);
/* Frames as numbered bands, and submits as marks under them. */
void tdm_frame_track_draw (const TdmPaint *paint, TdmRect area, const TdmTrace *trace, TdmViewport view);

/* tdm-process-track.c */

/* How high the track would like to be; 0 without samples. */
double tdm_process_track_measure (const TdmPaint *paint, const TdmTrace *trace);
/* A band for the process and one for each heap. Their names go in the @gutter on the left of @area. */
void tdm_process_track_draw (const TdmPaint *paint, TdmRect area, double gutter, const TdmTrace *trace,
                             TdmViewport view, const TdmUnits *units);

/* tdm-slice-track.c */

/* How high the trace's tracks of slices would like to be. */
double tdm_slice_track_measure (const TdmPaint *paint, const TdmTrace *trace);
/* Their titles go in the @gutter on the left of @area. The slice whose timing is @marked is outlined. */
void tdm_slice_track_draw (const TdmPaint *paint, TdmRect area, double gutter, const TdmTrace *trace,
                           TdmViewport view, uint32_t marked);
/* The slice at a point, or NULL. */
const TdmSlice *tdm_slice_track_find (TdmRect area, const TdmTrace *trace, TdmViewport view, double x,
                                      double y);
