/* SPDX-License-Identifier: MIT */

#pragma once

/* Everything odd in the trace by kind, and each kind's events. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_NOTICES_PANE (tdm_notices_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmNoticesPane, tdm_notices_pane, TDM, NOTICES_PANE, TdmPane)
