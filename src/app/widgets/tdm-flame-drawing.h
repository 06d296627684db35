/* SPDX-License-Identifier: MIT */

#pragma once

/* A flame graph that hangs from its root, with one node zoomed to the whole width. */

#include "tdm-flame.h"
#include "tdm-paint.h"

typedef struct
{
  TdmFlame *flame;
  uint32_t zoomed;
  double width;
  double row_height;
} TdmFlameView;

/* The deepest levels of a very deep graph are left out. */
double tdm_flame_view_get_height (const TdmFlameView *self);
void tdm_flame_view_draw (const TdmFlameView *self, const TdmPaint *paint, const TdmUnits *units);
/* It is empty for a node that is out of view. */
TdmRect tdm_flame_view_get_rect (const TdmFlameView *self, uint32_t node);
/* TDM_NONE where there is no node. */
uint32_t tdm_flame_view_find (const TdmFlameView *self, double x, double y);
