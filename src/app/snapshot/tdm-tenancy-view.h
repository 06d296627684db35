/* SPDX-License-Identifier: MIT */

#pragma once

/* The session's allocation over its whole life: addresses against time, a rectangle for each binding.
 * A click moves the cursor there, and a double click opens the resource. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_TENANCY_VIEW (tdm_tenancy_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmTenancyView, tdm_tenancy_view, TDM, TENANCY_VIEW, TdmPane)
