/* SPDX-License-Identifier: MIT */

#pragma once

/* The moments that the timeline marks: snapshots, failed allocations, the peak, and both ends. */

#include "tdm-trace.h"

/* The nearest one before (-1) or after (+1) @ticks. */
uint64_t tdm_find_mark (const TdmTrace *trace, const GArray *snapshots, uint64_t ticks, int direction);
