/* SPDX-License-Identifier: MIT */

#pragma once

/* What there is to say about a trace as a whole. */

#include "tdm-facts.h"
#include "tdm-table.h"
#include "tdm-trace.h"

/* The trace, the GPU, its memory, the computer and the driver, as far as the file has them. */
TdmFacts *tdm_trace_get_info (const TdmTrace *self);
/* The driver settings that were in force. */
TdmTable *tdm_experiments_table_new (const TdmTrace *trace);
TdmTable *tdm_damage_table_new (const TdmTrace *trace);
