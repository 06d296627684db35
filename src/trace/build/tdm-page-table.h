/* SPDX-License-Identifier: MIT */

#pragma once

/* Turns page-table updates into the lifetimes of mappings. It shares nothing with the rest of the builder. */

#include "tdm-ordered-map.h"
#include "tdm-records.h"

/* Its own, and what is left of an older one on either side. */
#define TDM_MAPPINGS_PER_UPDATE 3

typedef struct
{
  TdmMapping *mappings; /* borrowed, with room for TDM_MAPPINGS_PER_UPDATE for each update */
  uint32_t n_mappings;
  TdmOrderedMap live; /* by address */
} TdmPageTable;

/* Maps or unmaps @mapping's range at the start of its life. Returns false when out of memory. */
bool tdm_page_table_update (TdmPageTable *self, TdmMapping mapping, bool unmap);
void tdm_page_table_clear (TdmPageTable *self);
