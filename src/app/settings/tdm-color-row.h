/* SPDX-License-Identifier: MIT */

#pragma once

/* The colour of one series, to choose or to reset. */

#include <adwaita.h>

#include "tdm-series.h"

#define TDM_TYPE_COLOR_ROW (tdm_color_row_get_type ())
G_DECLARE_FINAL_TYPE (TdmColorRow, tdm_color_row, TDM, COLOR_ROW, AdwActionRow)

GtkWidget *tdm_color_row_new (TdmMode mode, size_t series);
