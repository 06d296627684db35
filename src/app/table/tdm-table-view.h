/* SPDX-License-Identifier: MIT */

#pragma once

/* The one table widget. It sorts, searches, chooses columns, copies and exports any TdmTable, and
 * keeps all that and the selection when it gets the next table of the same kind.
 *
 * A row is a row of the table; a position is a place on the screen. Signals:
 *   "picked"          the user changed the selection
 *   "shown"           a table has come on the screen, or was searched or sorted
 *   "activated" (row) a double click or Enter
 *   "followed" (row, column) a click on a link
 *
 * A row of a tree folds with a click on its arrow, or with Left and Right.
 *
 * With "follows-search" it lists what matches the session's search. With "shows-title" its title is a
 * heading. Where room is short it drops its least important columns, and never cuts a figure. */

#include "tdm-paint.h"
#include "tdm-table.h"
#include "widgets/tdm-pane.h"

#define TDM_TYPE_TABLE_VIEW (tdm_table_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmTableView, tdm_table_view, TDM, TABLE_VIEW, TdmPane)

/* A column of pictures. */
typedef struct
{
  const char *title; /* untranslated */
  const char *after; /* the key of the column before it */
  int width;
  int height;
  void (*draw) (void *owner, const TdmTable *table, uint32_t row, const TdmPaint *paint, TdmRect area);
  bool (*suits) (const TdmTable *table); /* optional */
  bool is_essential;                     /* else it is the first to go where room is short */
} TdmPictureColumn;

typedef enum
{
  TDM_ROW_PLAIN,
  TDM_ROW_DIM,
  TDM_ROW_ADDED,
  TDM_ROW_REMOVED,
  TDM_ROW_CHANGED,
  TDM_ROW_FAILED,
  TDM_N_ROW_STYLES
} TdmRowStyle;

typedef TdmRowStyle (*TdmStyleFunc) (void *owner, const TdmTable *table, uint32_t row);

/* Returns false to keep the editor open. */
typedef bool (*TdmEditedFunc) (void *owner, uint32_t row, const char *text);

/* NULL for no rows. */
void tdm_table_view_set_table (TdmTableView *self, TdmTable *table);
/* The one on the screen, which lags behind the last one set while that is searched and sorted. */
const TdmTable *tdm_table_view_get_table (TdmTableView *self);
/* Says why there are no rows. Both are translated plain text; @description may be NULL. */
void tdm_table_view_set_empty_text (TdmTableView *self, const char *title, const char *description);
/* Items above the table's own in the context menu. */
void tdm_table_view_set_menu (TdmTableView *self, GMenuModel *menu);
/* Call these before the first table. */
void tdm_table_view_set_picture (TdmTableView *self, const TdmPictureColumn *picture, void *owner);
void tdm_table_view_set_first_sort (TdmTableView *self, const char *key, bool descending);
/* The next table starts with those of @keys that it has. They are static and end in NULL. */
void tdm_table_view_set_first_columns (TdmTableView *self, const char *const *keys);
void tdm_table_view_redraw (TdmTableView *self);
/* A row that the user picks goes to the inspector, by @inspect unless it is a resource or an allocation. */
void tdm_table_view_set_inspector (TdmTableView *self, TdmInspectFunc inspect);
/* Makes it just high enough for that many. */
void tdm_table_view_set_rows_in_view (TdmTableView *self, unsigned n_rows);
/* Selects and reveals a row of a tree, unfolding those that it lies in. */
void tdm_table_view_select_in_tree (TdmTableView *self, uint32_t row);

void tdm_table_view_set_search (TdmTableView *self, const char *text);

/* The selected rows (uint32_t), in the order on the screen. */
GArray *tdm_table_view_get_selected (TdmTableView *self);
/* The first of them, or TDM_NONE. */
uint32_t tdm_table_view_get_first_selected (TdmTableView *self);
/* Selects the rows with these identities, now or when they appear. With @reveal, scrolls to the first. */
void tdm_table_view_select (TdmTableView *self, const uint64_t *identities, size_t n_identities, bool reveal);
/* Selects and reveals @row, or if a search hides it, the nearest one before it. */
void tdm_table_view_select_near (TdmTableView *self, uint32_t row);
void tdm_table_view_set_styler (TdmTableView *self, TdmStyleFunc get_style, void *owner);
/* Puts a text field over the first cell of the first selected row. */
void tdm_table_view_edit (TdmTableView *self, TdmEditedFunc edited, void *owner);

/* Gives the first selected row the focus, if there is one near the view. */
bool tdm_table_view_focus_selected (TdmTableView *self);
