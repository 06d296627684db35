/* SPDX-License-Identifier: MIT */

#include "snapshot/tdm-tenancy-view.h"

#include <math.h>

#include "tdm-tenancy.h"
#include "widgets/tdm-canvas.h"

struct _TdmTenancyView
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  TdmJob *job;
  uint32_t allocation; /* the last one asked for */
  TdmTenancy *tenancy;
  TdmRect plot;
};

G_DEFINE_FINAL_TYPE (TdmTenancyView, tdm_tenancy_view, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  uint32_t allocation;
  TdmTenancy *tenancy;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->tenancy = tdm_tenancy_new (request->trace, request->allocation);
}

static void
request_clear (void *data)
{
  tdm_trace_unref (((Request *) data)->trace);
  g_clear_pointer (&((Request *) data)->tenancy, tdm_tenancy_free);
}

static void
on_done (void *owner, void *data)
{
  TdmTenancyView *self = owner;

  g_clear_pointer (&self->tenancy, tdm_tenancy_free);
  self->tenancy = g_steal_pointer (&((Request *) data)->tenancy);

  guint count = self->tenancy->tenants->len;
  g_autofree char *description =
      g_strdup_printf (ngettext ("%s binding", "%s bindings", count), tdm_format_count (count).text);
  tdm_widget_describe (self->canvas, NULL, description);
  tdm_canvas_invalidate (self->canvas);
}

static void
draw_grid (const TdmTenancyView *self, const TdmPaint *paint)
{
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, TDM_TENANCY_COLUMNS, TDM_TENANCY_ROWS);
  uint32_t *pixels = (uint32_t *) cairo_image_surface_get_data (image);

  for (size_t i = 0; pixels != NULL && i < (size_t) TDM_TENANCY_COLUMNS * TDM_TENANCY_ROWS; i++)
    pixels[i] = self->tenancy->grid[i] < TDM_N_USAGES ? paint->palette->usages[self->tenancy->grid[i]]
                                                      : paint->palette->neutral;
  cairo_surface_mark_dirty (image);
  cairo_save (paint->cr);
  cairo_translate (paint->cr, self->plot.x, self->plot.y);
  cairo_scale (paint->cr, self->plot.width / TDM_TENANCY_COLUMNS, self->plot.height / TDM_TENANCY_ROWS);
  cairo_set_source_surface (paint->cr, image, 0, 0);
  cairo_paint (paint->cr);
  cairo_restore (paint->cr);
  cairo_surface_destroy (image);
}

static void
draw_tenants (const TdmTenancyView *self, const TdmPaint *paint, const TdmTrace *trace)
{
  TdmRect plot = self->plot;

  tdm_paint_fill (paint, plot, paint->palette->neutral, 1);
  for (guint i = 0; i < self->tenancy->tenants->len; i++)
    {
      const TdmTenant *tenant = &g_array_index (self->tenancy->tenants, TdmTenant, i);
      TdmRect rect = { floor (plot.x + (double) tenant->from * plot.width),
                       floor (plot.y + (double) tenant->base * plot.height) };

      rect.width = MAX (floor (plot.x + (double) tenant->to * plot.width) - rect.x, 1);
      rect.height = MAX (floor (plot.y + (double) tenant->end * plot.height) - rect.y, 1);
      tdm_paint_fill (paint, rect, paint->palette->usages[trace->bindings[tenant->binding].usage], 1);
      if (MIN (rect.width, rect.height) > 3)
        tdm_paint_outline (paint, rect, 1, paint->palette->background, 0.5);
    }
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmTenancyView *self = owner;
  const TdmOutlook *outlook = tdm_pane_get_outlook (self);
  double line = paint->line_height;
  double left = tdm_paint_measure (paint, "0000.00 MiB");
  TdmColor ink = paint->palette->text;

  if (self->tenancy == NULL)
    return;
  self->plot = (TdmRect){ left + 6, 0, MAX (area.width - left - 6, 1), MAX (area.height - line, 1) };
  if (self->tenancy->grid != NULL)
    draw_grid (self, paint);
  else
    draw_tenants (self, paint, outlook->trace);

  TdmRect ruler = { self->plot.x, self->plot.height, self->plot.width, line };
  tdm_paint_text (paint, (TdmRect){ 0, 0, left, line }, 1, tdm_format_size (&outlook->units, 0).text, ink,
                  paint->palette->dim_alpha);
  tdm_paint_text (
      paint, (TdmRect){ 0, self->plot.height - line, left, line }, 1,
      tdm_format_size (&outlook->units, outlook->trace->allocations[self->tenancy->allocation].range.size)
          .text,
      ink, paint->palette->dim_alpha);
  tdm_paint_text (paint, ruler, 0, tdm_format_time (&outlook->units, self->tenancy->from_ticks).text, ink,
                  paint->palette->dim_alpha);
  tdm_paint_text (paint, ruler, 1, tdm_format_time (&outlook->units, self->tenancy->to_ticks).text, ink,
                  paint->palette->dim_alpha);
}

static TdmViewport
get_life (const TdmTenancyView *self)
{
  return (TdmViewport){ self->tenancy->from_ticks, self->tenancy->to_ticks };
}

static void
draw_cursor (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmTenancyView *self = owner;
  uint64_t ticks = tdm_pane_get_outlook (self)->cursors[TDM_CURSOR_NOW];

  if (self->tenancy != NULL && tdm_viewport_contains (get_life (self), ticks))
    tdm_paint_fill (
        paint,
        (TdmRect){ floor (self->plot.x + tdm_viewport_get_share (get_life (self), ticks) * self->plot.width)
                       - 1,
                   0, 2, self->plot.height },
        paint->palette->text, 1);
}

static const TdmBinding *
find_binding (TdmTenancyView *self, double x, double y)
{
  TdmRect plot = self->plot;
  const TdmTenant *tenant = self->tenancy != NULL && tdm_rect_contains (plot, x, y)
                                ? tdm_tenancy_find (self->tenancy, (x - plot.x) / plot.width, y / plot.height,
                                                    1 / plot.width, 1 / plot.height)
                                : NULL;

  return tenant != NULL ? &tdm_pane_get_outlook (self)->trace->bindings[tenant->binding] : NULL;
}

static char *
get_tooltip (void *owner, double x, double y)
{
  const TdmOutlook *outlook = tdm_pane_get_outlook (owner);
  const TdmBinding *binding = find_binding (owner, x, y);

  if (binding == NULL)
    return NULL;

  uint64_t from = outlook->trace->instants[binding->life.from];
  g_autofree char *name = tdm_describe_resource (outlook->trace, binding->resource, from);
  /* Translators: a resource's name, its size and a time */
  return g_strdup_printf (_ ("%s\n%s, bound at %s"), name,
                          tdm_format_size (&outlook->units, binding->size).text,
                          tdm_format_time (&outlook->units, from).text);
}

static void
click (void *owner, double x, double y, int n_presses)
{
  TdmTenancyView *self = owner;
  const TdmTrace *trace = tdm_pane_get_outlook (self)->trace;
  const TdmBinding *binding = find_binding (self, x, y);

  if (self->tenancy == NULL || !tdm_rect_contains (self->plot, x, y))
    return;

  uint64_t ticks = tdm_viewport_get_ticks (get_life (self), (x - self->plot.x) / self->plot.width);
  ticks = tdm_trace_clamp_to_life (trace,
                                   binding != NULL ? tdm_trace_get_held_span (trace, binding)
                                                   : trace->allocations[self->tenancy->allocation].life,
                                   ticks);
  tdm_session_reveal_cursor (tdm_pane_get_session (self), TDM_CURSOR_NOW, ticks);
  if (binding != NULL)
    tdm_session_set_subject (tdm_pane_get_session (self), binding->resource, binding->allocation);
  if (binding != NULL && n_presses == 2)
    tdm_session_go (tdm_pane_get_session (self), TDM_PLACE_DETAILS);
}

static void
tdm_tenancy_view_update (TdmPane *pane, const TdmOutlook *outlook, TdmChanges changes)
{
  TdmTenancyView *self = TDM_TENANCY_VIEW (pane);

  if (outlook->allocation != TDM_NONE && outlook->allocation != self->allocation)
    tdm_job_submit (self->job,
                    &(Request){ tdm_trace_ref (outlook->trace), self->allocation = outlook->allocation },
                    sizeof (Request));
  if (changes & TDM_CHANGED_STYLE)
    tdm_canvas_invalidate (self->canvas);
  if (changes & TDM_CHANGED_CURSOR)
    gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
tdm_tenancy_view_dispose (GObject *object)
{
  g_clear_pointer (&TDM_TENANCY_VIEW (object)->job, tdm_job_free);
  g_clear_pointer (&TDM_TENANCY_VIEW (object)->tenancy, tdm_tenancy_free);
  G_OBJECT_CLASS (tdm_tenancy_view_parent_class)->dispose (object);
}

static void
tdm_tenancy_view_class_init (TdmTenancyViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tdm_tenancy_view_dispose;
  TDM_PANE_CLASS (klass)->update = tdm_tenancy_view_update;
}

static void
tdm_tenancy_view_init (TdmTenancyView *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear, true };
  static const TdmPainter painter = { draw, draw_cursor, get_tooltip, click };

  self->job = tdm_job_new (&kind, self);
  self->allocation = TDM_NONE;
  self->canvas = g_object_new (TDM_TYPE_CANVAS, "vexpand", TRUE, "height-request", 70, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Addresses against time"), NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
}
