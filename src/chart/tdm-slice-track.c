/* SPDX-License-Identifier: MIT */

#include "tdm-tracks.h"

#include <math.h>

#define GAP 6
#define LEAST_NAMED_WIDTH 30
/* How far beside a thin slice the pointer may be. */
#define REACH 2

double
tdm_slice_track_measure (const TdmPaint *paint, const TdmTrace *trace)
{
  return (double) trace->tracks.rows.length * ceil (paint->line_height + 1);
}

static double
get_x (TdmRect area, TdmViewport view, uint64_t ticks)
{
  return area.x + CLAMP (tdm_viewport_get_share (view, ticks), 0, 1) * area.width;
}

/* One name has one colour, in every trace. */
static TdmColor
get_color (const TdmPaint *paint, const char *name)
{
  return tdm_palette_get_category (paint->palette, g_str_hash (name));
}

static void
draw_row (const TdmPaint *paint, TdmRect area, const TdmTracks *tracks, const TdmSliceRow *row,
          TdmViewport view, uint32_t marked)
{
  for (size_t i = tdm_slice_row_find (row, view.from);
       i < row->slices.length && row->slices.items[i].from <= view.to;)
    {
      const TdmSlice *slice = &row->slices.items[i];
      const char *name = tdm_strings_get (&tracks->strings, slice->name);
      double left = floor (get_x (area, view, slice->from));
      TdmRect rect = {
        .x = left,
        .y = area.y,
        .width = MAX (floor (get_x (area, view, slice->to)) - left - 1, 1),
        .height = area.height,
      };

      /* Of those that start in one pixel, the first and the last are drawn. */
      i = MAX (i + 1, tdm_slice_row_find (
                          row, tdm_viewport_get_ticks (view, MIN ((left + 1 - area.x) / area.width, 1))));
      if (slice->to < view.from)
        continue;
      tdm_paint_fill (paint, rect, get_color (paint, name), rect.width >= LEAST_NAMED_WIDTH ? 0.45 : 0.7);
      if (marked != 0 && marked == slice->timing)
        tdm_paint_outline (paint, rect, 1, paint->palette->text, 1);
      if (rect.width >= LEAST_NAMED_WIDTH && area.height >= paint->line_height - 2)
        tdm_paint_text (paint, tdm_rect_at (rect.x + 3, rect.y, rect.width - GAP, rect.height), 0, name,
                        paint->palette->text, 1);
    }
}

void
tdm_slice_track_draw (const TdmPaint *paint, TdmRect area, double gutter, const TdmTrace *trace,
                      TdmViewport view, uint32_t marked)
{
  const TdmTracks *tracks = &trace->tracks;
  double height = area.height / (double) tracks->rows.length;

  for (size_t i = 0; i < tracks->rows.length; i++)
    {
      TdmRect rect = {
        .x = area.x,
        .y = floor (area.y + height * (double) i),
        .width = area.width,
        .height = MAX (floor (height) - 1, 1),
      };

      draw_row (paint, rect, tracks, &tracks->rows.items[i], view, marked);
      if (i == 0 || tracks->rows.items[i].title != tracks->rows.items[i - 1].title)
        tdm_paint_text (
            paint, tdm_rect_at (area.x - gutter, rect.y, gutter - GAP, MAX (rect.height, paint->line_height)),
            1, tdm_strings_get (&tracks->strings, tracks->rows.items[i].title), paint->palette->text,
            paint->palette->dim_alpha);
    }
}

const TdmSlice *
tdm_slice_track_find (TdmRect area, const TdmTrace *trace, TdmViewport view, double x, double y)
{
  if (area.height <= 0 || !tdm_rect_contains (area, x, y))
    return NULL;

  size_t place = (size_t) ((y - area.y) / area.height * (double) trace->tracks.rows.length);
  const TdmSliceRow *row = &trace->tracks.rows.items[MIN (place, trace->tracks.rows.length - 1)];

  for (int reach = 0; reach <= REACH; reach += REACH)
    {
      const TdmSlice *slice = &row->slices.items[tdm_slice_row_find (
          row, tdm_viewport_get_ticks (view, MIN ((x + reach - area.x) / area.width, 1)))];

      if (get_x (area, view, slice->from) <= x + reach && get_x (area, view, slice->to) >= x - reach)
        return slice;
    }
  return NULL;
}
