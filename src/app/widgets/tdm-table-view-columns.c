/* SPDX-License-Identifier: MIT */

/* The table's columns: their widths, choosing them, and sorting by their headers. */

#include "tdm-settings.h"
#include "widgets/tdm-table-view-private.h"

#define CELL_PADDING 16
#define SORT_ARROW 20
/* The text with the most characters may not be the widest. */
#define SLACK 8
#define TREE_ROOM 32
#define FITTED_ROWS 64
#define FITTED_CHARACTERS 30
#define FITTED_CODE_CHARACTERS 44
#define FITTED_KEY "tdm-fitted-width"

typedef struct
{
  TdmTableView *view;
  uint32_t column;
} SortKey;

/* GTK 4.8 does not say which column sorts. So each column's sorter notes its number when it is asked,
 * and the sign of the answer gives the direction. */
static int
note_column (const void *a, const void *b, void *data)
{
  const SortKey *key = data;

  key->view->sort_column = key->column;
  return -1;
}

static void
on_sorter_changed (TdmTableView *self, GtkSorterChange change, GtkSorter *sorter)
{
  self->sort_column = TDM_NONE;
  self->descending = gtk_sorter_compare (sorter, self, self->model) == GTK_ORDERING_LARGER;
  tdm_job_cancel (self->job);
  tdm_table_view_refresh (self);
}

static int
measure (TdmTableView *self, const char *text)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), text);
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  return width + CELL_PADDING;
}

static int
width_of (TdmTableView *self, const TdmColumn *column)
{
  static const char *const samples[] = {
    [TDM_CELL_TEXT] = "",
    [TDM_CELL_WORD] = "",
    [TDM_CELL_FLAG] = "",
    [TDM_CELL_ID] = "0000000",
    [TDM_CELL_COUNT] = "000000",
    [TDM_CELL_COUNT_CHANGE] = "+000000",
    [TDM_CELL_BYTES] = "0000.00 MiB",
    [TDM_CELL_BYTES_CHANGE] = "+0000.00 MiB",
    [TDM_CELL_TICKS] = "00.000000 s",
    [TDM_CELL_ADDRESS] = "0x000000000000",
    [TDM_CELL_OFFSET] = "0x00000000",
    [TDM_CELL_PERCENT] = "100%",
  };

  int title = measure (self, tdm_pane_term (self, _ (column->title))) + SORT_ARROW;
  int content =
      measure (self, column->flags & TDM_COLUMN_WIDE ? "harbour/crate_00 albedo" : samples[column->kind]);

  return MAX (title, content);
}

static void
set_width (GtkColumnViewColumn *widget, int width)
{
  gtk_column_view_column_set_fixed_width (widget, width);
  g_object_set_data (G_OBJECT (widget), FITTED_KEY, GINT_TO_POINTER (width));
}

/* The longest text in the first rows and in some of the rest, or for times the longest that there can be. */
static char *
find_longest_text (TdmTableView *self, uint32_t column)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  if (self->column_set[column].kind == TDM_CELL_TICKS)
    return g_strdup (tdm_format_time (&view_state->units, view_state->trace->duration).text);

  g_autofree char *longest = g_strdup ("");
  uint32_t n_rows = tdm_rows_count (self->table, self->rows);

  for (uint64_t i = 0; i < MIN (n_rows, 2 * FITTED_ROWS); i++)
    {
      uint64_t position =
          i < FITTED_ROWS || n_rows <= 2 * FITTED_ROWS ? i : n_rows * (i - FITTED_ROWS) / FITTED_ROWS;
      TdmCell cell =
          tdm_table_get_cell (self->table, tdm_rows_get (self->rows, position), column, &self->scratch);
      char *text = tdm_cell_to_string (cell, &view_state->units);
      bool longer = strlen (text) > strlen (longest);

      g_free (longer ? longest : text);
      longest = longer ? text : longest;
    }
  glong most =
      g_str_equal (self->column_set[column].key, "call_site") ? FITTED_CODE_CHARACTERS : FITTED_CHARACTERS;

  return g_utf8_substring (longest, 0, MIN (g_utf8_strlen (longest, -1), most));
}

static void
widen_columns (TdmTableView *self)
{
  for (guint i = 0; i < self->column_widgets->len; i++)
    {
      TdmCellKind kind = self->column_set[i].kind;
      GtkColumnViewColumn *widget = self->column_widgets->pdata[i];
      int width = gtk_column_view_column_get_fixed_width (widget);
      bool varies = kind == TDM_CELL_TICKS || kind == TDM_CELL_WORD || kind == TDM_CELL_TEXT;

      if (!varies || !(self->shown_columns >> i & 1)
          || width != GPOINTER_TO_INT (g_object_get_data (G_OBJECT (widget), FITTED_KEY)))
        continue;

      g_autofree char *text = find_longest_text (self, i);
      int needed =
          measure (self, text) + SLACK + (self->column_set[i].flags & TDM_COLUMN_TREE ? TREE_ROOM : 0);

      set_width (widget, MAX (width, needed));
    }
}

static GtkColumnViewColumn *
make_column (TdmTableView *self, const TdmColumn *column, uint32_t number)
{
  GtkColumnViewColumn *widget = gtk_column_view_column_new (tdm_pane_term (self, _ (column->title)),
                                                            tdm_table_view_make_factory (self, number));
  g_autoptr (GtkSorter) sorter = GTK_SORTER (
      gtk_custom_sorter_new (note_column, g_memdup2 (&(SortKey){ self, number }, sizeof (SortKey)), g_free));

  gtk_column_view_column_set_sorter (widget, sorter);
  set_width (widget, width_of (self, column));
  gtk_column_view_column_set_resizable (widget, TRUE);
  gtk_column_view_column_set_expand (widget, (column->flags & TDM_COLUMN_WIDE) != 0);
  return widget;
}

/* GTK has no property for a title's alignment, so its label is looked up in the header. */
static void
align_titles (TdmTableView *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->columns));

  for (GtkWidget *title = gtk_widget_get_first_child (header); title != NULL;
       title = gtk_widget_get_next_sibling (title))
    {
      GtkWidget *box = gtk_widget_get_first_child (title);
      GtkWidget *label = box != NULL ? gtk_widget_get_first_child (box) : NULL;

      for (guint i = 0; GTK_IS_LABEL (label) && i < self->column_widgets->len; i++)
        if (tdm_cell_kind_is_figure (self->column_set[i].kind)
            && g_str_equal (gtk_label_get_text (GTK_LABEL (label)),
                            tdm_pane_term (self, _ (self->column_set[i].title))))
          /* This also puts the sort arrow, which takes room while it is blank, on the far side. */
          gtk_widget_set_direction (box, gtk_widget_get_direction (title) == GTK_TEXT_DIR_RTL
                                             ? GTK_TEXT_DIR_LTR
                                             : GTK_TEXT_DIR_RTL);
    }
}

void
tdm_menu_append_column (GMenu *menu, const char *label, const char *action, uint32_t column)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "u", column);
  g_menu_append_item (menu, item);
}

void
tdm_table_view_sort (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TdmTableView *self = TDM_TABLE_VIEW (widget);
  uint32_t column = g_variant_get_uint32 (parameter);

  if (column < self->column_widgets->len)
    gtk_column_view_sort_by_column (self->columns, self->column_widgets->pdata[column],
                                    column == self->sort_column && !self->descending ? GTK_SORT_DESCENDING
                                                                                     : GTK_SORT_ASCENDING);
}

static void
append_columns (TdmTableView *self)
{
  for (guint i = 0; i < self->column_widgets->len; i++)
    {
      uint32_t column = self->order[i];

      if (self->shown_columns >> column & 1)
        {
          gtk_column_view_append_column (self->columns, self->column_widgets->pdata[column]);
          tdm_menu_append_column (self->sort_menu, tdm_pane_term (self, _ (self->column_set[column].title)),
                                  "table.sort", column);
        }
      if (self->shows_picture && g_str_equal (self->column_set[column].key, self->picture->after))
        gtk_column_view_append_column (self->columns, self->picture_widget);
    }
}

/* A column that is merely invisible still has a widget in every row, and a screen reader meets one that was
 * inserted last. So all are taken out, and the shown ones appended. */
static void
place_columns (TdmTableView *self)
{
  GtkSorter *sorter = gtk_column_view_get_sorter (self->columns);
  GListModel *placed = gtk_column_view_get_columns (self->columns);

  g_signal_handlers_block_by_func (sorter, on_sorter_changed, self);
  for (guint i = g_list_model_get_n_items (placed); i-- > 0;)
    {
      g_autoptr (GtkColumnViewColumn) widget = g_list_model_get_item (placed, i);

      gtk_column_view_remove_column (self->columns, widget);
    }
  g_menu_remove_all (self->sort_menu);
  append_columns (self);
  if (self->sort_column != TDM_NONE && self->shown_columns >> self->sort_column & 1)
    gtk_column_view_sort_by_column (self->columns, self->column_widgets->pdata[self->sort_column],
                                    self->descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  g_signal_handlers_unblock_by_func (sorter, on_sorter_changed, self);
  align_titles (self);
}

/* A column that has had a value stays, so that none comes and goes while a cursor moves. */
void
tdm_table_view_fit_columns (TdmTableView *self)
{
  if (self->table == NULL)
    return;
  if (self->table->n_rows > 0)
    self->filled_columns |= tdm_table_find_filled_columns (self->table, self->chosen_columns,
                                                           tdm_pane_get_view_state (self)->units.dialect);

  if (self->sort_column != TDM_NONE)
    self->filled_columns |= (TdmColumnSet) 1 << self->sort_column;

  TdmColumnSet shown = self->chosen_columns & self->filled_columns;
  bool shows_picture =
      self->picture != NULL && (self->picture->suits == NULL || self->picture->suits (self->table));

  shown = shown != 0 ? shown : self->chosen_columns;
  if (shown != self->shown_columns || shows_picture != self->shows_picture)
    {
      self->shown_columns = shown;
      self->shows_picture = shows_picture;
      place_columns (self);
    }
  widen_columns (self);
}

static void
on_column_toggled (GSimpleAction *action, GVariant *state, TdmTableView *self)
{
  uint32_t column = g_ascii_strtoull (g_action_get_name (G_ACTION (action)), NULL, 10);
  TdmColumnSet bit = (TdmColumnSet) 1 << column;

  if (self->table == NULL || self->shown_columns == bit)
    return;
  g_simple_action_set_state (action, state);
  self->chosen_columns ^= bit;
  self->filled_columns |= bit;
  tdm_settings_set_column (tdm_settings_get_default (), &self->table->kind, column,
                           g_variant_get_boolean (state));
  tdm_table_view_fit_columns (self);
}

static void
offer_column (TdmTableView *self, const TdmColumn *column, uint32_t number)
{
  g_autofree char *detailed = g_strdup_printf ("column.%u", number);
  g_autoptr (GSimpleAction) action = g_simple_action_new_stateful (
      strchr (detailed, '.') + 1, NULL, g_variant_new_boolean ((self->chosen_columns >> number & 1) != 0));

  g_signal_connect (action, "change-state", G_CALLBACK (on_column_toggled), self);
  g_action_map_add_action (G_ACTION_MAP (self->column_actions), G_ACTION (action));
  if (tdm_term_applies (tdm_pane_get_view_state (self)->units.dialect, _ (column->title)))
    g_menu_append (self->column_menu, tdm_pane_term (self, _ (column->title)), detailed);
}

static TdmColumnSet
choose_first_columns (TdmTableView *self, const TdmTableKind *kind)
{
  TdmDialect dialect = tdm_pane_get_view_state (self)->units.dialect;
  TdmColumnSet columns = 0;

  for (const char *const *key = self->first_columns; key != NULL && *key != NULL; key++)
    {
      uint32_t column = tdm_table_kind_find_column (kind, *key);

      if (column != TDM_NONE)
        columns |= (TdmColumnSet) tdm_term_applies (dialect, _ (kind->columns[column].title)) << column;
      else if (key == self->first_columns)
        break;
    }
  return columns != 0 ? columns : tdm_table_kind_get_usual_columns (kind, dialect);
}

void
tdm_table_view_set_columns (TdmTableView *self, const TdmTableKind *kind)
{
  self->sort_column = TDM_NONE;
  self->shown_columns = 0;
  self->shows_picture = false;
  place_columns (self);
  g_ptr_array_set_size (self->column_widgets, 0);
  g_menu_remove_all (self->column_menu);

  self->column_set = kind->columns;
  tdm_table_kind_get_order (kind, self->order);
  self->chosen_columns = choose_first_columns (self, kind);
  self->filled_columns =
      tdm_settings_choose_columns (tdm_settings_get_default (), kind, &self->chosen_columns);
  if (self->chosen_columns == 0)
    self->chosen_columns = choose_first_columns (self, kind);
  for (uint32_t i = 0; i < kind->n_columns; i++)
    {
      g_ptr_array_add (self->column_widgets, make_column (self, &kind->columns[i], i));
      offer_column (self, &kind->columns[self->order[i]], self->order[i]);
    }
  if (self->picture != NULL && self->picture_widget == NULL)
    {
      self->picture_widget = gtk_column_view_column_new (
          _ (self->picture->title), tdm_table_view_make_factory (self, TDM_PICTURE_COLUMN));
      g_object_set (self->picture_widget, "fixed-width", self->picture->width, "expand", TRUE, "resizable",
                    TRUE, NULL);
    }

  self->descending = self->first_descending;
  self->sort_column =
      self->first_sort_key != NULL ? tdm_table_kind_find_column (kind, self->first_sort_key) : TDM_NONE;
  if (self->sort_column != TDM_NONE && !(self->chosen_columns >> self->sort_column & 1))
    self->sort_column = TDM_NONE;
}

void
tdm_table_view_init_columns (TdmTableView *self)
{
  self->column_widgets = g_ptr_array_new_with_free_func (g_object_unref);
  self->column_actions = g_simple_action_group_new ();
  gtk_widget_insert_action_group (GTK_WIDGET (self), "column", G_ACTION_GROUP (self->column_actions));
  g_signal_connect_swapped (gtk_column_view_get_sorter (self->columns), "changed",
                            G_CALLBACK (on_sorter_changed), self);
}
