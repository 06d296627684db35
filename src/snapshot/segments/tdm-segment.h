/* SPDX-License-Identifier: MIT */

#pragma once

/* The physical layout of one heap at one time. It is immutable. */

#include "tdm-facts.h"
#include "tdm-state.h"
#include "tdm-table.h"

typedef enum
{
  TDM_BLOCK_ALLOCATED,
  TDM_BLOCK_MARKED,
  TDM_BLOCK_FREE,
  TDM_N_BLOCK_STATES
} TdmBlockState;

/* What the segment's latest event did to a block. */
typedef enum
{
  TDM_BLOCK_UNCHANGED,
  TDM_BLOCK_PAGED_IN,
  TDM_BLOCK_DISCARDED,
  TDM_BLOCK_NEWLY_MARKED,
} TdmBlockChange;

typedef struct
{
  TdmRange range; /* from the segment's start */
  TdmBlockState state;
  TdmBlockChange change;
  bool freed;          /* why it is marked, if not by an eviction */
  uint64_t address;    /* virtual; of a discarded block, what it was */
  uint32_t allocation; /* its id, or TDM_NONE */
  uint32_t process_id;
} TdmBlock;

/* The times at which a heap's layout may change. It is immutable. */
typedef struct
{
  TdmHeap heap;
  bool physical;       /* false where the trace has no physical addresses, and allocations are laid out */
  GArray *ticks;       /* uint64_t, ascending */
  uint32_t n_instants; /* of the trace, which may since have grown */
} TdmSegmentEvents;

TdmSegmentEvents *tdm_segment_events_new (const TdmTrace *trace, TdmHeap heap);
TdmSegmentEvents *tdm_segment_events_ref (const TdmSegmentEvents *self);
void tdm_segment_events_unref (TdmSegmentEvents *self);
/* The nearest event before (-1) or after (+1) @ticks. Returns false if there is none. */
bool tdm_segment_events_step (const TdmSegmentEvents *self, uint64_t ticks, int direction, uint64_t *found);

typedef struct
{
  TdmState *state;
  TdmHeap heap;
  bool physical;
  uint64_t size; /* the heap's; for laid-out allocations, their sum if that is more */
  uint64_t bytes[TDM_N_BLOCK_STATES];
  uint64_t largest_free;
  uint64_t largest_free_or_marked;
  GArray *blocks;    /* TdmBlock, ascending, without gaps */
  uint64_t *reaches; /* for each of the state's members, the highest end in its allocation up to it */
} TdmSegment;

extern const TdmWord tdm_block_state_words[TDM_N_BLOCK_STATES];

TdmSegment *tdm_segment_new (const TdmState *state, const TdmSegmentEvents *events);
TdmSegment *tdm_segment_ref (const TdmSegment *self);
void tdm_segment_unref (TdmSegment *self);
/* Like tdm_segment_events_step(), but passes over events that leave every block as it was, such as
 * the free of what is already paged out. It lays the heap out for each, so call it from a worker. */
bool tdm_segment_find_change (const TdmTrace *trace, const TdmSegmentEvents *events, uint64_t ticks,
                              int direction, GCancellable *cancellable, uint64_t *found);

/* The place in @heaps of the one worth looking at: the fuller video heap, else the first that is in use.
 * TDM_NONE if all are empty. */
uint32_t tdm_segment_choose_heap (const TdmTotals *totals, const TdmHeap *heaps, size_t n_heaps);

/* tdm-segment-table.c */
TdmFacts *tdm_segment_get_facts (const TdmSegment *self);
/* Row n is block n; its identity is its offset. */
TdmTable *tdm_segment_table_new (const TdmSegment *segment);
const TdmSegment *tdm_segment_table_get_segment (const TdmTable *table);
/* The resource that has the most bytes in the block, or NULL. */
const TdmLiveResource *tdm_segment_find_resource (const TdmSegment *self, const TdmBlock *block);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmSegmentEvents, tdm_segment_events_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmSegment, tdm_segment_unref)
