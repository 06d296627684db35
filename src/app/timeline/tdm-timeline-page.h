/* SPDX-License-Identifier: MIT */

#pragma once

#include "widgets/tdm-pane.h"

#define TDM_TYPE_TIMELINE_PAGE (tdm_timeline_page_get_type ())
G_DECLARE_FINAL_TYPE (TdmTimelinePage, tdm_timeline_page, TDM, TIMELINE_PAGE, TdmPane)

/* Adds the window's actions that need this page's widgets. */
void tdm_timeline_page_add_actions (TdmTimelinePage *self, GActionMap *actions);
