/* SPDX-License-Identifier: MIT */

#pragma once

/* Questions about the work that a recording timed on the GPU. */

#include "tdm-trace.h"
#include "tdm-viewport.h"

/* By name and kind, the most time first: the work that starts in @span. */
TdmTable *tdm_gpu_summary_new (const TdmTrace *trace, TdmViewport span);
/* The timing of a row's longest. */
uint32_t tdm_gpu_summary_get_worst (const TdmTable *table, uint32_t row);
/* The timing of the pass nearest to @ticks that draws to the resource, or TDM_NONE. */
uint32_t tdm_trace_find_drawing (const TdmTrace *trace, uint32_t resource, uint64_t ticks);
