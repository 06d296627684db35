/* SPDX-License-Identifier: MIT */

#pragma once

/* The mappings that are live during a replay. */

#include "tdm-ordered-map.h"
#include "tdm-trace.h"

/* One update makes at most this many mappings: itself, and what it leaves of those at its two ends. */
#define TDM_MAPPINGS_PER_UPDATE 3

/* Applies a PAGE_TABLE_UPDATE of the kind update. @live maps start addresses to the trace's mappings.
 * Returns false when out of memory. */
bool tdm_page_table_update (TdmOrderedMap *live, TdmTrace *trace, const uint8_t *token, uint32_t event,
                            TdmInstant now);
