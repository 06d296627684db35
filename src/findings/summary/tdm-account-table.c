/* SPDX-License-Identifier: MIT */

#include "summary/tdm-account.h"

#include <glib/gi18n.h>

enum
{
  COLUMN_NAME,
  COLUMN_SIZE,
  COLUMN_COUNT,
  COLUMN_DESCRIPTION,
  N_COLUMNS
};

#define COLUMNS(size_kind, count_kind)                                                                       \
  {                                                                                                          \
    [COLUMN_NAME] = { .key = "name",                                                                         \
                      .title = N_ ("Part"),                                                                  \
                      .kind = TDM_CELL_TEXT,                                                                 \
                      .flags = TDM_COLUMN_WIDE,                                                              \
                      .explanation = N_ ("A family, a folder or a role, or what is in none of them."),       \
                      .priority = TDM_PRIORITY_ESSENTIAL },                                                  \
    [COLUMN_SIZE] = { .key = "size_bytes",                                                                   \
                      .title = N_ ("Size"),                                                                  \
                      .kind = (size_kind),                                                                   \
                      .flags = TDM_COLUMN_SUMMED,                                                            \
                      .explanation = N_ ("Its share of the total, with no byte counted twice."),             \
                      .priority = TDM_PRIORITY_ESSENTIAL },                                                  \
    [COLUMN_COUNT] = { .key = "count",                                                                       \
                       .title = N_ ("Count"),                                                                \
                       .kind = (count_kind),                                                                 \
                       .explanation = N_ ("How many resources make up the part.") },                         \
    [COLUMN_DESCRIPTION] = { .key = "description",                                                           \
                             .title = N_ ("Description"),                                                    \
                             .kind = TDM_CELL_TEXT,                                                          \
                             .explanation = N_ ("What its members have in common."),                         \
                             .priority = TDM_PRIORITY_LOW },                                                 \
  }

static const TdmColumn total_columns[N_COLUMNS] = COLUMNS (TDM_CELL_BYTES, TDM_CELL_COUNT);
static const TdmColumn change_columns[N_COLUMNS] = COLUMNS (TDM_CELL_BYTES_CHANGE, TDM_CELL_COUNT_CHANGE);

static const TdmColumn *
get_columns (const TdmAccount *account)
{
  return account->is_change ? change_columns : total_columns;
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const TdmPart *part = tdm_account_get_part (data, row);

  switch (column)
    {
    case COLUMN_NAME:
      return tdm_cell_text (part->key != NULL ? part->key : part->name);
    case COLUMN_SIZE:
      return tdm_cell_number (get_columns (data)[column].kind, part->size);
    case COLUMN_COUNT:
      return tdm_cell_number (get_columns (data)[column].kind, part->count);
    default:
      return tdm_cell_text (part->description != NULL ? part->description : "");
    }
}

static TdmCell
show_cell (const void *data, uint32_t row, uint32_t column, TdmCell value, TdmScratch *scratch)
{
  return column == COLUMN_NAME ? tdm_cell_text (tdm_account_get_part (data, row)->name) : value;
}

static void
account_free (void *data)
{
  tdm_account_clear (data);
  g_free (data);
}

TdmTable *
tdm_account_table_new (const TdmAccount *self)
{
  TdmAccount *copy = g_memdup2 (self, sizeof *self);
  TdmTableKind kind = {
    .columns = get_columns (self), .n_columns = N_COLUMNS, .get_cell = get_cell, .show_cell = show_cell
  };

  g_array_ref (copy->parts);
  return tdm_table_new (&kind, self->parts->len, copy, account_free);
}
