/* SPDX-License-Identifier: MIT */

#pragma once

/* The colours of every view. Neighbours in a stack differ in lightness as well as hue. */

#include "describe/tdm-notice.h"
#include "tdm-series.h"

/* 0xRRGGBB */
typedef uint32_t TdmColor;

typedef struct
{
  TdmColor background;
  TdmColor text;
  TdmColor accent;
  TdmColor warning;
  TdmColor increase;
  TdmColor decrease;
  TdmColor neutral; /* unbound bytes, and whatever else is nothing in particular */
  TdmColor heaps[TDM_N_HEAPS];
  TdmColor usages[TDM_USAGE_OBJECT + 1];
  TdmColor activities[TDM_N_ACTIVITIES];
  /* Optional: of the groups in a stacking, by their place. Where one is 0, it is that category. */
  TdmColor stacked_groups[TDM_STACKED_GROUPS];
  /* How strongly to draw in the text's colour. */
  double dim_alpha;
  double line_alpha;
  double grid_alpha;
} TdmPalette;

const TdmPalette *tdm_palette_get (bool dark);
/* For the desktop's high contrast setting. */
void tdm_palette_heighten (TdmPalette *self);
TdmColor tdm_palette_get_series (const TdmPalette *self, const TdmSeries *series);
/* @key is a heap's or a usage's; any other changes nothing. */
void tdm_palette_set_series (TdmPalette *self, const char *key, TdmColor color);
/* For things without a colour of their own; repeats after a while. */
TdmColor tdm_palette_get_category (const TdmPalette *self, size_t index);
TdmColor tdm_palette_get_severity (const TdmPalette *self, TdmSeverity severity);
/* From pale at 0 to deep at 1. */
TdmColor tdm_palette_get_ramp (double share);
/* Black or white, whichever reads better on @background. */
TdmColor tdm_color_get_contrast (TdmColor background);
