/* SPDX-License-Identifier: MIT */

#pragma once

/* Lists of groups. */

#include "tdm-groups.h"

/* Count and bytes of the groups at one moment. */
extern const TdmTableKind tdm_group_table_kind;
/* The change of the groups between two moments. */
extern const TdmTableKind tdm_group_change_table_kind;

/* Folds @rows (NULL for all) into groups, largest first. */
TdmTable *tdm_group_table_new (const TdmState *state, const GArray *rows);
/* @groups has two moments. Lists those that changed, largest change first. */
TdmTable *tdm_group_change_table_new (const TdmGroups *groups);
/* The group in a row of either table. */
const TdmGroup *tdm_group_table_get (const TdmTable *table, uint32_t row);
