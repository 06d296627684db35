/* SPDX-License-Identifier: MIT */

#pragma once

/* What `growth --fail` looks for. */

#include "growth/tdm-growth-table.h"

/* The titles of the groups that grow over the query's moments, or for want of chosen ones leak over the whole
 * run. With a @search, only of those that match. NULL if there are too many moments. */
GPtrArray *tdm_growth_gate_list_growing (const TdmTrace *trace, TdmGrowthQuery query, const char *search);

/* For TdmGate.obstacle. */
char *tdm_growth_gate_find_obstacle (const TdmTrace *trace, TdmGrowthQuery query, const char *search);
