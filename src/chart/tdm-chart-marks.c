/* SPDX-License-Identifier: MIT */

/* What is marked on the stack: damage, snapshots, failed allocations, the peak and overfull heaps. */

#include <glib/gi18n.h>

#include "tdm-chart-private.h"
#include "tdm-palette.h"
#include "time/tdm-snapshots.h"

#define MAX_TAG_WIDTH 180

/* The part of a heap's band that is past its size, and a bar along the top wherever it is.
 * Returns the x at which it begins, or -1. */
static double
draw_oversubscription (const Drawing *self, TdmHeap heap)
{
  const TdmChart *chart = self->chart;
  const TdmPaint *paint = self->paint;
  int64_t size = (int64_t) tdm_heaps_get_size (&self->trace->heaps, heap);
  double first_x = -1;

  for (guint i = 0; size > 0 && i < chart->buckets->len; i++)
    {
      const int64_t *values = bucket_at (chart, i)->values;
      double below = 0;

      if (values[heap] <= size)
        continue;
      for (TdmHeap lower = 0; lower < heap; lower++)
        below += (double) values[lower];

      double x = x_of_bucket (self, i);
      double upper = y_of (self, below + (double) values[heap]);
      cairo_rectangle (paint->cr, x, upper, x_of_bucket (self, i + 1) - x,
                       MAX (y_of (self, below + (double) size) - upper, 1));
      cairo_rectangle (paint->cr, x, chart->plot.y, x_of_bucket (self, i + 1) - x, 2);
      first_x = first_x < 0 ? x : first_x;
    }
  tdm_paint_set_color (paint, paint->palette->warning, 1);
  cairo_fill (paint->cr);
  return first_x;
}

/* Beside @x and at @y, or lower where @taken is in the way. Returns the y of the next tag. */
static double
tag_oversubscription (const Drawing *self, TdmHeap heap, double x, double y, TdmRect taken)
{
  const TdmPaint *paint = self->paint;
  TdmRect plot = self->chart->plot;
  uint64_t size = tdm_heaps_get_size (&self->trace->heaps, heap);
  /* Translators: a heap's name and a size */
  g_autofree char *text = g_strdup_printf (_ ("%s over its %s"), _ (tdm_heap_words[heap].title),
                                           tdm_format_size (&self->spec->units, size).text);
  double width = tdm_paint_measure_tag (paint, text);
  TdmRect tag = {
    .x = x - width > plot.x ? x - width : MIN (x, plot.x + plot.width - width),
    .y = y,
    .width = width,
    .height = paint->line_height + 2,
  };

  if (tag.x < taken.x + taken.width && taken.x < tag.x + tag.width && tag.y < taken.y + taken.height
      && taken.y < tag.y + tag.height)
    tag.y = taken.y + taken.height + 2;
  tdm_paint_tag (paint, tag, text, paint->palette->warning);
  return tag.y + tag.height + 2;
}

void
tdm_chart_draw_damage (const Drawing *self)
{
  const TdmPaint *paint = self->paint;
  uint64_t from = tdm_trace_get_damaged_from (self->trace);
  TdmRect shade = self->chart->plot;

  if (from > self->chart->view.to)
    return;

  /* When the damage ends the trace, the margin shows that something is missing there. */
  double right = shade.x + shade.width + (self->chart->view.to == self->trace->duration ? EDGE : 0);
  shade.x = tdm_chart_get_x (self->chart, MAX (from, self->chart->view.from));
  shade.width = right - shade.x;
  tdm_paint_fill (paint, shade, paint->palette->background, 0.45);
  tdm_paint_hatch (paint, shade, paint->palette->warning, 0.6);
}

static char *
label_peak (const Drawing *self, TdmPeak peak)
{
  TdmShortText size = tdm_format_size (&self->spec->units, peak.bytes);

  if (self->mode == TDM_MODE_COUNT || !tdm_timeline_is_whole (self->spec->timeline))
    return g_strdup (_ ("Memory peak"));
  if (tdm_trace_has (self->trace, TDM_HAS_CACHING_ALLOCATOR))
    return g_strdup_printf (_ ("Peak %s allocated"), size.text);
  return g_strdup_printf (_ ("Peak %s"), size.text);
}

/* Returns the place that its arrow and label take. */
static TdmRect
draw_peak (const Drawing *self)
{
  const TdmChart *chart = self->chart;
  const TdmPaint *paint = self->paint;
  TdmPeak peak = tdm_tail_get_peak (tdm_timeline_get_tail (self->spec->timeline), self->trace);

  if (peak.bytes == 0 || !tdm_viewport_contains (chart->view, peak.ticks))
    return (TdmRect){ 0 };

  double x = tdm_chart_get_x (chart, peak.ticks) + 0.5;
  double y = y_of (self, (double) tdm_chart_get_bucket (chart, x)->total) - 1;
  cairo_move_to (paint->cr, x, y);
  cairo_rel_line_to (paint->cr, -GAP * 0.7, -GAP);
  cairo_rel_line_to (paint->cr, GAP * 1.4, 0);
  tdm_paint_set_color (paint, paint->palette->text, 1);
  cairo_fill (paint->cr);
  if (self->spec->slim)
    return (TdmRect){ 0 };

  g_autofree char *text = label_peak (self, peak);
  double width = tdm_paint_measure (paint, text);
  double left = x - GAP - width > chart->plot.x ? x - GAP - width : x + GAP;
  tdm_paint_text (paint, tdm_rect_at (left, y - paint->line_height, width, paint->line_height), 0, text,
                  paint->palette->text, 1);
  return tdm_rect_at (MIN (left, x - GAP), y - paint->line_height, width + 2 * GAP, paint->line_height);
}

static void
draw_peak_and_oversubscription (const Drawing *self)
{
  double begins[TDM_N_SEGMENTS];

  for (TdmHeap heap = 0; heap < TDM_N_SEGMENTS; heap++)
    begins[heap] = self->mode == TDM_MODE_HEAP ? draw_oversubscription (self, heap) : -1;

  TdmRect peak = draw_peak (self);
  double y = self->chart->plot.y + 3;
  for (TdmHeap heap = 0; heap < TDM_N_SEGMENTS && !self->spec->slim; heap++)
    if (begins[heap] >= 0)
      y = tag_oversubscription (self, heap, begins[heap], y, peak);
}

static void
draw_marker (const Drawing *self, guint index, double room)
{
  const TdmPaint *paint = self->paint;
  const TdmSnapshot *snapshot = tdm_snapshots_get (self->spec->snapshots, index);
  bool selected = self->spec->selected != NULL && tdm_snapshots_find (self->spec->selected, snapshot) >= 0;
  TdmRect plot = self->chart->plot;
  TdmMarker marker = { .x = tdm_chart_get_x (self->chart, snapshot->ticks), .index = index };
  double height = self->spec->slim ? GAP : paint->line_height + 2;
  const GArray *markers = self->chart->markers;
  const TdmRect *previous =
      markers->len > 0 ? &g_array_index (markers, TdmMarker, markers->len - 1).tag : NULL;
  double left_limit = previous != NULL ? previous->x + previous->width + 1 : plot.x;
  double width = self->spec->slim || marker.x + room - MIN (left_limit, marker.x) < 3 * GAP
                     ? GAP
                     : MIN (tdm_paint_measure_tag (paint, snapshot->name), MAX_TAG_WIDTH);
  /* A name without room on the right of its line takes what is free on the left. */
  double left = MIN (marker.x, MAX (left_limit, marker.x + MAX (room, 1) - width));

  marker.tag = tdm_rect_at (left, plot.y - height, MAX (MIN (width, marker.x + room - left), GAP), height);
  g_array_append_val (self->chart->markers, marker);
  tdm_paint_fill (paint, tdm_rect_at (marker.x, plot.y - 2, selected ? 2 : 1, plot.height + 2),
                  selected ? paint->palette->accent : paint->palette->text, selected ? 1 : 0.55);
  tdm_paint_tag (paint, marker.tag, snapshot->name,
                 selected ? paint->palette->accent : paint->palette->neutral);
}

static void
draw_markers (const Drawing *self)
{
  const GArray *snapshots = self->spec->snapshots;
  const TdmChart *chart = self->chart;

  for (guint i = 0; snapshots != NULL && i < snapshots->len; i++)
    {
      uint64_t ticks = tdm_snapshots_get (snapshots, i)->ticks;
      uint64_t next = i + 1 < snapshots->len ? tdm_snapshots_get (snapshots, i + 1)->ticks : UINT64_MAX;
      double limit = tdm_viewport_contains (chart->view, next) ? tdm_chart_get_x (chart, next) - 1
                                                               : chart->plot.x + chart->plot.width + EDGE;
      bool crowded = limit < tdm_chart_get_x (chart, ticks) && snapshots->len > chart->plot.width;

      if (tdm_viewport_contains (chart->view, ticks) && !crowded)
        draw_marker (self, i, limit - tdm_chart_get_x (chart, ticks));
    }
}

/* A cross at the foot of the plot. Failures that would overlap share the first one's. */
static void
draw_failures (const Drawing *self)
{
  const TdmPaint *paint = self->paint;
  const TdmChart *chart = self->chart;
  double side = self->spec->slim ? paint->line_height - 2 : paint->line_height + 2;
  size_t next = chart->view.from > 0 ? tdm_count_timed_in (self->trace->failures, chart->view.from - 1) : 0;

  while (next < self->trace->failures.length && self->trace->failures.items[next].ticks <= chart->view.to)
    {
      double x = tdm_chart_get_x (chart, self->trace->failures.items[next].ticks);
      TdmRect mark = {
        .x = x - floor (side / 2), .y = chart->ruler.y - side - 2, .width = side, .height = side
      };

      g_array_append_vals (chart->failures, &(TdmMarker){ .tag = mark, .x = x, .index = next }, 1);
      tdm_paint_fill (paint, tdm_rect_at (x, chart->plot.y, 1, chart->plot.height), paint->palette->warning,
                      1);
      tdm_paint_fill_rounded (paint, tdm_rect_at (mark.x - 1, mark.y - 1, side + 2, side + 2), side,
                              paint->palette->background, 1);
      tdm_paint_fill_rounded (paint, mark, side, paint->palette->warning, 1);
      tdm_paint_text (paint, mark, 0.5, "×", tdm_color_get_contrast (paint->palette->warning), 1);
      next =
          MAX (next + 1, tdm_count_timed_in (self->trace->failures,
                                             tdm_viewport_get_ticks (chart->view, (x + side - chart->plot.x)
                                                                                      / chart->plot.width)));
    }
}

/* The line, and what lies above it in stripes. */
static void
draw_budget (const Drawing *self)
{
  const TdmChart *chart = self->chart;
  const TdmPaint *paint = self->paint;
  double budget = (double) self->spec->budget;
  double y = y_of (self, budget);
  g_autofree char *text =
      g_strdup_printf (_ ("Budget %s"), tdm_format_size (&self->spec->units, self->spec->budget).text);

  if (self->mode == TDM_MODE_COUNT || budget == 0 || budget > chart->top)
    return;
  cairo_save (paint->cr);
  for (guint i = 0; i < chart->buckets->len; i++)
    {
      double upper = y_of (self, (double) bucket_at (chart, i)->total);

      if (upper < y)
        cairo_rectangle (paint->cr, x_of_bucket (self, i), upper,
                         x_of_bucket (self, i + 1) - x_of_bucket (self, i), y - upper);
    }
  cairo_clip (paint->cr);
  tdm_paint_fill (paint, chart->plot, paint->palette->background, 0.35);
  tdm_paint_hatch (paint, chart->plot, paint->palette->warning, 0.9);
  cairo_restore (paint->cr);
  tdm_paint_fill (paint, tdm_rect_at (chart->plot.x, y - 1, chart->plot.width, 2), paint->palette->warning,
                  1);
  if (!self->spec->slim)
    {
      double width = tdm_paint_measure_tag (paint, text);

      tdm_paint_tag (paint,
                     tdm_rect_at (chart->plot.x + chart->plot.width - width, y - paint->line_height / 2 - 1,
                                  width, paint->line_height + 2),
                     text, paint->palette->warning);
    }
}

/* At the foot of the plot, above the failures. One that would cover another goes higher. */
static void
draw_flags (const Drawing *self)
{
  const TdmPaint *paint = self->paint;
  const TdmChart *chart = self->chart;
  double side = paint->line_height + 2;

  for (guint i = 0; self->spec->flags != NULL && i < self->spec->flags->len; i++)
    {
      const TdmFlag *flag = &g_array_index (self->spec->flags, TdmFlag, i);
      double x = tdm_chart_get_x (chart, flag->ticks);
      TdmRect tag = {
        .x = CLAMP (x - floor (side / 2), chart->plot.x, chart->plot.x + chart->plot.width - side),
        .y = chart->ruler.y - 2 * side - GAP,
        .width = side,
        .height = side,
      };
      TdmColor color = tdm_palette_get_severity (paint->palette, flag->severity);

      while (tdm_chart_find_flag (chart, tag.x, tag.y + 1) >= 0
             || tdm_chart_find_flag (chart, tag.x + side - 1, tag.y + 1) >= 0)
        tag.y -= side + 2;
      if (!tdm_viewport_contains (chart->view, flag->ticks) || tag.y < chart->plot.y)
        continue;
      g_array_append_vals (chart->flags, &(TdmMarker){ .tag = tag, .x = x, .index = flag->number }, 1);
      if (flag->is_selected)
        tdm_paint_fill (paint, tdm_rect_at (x, chart->plot.y, 2, chart->plot.height), color, 1);
      tdm_paint_fill_rounded (paint, tdm_rect_at (tag.x - 1, tag.y - 1, side + 2, side + 2), 5,
                              paint->palette->background, 1);
      tdm_paint_fill_rounded (paint, tag, 4, color, 1);
      tdm_paint_text (paint, tag, 0.5, tdm_format_count (flag->number).text, tdm_color_get_contrast (color),
                      1);
    }
}

void
tdm_chart_draw_marks (const Drawing *self)
{
  draw_budget (self);
  draw_markers (self);
  draw_failures (self);
  draw_peak_and_oversubscription (self);
  draw_flags (self);
}
