/* SPDX-License-Identifier: MIT */

#include <math.h>

#include "tdm-tracks.h"

#define SUBMIT_HEIGHT 4
/* Narrower stripes interfere with the pixels. */
#define LEAST_BAND_WIDTH 8
#define LEAST_SUBMIT_GAP 4

static uint64_t
ticks_of (const TdmTrace *trace, const TdmVector *events, size_t index)
{
  return trace->instants[((const TdmQueueEvent *) events->items)[index].instant];
}

/* The first present or submit at or after @ticks. */
static size_t
find_event (const TdmTrace *trace, const TdmVector *events, uint64_t ticks)
{
  return TDM_BISECT (i, events->length, ticks_of (trace, events, i) < ticks);
}

bool
tdm_trace_find_frame_span (const TdmTrace *trace, uint64_t ticks, TdmViewport *span)
{
  const TdmVector *events = trace->presents.length > 0 ? &trace->presents : &trace->submits;
  size_t index = find_event (trace, events, ticks);

  if (index < events->length)
    *span = (TdmViewport){ .from = index > 0 ? ticks_of (trace, events, index - 1) : 0,
                           .to = ticks_of (trace, events, index) };
  return index < events->length;
}

static double
x_of (TdmRect area, TdmViewport view, uint64_t ticks)
{
  return floor (area.x + CLAMP (tdm_viewport_get_share (view, ticks), 0, 1) * area.width);
}

/* The next one that lies at least @step pixels right of @x, so the cost follows the width. */
static size_t
skip_ahead (const TdmTrace *trace, const TdmVector *events, size_t index, TdmRect area, TdmViewport view,
            double x)
{
  size_t next = find_event (trace, events, tdm_viewport_get_ticks (view, (x - area.x) / area.width));

  return x >= area.x + area.width ? events->length : MAX (next, index + 1);
}

/* Frames too narrow to tell apart share a band, which has their mean shade and no number. */
static void
draw_frames (const TdmPaint *paint, TdmRect area, const TdmTrace *trace, TdmViewport view)
{
  const TdmVector *presents = &trace->presents;
  size_t first = find_event (trace, presents, view.from);
  double left = area.x;

  while (first < presents->length && left < area.x + area.width)
    {
      size_t next = x_of (area, view, ticks_of (trace, presents, first)) - left >= LEAST_BAND_WIDTH
                        ? first + 1
                        : skip_ahead (trace, presents, first, area, view, left + LEAST_BAND_WIDTH);
      double right = x_of (area, view, ticks_of (trace, presents, next - 1));
      TdmRect band = { .x = left, .y = area.y, .width = right - left, .height = area.height };
      bool has_room = band.height >= paint->line_height && band.width > 2 * paint->line_height;
      TdmShortText number = tdm_format_count (next);

      tdm_paint_fill (paint, band, paint->palette->text,
                      next > first + 1 || band.width < LEAST_BAND_WIDTH ? 0.15
                                                                        : 0.1 + 0.1 * (double) (first % 2));
      if (has_room && tdm_paint_measure (paint, number.text) < band.width)
        tdm_paint_text (paint, band, 0.5, number.text, paint->palette->text, paint->palette->dim_alpha);
      first = next;
      left = right;
    }
}

void
tdm_frame_track_draw (const TdmPaint *paint, TdmRect area, const TdmTrace *trace, TdmViewport view)
{
  const TdmVector *submits = &trace->submits;

  draw_frames (paint, tdm_rect_at (area.x, area.y, area.width, area.height - SUBMIT_HEIGHT - 1), trace, view);
  for (size_t i = find_event (trace, submits, view.from);
       i < submits->length && ticks_of (trace, submits, i) <= view.to;)
    {
      double x = x_of (area, view, ticks_of (trace, submits, i));

      i = skip_ahead (trace, submits, i, area, view, x + 1);

      double gap = i < submits->length ? x_of (area, view, ticks_of (trace, submits, i)) - x : 1;

      cairo_rectangle (paint->cr, x, area.y + area.height - SUBMIT_HEIGHT,
                       gap <= LEAST_SUBMIT_GAP ? MAX (gap, 1) : 1, SUBMIT_HEIGHT);
    }
  tdm_paint_set_color (paint, paint->palette->accent, 1);
  cairo_fill (paint->cr);
}
