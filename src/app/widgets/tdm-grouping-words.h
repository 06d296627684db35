/* SPDX-License-Identifier: MIT */

#pragma once

/* The groupings as a TdmChoice offers them. Word n is TdmGrouping n, and the last is for none. */

#include "groups/tdm-grouping.h"

#define TDM_UNGROUPED TDM_N_GROUPINGS

extern const TdmWord tdm_grouping_choices[TDM_N_GROUPINGS + 1];
