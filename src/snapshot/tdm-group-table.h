/* SPDX-License-Identifier: MIT */

#pragma once

/* Lists of groups. */

#include "tdm-groups.h"

/* Folds a table of resources into groups with their count and bytes, largest first. */
TdmTable *tdm_group_table_new (const TdmTable *resources, TdmGrouping grouping);
/* The resources that a row of such a table was folded from. */
TdmTable *tdm_group_table_unfold (const TdmTable *table, uint32_t row);

/* @groups has two moments. Lists those that changed, largest change first. */
TdmTable *tdm_group_change_table_new (const TdmGroups *groups);

/* These are for either kind. */
bool tdm_table_is_of_groups (const TdmTable *table);
const TdmGroup *tdm_group_table_get (const TdmTable *table, uint32_t row);
