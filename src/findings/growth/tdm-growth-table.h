/* SPDX-License-Identifier: MIT */

#pragma once

/* How each group moves over three or more moments, with the verdict on what those show. */

#include "tdm-group-table.h"

#define TDM_GROWTH_LEAST_MOMENTS 3

typedef struct
{
  /* Those (uint64_t) that the user chose, or NULL. Without them the @snapshots in the range serve, and
   * without enough of those the range is judged in its own rounds. */
  const GArray *moments;
  const GArray *snapshots; /* TdmSnapshot by time, or NULL */
  bool has_range;          /* if not, it is the whole trace */
  uint64_t from;
  uint64_t to;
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
