/* SPDX-License-Identifier: MIT */

#pragma once

/* Which heaps and usages a trace ever has, so that no legend or filter offers the others. */

#include "tdm-series.h"
#include "tdm-trace.h"

typedef struct
{
  uint32_t heaps;  /* bit n is TdmHeap n */
  uint32_t usages; /* bit n is TdmUsage n */
} TdmContents;

/* It scans the trace. */
TdmContents tdm_trace_find_contents (const TdmTrace *trace);
bool tdm_contents_has_series (TdmContents self, const TdmSeries *series);
