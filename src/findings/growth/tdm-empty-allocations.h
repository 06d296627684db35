/* SPDX-License-Identifier: MIT */

#pragma once

/* The allocations that end empty: memory that outlives whatever was bound in it. */

#include "tdm-lifetimes.h"
#include "time/tdm-rounds.h"

/* Those of one heap and one call site. Both arrays have a TdmLifetime for each, in order of its start. */
typedef struct
{
  GArray *since_made;
  GArray *since_emptied;
} TdmEmptyAllocations;

/* An array of TdmEmptyAllocations, as things stand at the instant @last. */
GPtrArray *tdm_list_empty_allocations (const TdmTrace *trace, const TdmRounds *rounds, TdmInstant last);
