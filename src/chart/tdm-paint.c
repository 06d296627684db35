/* SPDX-License-Identifier: MIT */

#include "tdm-paint.h"

#include <math.h>

#define FONT_SCALE 0.9
#define HATCH_SPACING 7
#define TAG_PADDING 5
#define TAG_RADIUS 4
#define MAX_TEXT_BYTES 400

void
tdm_paint_init (TdmPaint *self, cairo_t *cr, PangoContext *context, const TdmPalette *palette)
{
  PangoAttrList *attributes = pango_attr_list_new ();
  int height;

  *self = (TdmPaint){ .cr = cr, .layout = pango_layout_new (context), .palette = palette };
  pango_attr_list_insert (attributes, pango_attr_scale_new (FONT_SCALE));
  pango_attr_list_insert (attributes, pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (self->layout, attributes);
  pango_attr_list_unref (attributes);
  pango_layout_set_ellipsize (self->layout, PANGO_ELLIPSIZE_END);
  pango_layout_set_text (self->layout, "0", -1);
  pango_layout_get_pixel_size (self->layout, NULL, &height);
  self->line_height = height;
}

void
tdm_paint_clear (TdmPaint *self)
{
  g_clear_object (&self->layout);
}

void
tdm_paint_set_color (const TdmPaint *self, TdmColor color, double alpha)
{
  cairo_set_source_rgba (self->cr, (color >> 16) / 255.0, (color >> 8 & 0xff) / 255.0, (color & 0xff) / 255.0,
                         alpha);
}

void
tdm_paint_fill (const TdmPaint *self, TdmRect rect, TdmColor color, double alpha)
{
  tdm_paint_set_color (self, color, alpha);
  cairo_rectangle (self->cr, rect.x, rect.y, rect.width, rect.height);
  cairo_fill (self->cr);
}

void
tdm_paint_fill_all (const TdmPaint *self, const GArray *rects, TdmColor color)
{
  for (guint i = 0; i < rects->len; i++)
    {
      const TdmRect *rect = &g_array_index (rects, TdmRect, i);

      cairo_rectangle (self->cr, rect->x, rect->y, rect->width, rect->height);
    }
  tdm_paint_set_color (self, color, 1);
  cairo_fill (self->cr);
}

void
tdm_paint_fill_rounded (const TdmPaint *self, TdmRect rect, double radius, TdmColor color, double alpha)
{
  double r = MIN (radius, MIN (rect.width, rect.height) / 2);

  cairo_new_sub_path (self->cr);
  cairo_arc (self->cr, rect.x + rect.width - r, rect.y + r, r, -G_PI_2, 0);
  cairo_arc (self->cr, rect.x + rect.width - r, rect.y + rect.height - r, r, 0, G_PI_2);
  cairo_arc (self->cr, rect.x + r, rect.y + rect.height - r, r, G_PI_2, G_PI);
  cairo_arc (self->cr, rect.x + r, rect.y + r, r, G_PI, 3 * G_PI_2);
  tdm_paint_set_color (self, color, alpha);
  cairo_fill (self->cr);
}

void
tdm_paint_outline (const TdmPaint *self, TdmRect rect, double thickness, TdmColor color, double alpha)
{
  tdm_paint_set_color (self, color, alpha);
  cairo_set_line_width (self->cr, thickness);
  cairo_rectangle (self->cr, rect.x + thickness / 2, rect.y + thickness / 2, MAX (rect.width - thickness, 0),
                   MAX (rect.height - thickness, 0));
  cairo_stroke (self->cr);
}

void
tdm_paint_hatch (const TdmPaint *self, TdmRect rect, TdmColor color, double alpha)
{
  /* Stripes lie where x + y is a multiple of the spacing, so neighbouring rectangles line up. */
  double first = ceil ((rect.x + rect.y) / HATCH_SPACING) * HATCH_SPACING - rect.x - rect.y;

  for (int stripe = 0; first + stripe * HATCH_SPACING < rect.width + rect.height; stripe++)
    {
      double reach = first + stripe * HATCH_SPACING;

      cairo_move_to (self->cr, rect.x + MIN (reach, rect.width), rect.y + MAX (reach - rect.width, 0));
      cairo_line_to (self->cr, rect.x + MAX (reach - rect.height, 0), rect.y + MIN (reach, rect.height));
    }
  tdm_paint_set_color (self, color, alpha);
  cairo_set_line_width (self->cr, 1);
  cairo_stroke (self->cr);
}

static double
lay_out (const TdmPaint *self, const char *text, double most)
{
  g_autofree char *start = g_strndup (text, MAX_TEXT_BYTES);
  g_autofree char *printable = tdm_text_printable (start);
  int width;

  pango_layout_set_width (self->layout, most < 0 ? -1 : (int) (most * PANGO_SCALE));
  pango_layout_set_text (self->layout, printable, -1);
  pango_layout_get_pixel_size (self->layout, &width, NULL);
  return width;
}

double
tdm_paint_measure (const TdmPaint *self, const char *text)
{
  return lay_out (self, text, -1);
}

void
tdm_paint_text (const TdmPaint *self, TdmRect rect, double align, const char *text, TdmColor color,
                double alpha)
{
  pango_layout_set_ellipsize (self->layout,
                              tdm_text_is_path (text) ? PANGO_ELLIPSIZE_START : PANGO_ELLIPSIZE_END);

  double width = lay_out (self, text, MAX (rect.width, 0));

  if (width > rect.width + 1)
    return;
  tdm_paint_set_color (self, color, alpha);
  cairo_move_to (self->cr, round (rect.x + (rect.width - width) * align),
                 round (rect.y + (rect.height - self->line_height) / 2));
  pango_cairo_show_layout (self->cr, self->layout);
  cairo_new_path (self->cr);
}

void
tdm_paint_tag (const TdmPaint *self, TdmRect rect, const char *text, TdmColor color)
{
  tdm_paint_fill_rounded (self, rect, TAG_RADIUS, color, 1);
  if (rect.width > 2 * TAG_PADDING + self->line_height / 2)
    tdm_paint_text (self,
                    tdm_rect_at (rect.x + TAG_PADDING, rect.y, rect.width - 2 * TAG_PADDING, rect.height),
                    0.5, text, tdm_color_get_contrast (color), 1);
}

double
tdm_paint_measure_tag (const TdmPaint *self, const char *text)
{
  return tdm_paint_measure (self, text) + 2 * TAG_PADDING;
}
