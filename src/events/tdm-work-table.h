/* SPDX-License-Identifier: MIT */

#pragma once

/* The levels below a submit: its command buffers, their labels and render passes, and those passes'
 * attachments. Only a recording has them. */

#include "tdm-trace.h"
#include "tdm-viewport.h"

/* The last is a submit's. */
extern const TdmWord tdm_work_kind_words[TDM_N_WORK_KINDS + 1];

/* A tree of the @n_submits from the place @first on. With @with_submits, each has a row above its work. */
TdmTable *tdm_work_table_new (const TdmTrace *trace, uint32_t first, uint32_t n_submits, bool with_submits);

/* How many rows follow that lie inside this one. */
uint64_t tdm_work_table_count_inside (const TdmTable *table, uint32_t row);
/* An attachment's resource, or TDM_NONE; and the time of the row's submit. */
uint32_t tdm_work_table_get_resource (const TdmTable *table, uint32_t row, uint64_t *ticks);

/* When the GPU ran a row. It starts at UINT64_MAX where that is not known. */
TdmViewport tdm_work_table_get_gpu_span (const TdmTable *table, uint32_t row);
/* A row's place among the journal's timings, and the other way round; or TDM_NONE. */
uint32_t tdm_work_table_get_timing (const TdmTable *table, uint32_t row);
uint32_t tdm_work_table_find_timing (const TdmTable *table, uint32_t timing);
