/* SPDX-License-Identifier: MIT */

#pragma once

/* When a resource lived and when it was used, within its whole trace. A click selects that moment. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_LIFETIME_BAR (tdm_lifetime_bar_get_type ())
G_DECLARE_FINAL_TYPE (TdmLifetimeBar, tdm_lifetime_bar, TDM, LIFETIME_BAR, TdmPane)

/* Of its resource, which it must have. */
void tdm_lifetime_bar_set (TdmLifetimeBar *self, const TdmInspection *inspection);
