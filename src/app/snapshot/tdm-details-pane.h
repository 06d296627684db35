/* SPDX-License-Identifier: MIT */

#pragma once

/* Everything about the session's resource. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_DETAILS_PANE (tdm_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmDetailsPane, tdm_details_pane, TDM, DETAILS_PANE, TdmPane)
