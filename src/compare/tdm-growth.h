/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-group-table.h"

/* How each group moves over three or more moments, with the leak detector's verdict on what those show. */

#define TDM_GROWTH_LEAST_MOMENTS 3

typedef struct
{
  const uint64_t *ticks;
  uint32_t n_moments; /* with 0, moments all over the run are taken, and the whole run is judged */
  TdmGrouping grouping;
  bool with_unbound; /* ends the list with a row for the unbound bytes, which it has anyway if they leak */
} TdmGrowthQuery;

/* A table of the groups that differ between the first and the last moment, largest change first. Incomplete
 * if cancelled, and NULL if there are too many moments for what is alive at them; docs/limits.md says how
 * many. */
TdmTable *tdm_growth_table_new (const TdmTrace *trace, TdmGrowthQuery query, GCancellable *cancellable);
TdmVerdict tdm_growth_table_get_verdict (const TdmTable *table, uint32_t row);
/* The group's resources at the last moment, or at the first if it has none then. */
TdmTable *tdm_growth_table_get_members (const TdmTable *table, uint32_t row);
