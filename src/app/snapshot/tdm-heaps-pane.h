/* SPDX-License-Identifier: MIT */

#pragma once

/* The heap overview. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_HEAPS_PANE (tdm_heaps_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmHeapsPane, tdm_heaps_pane, TDM, HEAPS_PANE, TdmPane)
