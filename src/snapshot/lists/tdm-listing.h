/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-breakdown.h"
#include "tdm-group-table.h"

/* What holds for every list of resources, whether it is flat, folded into groups, or a breakdown. */

typedef struct
{
  const TdmTrace *trace; /* borrowed from the table */
  TdmGroupId id;
  TdmMember first;
} TdmRowGroup;

/* The group in a row; of a single resource, its family. Returns false for any other row or table. */
bool tdm_listing_get_group (const TdmTable *table, uint32_t row, TdmRowGroup *group);

/* The count and bytes of some @rows of a flat or folded list, by usage and as bound bytes by heap. */
TdmTotals tdm_listing_add_up (const TdmTable *table, const GArray *rows);

/* A sentence on when the resources that match a search were alive. NULL if there are none. */
char *tdm_trace_describe_matches (const TdmTrace *trace, const char *search, const TdmUnits *units,
                                  GCancellable *cancellable);
