/* SPDX-License-Identifier: MIT */

#pragma once

/* The recorded process's own memory, and its heaps' budgets. */

#include "tdm-trace.h"
#include "tdm-viewport.h"

/* A row for each sample, with the trace's virtual bytes beside it. */
TdmTable *tdm_process_table_new (const TdmTrace *trace);
/* A row for each heap of each sample. */
TdmTable *tdm_budget_table_new (const TdmTrace *trace);

/* The last sample at or before @ticks, else the first; NULL if there is none. */
const TdmSample *tdm_trace_get_sample (const TdmTrace *self, uint64_t ticks);
