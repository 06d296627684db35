/* SPDX-License-Identifier: MIT */

#pragma once

/* Chooses the session's timeline mode. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_MODE_CHOOSER (tdm_mode_chooser_get_type ())
G_DECLARE_FINAL_TYPE (TdmModeChooser, tdm_mode_chooser, TDM, MODE_CHOOSER, TdmPane)
