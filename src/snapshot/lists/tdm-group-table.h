/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-groups.h"

/* Lists of groups. Each has the same columns around figures of its own. */

typedef enum
{
  TDM_FIGURES_TOTAL,  /* of the last moment */
  TDM_FIGURES_CHANGE, /* between the first and the last */
  TDM_FIGURES_TREND,  /* the same, with a verdict */
  TDM_N_FIGURES
} TdmFigures;

typedef enum
{
  TDM_VERDICT_GROWING,
  TDM_VERDICT_SETTLED,
  TDM_VERDICT_VARYING
} TdmVerdict;

/* What lies behind such a table. */
typedef struct
{
  TdmGroups *groups;
  GArray *order; /* each row's group (uint32_t) */
  TdmFigures figures;
  TdmTable *resources;  /* that were folded, or NULL */
  TdmVerdict *verdicts; /* by group, for a trend */
  uint64_t ticks[2];    /* and its first and last moment */
} TdmGroupList;

/* Takes what @list holds. */
TdmTable *tdm_group_list_table_new (TdmGroupList list);
/* Folds a table of resources into groups with their count and bytes, largest first. */
TdmTable *tdm_group_table_new (const TdmTable *resources, TdmGrouping grouping);
/* The resources that a row of such a table was folded from. */
TdmTable *tdm_group_table_unfold (const TdmTable *table, uint32_t row);

/* NULL for another kind of table. */
const TdmGroupList *tdm_table_get_groups (const TdmTable *table);
const TdmGroup *tdm_group_table_get (const TdmTable *table, uint32_t row);
const TdmTally *tdm_group_table_get_tallies (const TdmTable *table, uint32_t row);
