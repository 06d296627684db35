/* SPDX-License-Identifier: MIT */

#pragma once

/* What a recording has gained since it was last read whole: only its totals over time, and its snapshots. It
 * is immutable, and goes with any reading of that recording. */

#include "tdm-trace.h"

/* The totals at one time. */
typedef struct
{
  uint64_t ticks;
  TdmTotals totals;
  int64_t n_objects; /* without memory */
} TdmTailState;

typedef struct
{
  uint64_t end;
  GArray *states;    /* TdmTailState, by time: the highest and the last of every few milliseconds */
  GArray *snapshots; /* all that the program has taken */
} TdmTail;

/* Copies both arrays. */
TdmTail *tdm_tail_new (uint64_t end, GArray *states, const GArray *snapshots);
TdmTail *tdm_tail_ref (const TdmTail *self);
void tdm_tail_unref (TdmTail *self);

/* How many of @states lie at or before @ticks. */
size_t tdm_tail_states_count_up_to (const GArray *states, uint64_t ticks);

/* In the rest, @self may be NULL. */

uint64_t tdm_tail_get_end (const TdmTail *self, const TdmTrace *trace);
/* NULL for a time that @trace answers for. */
const TdmTailState *tdm_tail_get_state (const TdmTail *self, const TdmTrace *trace, uint64_t ticks);
TdmTotals tdm_tail_get_totals (const TdmTail *self, const TdmTrace *trace, uint64_t ticks);
/* Of virtual bytes. */
TdmPeak tdm_tail_get_peak (const TdmTail *self, const TdmTrace *trace);
/* A new list of @snapshots and those that they lack, by time. */
GArray *tdm_tail_complete_snapshots (const TdmTail *self, const GArray *snapshots);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmTail, tdm_tail_unref)
