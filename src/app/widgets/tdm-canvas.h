/* SPDX-License-Identifier: MIT */

#pragma once

/* A widget that is drawn with cairo. Its picture is kept until it is invalidated or resized; an
 * overlay is drawn above that for whatever follows the pointer. */

#include <adwaita.h>

#include "tdm-paint.h"

#define TDM_TYPE_CANVAS (tdm_canvas_get_type ())
G_DECLARE_FINAL_TYPE (TdmCanvas, tdm_canvas, TDM, CANVAS, GtkWidget)

/* All but @draw are optional. */
typedef struct
{
  void (*draw) (void *owner, const TdmPaint *paint, TdmRect area);
  void (*draw_overlay) (void *owner, const TdmPaint *paint, TdmRect area);
  /* Plain text, or NULL. */
  char *(*get_tooltip) (void *owner, double x, double y);
  void (*click) (void *owner, double x, double y, int n_presses);
  /* With this the canvas takes the focus. It gets keys without modifiers, and says whether it used one. */
  bool (*press_key) (void *owner, guint key);
} TdmPainter;

void tdm_canvas_set_painter (TdmCanvas *self, const TdmPainter *painter, void *owner);
void tdm_canvas_invalidate (TdmCanvas *self);
/* Scrolls the canvas, if it is in something that scrolls, until @rect shows. */
void tdm_canvas_reveal (TdmCanvas *self, TdmRect rect);
/* The palette for the current colour scheme. */
const TdmPalette *tdm_canvas_get_palette (void);
