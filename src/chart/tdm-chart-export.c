/* SPDX-License-Identifier: MIT */

#include <cairo-svg.h>
#include <glib/gi18n.h>

#include "tdm-chart.h"
#include "tdm-error.h"
#include "tdm-output.h"

#define MARGIN 12
#define FONT "Sans 10"

static bool
has_suffix (const char *path, const char *suffix)
{
  g_autofree char *lower = g_ascii_strdown (path, -1);

  return g_str_has_suffix (lower, suffix);
}

bool
tdm_chart_can_export (const char *path)
{
  return has_suffix (path, ".png") || has_suffix (path, ".svg");
}

/* Returns the y below the legend, which wraps. */
static double
draw_legend (const TdmPaint *paint, const TdmTimeline *timeline, double y, double width)
{

  double line = paint->line_height;
  double x = MARGIN;

  for (size_t series = 0; series < tdm_timeline_count_series (timeline); series++)
    {
      const char *label = tdm_timeline_get_series (timeline, series)->title;
      double text_width = tdm_paint_measure (paint, label);

      text_width = MIN (text_width, width / 3);

      if (tdm_series_set_has (tdm_timeline_get_hidden (timeline), series))
        continue;
      if (x > MARGIN && x + line + text_width > width - MARGIN)
        {
          x = MARGIN;
          y += line * 1.3;
        }
      tdm_paint_fill_rounded (
          paint, tdm_rect_at (x, y + line * 0.15, line * 0.7, line * 0.7), 2,
          tdm_palette_get_series (paint->palette, tdm_timeline_get_series (timeline, series)), 1);
      tdm_paint_text (paint, tdm_rect_at (x + line, y, text_width, line), 0, label, paint->palette->text, 1);
      x += 2 * line + text_width;
    }
  return y + line;
}

static void
draw_page (cairo_surface_t *surface, const TdmChartSpec *spec, const TdmPalette *palette, int width,
           int height)
{
  cairo_t *cr = cairo_create (surface);
  PangoContext *context = pango_cairo_create_context (cr);
  PangoFontDescription *font = pango_font_description_from_string (FONT);
  g_autofree char *name = g_filename_display_basename (tdm_timeline_get_trace (spec->timeline)->path);
  g_autofree char *what = tdm_timeline_make_title (spec->timeline);
  g_autofree char *title = g_strdup_printf ("%s — %s", name, what);
  g_auto (TdmPaint) paint = { 0 };
  g_auto (TdmChart) chart = { 0 };

  pango_context_set_font_description (context, font);
  pango_font_description_free (font);
  tdm_paint_init (&paint, cr, context, palette);
  tdm_paint_fill (&paint, tdm_rect_at (0, 0, width, height), palette->background, 1);
  tdm_paint_text (&paint, tdm_rect_at (MARGIN, MARGIN, width - 2 * MARGIN, paint.line_height), 0, title,
                  palette->text, 1);

  double top = (int) draw_legend (&paint, spec->timeline, MARGIN + paint.line_height * 1.5, width);
  tdm_chart_draw (&chart, spec, &paint, tdm_rect_at (0, top, width, height - top - MARGIN));
  g_object_unref (context);
  cairo_destroy (cr);
}

static cairo_status_t
append_bytes (void *data, const unsigned char *bytes, unsigned int length)
{
  g_byte_array_append (data, bytes, length);
  return CAIRO_STATUS_SUCCESS;
}

static GBytes *
make_image (const TdmChartSpec *spec, const TdmPalette *palette, int width, int height, bool svg,
            cairo_status_t *status)
{
  GByteArray *bytes = g_byte_array_new ();
  cairo_surface_t *surface =
      svg ? cairo_svg_surface_create_for_stream (append_bytes, bytes, width, height)
          : cairo_image_surface_create (CAIRO_FORMAT_RGB24, width * spec->scale, height * spec->scale);

  if (svg)
    cairo_svg_surface_set_document_unit (surface, CAIRO_SVG_UNIT_PX);
  else
    cairo_surface_set_device_scale (surface, spec->scale, spec->scale);
  draw_page (surface, spec, palette, width, height);
  *status =
      svg ? cairo_surface_status (surface) : cairo_surface_write_to_png_stream (surface, append_bytes, bytes);
  cairo_surface_finish (surface);
  cairo_surface_destroy (surface);
  return g_byte_array_free_to_bytes (bytes);
}

GBytes *
tdm_chart_make_svg (const TdmChartSpec *spec, const TdmPalette *palette, int width, int height)
{
  cairo_status_t status;

  return make_image (spec, palette, width, height, true, &status);
}

bool
tdm_chart_export (const TdmChartSpec *spec, const TdmPalette *palette, int width, int height,
                  const char *path, GError **error)
{
  if (!tdm_chart_can_export (path))
    return tdm_fail (error, TDM_ERROR_INVALID, _ ("An image’s name must end in .png or .svg"));

  g_autoptr (GFile) file = g_file_new_for_path (path);
  bool is_svg = has_suffix (path, ".svg");
  cairo_status_t status;
  g_autoptr (GBytes) bytes = make_image (spec, palette, width, height, is_svg, &status);

  if (status != CAIRO_STATUS_SUCCESS)
    return tdm_fail (error, TDM_ERROR_LIMIT, "%s", cairo_status_to_string (status));
  return tdm_output_save_bytes (file, is_svg ? TDM_OUTPUT_SVG_GRAPH : TDM_OUTPUT_PNG_GRAPH, bytes, error);
}
