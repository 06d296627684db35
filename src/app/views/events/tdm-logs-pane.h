/* SPDX-License-Identifier: MIT */

#pragma once

/* The call logs of the two compared recordings, side by side. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_LOGS_PANE (tdm_logs_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmLogsPane, tdm_logs_pane, TDM, LOGS_PANE, TdmPane)
