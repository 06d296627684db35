/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-flame-drawing.h"

#include <math.h>

#define MAX_LEVELS 200
#define PADDING 4
#define LEAST_LABEL_WIDTH 36

double
tdm_flame_view_get_height (const TdmFlameView *self)
{
  return MIN (self->flame->n_levels, MAX_LEVELS) * self->row_height;
}

static double
x_of (const TdmFlameView *self, uint64_t weight)
{
  const TdmFlameNode *zoomed = tdm_flame_get (self->flame, self->zoomed);

  if (zoomed->weight == 0)
    return 0;
  return round (self->width
                * (double) (CLAMP (weight, zoomed->start, zoomed->start + zoomed->weight) - zoomed->start)
                / (double) zoomed->weight);
}

TdmRect
tdm_flame_view_get_rect (const TdmFlameView *self, uint32_t node)
{
  const TdmFlameNode *found = tdm_flame_get (self->flame, node);
  double left = x_of (self, found->start);

  return (TdmRect){ .x = left,
                    .y = found->depth * self->row_height,
                    .width = node == 0 ? self->width : x_of (self, found->start + found->weight) - left,
                    .height = self->row_height - 1 };
}

/* A function keeps its colour as the cursor moves. */
static TdmColor
get_color (const TdmFlameView *self, uint32_t node, const TdmPalette *palette)
{
  int64_t bytes = tdm_flame_get (self->flame, node)->tally.bytes;

  if (node == 0 || bytes == 0)
    return palette->neutral;
  if (self->flame->states[0] != NULL)
    return bytes > 0 ? palette->increase : palette->decrease;
  return tdm_palette_get_ramp ((g_str_hash (tdm_flame_get_name (self->flame, node)) * 2654435761u >> 29)
                               / 20.0);
}

static void
draw_node (const TdmFlameView *self, uint32_t node, TdmRect rect, const TdmPaint *paint,
           const TdmUnits *units)
{
  TdmColor color = get_color (self, node, paint->palette);

  if (rect.width > 2)
    rect.width--;
  tdm_paint_fill (paint, rect, color, 1);
  if (rect.width < LEAST_LABEL_WIDTH)
    return;

  g_autofree char *bytes = tdm_cell_to_string (tdm_flame_get_bytes (self->flame, node), units);
  const char *label = tdm_flame_get_name (self->flame, node);
  TdmRect inner = {
    .x = rect.x + PADDING, .y = rect.y, .width = rect.width - 2 * PADDING, .height = rect.height
  };

  tdm_paint_text (paint, inner, 0, label, tdm_color_get_contrast (color), 1);
  if (tdm_paint_measure (paint, label) + tdm_paint_measure (paint, bytes) + 2 * PADDING < inner.width)
    tdm_paint_text (paint, inner, 1, bytes, tdm_color_get_contrast (color), 1);
}

void
tdm_flame_view_draw (const TdmFlameView *self, const TdmPaint *paint, const TdmUnits *units)
{
  for (uint32_t node = 0; node < self->flame->nodes->len; node++)
    {
      TdmRect rect = tdm_flame_view_get_rect (self, node);

      if (rect.width > 0 && tdm_flame_get (self->flame, node)->depth < MAX_LEVELS)
        draw_node (self, node, rect, paint, units);
      else
        node += tdm_flame_get (self->flame, node)->n_inside;
    }
}

uint32_t
tdm_flame_view_find (const TdmFlameView *self, double x, double y)
{
  const TdmFlameNode *zoomed = tdm_flame_get (self->flame, self->zoomed);

  if (x < 0 || x >= self->width || y < 0 || y >= tdm_flame_view_get_height (self))
    return TDM_NONE;
  return tdm_flame_find (self->flame, (uint32_t) (y / self->row_height),
                         zoomed->start + (uint64_t) (x / self->width * (double) zoomed->weight));
}
