/* SPDX-License-Identifier: MIT */

#pragma once

/* Sorting a tree without taking it apart. */

#include "tdm-table.h"

/* All rows (uint32_t) of a tree, each still followed by those inside it, with siblings in the order that they
 * have in @sorted. That must list every row. */
GArray *tdm_tree_sort_siblings (const TdmTable *tree, const GArray *sorted);
/* Those of such @rows that lie inside no folded one; see tdm_table_is_folded(). */
GArray *tdm_tree_drop_folded (const TdmTable *tree, const GArray *rows, GHashTable *toggled);
