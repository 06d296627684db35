/* SPDX-License-Identifier: MIT */

#pragma once

/* The part of the replay that needs no records, and so can run a batch ahead on another core: merging the
 * streams, numbering the instants, and finding the resource that each driver id means. */

#include "read/tdm-reader.h"

#define TDM_BATCH_EVENTS (1u << 15)

typedef struct
{
  uint64_t token : 48; /* where it lies in the container's tokens */
  TdmTokenType type : 5;
  uint32_t stream : 11; /* its place in the container's streams */
  TdmInstant instant;
  uint32_t resource; /* the one that had the event's driver id just before it, or TDM_NONE */
} TdmBatchEvent;

typedef struct
{
  uint32_t first; /* the number of its first event */
  uint32_t length;
  uint32_t n_page_updates;
  TdmBatchEvent events[TDM_BATCH_EVENTS];
} TdmBatch;

typedef struct
{
  const TdmRmvFile *file;
  TdmClock *clock;
  TdmMerge merge;
  uint32_t all_events;
  /* The live resources, by driver id. Most ids are counters, so each has a slot of its own among the recent
   * ones, until a later id takes that and it moves to the map. */
  TdmIdSlot *recent;
  uint32_t recent_bits;
  TdmIdMap older;
  uint32_t highest_older;
  uint32_t n_events;
  uint32_t n_resources;
} TdmSequence;

/* The sequence drives the builder's clock and fills in the file's bookmarks, which must have their room. */
bool tdm_sequence_init (TdmSequence *self, TdmReader *reader);
void tdm_sequence_clear (TdmSequence *self);
/* Puts the next events in @batch; none at the end. Returns false when out of memory. */
bool tdm_sequence_fill (TdmSequence *self, TdmBatch *batch);
