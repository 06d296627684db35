/* SPDX-License-Identifier: MIT */

#pragma once

/* Every event in order. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_EVENTS_PANE (tdm_events_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmEventsPane, tdm_events_pane, TDM, EVENTS_PANE, TdmPane)
