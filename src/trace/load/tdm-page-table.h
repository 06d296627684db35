/* SPDX-License-Identifier: MIT */

#pragma once

/* Turns page-table updates into the lifetimes of mappings. It shares nothing with the rest of the replay. */

#include "load/tdm-sequence.h"
#include "tdm-ordered-map.h"

/* Its own, and what is left of an older one on either side. */
#define TDM_MAPPINGS_PER_UPDATE 3

typedef struct
{
  TdmMapping *mappings; /* borrowed, with room for TDM_MAPPINGS_PER_UPDATE for each update */
  uint32_t n_mappings;
  TdmOrderedMap live; /* by address */
} TdmPageTable;

/* Applies the updates among @batch's events. Returns false when out of memory. */
bool tdm_page_table_apply (TdmPageTable *self, const uint8_t *tokens, const TdmBatch *batch);
void tdm_page_table_clear (TdmPageTable *self);
