/* SPDX-License-Identifier: MIT */

#pragma once

/* Searching and sorting a table. The result is a list of row numbers; NULL stands for all rows in
 * their own order wherever such a list is taken. */

#include "tdm-table.h"

typedef struct
{
  const char *search;   /* text in any column of words, or an address; NULL for all rows */
  uint32_t sort_column; /* or TDM_NONE */
  bool descending;
} TdmTableQuery;

/* Returns an array of uint32_t, which is incomplete if @cancellable was cancelled. Empty cells sort
 * last, and equal ones keep the table's order. */
GArray *tdm_table_select (const TdmTable *table, const TdmTableQuery *query, GCancellable *cancellable);

/* False unless the table is a tree. */
bool tdm_table_has_rows_inside (const TdmTable *table, uint32_t row);
/* Whether a row of a tree hides those inside it. @toggled holds the identities (uint64_t *) of the rows that
 * are not as they start. */
bool tdm_table_is_folded (const TdmTable *table, GHashTable *toggled, uint32_t row);
/* The rows of a tree that lie inside no folded one. */
GArray *tdm_table_list_unfolded (const TdmTable *table, GHashTable *toggled);
/* The sum of a column over some rows. In a tree, a row inside another of them does not count again. */
TdmCell tdm_table_sum (const TdmTable *table, const GArray *rows, uint32_t column);

static inline uint32_t
tdm_rows_count (const TdmTable *table, const GArray *rows)
{
  return rows != NULL ? rows->len : table->n_rows;
}

static inline uint32_t
tdm_rows_get (const GArray *rows, uint32_t position)
{
  return rows != NULL ? g_array_index (rows, uint32_t, position) : position;
}
