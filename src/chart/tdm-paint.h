/* SPDX-License-Identifier: MIT */

#pragma once

/* A cairo context with a font and a palette: what every chart is drawn with. */

#include <pango/pangocairo.h>

#include "tdm-palette.h"
#include "tdm-rect.h"

typedef struct
{
  cairo_t *cr; /* borrowed */
  PangoLayout *layout;
  const TdmPalette *palette;
  double line_height;
} TdmPaint;

/* Text is a little smaller than @context's font, with tabular digits. */
void tdm_paint_init (TdmPaint *self, cairo_t *cr, PangoContext *context, const TdmPalette *palette);
void tdm_paint_clear (TdmPaint *self);
void tdm_paint_set_color (const TdmPaint *self, TdmColor color, double alpha);
void tdm_paint_fill (const TdmPaint *self, TdmRect rect, TdmColor color, double alpha);
/* @rects holds TdmRect. */
void tdm_paint_fill_all (const TdmPaint *self, const GArray *rects, TdmColor color);
void tdm_paint_fill_rounded (const TdmPaint *self, TdmRect rect, double radius, TdmColor color, double alpha);
/* A line of @thickness just inside @rect. */
void tdm_paint_outline (const TdmPaint *self, TdmRect rect, double thickness, TdmColor color, double alpha);
/* Diagonal stripes. */
void tdm_paint_hatch (const TdmPaint *self, TdmRect rect, TdmColor color, double alpha);

/* Text is never markup, and its control characters are spelled out. */
double tdm_paint_measure (const TdmPaint *self, const char *text);
/* One line, centred vertically in @rect and shortened to fit it. @align is 0 for left and 1 for right. */
void tdm_paint_text (const TdmPaint *self, TdmRect rect, double align, const char *text, TdmColor color,
                     double alpha);
/* Text on a rounded plate that fills @rect. */
void tdm_paint_tag (const TdmPaint *self, TdmRect rect, const char *text, TdmColor color);
/* The width that a tag needs for @text. */
double tdm_paint_measure_tag (const TdmPaint *self, const char *text);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmPaint, tdm_paint_clear)
