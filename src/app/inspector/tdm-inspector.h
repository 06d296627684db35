/* SPDX-License-Identifier: MIT */

#pragma once

/* The panel at the side, which shows the session's target whatever the view is. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_INSPECTOR (tdm_inspector_get_type ())
G_DECLARE_FINAL_TYPE (TdmInspector, tdm_inspector, TDM, INSPECTOR, TdmPane)

/* Puts what it shows on the clipboard. */
void tdm_inspector_copy (TdmInspector *self);
