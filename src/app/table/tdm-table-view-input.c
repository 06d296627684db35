/* SPDX-License-Identifier: MIT */

/* The table's context menu, links, tooltips and editor. */

#include "table/tdm-table-view-private.h"

#define EDITOR_MARGIN 6
#define ARROW_WIDTH 16

/* The cell at a point of the column view, its padding included. */
static const TdmCellPlace *
find_cell (TdmTableView *self, double x, double y, uint32_t *row)
{
  GtkWidget *widget = gtk_widget_pick (GTK_WIDGET (self->columns), x, y, GTK_PICK_DEFAULT);
  const TdmCellPlace *place = NULL;

  for (; widget != NULL && place == NULL && !GTK_IS_LIST_VIEW (widget);
       widget = gtk_widget_get_first_child (widget))
    place = tdm_table_view_get_cell_place (widget);
  *row = place != NULL ? tdm_table_view_get_row (self, gtk_list_item_get_position (place->item)) : TDM_NONE;
  return *row != TDM_NONE ? place : NULL;
}

static bool
has_link (TdmTableView *self, uint32_t row, uint32_t column)
{
  return row != TDM_NONE && column < self->column_widgets->len
         && (self->column_set[column].flags & TDM_COLUMN_LINK)
         && tdm_table_get_cell (self->table, row, column, &self->scratch).kind != TDM_CELL_NULL;
}

void
tdm_table_view_follow (GtkWidget *widget, const char *name, GVariant *parameter)
{
  TdmTableView *self = TDM_TABLE_VIEW (widget);
  uint32_t row = tdm_table_view_get_first_selected (self);

  if (has_link (self, row, g_variant_get_uint32 (parameter)))
    g_signal_emit_by_name (self, "followed", row, g_variant_get_uint32 (parameter));
}

static GMenuModel *
list_links (TdmTableView *self)
{
  GMenu *menu = g_menu_new ();

  for (uint32_t column = 0; column < self->column_widgets->len; column++)
    if (has_link (self, tdm_table_view_get_first_selected (self), column))
      {
        /* Translators: %s is the title of a column of links, such as “Time” or “Allocation” */
        g_autofree char *label = g_strdup_printf (
            _ ("Go to %s"), tdm_column_get_title (&self->column_set[column], tdm_pane_get_profile (self)));

        tdm_menu_append_column (menu, label, "table.follow", column);
      }
  return G_MENU_MODEL (menu);
}

static void
show_menu (TdmTableView *self, double x, double y)
{
  g_autoptr (GMenu) menu = g_menu_new ();
  g_autoptr (GMenuModel) links = list_links (self);
  g_autoptr (GMenuModel) group = tdm_table_view_make_group_menu (self);
  graphene_point_t point;

  if (self->menu != NULL)
    g_menu_append_section (menu, NULL, self->menu);
  g_menu_append_section (menu, NULL, group);
  g_menu_append_section (menu, NULL, links);
  g_menu_append_section (menu, NULL, self->table_menu);
  if (gtk_widget_compute_point (GTK_WIDGET (self->columns), GTK_WIDGET (self),
                                &GRAPHENE_POINT_INIT ((float) x, (float) y), &point))
    tdm_popover_menu_show (self->popover, G_MENU_MODEL (menu), point.x, point.y);
}

static bool
is_on_arrow (TdmTableView *self, const TdmCellPlace *place, uint32_t row, double x)
{
  graphene_rect_t text;

  return place->column != TDM_PICTURE_COLUMN && (self->column_set[place->column].flags & TDM_COLUMN_TREE)
         && tdm_table_view_can_fold (self, row)
         && gtk_widget_compute_bounds (gtk_list_item_get_child (place->item), GTK_WIDGET (self->columns),
                                       &text)
         && x < (double) text.origin.x + ARROW_WIDTH;
}

static gboolean
on_key (TdmTableView *self, guint key, guint code, GdkModifierType modifiers)
{
  uint32_t row = tdm_table_view_get_first_selected (self);

  self->ignores_pick = false;
  /* GTK would stop at every row. */
  if (key == GDK_KEY_Tab || key == GDK_KEY_ISO_Left_Tab)
    {
      g_signal_emit_by_name (gtk_widget_get_parent (GTK_WIDGET (self->columns)), "move-focus-out",
                             key == GDK_KEY_Tab && !(modifiers & GDK_SHIFT_MASK) ? GTK_DIR_TAB_FORWARD
                                                                                 : GTK_DIR_TAB_BACKWARD);
      return TRUE;
    }

  if ((key != GDK_KEY_Left && key != GDK_KEY_Right) || (modifiers & (GDK_ALT_MASK | GDK_CONTROL_MASK))
      || row == TDM_NONE || !tdm_table_view_can_fold (self, row))
    return FALSE;
  tdm_table_view_fold (self, row, key == GDK_KEY_Left);
  return TRUE;
}

static void
on_pressed (TdmTableView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  GtkSelectionModel *model = GTK_SELECTION_MODEL (self->model);
  uint32_t row;
  const TdmCellPlace *place = find_cell (self, x, y, &row);

  self->ignores_pick = n_presses > 1;
  if (place != NULL && gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_PRIMARY
      && is_on_arrow (self, place, row, x))
    {
      gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
      tdm_table_view_fold (self, row, !tdm_table_is_folded (self->table, self->toggled, row));
    }
  if (place == NULL || gtk_gesture_single_get_current_button (gesture) != GDK_BUTTON_SECONDARY)
    return;
  if (!gtk_selection_model_is_selected (model, gtk_list_item_get_position (place->item)))
    gtk_selection_model_select_item (model, gtk_list_item_get_position (place->item), TRUE);
  gtk_gesture_set_state (GTK_GESTURE (gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  show_menu (self, x, y);
}

static void
on_released (TdmTableView *self, int n_presses, double x, double y, GtkGestureSingle *gesture)
{
  GdkModifierType modifiers = gtk_event_controller_get_current_event_state (GTK_EVENT_CONTROLLER (gesture));
  uint32_t row;
  const TdmCellPlace *place = find_cell (self, x, y, &row);

  if (place != NULL && gtk_gesture_single_get_current_button (gesture) == GDK_BUTTON_PRIMARY
      && !(modifiers & (GDK_CONTROL_MASK | GDK_SHIFT_MASK)) && has_link (self, row, place->column))
    {
      self->ignores_pick = true;
      g_signal_emit_by_name (self, "followed", row, place->column);
    }
}

static gboolean
on_query_tooltip (TdmTableView *self, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  uint32_t row;
  const TdmCellPlace *place = keyboard ? NULL : find_cell (self, x, y, &row);

  if (place == NULL || place->column == TDM_PICTURE_COLUMN)
    return FALSE;

  TdmCell cell = tdm_table_get_cell (self->table, row, place->column, &self->scratch);
  const char *shown = gtk_inscription_get_text (GTK_INSCRIPTION (gtk_list_item_get_child (place->item)));
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), shown);
  bool is_size = cell.kind == TDM_CELL_BYTES || cell.kind == TDM_CELL_BYTES_CHANGE;
  int width;

  pango_layout_get_pixel_size (layout, &width, NULL);
  gtk_tooltip_set_text (tooltip, is_size ? tdm_format_exact_size (tdm_magnitude (cell.change)).text : shown);
  return is_size || width > gtk_widget_get_width (gtk_list_item_get_child (place->item));
}

static uint32_t
get_first_column (TdmTableView *self)
{
  for (guint i = 0; i < self->column_widgets->len; i++)
    {
      uint32_t column = self->order[i];

      if (self->placed_columns >> column & 1)
        return column;
    }
  return TDM_NONE;
}

/* The first cell of the first selected row, or NULL if it has no widget. */
static GtkWidget *
get_selected_cell (TdmTableView *self)
{
  guint position = gtk_bitset_get_minimum (tdm_row_model_get_selected (self->model));
  uint32_t first = get_first_column (self);
  GHashTableIter iter;
  void *widget;

  g_hash_table_iter_init (&iter, self->cells);
  while (position != GTK_INVALID_LIST_POSITION && g_hash_table_iter_next (&iter, &widget, NULL))
    {
      const TdmCellPlace *place = tdm_table_view_get_cell_place (widget);

      if (gtk_list_item_get_position (place->item) == position && place->column == first)
        return widget;
    }
  return NULL;
}

static bool
find_selected_cell (TdmTableView *self, GtkWidget *target, graphene_rect_t *bounds)
{
  GtkWidget *cell = get_selected_cell (self);

  return cell != NULL && gtk_widget_compute_bounds (cell, target, bounds);
}

bool
tdm_table_view_focus_selected (TdmTableView *self)
{
  GtkWidget *row = get_selected_cell (self);

  while (row != NULL && !GTK_IS_LIST_VIEW (gtk_widget_get_parent (row)))
    row = gtk_widget_get_parent (row);
  return row != NULL && gtk_widget_grab_focus (row);
}

static gboolean
on_menu_key (GtkWidget *widget, GVariant *arguments, void *data)
{
  graphene_rect_t cell = GRAPHENE_RECT_INIT (0, 0, 0, 0);

  find_selected_cell (data, widget, &cell);
  show_menu (data, cell.origin.x + cell.size.width / 2, cell.origin.y + cell.size.height);
  return TRUE;
}

static gboolean
place_editor (TdmTableView *self, GtkWidget *editor, GdkRectangle *rectangle)
{
  graphene_rect_t cell;
  GtkRequisition least;

  if (!find_selected_cell (self, GTK_WIDGET (self->overlay), &cell))
    return FALSE;
  gtk_widget_get_preferred_size (editor, &least, NULL);
  *rectangle = (GdkRectangle){ .x = (int) cell.origin.x - EDITOR_MARGIN,
                               .y = (int) (cell.origin.y + cell.size.height / 2) - least.height / 2,
                               .width = MAX ((int) cell.size.width + 2 * EDITOR_MARGIN, least.width),
                               .height = least.height };
  rectangle->x = MAX (rectangle->x, 0);
  return TRUE;
}

void
tdm_table_view_edit (TdmTableView *self, TdmEditedFunc edited, void *owner)
{
  self->edited_row = tdm_table_view_get_first_selected (self);
  if (self->edited_row == TDM_NONE)
    return;

  self->edited = edited;
  self->edit_owner = owner;
  tdm_table_view_scroll_to (self, gtk_bitset_get_minimum (tdm_row_model_get_selected (self->model)));
  gtk_editable_set_text (GTK_EDITABLE (self->editor),
                         tdm_table_get_cell (self->table, self->edited_row, 0, &self->scratch).text);
  gtk_widget_remove_css_class (GTK_WIDGET (self->editor), "error");
  gtk_widget_set_visible (GTK_WIDGET (self->editor), TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->editor));
}

void
tdm_table_view_stop_editing (TdmTableView *self)
{
  if (self->edited == NULL)
    return;
  self->edited = NULL;
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->editor)) != NULL && !tdm_table_view_focus_selected (self))
    gtk_widget_child_focus (GTK_WIDGET (self->columns), GTK_DIR_TAB_FORWARD);
  gtk_widget_set_visible (GTK_WIDGET (self->editor), FALSE);
}

static void
on_editor_activate (TdmTableView *self)
{
  if (self->edited == NULL
      || self->edited (self->edit_owner, self->edited_row,
                       gtk_editable_get_text (GTK_EDITABLE (self->editor))))
    tdm_table_view_stop_editing (self);
  else
    gtk_widget_add_css_class (GTK_WIDGET (self->editor), "error");
}

static gboolean
on_editor_escape (GtkWidget *widget, GVariant *arguments, void *data)
{
  tdm_table_view_stop_editing (data);
  return TRUE;
}

/* Switching to another window leaves the focus where it is, and so the editor open. */
static gboolean
stop_editing_if_left (GtkWidget *editor, GdkFrameClock *clock, void *self)
{
  GtkWidget *focus = gtk_root_get_focus (gtk_widget_get_root (editor));

  if (focus == NULL || !gtk_widget_is_ancestor (focus, editor))
    tdm_table_view_stop_editing (self);
  return G_SOURCE_REMOVE;
}

static void
on_editor_leave (TdmTableView *self)
{
  /* The focus is still on its way, and a widget must not be hidden under it. */
  if (self->edited != NULL)
    gtk_widget_add_tick_callback (GTK_WIDGET (self->editor), stop_editing_if_left, self, NULL);
}

static void
add_key (TdmTableView *self, GtkWidget *widget, const char *trigger, GtkShortcutFunc callback)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (controller),
                                        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (trigger),
                                                          gtk_callback_action_new (callback, self, NULL)));
  gtk_widget_add_controller (widget, controller);
}

void
tdm_table_view_init_input (TdmTableView *self)
{
  static const TdmKey keys[] = { { .trigger = "<Control>c", .action = "table.copy::text" },
                                 { .trigger = "<Control><Shift>c", .action = "table.copy::csv" } };
  GtkWidget *columns = GTK_WIDGET (self->columns);
  GtkEventController *click =
      g_object_new (GTK_TYPE_GESTURE_CLICK, "button", 0, "propagation-phase", GTK_PHASE_CAPTURE, NULL);
  GtkEventController *focus = gtk_event_controller_focus_new ();
  GtkEventController *key_presses =
      g_object_new (GTK_TYPE_EVENT_CONTROLLER_KEY, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  g_signal_connect_swapped (click, "pressed", G_CALLBACK (on_pressed), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (columns, click);
  g_signal_connect_swapped (key_presses, "key-pressed", G_CALLBACK (on_key), self);
  gtk_widget_add_controller (columns, key_presses);
  g_signal_connect_swapped (columns, "query-tooltip", G_CALLBACK (on_query_tooltip), self);
  tdm_widget_add_keys (columns, keys, G_N_ELEMENTS (keys));
  add_key (self, columns, "Menu|<Shift>F10", on_menu_key);

  add_key (self, GTK_WIDGET (self->editor), "Escape", on_editor_escape);
  g_signal_connect_swapped (self->editor, "activate", G_CALLBACK (on_editor_activate), self);
  g_signal_connect_object (focus, "leave", G_CALLBACK (on_editor_leave), self, G_CONNECT_SWAPPED);
  gtk_widget_add_controller (GTK_WIDGET (self->editor), focus);
  g_signal_connect_swapped (self->overlay, "get-child-position", G_CALLBACK (place_editor), self);
  g_signal_connect_object (self->model, "selection-changed", G_CALLBACK (tdm_table_view_stop_editing), self,
                           G_CONNECT_SWAPPED);
}
