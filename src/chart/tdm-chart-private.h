/* SPDX-License-Identifier: MIT */

#pragma once

#include <math.h>

#include "tdm-chart.h"

#define GAP 6
#define EDGE 12

typedef struct
{
  TdmChart *chart;
  const TdmChartSpec *spec;
  const TdmPaint *paint;
  const TdmTrace *trace;
  TdmMode mode;
} Drawing;

static inline double
snap (const Drawing *self, double position)
{
  return round (position * self->spec->scale) / self->spec->scale;
}

static inline double
y_of (const Drawing *self, double value)
{
  TdmRect plot = self->chart->plot;

  return snap (self, plot.y + plot.height * (1 - value / self->chart->top));
}

static inline double
x_of_bucket (const Drawing *self, guint bucket)
{
  return snap (self, self->chart->plot.x + self->chart->plot.width * bucket / self->chart->buckets->len);
}

static inline const TdmBucket *
bucket_at (const TdmChart *chart, guint index)
{
  return &g_array_index (chart->buckets, TdmBucket, index);
}

/* tdm-chart-marks.c */
void tdm_chart_draw_damage (const Drawing *self);
void tdm_chart_draw_marks (const Drawing *self);
