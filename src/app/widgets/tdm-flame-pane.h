/* SPDX-License-Identifier: MIT */

#pragma once

/* Live bytes by call stack as a flame graph. On the Compare page it
 * shows the change between the two cursors. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_FLAME_PANE (tdm_flame_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmFlamePane, tdm_flame_pane, TDM, FLAME_PANE, TdmPane)
