/* SPDX-License-Identifier: MIT */

#pragma once

/* The one menu that filters by heap, usage and size. It offers what the trace has. The user's changes emit
 * "changed". */

#include "tdm-resource-table.h"
#include "widgets/tdm-pane.h"

#define TDM_TYPE_FILTER_BUTTON (tdm_filter_button_get_type ())
G_DECLARE_FINAL_TYPE (TdmFilterButton, tdm_filter_button, TDM, FILTER_BUTTON, TdmPane)

TdmFilter tdm_filter_button_get (TdmFilterButton *self);
