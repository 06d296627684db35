/* SPDX-License-Identifier: MIT */

#include "inspector/tdm-lifetime-bar.h"

#include "uses/tdm-idleness.h"
#include "widgets/tdm-canvas.h"
#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>
#include <math.h>

#define HEIGHT 34
#define BAR_HEIGHT 10
/* The line about uses, above the bar. */
#define USES_HEIGHT 18
/* Of the life, where the uses are drawn over it. */
#define IDLE_ALPHA 0.35

struct _TdmLifetimeBar
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  TdmViewport whole;
  TdmViewport life;
  TdmColor color;
  char *text;
  char *use_text; /* NULL in a trace without uses */
  GArray *runs;   /* TdmViewport */
};

G_DEFINE_FINAL_TYPE (TdmLifetimeBar, tdm_lifetime_bar, TDM_TYPE_PANE)

static double
get_x (TdmLifetimeBar *self, TdmRect area, uint64_t ticks)
{
  return floor (CLAMP (tdm_viewport_get_share (self->whole, ticks), 0, 1) * (area.width - 2));
}

static TdmRect
get_part (TdmLifetimeBar *self, TdmRect bar, TdmViewport span)
{
  double x = get_x (self, bar, span.from);

  return (TdmRect){ .x = x, .y = bar.y, .width = get_x (self, bar, span.to) - x + 2, .height = bar.height };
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
  tdm_paint_fill (paint, get_part (self, bar, self->life), self->color,
                  self->use_text != NULL ? IDLE_ALPHA : 1);
  if (self->use_text == NULL)
    return;
  tdm_paint_text (paint, (TdmRect){ .y = USES_HEIGHT, .width = area.width, .height = paint->line_height }, 0,
                  self->use_text, palette->text, palette->dim_alpha);
  for (guint i = 0; i < self->runs->len; i++)
    tdm_paint_fill (paint, get_part (self, bar, g_array_index (self->runs, TdmViewport, i)), self->color, 1);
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

static void
set_uses (TdmLifetimeBar *self, const TdmInspection *inspection)
{
  const TdmTrace *trace = inspection->trace;
  TdmResourceUses uses = tdm_uses_of (&trace->uses, inspection->resource);

  g_array_set_size (self->runs, uses.n_runs);
  for (uint32_t i = 0; i < uses.n_runs; i++)
    {
      const TdmUseRun *run = &trace->uses.runs[uses.first_run + i];

      g_array_index (self->runs, TdmViewport, i) =
          (TdmViewport){ .from = trace->instants[run->first], .to = trace->instants[run->last] };
    }
  g_free (self->use_text);
  self->use_text = tdm_trace_describe_use (trace, inspection->resource, &inspection->units);
  gtk_widget_set_size_request (GTK_WIDGET (self->canvas), -1,
                               self->use_text != NULL ? HEIGHT + USES_HEIGHT : HEIGHT);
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
  set_uses (self, inspection);

  g_autofree char *description = g_strjoin (". ", self->text, self->use_text, NULL);

  tdm_widget_describe (self->canvas, NULL, description);
  tdm_canvas_invalidate (self->canvas);
}

static void
tdm_lifetime_bar_finalize (GObject *object)
{
  TdmLifetimeBar *self = TDM_LIFETIME_BAR (object);

  g_free (self->text);
  g_free (self->use_text);
  g_array_unref (self->runs);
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

  self->runs = g_array_new (FALSE, FALSE, sizeof (TdmViewport));
  self->canvas = g_object_new (TDM_TYPE_CANVAS, "height-request", HEIGHT, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Lifetime"), NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
}
