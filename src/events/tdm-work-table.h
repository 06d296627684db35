/* SPDX-License-Identifier: MIT */

#pragma once

/* The levels below a submit: its command buffers, their labels and render passes, and those passes'
 * attachments. Only a recording has them. */

#include "tdm-trace.h"

/* A tree of the @n_submits from the place @first on. With @with_submits, each has a row above its work. */
TdmTable *tdm_work_table_new (const TdmTrace *trace, uint32_t first, uint32_t n_submits, bool with_submits);

/* How many rows follow that lie inside this one. */
uint64_t tdm_work_table_count_inside (const TdmTable *table, uint32_t row);
/* An attachment's resource, or TDM_NONE; and the time of the row's submit. */
uint32_t tdm_work_table_get_resource (const TdmTable *table, uint32_t row, uint64_t *ticks);
