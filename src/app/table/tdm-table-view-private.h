/* SPDX-License-Identifier: MIT */

#pragma once

#include "table/tdm-row-model.h"
#include "table/tdm-table-view.h"
#include "tdm-table-write.h"

#define TDM_PICTURE_COLUMN (TDM_NONE - 1)

/* A cell widget's place. */
typedef struct
{
  TdmTableView *view;
  GtkListItem *item;
  uint32_t column; /* or TDM_PICTURE_COLUMN */
} TdmCellPlace;

#define TDM_MAX_SUMS 3

/* The sums of a table's summed columns over some rows. */
typedef struct
{
  const TdmColumn *columns[TDM_MAX_SUMS];
  TdmCell cells[TDM_MAX_SUMS];
  size_t length;
} TdmTableSums;

struct _TdmTableView
{
  TdmPane parent_instance;

  GtkWidget *footer;
  GtkLabel *heading;
  GtkLabel *sums;
  GtkLabel *count;
  GtkScrolledWindow *scroller;
  GtkMenuButton *menu_button;
  GtkSpinner *spinner;

  GtkStack *stack;
  AdwStatusPage *empty;
  GtkOverlay *overlay;
  GtkColumnView *columns;
  GtkEntry *editor;
  GtkPopoverMenu *popover;
  GMenuModel *table_menu;
  GMenu *column_menu;
  GMenu *sort_menu;

  TdmRowModel *model;
  TdmJob *job;
  TdmJob *export_job;
  char *search;
  bool follows_search;
  TdmInspectFunc inspect;
  guint fit_source;
  TdmTable *next_table;
  TdmTable *table;
  GArray *rows;        /* the row at each position; NULL for the table's own order */
  GHashTable *toggled; /* see tdm_table_is_folded() */
  TdmTableSums shown_sums;
  GArray *identities; /* uint64_t, of the selection */
  bool reveal;
  double wheel_steps; /* that have not been taken yet */
  double scroll_position;
  bool is_scrolled_back; /* it was last scrolled up, and has not reached its end since */
  bool follows_live_end;

  guint grow_source;
  guint spinner_source;
  TdmScratch scratch;

  const TdmColumn *column_set; /* the kind that the widgets were made for */
  uint8_t order[TDM_MAX_COLUMNS];
  TdmColumnSet chosen_columns;
  TdmColumnSet filled_columns; /* in this table or an earlier one, or asked for anyway */
  TdmColumnSet shown_columns;
  GPtrArray *column_widgets; /* GtkColumnViewColumn, shown or not */
  GtkColumnViewColumn *picture_widget;
  bool shows_picture;
  TdmColumnSet placed_columns; /* those of the shown ones that there is room for */
  bool places_picture;
  bool ignores_pick;                 /* GTK selects a row after the click that has opened it or its link */
  int least_widths[TDM_MAX_COLUMNS]; /* that show a whole figure, or enough of a text */
  int best_widths[TDM_MAX_COLUMNS];
  TdmColumnSet pinned_columns; /* that the user asked for, so they are never dropped */
  GHashTable *cells;           /* the bound cell widgets */
  GSimpleActionGroup *column_actions;
  uint32_t sort_column;
  bool descending;
  const char *first_sort_key;
  bool first_descending;
  const char *const *first_columns;
  bool has_stale_columns;

  char *empty_title;
  char *empty_description;
  GMenuModel *menu;
  const TdmPictureColumn *picture;
  void *picture_owner;
  TdmStyleFunc get_style;
  void *style_owner;
  TdmEditedFunc edited;
  void *edit_owner;
  uint32_t edited_row;
};

/* Searches and sorts the newest table, and then shows it. */
void tdm_table_view_refresh (TdmTableView *self);
/* TDM_NONE past the end. */
uint32_t tdm_table_view_get_row (TdmTableView *self, guint position);
void tdm_table_view_scroll_to (TdmTableView *self, guint position);

/* tdm-table-view-tree.c */

/* Whether the row has others inside it that can be hidden, which they cannot during a search. */
bool tdm_table_view_can_fold (TdmTableView *self, uint32_t row);
void tdm_table_view_fold (TdmTableView *self, uint32_t row, bool folded);

/* tdm-table-view-sums.c */

TdmTableSums tdm_table_get_sums (const TdmTable *table, const GArray *rows);
bool tdm_table_has_sums (const TdmTable *table);
void tdm_table_view_show_sums (TdmTableView *self);

/* tdm-table-view-groups.c */

/* What can be done with the group in the selected row. */
GMenuModel *tdm_table_view_make_group_menu (TdmTableView *self);
void tdm_table_view_install_group_actions (GtkWidgetClass *widget_class);

/* tdm-table-view-columns.c */
void tdm_table_view_init_columns (TdmTableView *self);
/* Makes the columns for a new kind of table; does nothing for the kind that it has. */
void tdm_table_view_set_columns (TdmTableView *self, const TdmTableKind *kind);
/* Hides empty columns, and fits the others into the room. */
void tdm_table_view_fit_columns (TdmTableView *self);

/* Makes these the columns on the screen. */
void tdm_table_view_place_columns (TdmTableView *self, TdmColumnSet columns, bool with_picture);

/* tdm-table-view-widths.c */

/* Widens the columns for the table that shows, and fits them into the room. */
void tdm_table_view_measure_columns (TdmTableView *self);
void tdm_table_view_share_room (TdmTableView *self);
void tdm_table_view_init_widths (TdmTableView *self);

/* tdm-table-view-cells.c */
GtkListItemFactory *tdm_table_view_make_factory (TdmTableView *self, uint32_t column);
/* NULL if @widget is no cell. */
const TdmCellPlace *tdm_table_view_get_cell_place (GtkWidget *widget);

/* tdm-table-view-scrolling.c */
void tdm_table_view_init_scrolling (TdmTableView *self);
/* Whether to scroll to the row of the selected moment. The end of a running recording must not pull away the
 * rows that somebody has scrolled back to. */
bool tdm_table_view_may_follow (TdmTableView *self);

/* tdm-table-view-input.c */
void tdm_table_view_init_input (TdmTableView *self);
void tdm_table_view_stop_editing (TdmTableView *self);

/* tdm-table-view-export.c */
void tdm_table_view_install_export_actions (GtkWidgetClass *widget_class);

/* The actions by which the keyboard does what a click on a header or a link does. They take a column. */
void tdm_table_view_sort (GtkWidget *widget, const char *name, GVariant *parameter);
void tdm_table_view_follow (GtkWidget *widget, const char *name, GVariant *parameter);
void tdm_menu_append_column (GMenu *menu, const char *label, const char *action, uint32_t column);
