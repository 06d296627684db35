/* SPDX-License-Identifier: MIT */

#include "tdm-palette.h"

#include "describe/tdm-notice.h"

/* Mostly the GNOME palette. Red is kept for what is wrong. */
static const TdmPalette light = {
  .background = 0xffffff,
  .text = 0x2e2e32,
  .accent = 0x1c71d8,
  .warning = 0xc01c28,
  .increase = 0xc64600,
  .decrease = 0x1a5fb4,
  .dim_alpha = 0.7,
  .line_alpha = 0.3,
  .grid_alpha = 0.1,
  .neutral = 0xdeddda,
  .heaps = { 0x1a5fb4, 0x7fb2ee, 0xe66100, 0xc0bfbc },
  .activities = { 0x1a7f74, 0xf6d32d, 0xc64600, 0x9a9996 },
  .usages = { 0x613583, 0xdc8add, 0x865e3c, 0xf6d32d, 0x5e5c64, 0xffa348, 0xa1307f, 0x62a0ea, 0x14635b,
              0x57d389, 0x9a9996, 0x77767b },
};

static const TdmPalette dark = {
  .background = 0x1e1e1e,
  .text = 0xf2f2f2,
  .accent = 0x78aeed,
  .warning = 0xff7b63,
  .increase = 0xffa348,
  .decrease = 0x78aeed,
  .dim_alpha = 0.7,
  .line_alpha = 0.3,
  .grid_alpha = 0.1,
  .neutral = 0x45434a,
  .heaps = { 0x1c64c0, 0x7fb2ee, 0xe66100, 0x5e5c64 },
  .activities = { 0x1a7f74, 0xf6d32d, 0xe66100, 0x9a9996 },
  .usages = { 0x813d9c, 0xdc8add, 0x986a44, 0xf6d32d, 0x77767b, 0xffa348, 0xb83d94, 0x62a0ea, 0x1a7f74,
              0x57d389, 0x9a9996, 0x77767b },
};

const TdmPalette *
tdm_palette_get (bool is_dark)
{
  return is_dark ? &dark : &light;
}

void
tdm_palette_heighten (TdmPalette *self)
{
  bool is_dark = self->background == dark.background;

  self->text = is_dark ? 0xffffff : 0x000000;
  self->neutral = is_dark ? 0x6c6a72 : 0xb0afac;
  self->heaps[TDM_HEAP_UNSPECIFIED] = is_dark ? 0xb0afac : 0x6c6a72;
  self->dim_alpha = 1;
  self->line_alpha = 0.7;
  self->grid_alpha = 0.35;
}

TdmColor
tdm_palette_get_series (const TdmPalette *self, const TdmSeries *series)
{
  switch (series->kind)
    {
    case TDM_SERIES_OF_HEAP:
      return self->heaps[series->number];
    case TDM_SERIES_OF_USAGE:
      return self->usages[series->number];
    case TDM_SERIES_OF_ACTIVITY:
      return self->activities[series->number];
    case TDM_SERIES_OF_GROUP:
      if (self->stacked_groups[series->number] != 0)
        return self->stacked_groups[series->number];
      return tdm_palette_get_category (self, series->number);
    case TDM_SERIES_OF_OTHERS:
      return self->usages[TDM_USAGE_HEAP];
    default:
      return self->neutral;
    }
}

void
tdm_palette_set_series (TdmPalette *self, const char *key, TdmColor color)
{
  int heap = tdm_words_find (tdm_heap_words, TDM_N_HEAPS, key);
  int usage = tdm_words_find (tdm_usage_words, TDM_N_USAGES, key);

  if (heap >= 0)
    self->heaps[heap] = color;
  else if (usage >= 0)
    self->usages[usage] = color;
}

TdmColor
tdm_palette_get_category (const TdmPalette *self, size_t index)
{
  /* Dark and light in turn. */
  static const TdmColor colors[TDM_STACKED_GROUPS] = { 0x1c71d8, 0xffa348, 0x1a7f74, 0xdc8add,
                                                       0xb83d94, 0x8ff0a4, 0x813d9c, 0xf6d32d,
                                                       0x986a44, 0x99c1f1, 0x5a8a1e, 0xf7a8a0 };

  return colors[index % G_N_ELEMENTS (colors)];
}

TdmColor
tdm_palette_get_severity (const TdmPalette *self, TdmSeverity severity)
{
  if (severity == TDM_SEVERITY_ERROR)
    return self->warning;
  return severity == TDM_SEVERITY_WARNING ? self->increase : self->accent;
}

TdmColor
tdm_palette_get_ramp (double share)
{
  const TdmColor pale = 0xcfe2f9;
  const TdmColor deep = 0x15488a;
  TdmColor mixed = 0;

  for (unsigned shift = 0; shift < 24; shift += 8)
    mixed |= (TdmColor) ((pale >> shift & 0xff) * (1 - share) + (deep >> shift & 0xff) * share) << shift;
  return mixed;
}

TdmColor
tdm_color_get_contrast (TdmColor background)
{
  unsigned luma = 299 * (background >> 16) + 587 * (background >> 8 & 0xff) + 114 * (background & 0xff);

  return luma > 135000 ? 0x000000 : 0xffffff;
}
