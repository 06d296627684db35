/* SPDX-License-Identifier: MIT */

#pragma once

/* The system information beside the timeline. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_SYSTEM_PANE (tdm_system_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmSystemPane, tdm_system_pane, TDM, SYSTEM_PANE, TdmPane)
