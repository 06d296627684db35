/* SPDX-License-Identifier: MIT */

#pragma once

/* A table as aligned text, CSV or JSON. */

#include "tdm-table-select.h"

/* The part of a table to write. */
typedef struct
{
  const TdmTable *table;
  const GArray *rows; /* NULL for all */
  TdmColumnSet columns;
} TdmExcerpt;

/* Those that people see unless they choose others: not the extra ones, nor any whose needs are not met. */
TdmColumnSet tdm_table_kind_get_default_columns (const TdmTableKind *kind, const TdmProfile *profile);
/* @columns without those that are empty in every row. A long table keeps them all.
 */
TdmColumnSet tdm_table_drop_empty_columns (const TdmTable *table, TdmColumnSet columns);

void tdm_excerpt_write_text (const TdmExcerpt *self, const TdmUnits *units, FILE *out);
void tdm_excerpt_write_csv (const TdmExcerpt *self, FILE *out);
/* An array of objects. */
void tdm_excerpt_write_json (const TdmExcerpt *self, TdmJson *json, const char *key);
/* A whole tree, as an array of objects that each have those inside them as an array of the same @key. */
void tdm_table_write_json_tree (const TdmTable *table, TdmJson *json, const char *key);
/* One row, as members of the object that @json is in. */
void tdm_excerpt_write_json_members (const TdmExcerpt *self, uint32_t row, TdmJson *json,
                                     TdmScratch *scratch);
