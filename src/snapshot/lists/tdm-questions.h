/* SPDX-License-Identifier: MIT */

#pragma once

/* The lists of one state, each defined once for the command line and the window. They start from a state,
 * which is the costly part, so that a window can ask several questions of one. */

#include "tdm-resource-table.h"

typedef struct
{
  TdmFilter filter;
  bool is_grouped;
  TdmGrouping grouping;
} TdmResourceQuery;

/* The resources that pass the filter, one by one or folded into groups. */
TdmTable *tdm_list_resources (const TdmState *state, const TdmResourceQuery *query);
TdmTable *tdm_list_allocations (const TdmState *state, const TdmFilter *filter);
/* The resources that share bytes with the one in @row. */
TdmTable *tdm_list_overlaps (const TdmState *state, uint32_t row);
