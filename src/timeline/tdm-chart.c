/* SPDX-License-Identifier: MIT */

#include "tdm-chart.h"

#include <glib/gi18n.h>
#include <math.h>

#include "tdm-axis.h"
#include "tdm-frames.h"
#include "tdm-process.h"
#include "tdm-snapshots.h"

#define GAP 6
#define EDGE 12
#define GRID_SPACING 36
#define HEADROOM 1.1
#define MARKER_REACH 3
#define MAX_TAG_WIDTH 180
#define MAX_PROCESS_SHARE 0.35

typedef struct
{
  TdmChart *chart;
  const TdmChartSpec *spec;
  const TdmPaint *paint;
  const TdmTrace *trace;
  TdmMode mode;
} Drawing;

static double
snap (const Drawing *self, double position)
{
  return round (position * self->spec->scale) / self->spec->scale;
}

static double
y_of (const Drawing *self, double value)
{
  TdmRect plot = self->chart->plot;

  return snap (self, plot.y + plot.height * (1 - value / self->chart->top));
}

static double
x_of_bucket (const Drawing *self, guint bucket)
{
  return snap (self, self->chart->plot.x + self->chart->plot.width * bucket / self->chart->buckets->len);
}

static const TdmBucket *
bucket_at (const TdmChart *chart, guint index)
{
  return &g_array_index (chart->buckets, TdmBucket, index);
}

static void
lay_out (const Drawing *self, TdmRect area)
{
  TdmChart *chart = self->chart;
  double line = self->paint->line_height;
  double left = self->spec->slim ? EDGE : tdm_paint_measure (self->paint, "0000.0 MiB") + GAP;
  double above = self->spec->slim ? GAP : line + 2 * GAP;
  double below = line + GAP;
  double track = !tdm_trace_has_beats (self->trace) ? 0 : (self->spec->slim ? 0 : line) + 2 * GAP;
  double process = self->spec->slim ? 0
                                    : MIN (tdm_process_track_measure (self->paint, self->trace),
                                           floor (area.height * MAX_PROCESS_SHARE));
  int64_t highest = 1;

  chart->view = self->spec->view;
  chart->plot = (TdmRect){ area.x + left, area.y + above, MAX (area.width - left - EDGE, 1),
                           MAX (area.height - above - below - track - process, 1) };
  chart->ruler = (TdmRect){ chart->plot.x, chart->plot.y + chart->plot.height, chart->plot.width, below };
  chart->track =
      (TdmRect){ chart->plot.x, chart->ruler.y + below + 1, chart->plot.width, MAX (track - GAP / 2.0, 0) };
  chart->process = (TdmRect){ chart->plot.x, chart->ruler.y + below + track, chart->plot.width, process };
  chart->failures = g_array_new (FALSE, FALSE, sizeof (TdmMarker));
  chart->buckets = tdm_timeline_get_buckets (self->spec->timeline, chart->view.from, chart->view.to,
                                             (uint32_t) (chart->plot.width * self->spec->scale));
  chart->markers = g_array_new (FALSE, FALSE, sizeof (TdmMarker));
  for (guint i = 0; i < chart->buckets->len; i++)
    highest = MAX (highest, bucket_at (chart, i)->total);
  /* However low the graph is, the peak's label fits between the stack and the markers' names. */
  double label_room = self->spec->slim ? 0 : MIN (line + GAP, chart->plot.height / 2);
  chart->top = (double) highest * MAX (HEADROOM, chart->plot.height / (chart->plot.height - label_room));
}

static void
draw_value_axis (const Drawing *self, TdmRect area)
{
  const TdmPaint *paint = self->paint;
  TdmRect plot = self->chart->plot;
  bool sizes = self->mode != TDM_MODE_COUNT;
  uint64_t top = (uint64_t) self->chart->top;
  uint64_t step = tdm_axis_get_step (top, MAX ((unsigned) (plot.height / GRID_SPACING), 2),
                                     sizes && !self->spec->units.decimal_sizes);

  for (uint64_t value = 0; value <= top; value += step)
    {
      double y = y_of (self, (double) value);
      TdmLabel label = sizes ? tdm_format_round_size (&self->spec->units, value) : tdm_format_count (value);

      tdm_paint_fill (paint, (TdmRect){ plot.x, y, plot.width, 1 }, paint->palette->text,
                      paint->palette->grid_alpha);
      tdm_paint_text (
          paint, (TdmRect){ area.x, y - paint->line_height / 2, plot.x - area.x - GAP, paint->line_height },
          1, label.text, paint->palette->text, paint->palette->dim_alpha);
    }
}

static void
draw_ruler (const Drawing *self)
{
  const TdmPaint *paint = self->paint;
  TdmRect ruler = self->chart->ruler;
  double spacing =
      tdm_paint_measure (paint, tdm_format_time (&self->spec->units, self->chart->view.to).text) + 3 * GAP;
  g_autoptr (GArray) marks =
      tdm_ruler_get_marks (self->chart->view, &self->spec->units, (unsigned) (ruler.width / spacing));

  self->chart->labels = g_array_new (FALSE, FALSE, sizeof (TdmRect));
  tdm_paint_fill (paint, (TdmRect){ ruler.x, ruler.y, ruler.width, 1 }, paint->palette->text,
                  paint->palette->line_alpha);
  for (guint i = 0; i < marks->len; i++)
    {
      const TdmRulerMark *mark = &g_array_index (marks, TdmRulerMark, i);
      double x = floor (ruler.x + mark->share * ruler.width);
      TdmRect label = { x + GAP / 2.0, ruler.y + 2, tdm_paint_measure (paint, mark->label.text),
                        ruler.height - 2 };

      tdm_paint_fill (paint, (TdmRect){ x, ruler.y + 1, 1, GAP }, paint->palette->text,
                      paint->palette->line_alpha);
      if (x + label.width >= ruler.x + ruler.width + GAP)
        continue;
      tdm_paint_text (paint, label, 0, mark->label.text, paint->palette->text, paint->palette->dim_alpha);
      g_array_append_val (self->chart->labels, label);
    }
}

static void
draw_track (const Drawing *self, TdmRect area)
{
  TdmRect track = self->chart->track;

  if (track.height == 0)
    return;
  tdm_frame_track_draw (self->paint, track, self->trace, self->chart->view);
  if (!self->spec->slim)
    tdm_paint_text (self->paint, (TdmRect){ area.x, track.y, track.x - area.x - GAP, track.height }, 1,
                    self->trace->presents.length > 0 ? _ ("Frames") : _ ("Submits"),
                    self->paint->palette->text, self->paint->palette->dim_alpha);
}

/* Adds the series to each column's sum in @below, and draws the band between the two. */
static void
draw_series (const Drawing *self, size_t series, int64_t *below)
{
  const TdmChart *chart = self->chart;
  cairo_t *cr = self->paint->cr;
  double left = chart->plot.x;
  double upper = 0;
  double lower = 0;

  for (guint i = 0; i <= chart->buckets->len; i++)
    {
      bool past_end = i == chart->buckets->len;
      int64_t value = past_end ? 0 : bucket_at (chart, i)->values[series];
      double next_lower = value > 0 ? y_of (self, (double) below[i]) : 0;
      double next_upper = value > 0 ? y_of (self, (double) (below[i] += value)) : 0;

      if (next_upper == upper && next_lower == lower)
        continue;

      double right = x_of_bucket (self, i);
      if (upper < lower)
        cairo_rectangle (cr, left, upper, right - left, lower - upper);
      left = right;
      upper = next_upper;
      lower = next_lower;
    }
  tdm_paint_set_color (self->paint, tdm_palette_get_series (self->paint->palette, self->mode, series), 1);
  cairo_fill (cr);
}

static void
draw_stack (const Drawing *self)
{
  g_autofree int64_t *below = g_new0 (int64_t, self->chart->buckets->len + 1);

  cairo_save (self->paint->cr);
  cairo_set_antialias (self->paint->cr, CAIRO_ANTIALIAS_NONE);
  for (size_t series = 0; series < tdm_mode_count_series (self->mode); series++)
    draw_series (self, series, below);
  cairo_restore (self->paint->cr);
}

/* The part of a heap's band that is past its size, and a bar along the top wherever it is.
 * Returns the x at which it begins, or -1. */
static double
draw_oversubscription (const Drawing *self, TdmHeap heap)
{
  const TdmChart *chart = self->chart;
  const TdmPaint *paint = self->paint;
  int64_t size = (int64_t) tdm_system_get_heap_size (&self->trace->container.system, heap);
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
  uint64_t size = tdm_system_get_heap_size (&self->trace->container.system, heap);
  /* Translators: a heap's name and a size */
  g_autofree char *text = g_strdup_printf (_ ("%s over its %s"), _ (tdm_heap_words[heap].label),
                                           tdm_format_size (&self->spec->units, size).text);
  double width = tdm_paint_measure_tag (paint, text);
  TdmRect tag = { x - width > plot.x ? x - width : MIN (x, plot.x + plot.width - width), y, width,
                  paint->line_height + 2 };

  if (tag.x < taken.x + taken.width && taken.x < tag.x + tag.width && tag.y < taken.y + taken.height
      && taken.y < tag.y + tag.height)
    tag.y = taken.y + taken.height + 2;
  tdm_paint_tag (paint, tag, text, paint->palette->warning);
  return tag.y + tag.height + 2;
}

static void
draw_damage (const Drawing *self)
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

/* Returns the place that its arrow and label take. */
static TdmRect
draw_peak (const Drawing *self)
{
  const TdmChart *chart = self->chart;
  const TdmPaint *paint = self->paint;
  const TdmLedger *ledger = &self->trace->ledger;

  if (ledger->peak_bytes == 0 || !tdm_viewport_contains (chart->view, ledger->peak_ticks))
    return (TdmRect){ 0 };

  double x = tdm_chart_get_x (chart, ledger->peak_ticks) + 0.5;
  double y = y_of (self, (double) tdm_chart_get_bucket (chart, x)->total) - 1;
  cairo_move_to (paint->cr, x, y);
  cairo_rel_line_to (paint->cr, -GAP * 0.7, -GAP);
  cairo_rel_line_to (paint->cr, GAP * 1.4, 0);
  tdm_paint_set_color (paint, paint->palette->text, 1);
  cairo_fill (paint->cr);
  if (self->spec->slim)
    return (TdmRect){ 0 };

  g_autofree char *text =
      self->mode == TDM_MODE_COUNT || tdm_timeline_get_hidden (self->spec->timeline) != 0
          ? g_strdup (_ ("Memory peak"))
          : g_strdup_printf (_ ("Peak %s"), tdm_format_size (&self->spec->units, ledger->peak_bytes).text);
  double width = tdm_paint_measure (paint, text);
  double left = x - GAP - width > chart->plot.x ? x - GAP - width : x + GAP;
  tdm_paint_text (paint, (TdmRect){ left, y - paint->line_height, width, paint->line_height }, 0, text,
                  paint->palette->text, 1);
  return (TdmRect){ MIN (left, x - GAP), y - paint->line_height, width + 2 * GAP, paint->line_height };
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

  marker.tag = (TdmRect){ left, plot.y - height, MAX (MIN (width, marker.x + room - left), GAP), height };
  g_array_append_val (self->chart->markers, marker);
  tdm_paint_fill (paint, (TdmRect){ marker.x, plot.y - 2, selected ? 2 : 1, plot.height + 2 },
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
      TdmRect mark = { x - floor (side / 2), chart->ruler.y - side - 2, side, side };

      g_array_append_vals (chart->failures, &(TdmMarker){ mark, x, next }, 1);
      tdm_paint_fill (paint, (TdmRect){ x, chart->plot.y, 1, chart->plot.height }, paint->palette->warning,
                      1);
      tdm_paint_fill_rounded (paint, (TdmRect){ mark.x - 1, mark.y - 1, side + 2, side + 2 }, side,
                              paint->palette->background, 1);
      tdm_paint_fill_rounded (paint, mark, side, paint->palette->warning, 1);
      tdm_paint_text (paint, mark, 0.5, "×", tdm_color_get_contrast (paint->palette->warning), 1);
      next =
          MAX (next + 1, tdm_count_timed_in (self->trace->failures,
                                             tdm_viewport_get_ticks (chart->view, (x + side - chart->plot.x)
                                                                                      / chart->plot.width)));
    }
}

void
tdm_chart_draw (TdmChart *self, const TdmChartSpec *spec, const TdmPaint *paint, TdmRect area)
{
  Drawing drawing = { self, spec, paint, tdm_timeline_get_trace (spec->timeline),
                      tdm_timeline_get_mode (spec->timeline) };

  tdm_chart_clear (self);
  lay_out (&drawing, area);
  if (!spec->slim)
    draw_value_axis (&drawing, area);
  draw_stack (&drawing);
  draw_damage (&drawing);
  draw_ruler (&drawing);
  draw_track (&drawing, area);
  if (self->process.height > 0)
    tdm_process_track_draw (paint, self->process, self->plot.x - area.x, drawing.trace, self->view,
                            &spec->units);
  draw_markers (&drawing);
  draw_failures (&drawing);
  draw_peak_and_oversubscription (&drawing);
}

void
tdm_chart_clear (TdmChart *self)
{
  g_clear_pointer (&self->buckets, g_array_unref);
  g_clear_pointer (&self->markers, g_array_unref);
  g_clear_pointer (&self->failures, g_array_unref);
  g_clear_pointer (&self->labels, g_array_unref);
}

void
tdm_chart_hide_labels (const TdmChart *self, const TdmPaint *paint, TdmRect rect)
{
  for (guint i = 0; self->labels != NULL && i < self->labels->len; i++)
    {
      TdmRect label = g_array_index (self->labels, TdmRect, i);

      if (label.x < rect.x + rect.width && rect.x < label.x + label.width)
        tdm_paint_fill (paint, label, paint->palette->background, 1);
    }
}

double
tdm_chart_get_x (const TdmChart *self, uint64_t ticks)
{
  return floor (self->plot.x + CLAMP (tdm_viewport_get_share (self->view, ticks), -1, 2) * self->plot.width);
}

const TdmBucket *
tdm_chart_get_bucket (const TdmChart *self, double x)
{
  double index = (x - self->plot.x) / self->plot.width * self->buckets->len;

  return bucket_at (self, (guint) CLAMP (index, 0, self->buckets->len - 1));
}

uint64_t
tdm_chart_get_ticks (const TdmChart *self, double x)
{
  if (x < self->plot.x)
    return self->view.from;
  return x >= self->plot.x + self->plot.width ? self->view.to : tdm_chart_get_bucket (self, x)->at;
}

int
tdm_chart_find_marker (const TdmChart *self, double x, double y)
{
  double nearest = MARKER_REACH;
  int found = -1;

  for (guint i = 0; self->markers != NULL && i < self->markers->len; i++)
    {
      const TdmMarker *marker = &g_array_index (self->markers, TdmMarker, i);
      double distance = tdm_rect_contains (marker->tag, x, y) ? 0 : fabs (x - marker->x);

      if (distance <= nearest && y < self->ruler.y)
        {
          nearest = distance;
          found = (int) marker->index;
        }
    }
  return found;
}

int
tdm_chart_find_failure (const TdmChart *self, double x, double y)
{
  for (guint i = 0; self->failures != NULL && i < self->failures->len; i++)
    if (tdm_rect_contains (g_array_index (self->failures, TdmMarker, i).tag, x, y))
      return (int) g_array_index (self->failures, TdmMarker, i).index;
  return -1;
}
