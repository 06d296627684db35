/* SPDX-License-Identifier: MIT */

#include "snapshot/tdm-overview-pane.h"

#include "snapshot/tdm-allocation-picture.h"
#include "snapshot/tdm-treemap-drawing.h"
#include "widgets/tdm-canvas.h"
#include "widgets/tdm-filter-bar.h"
#include "widgets/tdm-swatch.h"
#include "widgets/tdm-wrap-box.h"

#define MOST_DESCRIBED 20

struct _TdmOverviewPane
{
  TdmPane parent_instance;

  GtkDropDown *first_level;
  GtkDropDown *second_level;
  GtkDropDown *third_level;
  GtkDropDown *coloring;
  TdmFilterBar *filters;
  GtkWidget *zoom_box;
  GtkLabel *zoom_label;
  TdmCanvas *canvas;
  AdwStatusPage *empty;
  GtkBox *legend;
  GtkLabel *picked_label;
  GtkWidget *picked_buttons;

  TdmJob *job;
  TdmTreemapQuery query;
  TdmTreemap *map;
  const TdmTile *picked; /* in the map, or NULL */
};

G_DEFINE_FINAL_TYPE (TdmOverviewPane, tdm_overview_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmState *state;
  TdmTreemapQuery query;
  TdmTreemap *map;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->map = tdm_treemap_new (request->state, &request->query);
}

static void
request_clear (void *data)
{
  tdm_state_unref (((Request *) data)->state);
  g_clear_pointer (&((Request *) data)->map, tdm_treemap_free);
}

static void
request_map (TdmOverviewPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmState *state = view_state->state;

  /* The first map must not wait behind one of a moment that the cursor has left. */
  if (state != NULL && self->query.width > 0
      && (self->map != NULL || state->time.ticks == view_state->cursors[TDM_CURSOR_NOW]))
    tdm_job_submit (self->job, &(Request){ tdm_state_ref (state), self->query }, sizeof (Request));
}

static void
explain_hatching (TdmOverviewPane *self)
{
  gtk_box_append (self->legend, g_object_new (GTK_TYPE_LABEL, "label", _ ("Hatched: aliased"), "css-classes",
                                              (const char *[]){ "dim-label", NULL }, NULL));
}

static void
show_legend (TdmOverviewPane *self, const TdmViewState *view_state)
{
  TdmFacet facet = self->map->query.coloring;

  tdm_box_remove_all (self->legend);
  for (uint32_t i = 0; tdm_facet_count_classes (facet) > 0 && i <= tdm_facet_count_classes (facet); i++)
    {
      uint32_t value = i < tdm_facet_count_classes (facet) ? i : TDM_CLASS_NONE;
      bool used = false;

      for (guint tile = 0; tile < self->map->tiles->len && !used; tile++)
        used = g_array_index (self->map->tiles, TdmTile, tile).color == value;

      g_autofree char *name =
          used ? tdm_facet_name_class (facet, value, self->map->state, &view_state->units) : NULL;
      if (used)
        gtk_box_append (self->legend,
                        tdm_swatch_new (tdm_facet_get_color (facet, value, view_state->palette), name));
    }
  explain_hatching (self);
}

/* The path that was zoomed into, and for screen readers the largest groups or tiles. */
static void
show_texts (TdmOverviewPane *self, const TdmUnits *units)
{
  const TdmTreemap *map = self->map;
  g_autoptr (GString) path = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  for (uint32_t level = 0; level < map->query.depth; level++)
    {
      g_autofree char *name =
          tdm_facet_name_class (map->query.levels[level], map->query.path[level], map->state, units);

      if (map->query.levels[level] != TDM_FACET_NONE)
        g_string_append_printf (path, "%s%s", path->len > 0 ? " › " : "", name);
    }
  gtk_label_set_text (self->zoom_label, path->str);
  gtk_widget_set_visible (self->zoom_box, map->query.depth > 0);

  if (self->picked != NULL)
    {
      g_autofree char *name = tdm_treemap_name_tile (map, self->picked);

      g_string_printf (text, "%s: %s, %s\n", _ ("Selection"), name,
                       tdm_format_size (units, self->picked->bytes).text);
    }
  g_string_append_printf (text, "%s: %s\n", _ ("Total"), tdm_format_size (units, map->bytes).text);
  for (guint i = 0; i < MIN (map->groups->len > 0 ? map->groups->len : map->tiles->len, MOST_DESCRIBED); i++)
    {
      const TdmTileGroup *group = map->groups->len > 0 ? &g_array_index (map->groups, TdmTileGroup, i) : NULL;
      g_autofree char *name = group != NULL
                                  ? tdm_facet_name_class (map->query.levels[group->level],
                                                          group->path[group->level], map->state, units)
                                  : tdm_treemap_name_tile (map, &g_array_index (map->tiles, TdmTile, i));

      g_string_append_printf (
          text, "%s: %s\n", name,
          tdm_format_size (units, group != NULL ? group->bytes : g_array_index (map->tiles, TdmTile, i).bytes)
              .text);
    }
  tdm_widget_describe (self->canvas, NULL, text->str);
}

static void
on_map_made (void *owner, void *data)
{
  TdmOverviewPane *self = owner;
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  g_clear_pointer (&self->map, tdm_treemap_free);
  self->map = g_steal_pointer (&((Request *) data)->map);
  self->picked = tdm_treemap_find_resource (self->map, view_state->resource);
  gtk_widget_set_visible (GTK_WIDGET (self->empty), self->map->bytes == 0);
  adw_status_page_set_description (
      self->empty, self->map->state->n_allocations > 0
                       ? _ ("The filters, or the group that is zoomed into, leave nothing at this moment.")
                       : _ ("No memory is allocated at this moment."));
  show_legend (self, view_state);
  show_texts (self, &view_state->units);
  tdm_canvas_invalidate (self->canvas);
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmOverviewPane *self = owner;

  if (area.width != self->query.width || area.height != self->query.height)
    {
      self->query.width = area.width;
      self->query.height = area.height;
      self->query.heading_height = paint->line_height + 3;
      request_map (self);
    }
  if (self->map != NULL)
    tdm_treemap_draw (self->map, paint, &tdm_pane_get_view_state (self)->units);
}

static void
draw_overlay (void *owner, const TdmPaint *paint, TdmRect area)
{
  const TdmTile *tile = TDM_OVERVIEW_PANE (owner)->picked;

  if (tile != NULL)
    tdm_paint_outline (paint, tdm_box_snap (tile->box), 2, paint->palette->text, 1);
}

static char *
get_tooltip (void *owner, double x, double y)
{
  const TdmTreemap *map = TDM_OVERVIEW_PANE (owner)->map;
  const TdmTile *tile = map != NULL ? tdm_treemap_find_tile (map, x, y) : NULL;

  if (tile != NULL)
    return tdm_treemap_describe_tile (map, tile, &tdm_pane_get_view_state (owner)->units);
  return map != NULL && tdm_treemap_find_group (map, x, y, true) != NULL
             ? g_strdup (_ ("Click to zoom into this group"))
             : NULL;
}

static void
pick (TdmOverviewPane *self, const TdmTile *tile, bool open)
{
  const TdmState *state = self->map->state;
  uint32_t id = tile->portion.resource != TDM_NONE ? state->resources[tile->portion.resource].id : TDM_NONE;

  if (tile->count == 1)
    tdm_session_set_subject (tdm_pane_get_session (self), id,
                             state->allocations[tile->portion.allocation].id);
  self->picked = tile;
  show_texts (self, &tdm_pane_get_view_state (self)->units);
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
  if (open && tile->count == 1 && id != TDM_NONE)
    tdm_session_go (tdm_pane_get_session (self), TDM_PLACE_DETAILS);
}

static void
zoom_into (TdmOverviewPane *self, const TdmTileGroup *group)
{
  if (group == NULL)
    return;
  self->query.depth = group->level + 1;
  memcpy (self->query.path, group->path, sizeof group->path);
  request_map (self);
}

static void
click (void *owner, double x, double y, int n_presses)
{
  const TdmTreemap *map = TDM_OVERVIEW_PANE (owner)->map;
  const TdmTile *tile = map != NULL ? tdm_treemap_find_tile (map, x, y) : NULL;

  if (tile != NULL && tile->count == 1)
    pick (owner, tile, n_presses == 2);
  else if (map != NULL && n_presses == 1)
    zoom_into (owner, tdm_treemap_find_group (map, x, y, tile == NULL));
}

static void
on_zoom_out (TdmOverviewPane *self)
{
  if (self->query.depth > 0)
    self->query.depth--;
  while (self->query.depth > 0 && self->query.levels[self->query.depth - 1] == TDM_FACET_NONE)
    self->query.depth--;
  request_map (self);
}

static bool
press_key (void *owner, guint key)
{
  TdmOverviewPane *self = owner;
  const TdmTile *tile = self->picked;
  int dx = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
  int dy = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

  if (key == GDK_KEY_Escape || key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
    on_zoom_out (self);
  else if (dx + dy != 0 && self->map != NULL && self->map->tiles->len > 0)
    {
      tile = tile != NULL ? tdm_treemap_find_neighbor (self->map, tile, dx, dy)
                          : &g_array_index (self->map->tiles, TdmTile, 0);
      if (tile != NULL)
        pick (self, tile, false);
    }
  else if (tile != NULL && key == GDK_KEY_Return && tile->count == 1)
    pick (self, tile, true);
  else if (tile != NULL && (key == GDK_KEY_Return || key == GDK_KEY_plus || key == GDK_KEY_KP_Add))
    zoom_into (self, tdm_treemap_find_group (self->map, tile->box.x + tile->box.width / 2,
                                             tile->box.y + tile->box.height / 2, false));
  else
    return false;
  return true;
}

static void
on_options_changed (TdmOverviewPane *self)
{
  GtkDropDown *levels[TDM_TREEMAP_LEVELS] = { self->first_level, self->second_level, self->third_level };

  for (uint32_t level = 0; level < TDM_TREEMAP_LEVELS; level++)
    if (self->query.levels[level] != gtk_drop_down_get_selected (levels[level]))
      {
        self->query.levels[level] = gtk_drop_down_get_selected (levels[level]);
        self->query.depth = MIN (self->query.depth, level);
      }
  self->query.coloring = gtk_drop_down_get_selected (self->coloring);
  self->query.filter = tdm_filter_bar_get (self->filters);
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    request_map (self);
}

static void
show_picked (TdmOverviewPane *self, const TdmViewState *view_state)
{
  bool picked = view_state->state != NULL && view_state->allocation != TDM_NONE
                && tdm_state_find_allocation (view_state->state, view_state->allocation) != TDM_NONE;
  g_autofree char *allocation =
      picked ? tdm_describe_allocation (view_state->trace, view_state->allocation) : NULL;
  g_autofree char *resource =
      picked && tdm_state_find_resource (view_state->state, view_state->resource) != TDM_NONE
          ? tdm_describe_resource (view_state->trace, view_state->resource, view_state->state->time.ticks)
          : NULL;

  if (self->map != NULL)
    self->picked = tdm_treemap_find_resource (self->map, view_state->resource);
  gtk_widget_set_sensitive (self->picked_buttons, picked);
  if (resource != NULL)
    tdm_label_printf (self->picked_label, "%s › %s", allocation, resource);
  else
    gtk_label_set_text (self->picked_label,
                        picked ? allocation
                               : _ ("Click a resource to see it in its allocation, or a heading to zoom in"));
  gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
offer_call_sites (TdmOverviewPane *self)
{
  GtkDropDown *drop_downs[] = { self->first_level, self->second_level, self->third_level, self->coloring };

  for (size_t i = 0; i < G_N_ELEMENTS (drop_downs); i++)
    gtk_string_list_append (GTK_STRING_LIST (gtk_drop_down_get_model (drop_downs[i])),
                            _ (tdm_facet_words[TDM_FACET_CALL_SITE].title));
}

static void
tdm_overview_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if ((changes & TDM_CHANGED_SESSION) && tdm_trace_has (view_state->trace, TDM_HAS_STACKS))
    offer_call_sites (TDM_OVERVIEW_PANE (pane));
  if (changes & (TDM_CHANGED_STATE | TDM_CHANGED_STYLE))
    request_map (TDM_OVERVIEW_PANE (pane));
  if (changes & (TDM_CHANGED_STATE | TDM_CHANGED_SUBJECT))
    show_picked (TDM_OVERVIEW_PANE (pane), view_state);
}

static void
tdm_overview_pane_dispose (GObject *object)
{
  g_clear_pointer (&TDM_OVERVIEW_PANE (object)->job, tdm_job_free);
  g_clear_pointer (&TDM_OVERVIEW_PANE (object)->map, tdm_treemap_free);
  G_OBJECT_CLASS (tdm_overview_pane_parent_class)->dispose (object);
}

static void
tdm_overview_pane_class_init (TdmOverviewPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_overview_pane_dispose;
  TDM_PANE_CLASS (klass)->update = tdm_overview_pane_update;
  g_type_ensure (TDM_TYPE_ALLOCATION_PICTURE);
  g_type_ensure (TDM_TYPE_CANVAS);
  g_type_ensure (TDM_TYPE_FILTER_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("snapshot/tdm-overview-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, first_level);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, second_level);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, third_level);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, coloring);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, filters);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, zoom_box);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, zoom_label);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, canvas);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, empty);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, legend);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, picked_label);
  gtk_widget_class_bind_template_child (widget_class, TdmOverviewPane, picked_buttons);
  gtk_widget_class_bind_template_callback (widget_class, on_zoom_out);
  gtk_widget_class_bind_template_callback (widget_class, on_options_changed);
}

static void
offer_facets (TdmOverviewPane *self, GtkDropDown *drop_down, TdmFacet first_choice)
{
  tdm_drop_down_set_words (drop_down, tdm_facet_words, TDM_FACET_CALL_SITE);
  gtk_drop_down_set_selected (drop_down, first_choice);
  g_signal_connect_object (drop_down, "notify::selected", G_CALLBACK (on_options_changed), self,
                           G_CONNECT_SWAPPED);
}

static void
tdm_overview_pane_init (TdmOverviewPane *self)
{
  static const TdmJobKind kind = { work, on_map_made, request_clear };
  static const TdmPainter painter = { draw, draw_overlay, get_tooltip, click, press_key };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->job = tdm_job_new (&kind, self);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_box_wrap_children (self->legend);
  /* A legend that began empty would grow with the first map, which would have to be laid out again. */
  explain_hatching (self);
  tdm_filter_bar_add_usage (self->filters, &tdm_unbound_word, TDM_FILTER_UNBOUND);
  offer_facets (self, self->first_level, TDM_FACET_PREFERRED_HEAP);
  offer_facets (self, self->second_level, TDM_FACET_USAGE);
  offer_facets (self, self->third_level, TDM_FACET_NONE);
  offer_facets (self, self->coloring, TDM_FACET_USAGE);
  on_options_changed (self);
}
