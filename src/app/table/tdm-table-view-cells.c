/* SPDX-License-Identifier: MIT */

/* The widgets in the table's cells. */

#include "table/tdm-table-view-private.h"
#include "widgets/tdm-canvas.h"
#include "widgets/tdm-controls.h"

#define PLACE_KEY "tdm-cell-place"
/* No cell is this wide, and a text from a file can have tens of thousands. */
#define MAX_SHOWN_CHARACTERS 400
#define INDENT 16
#define MAX_INDENTS 8

const TdmCellPlace *
tdm_table_view_get_cell_place (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), PLACE_KEY);
}

static uint32_t
row_of (const TdmCellPlace *place)
{
  return tdm_table_view_get_row (place->view, gtk_list_item_get_position (place->item));
}

/* What tells one text from the next is kept. */
static GtkInscriptionOverflow
choose_overflow (const TdmColumn *column)
{
  if (g_str_equal (column->key, "file") || g_str_equal (column->key, "result"))
    return GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_START;
  if (g_str_equal (column->key, "name") || (column->flags & (TDM_COLUMN_LINK | TDM_COLUMN_SITE)))
    return GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_MIDDLE;
  return GTK_INSCRIPTION_OVERFLOW_ELLIPSIZE_END;
}

static void
draw_picture (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *data)
{
  const TdmCellPlace *place = data;
  g_auto (TdmPaint) paint = { 0 };

  if (row_of (place) == TDM_NONE
      || gtk_column_view_column_get_column_view (place->view->picture_widget) == NULL)
    return;
  tdm_paint_init (&paint, cr, gtk_widget_get_pango_context (GTK_WIDGET (area)), tdm_canvas_get_palette ());
  place->view->picture->draw (place->view->picture_owner, place->view->table, row_of (place), &paint,
                              (TdmRect){ .x = 0, .y = 0, .width = width, .height = height });
}

static char *
text_of (TdmTableView *self, TdmCell cell, const TdmColumn *column)
{
  if (column->flags & TDM_COLUMN_ALERT)
    return g_strdup (cell.number ? _ (column->title) : "");

  g_autofree char *start =
      cell.kind == TDM_CELL_TEXT ? tdm_text_shorten (cell.text, MAX_SHOWN_CHARACTERS) : NULL;

  return tdm_cell_to_string (start != NULL ? tdm_cell_text (start) : cell,
                             &tdm_pane_get_view_state (self)->units);
}

/* Indents a tree's cell, and returns its text with the arrow. */
static char *
place_in_tree (TdmTableView *self, GtkWidget *widget, uint32_t row, const char *text)
{
  bool has_arrow = tdm_table_view_can_fold (self, row);
  uint32_t depth = self->table->kind.get_depth (self->table->data, row);
  const char *arrow = tdm_table_is_folded (self->table, self->toggled, row) ? "▸ " : "▾ ";

  gtk_widget_set_margin_start (widget,
                               (int) MIN (depth, MAX_INDENTS) * INDENT + (has_arrow ? 0 : INDENT * 2 / 3));
  return g_strconcat (has_arrow ? arrow : "", text, NULL);
}

static void
style_cell (TdmTableView *self, GtkWidget *widget, uint32_t row)
{
  static const char *const classes[TDM_N_ROW_STYLES] = { NULL,      "dim-label", "added",
                                                         "removed", "changed",   "failed" };
  TdmRowStyle wanted = self->get_style (self->style_owner, self->table, row);

  /* The cell around the text has the background. */
  for (TdmRowStyle style = TDM_ROW_DIM; style < TDM_N_ROW_STYLES; style++)
    tdm_widget_set_class (style == TDM_ROW_DIM || gtk_widget_get_parent (widget) == NULL
                              ? widget
                              : gtk_widget_get_parent (widget),
                          classes[style], style == wanted);
}

static void
fill_cell (GtkWidget *widget)
{
  const TdmCellPlace *place = tdm_table_view_get_cell_place (widget);
  TdmTableView *self = place->view;
  uint32_t row = row_of (place);

  if (place->column == TDM_PICTURE_COLUMN)
    gtk_widget_queue_draw (widget);
  if (place->column == TDM_PICTURE_COLUMN || row == TDM_NONE)
    return;

  TdmCell cell = tdm_table_get_cell (self->table, row, place->column, &self->scratch);
  bool is_change = cell.kind == TDM_CELL_BYTES_CHANGE || cell.kind == TDM_CELL_COUNT_CHANGE;
  g_autofree char *text = text_of (self, cell, &self->column_set[place->column]);

  g_autofree char *in_tree = self->column_set[place->column].flags & TDM_COLUMN_TREE
                                 ? place_in_tree (self, widget, row, text)
                                 : NULL;

  gtk_inscription_set_text (GTK_INSCRIPTION (widget), in_tree != NULL ? in_tree : text);
  tdm_widget_set_class (widget, "increase", is_change && cell.change > 0);
  tdm_widget_set_class (widget, "decrease", is_change && cell.change < 0);
  if (self->get_style != NULL)
    style_cell (self, widget, row);
}

void
tdm_table_view_redraw (TdmTableView *self)
{
  GHashTableIter iter;
  void *widget;

  g_hash_table_iter_init (&iter, self->cells);
  while (g_hash_table_iter_next (&iter, &widget, NULL))
    fill_cell (widget);
}

static GtkWidget *
make_text_cell (const TdmColumn *column)
{
  GtkWidget *widget = g_object_new (GTK_TYPE_INSCRIPTION, "text-overflow", choose_overflow (column), NULL);

  /* It would wrap if it had the height of a row with a picture. */
  gtk_widget_set_valign (widget, GTK_ALIGN_CENTER);
  if (tdm_cell_kind_is_figure (column->kind))
    {
      gtk_inscription_set_xalign (GTK_INSCRIPTION (widget), 1);
      gtk_widget_add_css_class (widget, "numeric");
    }
  if (column->flags & TDM_COLUMN_ALERT)
    gtk_widget_add_css_class (widget, "error");
  if (column->flags & TDM_COLUMN_LINK)
    {
      gtk_widget_add_css_class (widget, "accent");
      gtk_widget_set_cursor_from_name (widget, "pointer");
    }
  return widget;
}

static void
on_setup (GtkListItemFactory *factory, GtkListItem *item, const TdmCellPlace *model)
{
  TdmCellPlace *place = g_memdup2 (model, sizeof *model);
  GtkWidget *widget;

  place->item = item;
  /* The row takes the clicks. If its cell did so too, Ctrl+click would toggle twice. */
  gtk_list_item_set_selectable (item, FALSE);
  gtk_list_item_set_activatable (item, FALSE);
  if (place->column != TDM_PICTURE_COLUMN)
    widget = make_text_cell (&place->view->column_set[place->column]);
  else
    {
      widget = g_object_new (GTK_TYPE_DRAWING_AREA, "content-height", place->view->picture->height, NULL);
      tdm_widget_describe (widget, _ (place->view->picture->title), NULL);
      gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (widget), draw_picture, place, NULL);
    }
  g_object_set_data_full (G_OBJECT (widget), PLACE_KEY, place, g_free);
  gtk_list_item_set_child (item, widget);
}

static void
on_bind (GtkListItemFactory *factory, GtkListItem *item, TdmTableView *self)
{
  g_hash_table_add (self->cells, gtk_list_item_get_child (item));
  fill_cell (gtk_list_item_get_child (item));
}

static void
on_unbind (GtkListItemFactory *factory, GtkListItem *item, GHashTable *cells)
{
  g_hash_table_remove (cells, gtk_list_item_get_child (item));
}

static void
free_place (void *place, GClosure *closure)
{
  g_free (place);
}

static void
release_cells (void *cells, GClosure *closure)
{
  g_hash_table_unref (cells);
}

GtkListItemFactory *
tdm_table_view_make_factory (TdmTableView *self, uint32_t column)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new ();

  g_signal_connect_data (
      factory, "setup", G_CALLBACK (on_setup),
      g_memdup2 (&(TdmCellPlace){ .view = self, .item = NULL, .column = column }, sizeof (TdmCellPlace)),
      free_place, 0);
  g_signal_connect (factory, "bind", G_CALLBACK (on_bind), self);
  /* The list can outlive the view by a moment, as the template lets go of it last. */
  g_signal_connect_data (factory, "unbind", G_CALLBACK (on_unbind), g_hash_table_ref (self->cells),
                         release_cells, 0);
  return factory;
}
