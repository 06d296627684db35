/* SPDX-License-Identifier: MIT */

#pragma once

/* The leak finder: the resources of the base, of the diff, and of both. */

#include "widgets/tdm-pane.h"

#define TDM_TYPE_LEAKS_PANE (tdm_leaks_pane_get_type ())
G_DECLARE_FINAL_TYPE (TdmLeaksPane, tdm_leaks_pane, TDM, LEAKS_PANE, TdmPane)
