/* SPDX-License-Identifier: MIT */

#include "inspector/tdm-lifetime-bar.h"

#include "widgets/tdm-canvas.h"
#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEIGHT 34
#define BAR_HEIGHT 10

struct _TdmLifetimeBar
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  TdmViewport whole;
  TdmViewport life;
  TdmColor color;
  char *text;
};

G_DEFINE_FINAL_TYPE (TdmLifetimeBar, tdm_lifetime_bar, TDM_TYPE_PANE)

static double
get_x (TdmLifetimeBar *self, TdmRect area, uint64_t ticks)
{
  return floor (CLAMP (tdm_viewport_get_share (self->whole, ticks), 0, 1) * (area.width - 2));
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmLifetimeBar *self = owner;
  const TdmPalette *palette = paint->palette;
  TdmRect bar = { .y = area.height - BAR_HEIGHT - 2, .width = area.width, .height = BAR_HEIGHT };

  tdm_paint_text (paint, (TdmRect){ .width = area.width, .height = paint->line_height }, 0, self->text,
                  palette->text, palette->dim_alpha);
  tdm_paint_fill (paint, bar, palette->text, palette->grid_alpha);
  bar.x = get_x (self, area, self->life.from);
  bar.width = get_x (self, area, self->life.to) - bar.x + 2;
  tdm_paint_fill (paint, bar, self->color, 1);
}

static void
draw_moment (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmRect line = { .x = get_x (owner, area, tdm_pane_get_view_state (owner)->selection.diff),
                   .y = area.height - BAR_HEIGHT - 4,
                   .width = 2,
                   .height = BAR_HEIGHT + 4 };

  tdm_paint_fill (paint, line, paint->palette->text, 1);
}

static void
click (void *owner, double x, double y, int n_presses)
{
  TdmLifetimeBar *self = owner;

  tdm_session_select_moment (tdm_pane_get_session (self),
                             tdm_viewport_get_ticks (self->whole, x / gtk_widget_get_width (owner)));
}

void
tdm_lifetime_bar_set (TdmLifetimeBar *self, const TdmInspection *inspection)
{
  const TdmTrace *trace = inspection->trace;
  TdmSpan life = trace->resources[inspection->resource].life;
  TdmUsage usage = tdm_trace_get_resource_usage (trace, inspection->resource, inspection->ticks);

  self->whole = (TdmViewport){ .to = trace->duration };
  self->life = (TdmViewport){ .from = trace->instants[life.from],
                              .to = life.to != TDM_NEVER ? trace->instants[life.to] : trace->duration };
  self->color = tdm_canvas_get_palette ()->usages[usage];

  TdmShortText from = tdm_format_time (&inspection->units, self->life.from);

  g_free (self->text);
  if (life.to == TDM_NEVER)
    self->text = g_strdup_printf (_ ("Alive from %s to the end"), from.text);
  else
    self->text = g_strdup_printf (_ ("Alive from %s to %s"), from.text,
                                  tdm_format_time (&inspection->units, self->life.to).text);
  tdm_widget_describe (self->canvas, NULL, self->text);
  tdm_canvas_invalidate (self->canvas);
}

static void
tdm_lifetime_bar_finalize (GObject *object)
{
  g_free (TDM_LIFETIME_BAR (object)->text);
  G_OBJECT_CLASS (tdm_lifetime_bar_parent_class)->finalize (object);
}

static void
tdm_lifetime_bar_class_init (TdmLifetimeBarClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_lifetime_bar_finalize;
}

static void
tdm_lifetime_bar_init (TdmLifetimeBar *self)
{
  static const TdmPainter painter = { .draw = draw, .draw_overlay = draw_moment, .click = click };

  self->canvas = g_object_new (TDM_TYPE_CANVAS, "height-request", HEIGHT, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Lifetime"), NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
}
