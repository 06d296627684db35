/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-swatch.h"

#include "tdm-paint.h"

#define SIDE 11

static void
draw (GtkDrawingArea *area, cairo_t *cr, int width, int height, void *color)
{
  tdm_paint_fill_rounded (&(TdmPaint){ .cr = cr },
                          (TdmRect){ .x = 0, .y = 0, .width = width, .height = height }, 2,
                          GPOINTER_TO_UINT (color), 1);
}

GtkWidget *
tdm_swatch_new (TdmColor color, const char *label)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);
  GtkDrawingArea *square = g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", SIDE, "content-height", SIDE,
                                         "valign", GTK_ALIGN_CENTER, NULL);

  gtk_drawing_area_set_draw_func (square, draw, GUINT_TO_POINTER (color), NULL);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (square));
  gtk_box_append (GTK_BOX (box), gtk_label_new (label));
  return box;
}
