/* SPDX-License-Identifier: MIT */

#pragma once

/* The resource list, under its small charts. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_RESOURCES_PANE (tdm_resources_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmResourcesPane, tdm_resources_pane, TDM, RESOURCES_PANE, TdmPane)
