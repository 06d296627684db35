/* SPDX-License-Identifier: MIT */

#pragma once

/* Why a caching allocator has memory reserved that the program does not use. */

#include "tdm-state.h"

typedef enum
{
  TDM_RESERVE_FRAGMENTS,
  TDM_RESERVE_FREE_SEGMENTS,
  TDM_RESERVE_POOLS,
  TDM_RESERVE_ROUNDING,
  TDM_RESERVE_WAITING, /* counts as bound; the others add up to what is unbound */
  TDM_N_RESERVE_CAUSES
} TdmReserveCause;

extern const TdmWord tdm_reserve_words[TDM_N_RESERVE_CAUSES];

typedef struct
{
  uint64_t sizes[TDM_N_RESERVE_CAUSES];
  uint32_t counts[TDM_N_RESERVE_CAUSES]; /* of blocks, segments or tensors */
} TdmReserve;

TdmReserve tdm_reserve_measure (const TdmState *state);

/* Whether the program has let go of the resource, and another stream has not. */
static inline bool
tdm_state_is_waiting (const TdmState *state, const TdmLiveResource *resource)
{
  return tdm_revisions_get (&state->trace->cache.waiting, resource->id, state->time.ticks, false);
}
