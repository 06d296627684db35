/* SPDX-License-Identifier: MIT */

#pragma once

/* The lists of what became of resources between two moments of one trace, and how their groups moved. */

#include "tdm-comparison.h"
#include "tdm-groups.h"
#include "tdm-viewport.h"

typedef enum
{
  TDM_SET_KEPT,
  TDM_SET_NEVER_DESTROYED,
  TDM_SET_ONLY_IN_BASE,
  TDM_SET_IN_BOTH,
  TDM_SET_TRANSIENT,
  TDM_SET_CREATED,
  TDM_SET_DESTROYED,
  TDM_SET_ALIVE,
  TDM_N_SETS
} TdmResourceSet;

extern const TdmWord tdm_resource_set_words[TDM_N_SETS];

/* A table of resources. */
TdmTable *tdm_comparison_list_set (const TdmComparison *self, TdmResourceSet set);
/* Every group's tallies at some even steps through @range. Incomplete if cancelled. */
TdmGroups *tdm_trace_sample_groups (const TdmTrace *trace, TdmViewport range, TdmGrouping grouping,
                                    GCancellable *cancellable);
