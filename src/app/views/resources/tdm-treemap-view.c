/* SPDX-License-Identifier: MIT */

#include "tdm-treemap-view.h"

#include "tdm-treemap-drawing.h"
#include "widgets/tdm-canvas.h"
#include "widgets/tdm-swatch.h"
#include "widgets/tdm-wrap-box.h"

#include <glib/gi18n.h>

#define MOST_DESCRIBED 20

struct _TdmTreemapView
{
  TdmPane parent_instance;
  GtkWidget *zoom_box;
  GtkLabel *zoom_label;
  TdmCanvas *canvas;
  GtkBox *legend;

  TdmJob *job;
  TdmBreakdown *tree;
  TdmTreemapQuery query;
  TdmTreemap *map; /* follows the two above */
  uint64_t highlighted;
};

G_DEFINE_FINAL_TYPE (TdmTreemapView, tdm_treemap_view, TDM_TYPE_PANE)

typedef struct
{
  TdmBreakdown *tree;
  TdmTreemapQuery query;
  TdmTreemap *map;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->map = tdm_treemap_new (request->tree, &request->query);
}

static void
request_clear (void *data)
{
  tdm_breakdown_unref (((Request *) data)->tree);
  g_clear_pointer (&((Request *) data)->map, tdm_treemap_free);
}

static void
request_map (TdmTreemapView *self)
{
  if (self->tree != NULL && self->query.width > 0)
    tdm_job_submit (self->job, &(Request){ .tree = tdm_breakdown_ref (self->tree), .query = self->query },
                    sizeof (Request));
}

static void
explain_hatching (TdmTreemapView *self)
{
  gtk_box_append (self->legend, g_object_new (GTK_TYPE_LABEL, "label", _ ("Hatched: aliased"), "css-classes",
                                              (const char *[]){ "dim-label", NULL }, NULL));
}

static void
show_legend (TdmTreemapView *self)
{
  const TdmTreemap *map = self->map;
  const TdmTile *tiles = (const TdmTile *) map->tiles->data;
  TdmFacet facet = map->query.coloring;

  tdm_box_remove_all (self->legend);
  for (uint32_t i = 0; tdm_facet_count_classes (facet) > 0 && i <= tdm_facet_count_classes (facet); i++)
    {
      uint32_t value = i < tdm_facet_count_classes (facet) ? i : TDM_CLASS_NONE;
      guint tile = 0;

      while (tile < map->tiles->len && tiles[tile].color != value)
        tile++;
      if (tile == map->tiles->len)
        continue;

      g_autofree char *name = tdm_facet_name_class (
          facet, 0, map->tree->state, &map->tree->portions[tiles[tile].portion], &map->tree->units);

      gtk_box_append (self->legend,
                      tdm_swatch_new (tdm_facet_get_color (facet, value, tdm_canvas_get_palette ()), name));
    }
  if (tdm_profile_has (&map->tree->units.profile, TDM_HAS_ALIASING))
    explain_hatching (self);
}

static void
show_path (TdmTreemapView *self)
{
  g_autoptr (GString) path = g_string_new (NULL);

  for (uint32_t branch = self->map->root; branch != 0;
       branch = tdm_breakdown_get (self->map->tree, branch)->parent)
    {
      g_autofree char *name = tdm_breakdown_name (self->map->tree, branch);
      g_autofree char *shown = tdm_text_abridge (name);

      g_string_prepend (g_string_prepend (path, path->len > 0 ? " › " : ""), shown);
    }
  gtk_label_set_text (self->zoom_label, path->str);
  gtk_widget_set_visible (self->zoom_box, self->map->root != 0);
}

static void
append_branch (const TdmBreakdown *tree, uint32_t branch, const char *separator, GString *text)
{
  g_autofree char *name = tdm_breakdown_name (tree, branch);

  tdm_text_append_printable (text, name);
  g_string_append_printf (text, "%s%s\n", separator,
                          tdm_format_size (&tree->units, tdm_breakdown_get (tree, branch)->counted).text);
}

static uint32_t
get_highlighted (const TdmTreemapView *self)
{
  return self->map != NULL ? tdm_breakdown_find (self->map->tree, self->highlighted) : TDM_NONE;
}

/* A screen reader gets the selection, and the largest parts of what fills the map. */
static void
describe (TdmTreemapView *self)
{
  const TdmBreakdown *tree = self->map->tree;
  const TdmBranch *root = tdm_breakdown_get (tree, self->map->root);
  g_autoptr (GString) text = g_string_new (NULL);

  if (get_highlighted (self) != TDM_NONE)
    {
      g_string_printf (text, "%s: ", _ ("Selection"));
      append_branch (tree, get_highlighted (self), ", ", text);
    }
  g_string_append_printf (text, "%s: %s\n", _ ("Total"), tdm_format_size (&tree->units, root->counted).text);
  for (uint32_t branch = self->map->root + 1, told = 0;
       branch <= self->map->root + root->n_inside && told < MOST_DESCRIBED;
       branch += tdm_breakdown_get (tree, branch)->n_inside + 1, told++)
    append_branch (tree, branch, ": ", text);
  tdm_widget_describe (self->canvas, NULL, text->str);
}

static void
on_done (void *owner, void *data)
{
  TdmTreemapView *self = owner;

  g_clear_pointer (&self->map, tdm_treemap_free);
  self->map = g_steal_pointer (&((Request *) data)->map);
  show_legend (self);
  show_path (self);
  describe (self);
  tdm_canvas_invalidate (self->canvas);
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmTreemapView *self = owner;

  if (area.width != self->query.width || area.height != self->query.height)
    {
      self->query.width = area.width;
      self->query.height = area.height;
      self->query.heading_height = paint->line_height + 3;
      request_map (self);
    }
  if (self->map != NULL)
    tdm_treemap_draw (self->map, paint, tdm_pane_get_view_state (self));
}

static void
draw_overlay (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmTreemapView *self = owner;
  TdmRect box;

  if (get_highlighted (self) != TDM_NONE && tdm_treemap_get_box (self->map, get_highlighted (self), &box))
    tdm_paint_outline (paint, tdm_box_snap (box), 2, paint->palette->text, 1);
}

static char *
get_tooltip (void *owner, double x, double y)
{
  const TdmTreemap *map = TDM_TREEMAP_VIEW (owner)->map;
  const TdmTile *tile = map != NULL ? tdm_treemap_find_tile (map, x, y) : NULL;

  if (tile != NULL)
    return tdm_treemap_describe_tile (map, tile);
  return map != NULL && tdm_treemap_find_group (map, x, y, true) != NULL
             ? g_strdup (_ ("Double-click to zoom into this group"))
             : NULL;
}

static void
emit (TdmTreemapView *self, const char *signal, uint32_t branch)
{
  if (self->map->tree == self->tree && branch != 0)
    g_signal_emit_by_name (self, signal, branch);
}

static void
click (void *owner, double x, double y, int n_presses)
{
  const TdmTreemap *map = TDM_TREEMAP_VIEW (owner)->map;
  const TdmTile *tile = map != NULL ? tdm_treemap_find_tile (map, x, y) : NULL;
  const TdmTileGroup *group = map != NULL ? tdm_treemap_find_group (map, x, y, tile == NULL) : NULL;

  /* The first click may open the inspector, which moves everything under the second. */
  if (n_presses == 2 && get_highlighted (owner) != TDM_NONE)
    emit (owner, "activated", get_highlighted (owner));
  else if (tile != NULL && (tile->count == 1 || group == NULL))
    emit (owner, "picked", tile->branch);
  else if (group != NULL)
    emit (owner, "picked", group->branch);
}

static void
zoom_out (TdmTreemapView *self)
{
  if (self->map != NULL && self->map->root != 0)
    tdm_treemap_view_zoom (
        self,
        tdm_breakdown_get (self->map->tree, tdm_breakdown_get (self->map->tree, self->map->root)->parent)
            ->identity);
}

static int
get_direction (guint key, guint back, guint forward)
{
  if (key == back)
    return -1;
  return key == forward ? +1 : 0;
}

static bool
press_key (void *owner, guint key)
{
  TdmTreemapView *self = owner;
  uint32_t branch = get_highlighted (self);
  const TdmTile *tile = branch != TDM_NONE ? tdm_treemap_find_branch (self->map, branch) : NULL;
  int dx = get_direction (key, GDK_KEY_Left, GDK_KEY_Right);
  int dy = get_direction (key, GDK_KEY_Up, GDK_KEY_Down);

  if (key == GDK_KEY_Escape || key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    zoom_out (self);
  else if (dx + dy != 0 && self->map != NULL && self->map->tiles->len > 0)
    {
      tile = tile != NULL ? tdm_treemap_find_neighbor (self->map, tile, dx, dy)
                          : &g_array_index (self->map->tiles, TdmTile, 0);
      if (tile != NULL)
        emit (self, "picked", tile->branch);
    }
  else if (branch != TDM_NONE && key == GDK_KEY_Return && (tile == NULL || tile->count == 1))
    emit (self, "activated", branch);
  else if (tile != NULL && (key == GDK_KEY_Return || key == GDK_KEY_plus || key == GDK_KEY_KP_Add))
    emit (self, "activated", tdm_breakdown_get (self->map->tree, branch)->parent);
  else
    return false;
  return true;
}

void
tdm_treemap_view_set (TdmTreemapView *self, const TdmBreakdown *tree, TdmFacet coloring)
{
  if (tree == self->tree && coloring == self->query.coloring)
    return;

  g_autoptr (TdmBreakdown) old = self->tree;

  if (old == NULL)
    self->query.zoomed = tdm_breakdown_get (tree, 0)->identity;
  self->tree = tdm_breakdown_ref (tree);
  self->query.coloring = coloring;
  request_map (self);
}

void
tdm_treemap_view_highlight (TdmTreemapView *self, uint64_t identity)
{
  self->highlighted = identity;
  if (self->map != NULL)
    describe (self);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

void
tdm_treemap_view_zoom (TdmTreemapView *self, uint64_t identity)
{
  self->query.zoomed = identity;
  request_map (self);
}

static void
tdm_treemap_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  /* The groups may have other colours. */
  if (changes & TDM_CHANGED_TIMELINE)
    tdm_canvas_invalidate (TDM_TREEMAP_VIEW (pane)->canvas);
}

static void
tdm_treemap_view_forget_trace (TdmPane *pane)
{
  TdmTreemapView *self = TDM_TREEMAP_VIEW (pane);

  g_clear_pointer (&self->map, tdm_treemap_free);
  g_clear_pointer (&self->tree, tdm_breakdown_unref);
}

static void
tdm_treemap_view_dispose (GObject *object)
{
  tdm_treemap_view_forget_trace (TDM_PANE (object));
  G_OBJECT_CLASS (tdm_treemap_view_parent_class)->dispose (object);
}

static void
tdm_treemap_view_class_init (TdmTreemapViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_treemap_view_dispose;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_treemap_view_forget_trace;
  TDM_PANE_CLASS (klass)->update = tdm_treemap_view_update;
  g_signal_new ("picked", TDM_TYPE_TREEMAP_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  g_signal_new ("activated", TDM_TYPE_TREEMAP_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                G_TYPE_UINT);
  g_type_ensure (TDM_TYPE_CANVAS);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/resources/tdm-treemap-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmTreemapView, zoom_box);
  gtk_widget_class_bind_template_child (widget_class, TdmTreemapView, zoom_label);
  gtk_widget_class_bind_template_child (widget_class, TdmTreemapView, canvas);
  gtk_widget_class_bind_template_child (widget_class, TdmTreemapView, legend);
  gtk_widget_class_bind_template_callback (widget_class, zoom_out);
}

static void
tdm_treemap_view_init (TdmTreemapView *self)
{
  static const TdmJobKind kind = { .work = work, .done = on_done, .clear = request_clear };
  static const TdmPainter painter = { .draw = draw,
                                      .draw_overlay = draw_overlay,
                                      .get_tooltip = get_tooltip,
                                      .click = click,
                                      .press_key = press_key };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  self->highlighted = TDM_NONE;
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_box_wrap_children (self->legend);
  /* A legend that began empty would grow with the first map, which would have to be laid out again. */
  explain_hatching (self);
}
