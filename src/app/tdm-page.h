/* SPDX-License-Identifier: MIT */

#pragma once

/* A page with a slim timeline on top and its panes in a sidebar. Each part is made when first shown. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_PAGE (tdm_page_get_type ())
G_DECLARE_FINAL_TYPE (TdmPage, tdm_page, TDM, PAGE, TdmPane)

GtkWidget *tdm_page_new (TdmPageId id);

/* Whether @focus is the sidebar's row of a pane that no longer shows. */
bool tdm_page_has_stale_focus (GtkWidget *focus);
