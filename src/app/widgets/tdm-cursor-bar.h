/* SPDX-License-Identifier: MIT */

#pragma once

/* The slim timeline with one cursor, on top of the Snapshot and Events pages. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_CURSOR_BAR (tdm_cursor_bar_get_type ())
G_DECLARE_FINAL_TYPE (TdmCursorBar, tdm_cursor_bar, TDM, CURSOR_BAR, TdmPane)
