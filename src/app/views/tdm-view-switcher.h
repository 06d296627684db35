/* SPDX-License-Identifier: MIT */

#pragma once

/* A button for each view of the page that shows or, with "of-modes", for each mode of its view. It offers
 * only what suits the trace, and nothing where there is no choice. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_VIEW_SWITCHER (tdm_view_switcher_get_type ())
G_DECLARE_FINAL_TYPE (TdmViewSwitcher, tdm_view_switcher, TDM, VIEW_SWITCHER, TdmPane)
