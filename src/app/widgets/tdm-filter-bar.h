/* SPDX-License-Identifier: MIT */

#pragma once

/* Filters by heap, usage and size. The user's changes emit "changed". */

#include <gtk/gtk.h>

#include "tdm-resource-table.h"

#define TDM_TYPE_FILTER_BAR (tdm_filter_bar_get_type ())
G_DECLARE_FINAL_TYPE (TdmFilterBar, tdm_filter_bar, TDM, FILTER_BAR, GtkBox)

/* Adds a choice to the usages, such as heap resources or unbound ranges. */
void tdm_filter_bar_add_usage (TdmFilterBar *self, const TdmWord *word, unsigned bit, bool shown);
TdmFilter tdm_filter_bar_get (TdmFilterBar *self);
