/* SPDX-License-Identifier: MIT */

#pragma once

/* Shows where one side of the selection is, and offers the snapshots and the trace's landmarks to put it on.
 */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_MOMENT_BUTTON (tdm_moment_button_get_type ())
G_DECLARE_FINAL_TYPE (TdmMomentButton, tdm_moment_button, TDM, MOMENT_BUTTON, TdmPane)

void tdm_moment_button_set_side (TdmMomentButton *self, TdmSide side);
