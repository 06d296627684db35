/* SPDX-License-Identifier: MIT */

/* The table's columns: choosing them, and sorting by their headers. */

#include "settings/tdm-settings.h"
#include "table/tdm-table-view-private.h"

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

static const char *
get_title (TdmTableView *self, const TdmColumn *column)
{
  return tdm_column_get_title (column, tdm_pane_get_profile (self));
}

static GtkColumnViewColumn *
make_column (TdmTableView *self, const TdmColumn *column, uint32_t number)
{
  GtkColumnViewColumn *widget =
      gtk_column_view_column_new (get_title (self, column), tdm_table_view_make_factory (self, number));
  g_autoptr (GtkSorter) sorter = GTK_SORTER (gtk_custom_sorter_new (
      note_column, g_memdup2 (&(SortKey){ .view = self, .column = number }, sizeof (SortKey)), g_free));

  gtk_column_view_column_set_sorter (widget, sorter);

  gtk_column_view_column_set_resizable (widget, TRUE);

  return widget;
}

static void
finish_title (GtkWidget *title, GtkWidget *box, const TdmColumn *column)
{
  gtk_widget_set_tooltip_text (title, tdm_column_get_explanation (column));
  /* This also puts the sort arrow, which takes room while it is blank, on the far side. */
  if (tdm_cell_kind_is_figure (column->kind))
    gtk_widget_set_direction (box, gtk_widget_get_direction (title) == GTK_TEXT_DIR_RTL ? GTK_TEXT_DIR_LTR
                                                                                        : GTK_TEXT_DIR_RTL);
}

/* GTK has no property for a title's alignment or tooltip, so its label is looked up in the header. */
static void
finish_titles (TdmTableView *self)
{
  GtkWidget *header = gtk_widget_get_first_child (GTK_WIDGET (self->columns));

  for (GtkWidget *title = gtk_widget_get_first_child (header); title != NULL;
       title = gtk_widget_get_next_sibling (title))
    {
      GtkWidget *box = gtk_widget_get_first_child (title);
      GtkWidget *label = box != NULL ? gtk_widget_get_first_child (box) : NULL;

      for (guint i = 0; GTK_IS_LABEL (label) && i < self->column_widgets->len; i++)
        if ((self->shown_columns >> i & 1)
            && g_str_equal (gtk_label_get_text (GTK_LABEL (label)), get_title (self, &self->column_set[i])))
          finish_title (title, box, &self->column_set[i]);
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

  if (column >= self->column_widgets->len)
    return;

  /* GTK sorts only by a column that is there. */
  self->pinned_columns |= (TdmColumnSet) 1 << column;
  tdm_table_view_share_room (self);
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

      if (self->placed_columns >> column & 1)
        gtk_column_view_append_column (self->columns, self->column_widgets->pdata[column]);
      if (self->places_picture && g_str_equal (self->column_set[column].key, self->picture->after))
        gtk_column_view_append_column (self->columns, self->picture_widget);
    }
}

/* A column that is merely invisible still has a widget in every row, and a screen reader meets one that was
 * inserted last. So all are taken out, and the shown ones appended. */
static void
replace_columns (TdmTableView *self)
{
  GtkSorter *sorter = gtk_column_view_get_sorter (self->columns);
  GListModel *placed = gtk_column_view_get_columns (self->columns);

  g_signal_handlers_block_by_func (sorter, on_sorter_changed, self);
  for (guint i = g_list_model_get_n_items (placed); i-- > 0;)
    {
      g_autoptr (GtkColumnViewColumn) widget = g_list_model_get_item (placed, i);

      gtk_column_view_remove_column (self->columns, widget);
    }

  append_columns (self);
  if (self->sort_column != TDM_NONE && self->placed_columns >> self->sort_column & 1)
    gtk_column_view_sort_by_column (self->columns, self->column_widgets->pdata[self->sort_column],
                                    self->descending ? GTK_SORT_DESCENDING : GTK_SORT_ASCENDING);
  g_signal_handlers_unblock_by_func (sorter, on_sorter_changed, self);
  finish_titles (self);
}

void
tdm_table_view_place_columns (TdmTableView *self, TdmColumnSet columns, bool with_picture)
{
  bool gains = (columns & ~self->placed_columns) != 0 || (with_picture && !self->places_picture);
  TdmColumnSet dropped = self->placed_columns & ~columns;
  bool drops_picture = self->places_picture && !with_picture;

  self->placed_columns = columns;
  self->places_picture = with_picture;
  if (gains)
    {
      replace_columns (self);
      return;
    }

  /* The other cells stay, so a row can lose columns between the clicks of a double click. */
  for (guint i = 0; i < self->column_widgets->len; i++)
    if (dropped >> i & 1)
      gtk_column_view_remove_column (self->columns, self->column_widgets->pdata[i]);
  if (drops_picture)
    gtk_column_view_remove_column (self->columns, self->picture_widget);
}

static void
offer_sorting (TdmTableView *self)
{
  g_menu_remove_all (self->sort_menu);
  for (guint i = 0; i < self->column_widgets->len; i++)
    if (self->shown_columns >> self->order[i] & 1)
      tdm_menu_append_column (self->sort_menu, get_title (self, &self->column_set[self->order[i]]),
                              "table.sort", self->order[i]);
}

/* A column that has had a value stays, so that none comes and goes while a cursor moves. */
void
tdm_table_view_fit_columns (TdmTableView *self)
{
  if (self->table == NULL)
    return;
  if (self->table->n_rows > 0)
    self->filled_columns |= tdm_table_drop_empty_columns (self->table, self->chosen_columns);

  if (self->sort_column != TDM_NONE)
    self->filled_columns |= (TdmColumnSet) 1 << self->sort_column;

  TdmColumnSet shown = self->chosen_columns & self->filled_columns;
  bool shows_picture =
      self->picture != NULL && (self->picture->suits == NULL || self->picture->suits (self->table));

  shown = shown != 0 ? shown : self->chosen_columns;
  self->shows_picture = shows_picture;
  if (shown != self->shown_columns)
    {
      self->shown_columns = shown;
      offer_sorting (self);
    }
  tdm_table_view_measure_columns (self);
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
  self->pinned_columns |= bit;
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
  if (tdm_profile_has (tdm_pane_get_profile (self), column->needs))
    g_menu_append (self->column_menu, get_title (self, column), detailed);
}

static TdmColumnSet
choose_first_columns (TdmTableView *self, const TdmTableKind *kind)
{
  const TdmProfile *profile = tdm_pane_get_profile (self);
  TdmColumnSet columns = 0;

  for (const char *const *key = self->first_columns; key != NULL && *key != NULL; key++)
    {
      uint32_t column = tdm_table_kind_find_column (kind, *key);

      if (column != TDM_NONE && tdm_profile_has (profile, kind->columns[column].needs))
        columns |= (TdmColumnSet) 1 << column;
    }
  return columns != 0 ? columns : tdm_table_kind_get_default_columns (kind, profile);
}

void
tdm_table_view_set_columns (TdmTableView *self, const TdmTableKind *kind)
{
  self->sort_column = TDM_NONE;
  self->shown_columns = 0;
  self->shows_picture = self->places_picture = false;
  self->placed_columns = 0;
  replace_columns (self);
  g_ptr_array_set_size (self->column_widgets, 0);
  g_menu_remove_all (self->column_menu);

  self->column_set = kind->columns;
  tdm_table_kind_get_order (kind, self->order);
  self->chosen_columns = choose_first_columns (self, kind);
  self->filled_columns =
      tdm_settings_choose_columns (tdm_settings_get_default (), kind, &self->chosen_columns);
  self->pinned_columns = self->filled_columns;
  memset (self->least_widths, 0, sizeof self->least_widths);
  memset (self->best_widths, 0, sizeof self->best_widths);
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
      g_object_set (self->picture_widget, "fixed-width", self->picture->width, "resizable", TRUE, NULL);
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
