/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-canvas.h"

#include "settings/tdm-settings.h"

struct _TdmCanvas
{
  GtkWidget parent_instance;

  const TdmPainter *painter;
  void *owner;
  GskRenderNode *picture;
  graphene_rect_t bounds; /* and the scale that it was drawn for */
  int scale;
  GtkGesture *click;
};

G_DEFINE_FINAL_TYPE (TdmCanvas, tdm_canvas, GTK_TYPE_WIDGET)

const TdmPalette *
tdm_canvas_get_palette (void)
{
  return tdm_settings_get_palette (tdm_settings_get_default ());
}

static void
paint_with (TdmCanvas *self, cairo_t *cr, void (*draw) (void *owner, const TdmPaint *paint, TdmRect area))
{
  GtkWidget *widget = GTK_WIDGET (self);
  g_auto (TdmPaint) paint = { 0 };

  tdm_paint_init (&paint, cr, gtk_widget_get_pango_context (widget), tdm_canvas_get_palette ());
  draw (
      self->owner, &paint,
      (TdmRect){
          .x = 0, .y = 0, .width = gtk_widget_get_width (widget), .height = gtk_widget_get_height (widget) });
  cairo_destroy (cr);
}

static GskRenderNode *
make_texture_node (cairo_surface_t *image, const graphene_rect_t *bounds)
{
  size_t stride = cairo_image_surface_get_stride (image);
  int height = cairo_image_surface_get_height (image);
  g_autoptr (GBytes) pixels =
      g_bytes_new_with_free_func (cairo_image_surface_get_data (image), stride * height,
                                  (GDestroyNotify) cairo_surface_destroy, cairo_surface_reference (image));
  g_autoptr (GdkTexture) texture = gdk_memory_texture_new (cairo_image_surface_get_width (image), height,
                                                           GDK_MEMORY_DEFAULT, pixels, stride);

  return gsk_texture_node_new (texture, bounds);
}

static GskRenderNode *
make_cairo_node (cairo_surface_t *image, const graphene_rect_t *bounds)
{
  GskRenderNode *node = gsk_cairo_node_new (bounds);
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  cairo_set_source_surface (cr, image, 0, 0);
  cairo_paint (cr);
  cairo_destroy (cr);
  return node;
}

/* Drawing straight into a cairo node would record thousands of rectangles and replay them for every
 * frame. The image goes into a texture, except for GTK 4.8's software renderer, which converts each
 * pixel of a texture to floats and back whenever it draws it. */
static GskRenderNode *
render (TdmCanvas *self, const graphene_rect_t *bounds, int scale)
{
  GskRenderer *renderer = gtk_native_get_renderer (gtk_widget_get_native (GTK_WIDGET (self)));
  cairo_surface_t *image = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, (int) bounds->size.width * scale,
                                                       (int) bounds->size.height * scale);
  GskRenderNode *node = NULL;

  cairo_surface_set_device_scale (image, scale, scale);
  paint_with (self, cairo_create (image), self->painter->draw);
  cairo_surface_flush (image);
  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS)
    node = GSK_IS_CAIRO_RENDERER (renderer) ? make_cairo_node (image, bounds)
                                            : make_texture_node (image, bounds);
  cairo_surface_destroy (image);
  return node;
}

static void
drop_picture (TdmCanvas *self)
{
  g_clear_pointer (&self->picture, gsk_render_node_unref);
}

/* Returns whether there is one. */
static bool
ensure_picture (TdmCanvas *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  int scale = gtk_widget_get_scale_factor (widget);
  int width = gtk_widget_get_width (widget);
  int height = gtk_widget_get_height (widget);
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (0, 0, (float) width, (float) height);

  if (self->painter == NULL || width <= 0 || height <= 0)
    return false;
  if (scale != self->scale || !graphene_rect_equal (&bounds, &self->bounds))
    drop_picture (self);
  self->scale = scale;
  self->bounds = bounds;
  if (self->picture == NULL)
    self->picture = render (self, &bounds, scale);
  return self->picture != NULL;
}

static void
tdm_canvas_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  TdmCanvas *self = TDM_CANVAS (widget);

  if (!ensure_picture (self))
    return;
  gtk_snapshot_append_node (snapshot, self->picture);
  if (self->painter->draw_overlay != NULL)
    paint_with (self, gtk_snapshot_append_cairo (snapshot, &self->bounds), self->painter->draw_overlay);
}

static gboolean
tdm_canvas_query_tooltip (GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  TdmCanvas *self = TDM_CANVAS (widget);
  g_autofree char *text =
      keyboard || self->picture == NULL ? NULL : self->painter->get_tooltip (self->owner, x, y);

  gtk_tooltip_set_text (tooltip, text);
  return text != NULL;
}

static void
on_released (TdmCanvas *self, int n_presses, double x, double y)
{
  if (self->painter->press_key != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  /* A painter finds things where it last drew them, and a click can come before the next frame. */
  if (self->painter->click != NULL && ensure_picture (self))
    self->painter->click (self->owner, x, y, n_presses);
}

static gboolean
on_key (TdmCanvas *self, guint key, guint code, GdkModifierType modifiers)
{
  return (modifiers & (GDK_CONTROL_MASK | GDK_ALT_MASK)) == 0
         && self->painter->press_key (self->owner, key == GDK_KEY_KP_Enter ? GDK_KEY_Return : key);
}

void
tdm_canvas_reveal (TdmCanvas *self, TdmRect rect)
{
  GtkWidget *scroller = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_SCROLLED_WINDOW);

  if (scroller != NULL)
    gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (GTK_SCROLLED_WINDOW (scroller)), rect.y,
                               rect.y + 2 * rect.height);
}

void
tdm_canvas_set_painter (TdmCanvas *self, const TdmPainter *painter, void *owner)
{
  self->painter = painter;
  self->owner = owner;
  gtk_widget_set_has_tooltip (GTK_WIDGET (self), painter->get_tooltip != NULL);
  if (painter->press_key != NULL && !gtk_widget_get_focusable (GTK_WIDGET (self)))
    {
      GtkEventController *keys = gtk_event_controller_key_new ();

      g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key), self);
      gtk_widget_add_controller (GTK_WIDGET (self), keys);
      gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
    }
  if (painter->click != NULL && self->click == NULL)
    {
      self->click = gtk_gesture_click_new ();
      g_signal_connect_swapped (self->click, "released", G_CALLBACK (on_released), self);
      gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (self->click));
    }
  tdm_canvas_invalidate (self);
}

void
tdm_canvas_invalidate (TdmCanvas *self)
{
  drop_picture (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
tdm_canvas_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (tdm_canvas_parent_class)->system_setting_changed (widget, setting);
  tdm_canvas_invalidate (TDM_CANVAS (widget));
}

static void
tdm_canvas_dispose (GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL)
    gtk_widget_unparent (child);
  drop_picture (TDM_CANVAS (object));
  G_OBJECT_CLASS (tdm_canvas_parent_class)->dispose (object);
}

static void
tdm_canvas_class_init (TdmCanvasClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_canvas_dispose;
  widget_class->snapshot = tdm_canvas_snapshot;
  widget_class->query_tooltip = tdm_canvas_query_tooltip;
  widget_class->system_setting_changed = tdm_canvas_system_setting_changed;
  gtk_widget_class_set_layout_manager_type (widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  gtk_widget_class_set_css_name (widget_class, "canvas");
}

static void
tdm_canvas_init (TdmCanvas *self)
{
  g_signal_connect_object (tdm_settings_get_default (), "changed", G_CALLBACK (tdm_canvas_invalidate), self,
                           G_CONNECT_SWAPPED);
}
