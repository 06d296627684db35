/* SPDX-License-Identifier: MIT */

#include "tdm-chart-private.h"

#include <glib/gi18n.h>
#include <math.h>

#include "tdm-axis.h"
#include "tdm-tracks.h"

#define GRID_SPACING 36
#define HEADROOM 1.1
#define MARKER_REACH 3
#define BUDGET_REACH 3
#define MAX_PROCESS_SHARE 0.35
#define MAX_SLICES_SHARE 0.25

static void
lay_out (const Drawing *self, TdmRect area)
{
  TdmChart *chart = self->chart;
  double line = self->paint->line_height;
  double left = self->spec->slim ? EDGE : tdm_paint_measure (self->paint, "0000.0 MiB") + GAP;
  double above = self->spec->slim ? GAP : line + 2 * GAP;
  double below = line + GAP;
  double frame_numbers = self->spec->slim ? 0 : line;
  double track = tdm_trace_has (self->trace, TDM_HAS_WORK) ? frame_numbers + 2 * GAP : 0;
  double process = self->spec->slim ? 0
                                    : MIN (tdm_process_track_measure (self->paint, self->trace),
                                           floor (area.height * MAX_PROCESS_SHARE));
  double slices = self->spec->slim ? 0
                                   : MIN (tdm_slice_track_measure (self->paint, self->trace),
                                          floor (area.height * MAX_SLICES_SHARE));
  int64_t highest = 1;

  chart->ledger = &self->trace->ledger;
  chart->heaps =
      self->mode == TDM_MODE_HEAP ? TDM_ALL_HEAPS & ~tdm_timeline_get_hidden (self->spec->timeline) : 0;
  chart->view = self->spec->view;
  chart->plot = tdm_rect_at (area.x + left, area.y + above, MAX (area.width - left - EDGE, 1),
                             MAX (area.height - above - below - track - slices - process, 1));
  chart->ruler = tdm_rect_at (chart->plot.x, chart->plot.y + chart->plot.height, chart->plot.width, below);
  chart->track =
      tdm_rect_at (chart->plot.x, chart->ruler.y + below + 1, chart->plot.width, MAX (track - GAP / 2.0, 0));
  chart->slices = tdm_rect_at (chart->plot.x, chart->ruler.y + below + track, chart->plot.width, slices);
  chart->process = tdm_rect_at (chart->plot.x, chart->slices.y + slices, chart->plot.width, process);
  chart->failures = g_array_new (FALSE, FALSE, sizeof (TdmMarker));
  chart->buckets = tdm_timeline_split_view (self->spec->timeline, chart->view,
                                            (uint32_t) (chart->plot.width * self->spec->scale));
  chart->markers = g_array_new (FALSE, FALSE, sizeof (TdmMarker));
  chart->flags = g_array_new (FALSE, FALSE, sizeof (TdmMarker));
  for (guint i = 0; i < chart->buckets->len; i++)
    highest = MAX (highest, bucket_at (chart, i)->total);
  /* A budget far above the stack would flatten it. */
  if (self->mode != TDM_MODE_COUNT && self->spec->budget / BUDGET_REACH <= (uint64_t) highest)
    highest = MAX (highest, (int64_t) self->spec->budget);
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
      TdmShortText label =
          sizes ? tdm_format_round_size (&self->spec->units, value) : tdm_format_count (value);

      tdm_paint_fill (paint, tdm_rect_at (plot.x, y, plot.width, 1), paint->palette->text,
                      paint->palette->grid_alpha);
      tdm_paint_text (
          paint, tdm_rect_at (area.x, y - paint->line_height / 2, plot.x - area.x - GAP, paint->line_height),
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
  tdm_paint_fill (paint, tdm_rect_at (ruler.x, ruler.y, ruler.width, 1), paint->palette->text,
                  paint->palette->line_alpha);
  for (guint i = 0; i < marks->len; i++)
    {
      const TdmRulerMark *mark = &g_array_index (marks, TdmRulerMark, i);
      double x = floor (ruler.x + mark->share * ruler.width);
      TdmRect label = {
        .x = x + GAP / 2.0,
        .y = ruler.y + 2,
        .width = tdm_paint_measure (paint, mark->label.text),
        .height = ruler.height - 2,
      };

      tdm_paint_fill (paint, tdm_rect_at (x, ruler.y + 1, 1, GAP), paint->palette->text,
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
    tdm_paint_text (self->paint, tdm_rect_at (area.x, track.y, track.x - area.x - GAP, track.height), 1,
                    self->trace->presents.length > 0
                        ? tdm_trace_get_noun (self->trace, TDM_NOUN_FRAMES, _ ("Frames"))
                        : _ ("Submits"),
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
  tdm_paint_set_color (
      self->paint,
      tdm_palette_get_series (self->paint->palette, tdm_timeline_get_series (self->spec->timeline, series)),
      1);
  cairo_fill (cr);
}

static void
draw_stack (const Drawing *self)
{
  g_autofree int64_t *below = g_new0 (int64_t, self->chart->buckets->len + 1);

  cairo_save (self->paint->cr);
  cairo_set_antialias (self->paint->cr, CAIRO_ANTIALIAS_NONE);
  for (size_t series = 0; series < tdm_timeline_count_series (self->spec->timeline); series++)
    draw_series (self, series, below);
  cairo_restore (self->paint->cr);
}

void
tdm_chart_draw (TdmChart *self, const TdmChartSpec *spec, const TdmPaint *paint, TdmRect area)
{
  Drawing drawing = {
    .chart = self,
    .spec = spec,
    .paint = paint,
    .trace = tdm_timeline_get_trace (spec->timeline),
    .mode = tdm_timeline_get_mode (spec->timeline),
  };

  tdm_chart_clear (self);
  lay_out (&drawing, area);
  if (!spec->slim)
    draw_value_axis (&drawing, area);
  draw_stack (&drawing);
  tdm_chart_draw_damage (&drawing);
  draw_ruler (&drawing);
  draw_track (&drawing, area);
  if (self->slices.height > 0)
    tdm_slice_track_draw (paint, self->slices, self->plot.x - area.x, drawing.trace, self->view,
                          spec->marked);
  if (self->process.height > 0)
    tdm_process_track_draw (paint, self->process, self->plot.x - area.x, drawing.trace, self->view,
                            &spec->units);
  tdm_chart_draw_marks (&drawing);
}

void
tdm_chart_clear (TdmChart *self)
{
  g_clear_pointer (&self->buckets, g_array_unref);
  g_clear_pointer (&self->markers, g_array_unref);
  g_clear_pointer (&self->failures, g_array_unref);
  g_clear_pointer (&self->flags, g_array_unref);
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
  if (x >= self->plot.x + self->plot.width)
    return self->view.to;

  const TdmBucket *bucket = tdm_chart_get_bucket (self, x);

  /* Heaps rise at an allocation, and what the user looks for is bound just after it. */
  return self->heaps != 0
             ? tdm_ledger_find_peak (self->ledger, TDM_PEAK_OF_REQUESTED, self->heaps, bucket->at, bucket->to)
                   .ticks
             : bucket->at;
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

static int
find_tag (const GArray *markers, double x, double y)
{
  for (guint i = 0; markers != NULL && i < markers->len; i++)
    if (tdm_rect_contains (g_array_index (markers, TdmMarker, i).tag, x, y))
      return (int) g_array_index (markers, TdmMarker, i).index;
  return -1;
}

int
tdm_chart_find_failure (const TdmChart *self, double x, double y)
{
  return find_tag (self->failures, x, y);
}

int
tdm_chart_find_flag (const TdmChart *self, double x, double y)
{
  return find_tag (self->flags, x, y);
}
