/* SPDX-License-Identifier: MIT */

#pragma once

/* The resource overview: a breakdown as a tree and as a treemap, which select each other. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_OVERVIEW_PANE (tdm_overview_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmOverviewPane, tdm_overview_pane, TDM, OVERVIEW_PANE, TdmPane)
