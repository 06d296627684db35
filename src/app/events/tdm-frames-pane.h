/* SPDX-License-Identifier: MIT */

#pragma once

/* The tree of frames and their work, above the queue labels of the selected row. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_FRAMES_PANE (tdm_frames_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmFramesPane, tdm_frames_pane, TDM, FRAMES_PANE, TdmPane)
