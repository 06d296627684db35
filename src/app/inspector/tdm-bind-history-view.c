/* SPDX-License-Identifier: MIT */

#include "inspector/tdm-bind-history-view.h"

#include <math.h>

#include "tdm-bind-history.h"
#include "widgets/tdm-canvas.h"

struct _TdmBindHistoryView
{
  TdmPane parent_instance;

  TdmCanvas *canvas;
  TdmJob *job;
  uint32_t allocation; /* the last one asked for */
  uint64_t duration;   /* of the trace then */
  TdmBindHistory *bind_history;
  TdmRect plot;
};

G_DEFINE_FINAL_TYPE (TdmBindHistoryView, tdm_bind_history_view, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  uint32_t allocation;
  TdmBindHistory *bind_history;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->bind_history = tdm_bind_history_new (request->trace, request->allocation);
}

static void
request_clear (void *data)
{
  tdm_trace_unref (((Request *) data)->trace);
  g_clear_pointer (&((Request *) data)->bind_history, tdm_bind_history_free);
}

static void
on_done (void *owner, void *data)
{
  TdmBindHistoryView *self = owner;

  g_clear_pointer (&self->bind_history, tdm_bind_history_free);
  self->bind_history = g_steal_pointer (&((Request *) data)->bind_history);

  guint count = self->bind_history->occupants->len;
  g_autofree char *description =
      g_strdup_printf (ngettext ("%s binding", "%s bindings", count), tdm_format_count (count).text);
  tdm_widget_describe (self->canvas, NULL, description);
  tdm_canvas_invalidate (self->canvas);
}

/* Even the least that is bound shows. */
static TdmColor
get_color (const TdmPalette *palette, TdmBindCell cell)
{
  float share = cell.share > 0 ? MAX (cell.share, 0.15F) : 0;
  TdmColor color = 0;

  for (unsigned shift = 0; shift < 24; shift += 8)
    color |= (TdmColor) (share * (float) (palette->usages[cell.usage] >> shift & 0xff)
                         + (1 - share) * (float) (palette->neutral >> shift & 0xff))
             << shift;
  return color;
}

static void
draw_grid (const TdmBindHistoryView *self, const TdmPaint *paint)
{
  cairo_surface_t *image =
      cairo_image_surface_create (CAIRO_FORMAT_RGB24, TDM_BIND_HISTORY_COLUMNS, TDM_BIND_HISTORY_ROWS);
  uint32_t *pixels = (uint32_t *) cairo_image_surface_get_data (image);

  for (size_t i = 0; pixels != NULL && i < (size_t) TDM_BIND_HISTORY_COLUMNS * TDM_BIND_HISTORY_ROWS; i++)
    pixels[i] = get_color (paint->palette, self->bind_history->grid[i]);
  cairo_surface_mark_dirty (image);
  cairo_save (paint->cr);
  cairo_translate (paint->cr, self->plot.x, self->plot.y);
  cairo_scale (paint->cr, self->plot.width / TDM_BIND_HISTORY_COLUMNS,
               self->plot.height / TDM_BIND_HISTORY_ROWS);
  cairo_set_source_surface (paint->cr, image, 0, 0);
  cairo_paint (paint->cr);
  cairo_restore (paint->cr);
  cairo_surface_destroy (image);
}

static void
draw_occupants (const TdmBindHistoryView *self, const TdmPaint *paint, const TdmTrace *trace)
{
  TdmRect plot = self->plot;

  tdm_paint_fill (paint, plot, paint->palette->neutral, 1);
  for (guint i = 0; i < self->bind_history->occupants->len; i++)
    {
      const TdmPastBinding *occupant = &g_array_index (self->bind_history->occupants, TdmPastBinding, i);
      TdmRect rect = { .x = floor (plot.x + (double) occupant->from * plot.width),
                       .y = floor (plot.y + (double) occupant->base * plot.height) };

      rect.width = MAX (floor (plot.x + (double) occupant->to * plot.width) - rect.x, 1);
      rect.height = MAX (floor (plot.y + (double) occupant->end * plot.height) - rect.y, 1);
      tdm_paint_fill (paint, rect, paint->palette->usages[trace->bindings[occupant->binding].usage], 1);
      if (MIN (rect.width, rect.height) > 3)
        tdm_paint_outline (paint, rect, 1, paint->palette->background, 0.5);
    }
}

static void
draw (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmBindHistoryView *self = owner;
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  double line = paint->line_height;
  double left = tdm_paint_measure (paint, "0000.00 MiB");
  TdmColor ink = paint->palette->text;

  if (self->bind_history == NULL)
    return;
  self->plot = (TdmRect){
    .x = left + 6, .y = 0, .width = MAX (area.width - left - 6, 1), .height = MAX (area.height - line, 1)
  };
  if (self->bind_history->grid != NULL)
    draw_grid (self, paint);
  else
    draw_occupants (self, paint, view_state->trace);

  double needed =
      2 * tdm_paint_measure (paint, tdm_format_time (&view_state->units, self->bind_history->to_ticks).text)
      + line;
  double start = CLAMP (area.width - needed, 0, self->plot.x);
  TdmRect ruler = { .x = start, .y = self->plot.height, .width = area.width - start, .height = line };
  tdm_paint_text (paint, (TdmRect){ .x = 0, .y = 0, .width = left, .height = line }, 1,
                  tdm_format_size (&view_state->units, 0).text, ink, paint->palette->dim_alpha);
  tdm_paint_text (paint, (TdmRect){ .x = 0, .y = self->plot.height - line, .width = left, .height = line }, 1,
                  tdm_format_size (&view_state->units,
                                   view_state->trace->allocations[self->bind_history->allocation].range.size)
                      .text,
                  ink, paint->palette->dim_alpha);
  tdm_paint_text (paint, ruler, 0, tdm_format_time (&view_state->units, self->bind_history->from_ticks).text,
                  ink, paint->palette->dim_alpha);
  tdm_paint_text (paint, ruler, 1, tdm_format_time (&view_state->units, self->bind_history->to_ticks).text,
                  ink, paint->palette->dim_alpha);
}

static TdmViewport
get_life (const TdmBindHistoryView *self)
{
  return (TdmViewport){ .from = self->bind_history->from_ticks, .to = self->bind_history->to_ticks };
}

static void
draw_cursor (void *owner, const TdmPaint *paint, TdmRect area)
{
  TdmBindHistoryView *self = owner;
  uint64_t ticks = tdm_pane_get_view_state (self)->selection.diff;

  if (self->bind_history != NULL && tdm_viewport_contains (get_life (self), ticks))
    tdm_paint_fill (
        paint,
        (TdmRect){
            .x =
                floor (self->plot.x + tdm_viewport_get_share (get_life (self), ticks) * self->plot.width) - 1,
            .y = 0,
            .width = 2,
            .height = self->plot.height },
        paint->palette->text, 1);
}

static const TdmBinding *
find_binding (TdmBindHistoryView *self, double x, double y)
{
  TdmRect plot = self->plot;
  const TdmPastBinding *occupant =
      self->bind_history != NULL && tdm_rect_contains (plot, x, y) ? tdm_bind_history_find (
          self->bind_history, (x - plot.x) / plot.width, y / plot.height, 1 / plot.width, 1 / plot.height)
                                                                   : NULL;

  return occupant != NULL ? &tdm_pane_get_view_state (self)->trace->bindings[occupant->binding] : NULL;
}

static char *
get_tooltip (void *owner, double x, double y)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (owner);
  const TdmBinding *binding = find_binding (owner, x, y);

  if (binding == NULL)
    return NULL;

  uint64_t from = view_state->trace->instants[binding->life.from];
  g_autofree char *name = tdm_describe_resource (view_state->trace, binding->resource, from);
  /* Translators: a resource's name, its size and a time */
  return g_strdup_printf (_ ("%s\n%s, bound at %s"), name,
                          tdm_format_size (&view_state->units, binding->size).text,
                          tdm_format_time (&view_state->units, from).text);
}

static void
click (void *owner, double x, double y, int n_presses)
{
  TdmBindHistoryView *self = owner;
  const TdmTrace *trace = tdm_pane_get_view_state (self)->trace;
  const TdmBinding *binding = find_binding (self, x, y);

  if (self->bind_history == NULL || !tdm_rect_contains (self->plot, x, y))
    return;

  uint64_t ticks = tdm_viewport_get_ticks (get_life (self), (x - self->plot.x) / self->plot.width);
  ticks = tdm_trace_clamp_to_life (trace,
                                   binding != NULL ? tdm_trace_get_held_span (trace, binding)
                                                   : trace->allocations[self->bind_history->allocation].life,
                                   ticks);
  tdm_session_select_moment (tdm_pane_get_session (self), ticks);
  if (binding != NULL)
    tdm_session_inspect_subject (tdm_pane_get_session (self), binding->resource, TDM_INSPECT_LINK);
}

void
tdm_bind_history_view_set (TdmBindHistoryView *self, uint32_t allocation)
{
  const TdmTrace *trace = tdm_pane_get_view_state (self)->trace;

  if (allocation == self->allocation && trace->duration == self->duration)
    return;
  self->allocation = allocation;
  self->duration = trace->duration;
  tdm_job_submit (self->job, &(Request){ .trace = tdm_trace_ref (trace), .allocation = allocation },
                  sizeof (Request));
}

static void
tdm_bind_history_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmBindHistoryView *self = TDM_BIND_HISTORY_VIEW (pane);

  if (changes & TDM_CHANGED_STYLE)
    tdm_canvas_invalidate (self->canvas);
  if (changes & TDM_CHANGED_SELECTION)
    gtk_widget_queue_draw (GTK_WIDGET (self->canvas));
}

static void
tdm_bind_history_view_forget_trace (TdmPane *pane)
{
  TdmBindHistoryView *self = TDM_BIND_HISTORY_VIEW (pane);

  g_clear_pointer (&self->bind_history, tdm_bind_history_free);
  self->allocation = TDM_NONE;
}

static void
tdm_bind_history_view_dispose (GObject *object)
{
  g_clear_pointer (&TDM_BIND_HISTORY_VIEW (object)->bind_history, tdm_bind_history_free);
  G_OBJECT_CLASS (tdm_bind_history_view_parent_class)->dispose (object);
}

static void
tdm_bind_history_view_class_init (TdmBindHistoryViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tdm_bind_history_view_dispose;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_bind_history_view_forget_trace;
  TDM_PANE_CLASS (klass)->update = tdm_bind_history_view_update;
}

static void
tdm_bind_history_view_init (TdmBindHistoryView *self)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .interrupts = true
  };
  static const TdmPainter painter = {
    .draw = draw, .draw_overlay = draw_cursor, .get_tooltip = get_tooltip, .click = click
  };

  tdm_pane_add_job (self, &self->job, &kind);
  self->allocation = TDM_NONE;
  self->canvas = g_object_new (TDM_TYPE_CANVAS, "height-request", 130, NULL);
  tdm_canvas_set_painter (self->canvas, &painter, self);
  tdm_widget_describe (self->canvas, _ ("Addresses against time"), NULL);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->canvas));
}
