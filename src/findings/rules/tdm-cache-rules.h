/* SPDX-License-Identifier: MIT */

#pragma once

/* What idle memory and churn mean for a caching allocator. */

#include "rules/tdm-analysis.h"

void tdm_find_unused_reserve (TdmAnalysis *self);
void tdm_find_flushes (TdmAnalysis *self);
