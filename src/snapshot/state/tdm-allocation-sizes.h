/* SPDX-License-Identifier: MIT */

#pragma once

/* How large a state's allocations are. */

#include "tdm-state.h"
#include "tdm-table.h"

/* All 0 if there is none. */
typedef struct
{
  uint64_t smallest;
  uint64_t mean;
  uint64_t largest;
} TdmSizeSpread;

TdmSizeSpread tdm_state_get_size_spread (const TdmState *self, TdmHeap heap);
/* A row for each class of size, with the "count" of allocations in it; or with @base, its change. */
TdmTable *tdm_size_class_table_new (const TdmState *state, const TdmState *base);
