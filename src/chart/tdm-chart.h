/* SPDX-License-Identifier: MIT */

#pragma once

/* The stacked timeline with its axes and markers, for the window and for image files alike. */

#include "tdm-paint.h"
#include "tdm-timeline.h"
#include "tdm-viewport.h"

/* A numbered mark at a moment, for a finding. */
typedef struct
{
  uint64_t ticks;
  uint32_t number;
  TdmSeverity severity;
  bool is_selected;
} TdmFlag;

typedef struct
{
  const TdmTimeline *timeline;
  TdmViewport view;
  TdmUnits units;
  const GArray *snapshots; /* by time, or NULL */
  const GArray *selected;  /* the snapshots to highlight, or NULL */
  bool slim;               /* without the value axis and the markers' names */
  int scale;               /* device pixels to one of the area's */
  uint64_t budget;         /* a line in a graph of bytes, unless it is 0 */
  const GArray *flags;     /* TdmFlag, or NULL */
  uint32_t marked;         /* the timing of the slice to outline, plus one */
} TdmChartSpec;

/* Where a marker can be clicked. */
typedef struct
{
  TdmRect tag;
  double x;
  guint index; /* of its snapshot */
} TdmMarker;

/* What was drawn where. All zeros is an empty one. */
typedef struct
{
  const TdmLedger *ledger; /* borrowed from the timeline's trace */
  uint32_t heaps;          /* those on show, if heaps are what is stacked */
  TdmViewport view;
  TdmRect plot;
  TdmRect ruler;
  TdmRect track;    /* frames and submits; it has no height in a trace without them */
  TdmRect slices;   /* labels and work, in the same way */
  TdmRect process;  /* the process's memory, in the same way */
  double top;       /* the value at the plot's upper edge */
  GArray *buckets;  /* TdmBucket, one for each device pixel where there are enough ticks */
  GArray *labels;   /* TdmRect, those on the ruler */
  GArray *markers;  /* TdmMarker */
  GArray *flags;    /* TdmMarker, whose index is a flag's number */
  GArray *failures; /* TdmMarker, whose index is that of a failed allocation */
} TdmChart;

/* Draws into @area, and replaces what @self held. */
void tdm_chart_draw (TdmChart *self, const TdmChartSpec *spec, const TdmPaint *paint, TdmRect area);
void tdm_chart_clear (TdmChart *self);

/* Paints over the ruler's labels that a tag at @rect would cut in two. */
void tdm_chart_hide_labels (const TdmChart *self, const TdmPaint *paint, TdmRect rect);

/* The left edge of the pixel in which a tick starts. */
double tdm_chart_get_x (const TdmChart *self, uint64_t ticks);
const TdmBucket *tdm_chart_get_bucket (const TdmChart *self, double x);
/* The time that a click at @x means: that of the state which the column shows. */
uint64_t tdm_chart_get_ticks (const TdmChart *self, double x);
/* The snapshot whose marker is at the point, or -1. */
int tdm_chart_find_marker (const TdmChart *self, double x, double y);

/* The same for a failed allocation's mark. */
int tdm_chart_find_failure (const TdmChart *self, double x, double y);

/* The same for a flag's number. */
int tdm_chart_find_flag (const TdmChart *self, double x, double y);

/* The same picture as an export, as SVG. */
GBytes *tdm_chart_make_svg (const TdmChartSpec *spec, const TdmPalette *palette, int width, int height);
/* Whether the name ends in .png or .svg. */
bool tdm_chart_can_export (const char *path);
/* Draws the chart with a title and a legend. */
bool tdm_chart_export (const TdmChartSpec *spec, const TdmPalette *palette, int width, int height,
                       const char *path, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmChart, tdm_chart_clear)
