/* SPDX-License-Identifier: MIT */

#pragma once

/* A list whose columns are described once, for the window and the command line alike. Cells are
 * computed when asked for. A table is immutable, so any thread may read it. */

#include <gio/gio.h>

#include "tdm-cell.h"
#include "tdm-memory.h"

typedef enum
{
  TDM_COLUMN_EXTRA = 1 << 0,  /* people see it only on request */
  TDM_COLUMN_WIDE = 1 << 1,   /* takes the spare width */
  TDM_COLUMN_ALERT = 1 << 2,  /* a flag that is rarely set, and matters when it is */
  TDM_COLUMN_LINK = 1 << 3,   /* names something that has a view of its own */
  TDM_COLUMN_TREE = 1 << 4,   /* is indented by its row's depth */
  TDM_COLUMN_SUMMED = 1 << 5, /* its sum over some rows means something */
  TDM_COLUMN_NAMED = 1 << 6,  /* its title is a text from the trace */
  TDM_COLUMN_BAR = 1 << 7,    /* a percentage that is drawn too */
  TDM_COLUMN_SITE = 1 << 8, /* a call site, which only repeats the name where things are named after theirs */
} TdmColumnFlags;

/* A table that is short of room drops the columns of the lowest priority first, and of those the last. */
typedef enum
{
  TDM_PRIORITY_LOW = -1,
  TDM_PRIORITY_NORMAL,
  TDM_PRIORITY_HIGH,
  TDM_PRIORITY_ESSENTIAL, /* is never dropped */
} TdmPriority;

typedef struct
{
  const char *key;   /* in JSON, neighbours named "a.x" and "a.y" form an object "a" */
  const char *title; /* untranslated */
  TdmCellKind kind;
  TdmColumnFlags flags;
  const char *explanation; /* one untranslated sentence */
  TdmNoun noun;            /* a format's own word for this replaces the title */
  TdmFeatures needs;       /* without all of these, people are not offered the column */
  TdmPriority priority;
} TdmColumn;

/* Translated, in the words of the trace's users. */
const char *tdm_column_get_title (const TdmColumn *self, const TdmProfile *profile);
/* Translated, or NULL. */
const char *tdm_column_get_explanation (const TdmColumn *self);

/* What one reader of a table needs for itself. All zeros is a fresh one. */
typedef struct
{
  GString *text; /* holds a computed cell's text until the next cell is read */
  void *cache;   /* the table's own, such as the last row decoded */
  GDestroyNotify free_cache;
} TdmScratch;

typedef struct
{
  const TdmColumn *columns;
  uint32_t n_columns;
  TdmCell (*get_cell) (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch);
  /* Optional: whether the row's object lies over an address that is searched for. */
  bool (*covers) (const void *data, uint32_t row, uint64_t address);
  /* Optional: what the row stands for, the same in every table of this kind. By default, its number. */
  uint64_t (*get_identity) (const void *data, uint32_t row);
  /* Optional: the rows (uint32_t) that match a search, where trying each cell would take too long. */
  GArray *(*search) (const void *data, const char *folded, GCancellable *cancellable);
  /* Only in a tree, where each row is followed by the deeper ones inside it. */
  uint32_t (*get_depth) (const void *data, uint32_t row);
  /* Optional: whether a row of a tree hides those inside it at first. */
  bool (*starts_folded) (const void *data, uint32_t row);
  /* Optional: whether a search finds the row by something that is in no cell. @scratch serves one search. */
  bool (*matches) (const void *data, uint32_t row, const char *folded, TdmScratch *scratch);
  /* Optional: keys, ending in NULL, of the columns that people see first. Programs get the table's order. */
  const char *const *leading;
  /* Optional: how many rows lie inside one of a tree, where walking over them would take too long. */
  uint32_t (*count_inside) (const void *data, uint32_t row);
  /* Optional: what people see in place of a @value, such as words for a thing that has no name. Programs,
   * searches and sorting get the value. */
  TdmCell (*show_cell) (const void *data, uint32_t row, uint32_t column, TdmCell value, TdmScratch *scratch);
  /* Set by tdm_table_kind_pick(): the number that the functions above know each column by. */
  const uint8_t *column_ids;
} TdmTableKind;

typedef struct
{
  TdmTableKind kind;
  uint32_t n_rows;
  void *data;
  GDestroyNotify free_data;
} TdmTable;

TdmTable *tdm_table_new (const TdmTableKind *kind, uint32_t n_rows, void *data, GDestroyNotify free_data);
TdmTable *tdm_table_ref (const TdmTable *self);
void tdm_table_unref (TdmTable *self);
uint64_t tdm_table_get_identity (const TdmTable *self, uint32_t row);
/* The column with that key, or TDM_NONE. */
uint32_t tdm_table_kind_find_column (const TdmTableKind *kind, const char *key);

#define TDM_MAX_COLUMNS 64

/* Bit n stands for column n. */
typedef uint64_t TdmColumnSet;

#define TDM_ALL_COLUMNS UINT64_MAX
#define TDM_COLUMN_BIT(column) ((TdmColumnSet) 1 << (column))

static inline bool
tdm_column_set_has (TdmColumnSet self, uint32_t column)
{
  return (self & TDM_COLUMN_BIT (column)) != 0;
}

/* A kind with only some of the static columns of @all, so that tables which differ in a few have one list. */
TdmTableKind tdm_table_kind_pick (const TdmTableKind *all, TdmColumnSet columns);

/* The numbers of the columns, in the order in which people see them. */
void tdm_table_kind_get_order (const TdmTableKind *kind, uint8_t order[static TDM_MAX_COLUMNS]);

static inline uint32_t
tdm_table_get_column_id (const TdmTable *self, uint32_t column)
{
  return self->kind.column_ids != NULL ? self->kind.column_ids[column] : column;
}

/* As programs get it. */
static inline TdmCell
tdm_table_get_value (const TdmTable *self, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  return self->kind.get_cell (self->data, row, tdm_table_get_column_id (self, column), scratch);
}

/* As people see it. */
static inline TdmCell
tdm_table_get_cell (const TdmTable *self, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  TdmCell value = tdm_table_get_value (self, row, column, scratch);

  if (self->kind.show_cell == NULL)
    return value;
  return self->kind.show_cell (self->data, row, tdm_table_get_column_id (self, column), value, scratch);
}

/* The scratch's text, emptied. */
GString *tdm_scratch_begin_text (TdmScratch *self);
/* A cell of @text, which it takes, and which lasts until the next cell is read. */
TdmCell tdm_scratch_take_text (TdmScratch *self, char *text);
void tdm_scratch_clear (TdmScratch *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmTable, tdm_table_unref)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmScratch, tdm_scratch_clear)
