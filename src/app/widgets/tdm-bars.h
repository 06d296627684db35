/* SPDX-License-Identifier: MIT */

#pragma once

/* A small chart of labelled horizontal bars on one scale. Changes grow either way from a middle line,
 * and carry a sign and an arrow as well as a colour. */

#include "tdm-cell.h"
#include "tdm-palette.h"
#include "widgets/tdm-pane.h"

#define TDM_TYPE_BARS (tdm_bars_get_type ())
G_DECLARE_FINAL_TYPE (TdmBars, tdm_bars, TDM, BARS, TdmPane)

/* Removes the bars. The scale reaches at least @limit, which is drawn as a line unless it is 0. */
void tdm_bars_reset (TdmBars *self, uint64_t limit);
/* @label is translated; @value is a count or a size, or a change of one, whose colour is its direction's. */
void tdm_bars_add (TdmBars *self, const char *label, TdmCell value, TdmColor color);
/* Call after the last bar. */
void tdm_bars_finish (TdmBars *self);
/* All three steps: a bar for each of a table's few rows, labelled by its first column. */
void tdm_bars_show_column (TdmBars *self, const TdmTable *table, const char *key);
