/* SPDX-License-Identifier: MIT */

#pragma once

/* When some targets are in use within one round. */

#include "tdm-trace.h"

/* It keeps a reference to @spans (TdmTargetSpan). The targets are named as they are at @ticks. A row's
 * identity is a TdmHandle. */
TdmTable *tdm_span_table_new (const TdmTrace *trace, GArray *spans, uint64_t ticks);
bool tdm_table_is_of_spans (const TdmTable *table);

/* A part of the round, which runs from 0 to 1. */
typedef struct
{
  double from;
  double to;
} TdmRoundPart;

TdmRoundPart tdm_span_table_get_part (const TdmTable *table, uint32_t row);
