/* SPDX-License-Identifier: MIT */

#pragma once

/* The recorded process's own memory, and its heaps' budgets. */

#include "tdm-paint.h"
#include "tdm-trace.h"
#include "tdm-viewport.h"

/* A row for each sample, with the trace's virtual bytes beside it. */
TdmTable *tdm_process_table_new (const TdmTrace *trace);
/* A row for each heap of each sample. */
TdmTable *tdm_budget_table_new (const TdmTrace *trace);

/* The last sample at or before @ticks, else the first; NULL if there is none. */
const TdmSample *tdm_trace_get_sample (const TdmTrace *self, uint64_t ticks);

/* tdm-process-track.c */

/* How high the track would like to be; 0 without samples. */
double tdm_process_track_measure (const TdmPaint *paint, const TdmTrace *trace);
/* A band for the process and one for each heap. Their names go in the @gutter on the left of @area. */
void tdm_process_track_draw (const TdmPaint *paint, TdmRect area, double gutter, const TdmTrace *trace,
                             TdmViewport view, const TdmUnits *units);
