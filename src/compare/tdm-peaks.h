/* SPDX-License-Identifier: MIT */

#pragma once

/* The highest that a trace's figures get. Each is given with the earliest time at which it is reached. */

#include "tdm-trace.h"

typedef struct
{
  int64_t count;
  uint64_t ticks;
} TdmAllocationPeak;

/* Of virtual bytes. */
TdmPeak tdm_trace_find_peak (const TdmTrace *trace, uint64_t from, uint64_t to);
/* What tdm_trace_get_main_peak() gives, between two times. */
TdmPeak tdm_trace_find_main_peak (const TdmTrace *trace, uint64_t from, uint64_t to);
TdmAllocationPeak tdm_trace_find_most_allocations (const TdmTrace *trace, uint64_t from, uint64_t to);

/* Whether the peak of virtual bytes is higher than the @baseline's, and mostly by unbound ones. */
bool tdm_trace_rose_unbound (const TdmTrace *trace, const TdmTrace *baseline);
