/* SPDX-License-Identifier: MIT */

#pragma once

/* How each group's bytes move over three or more moments, which tells a leak from a cache. */

#include "tdm-groups.h"

#define TDM_GROWTH_LEAST_MOMENTS 3

typedef enum
{
  TDM_VERDICT_GROWING, /* never fell, and rose in the last step */
  TDM_VERDICT_SETTLED, /* never fell, and did not rise in the last step */
  TDM_VERDICT_VARYING,
} TdmVerdict;

/* One row of the table. */
typedef struct
{
  const TdmGroup *group; /* NULL for the unbound bytes */
  const TdmTally *tallies;
  uint32_t n_moments;
  TdmVerdict verdict;
} TdmTrend;

/* The groups whose bytes differ between the first and the last of the @ticks, largest change first;
 * with @with_unbound, and then a row for the unbound bytes. Incomplete if cancelled, and NULL if
 * there are too many moments for what is alive at them; docs/limits.md says how many. */
TdmTable *tdm_growth_table_new (const TdmTrace *trace, const uint64_t *ticks, uint32_t n_moments,
                                TdmGrouping grouping, bool with_unbound, GCancellable *cancellable);
TdmTrend tdm_growth_table_get (const TdmTable *table, uint32_t row);
/* The group's resources at the last moment, or at the first if it has none then. */
TdmTable *tdm_growth_table_get_members (const TdmTable *table, uint32_t row);
