/* SPDX-License-Identifier: MIT */

#pragma once

/* Reads the streams as one row of events, in order of time. The streams have been scanned, so every
 * token in them is whole and known. */

#include "container/tdm-container.h"

/* One stream, stopped at its next event. */
typedef struct
{
  const uint8_t *token;
  const uint8_t *end;
  uint64_t clock;  /* in units */
  uint64_t latest; /* the highest that the clock has been */
  uint32_t stream; /* its place in the container's streams */
  bool narrow;     /* older than version 1.6 */
} TdmLane;

typedef struct
{
  TdmLane *lanes; /* a binary heap: the first holds the current event */
  uint32_t n_lanes;
} TdmMerge;

/* @self->lanes must have room for every stream. */
void tdm_merge_start (TdmMerge *self, const TdmContainer *container);
void tdm_merge_reorder (TdmMerge *self, uint32_t from);

/* Applies time tokens up to the next event. Returns false at the end of the stream. */
static inline bool
tdm_lane_settle (TdmLane *lane)
{
  while (lane->token < lane->end)
    {
      const uint8_t *token = lane->token;
      TdmTokenType type = tdm_token_type (token);

      lane->clock = type == TDM_TOKEN_TIMESTAMP ? tdm_field_get (token, TDM_TIMESTAMP_UNITS)
                                                : lane->clock + tdm_token_delta (token);
      lane->latest = MAX (lane->latest, lane->clock);
      if (type != TDM_TOKEN_TIME_DELTA && type != TDM_TOKEN_TIMESTAMP)
        return true;
      lane->token += tdm_token_length (token, false);
    }
  return false;
}

static inline bool
tdm_lane_precedes (const TdmLane *a, const TdmLane *b)
{
  return a->latest < b->latest || (a->latest == b->latest && a->stream < b->stream);
}

/* Moves to the next event. There are no lanes left after the last one. */
static inline void
tdm_merge_advance (TdmMerge *self)
{
  TdmLane *first = self->lanes;

  first->token += tdm_token_length (first->token, first->narrow);
  if (!tdm_lane_settle (first))
    *first = self->lanes[--self->n_lanes];
  if (self->n_lanes > 2 || (self->n_lanes == 2 && tdm_lane_precedes (first + 1, first)))
    tdm_merge_reorder (self, 0);
}

/* The addresses of a bind or a page table update. */
static inline TdmRange
tdm_token_get_range (const uint8_t *token)
{
  if (tdm_token_type (token) == TDM_TOKEN_RESOURCE_BIND)
    return (TdmRange){ .base = tdm_field_get (token, TDM_BIND_ADDRESS),
                       .size = tdm_field_get (token, TDM_BIND_SIZE) };
  return (TdmRange){ .base = tdm_field_get (token, TDM_PAGES_VIRTUAL) * TDM_PAGE_BYTES,
                     .size = tdm_token_pages_bytes (token) };
}

static inline TdmRange
tdm_token_get_allocated_range (const uint8_t *token)
{
  return (TdmRange){ .base = tdm_field_get (token, TDM_ALLOCATE_ADDRESS),
                     .size = (tdm_field_get (token, TDM_ALLOCATE_PAGES_LESS_ONE) + 1) * TDM_PAGE_BYTES };
}

/* The one that an allocation prefers. */
static inline TdmHeap
tdm_token_get_heap (const uint8_t *token, uint32_t version)
{
  if (version >= TDM_VERSION_1_6 && tdm_field_get (token, TDM_ALLOCATE_N_PREFERENCES) == 0)
    return TDM_HEAP_UNSPECIFIED;
  return MIN (tdm_field_get (token, TDM_ALLOCATE_HEAP), TDM_HEAP_HOST);
}
