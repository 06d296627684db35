/* SPDX-License-Identifier: MIT */

#pragma once

/* The call logs of two recordings, side by side. It is immutable.
 *
 * Calls are paired in order, and with them the objects that they mention. A pair is the same if its calls
 * have the same name, result and values and mention paired objects, so one extra object does not make every
 * later id a difference. Handles, times, threads and stacks play no part. */

#include "tdm-trace.h"

typedef enum
{
  TDM_CALL_SAME,
  TDM_CALL_CHANGED,
  TDM_CALL_ONLY_IN_BASE,
  TDM_CALL_ONLY_IN_DIFF,
} TdmCallDifference;

typedef struct
{
  uint32_t calls[2]; /* the base's and the diff's; one may be TDM_NONE */
  TdmCallDifference difference;
} TdmCallPair;

typedef struct
{
  TdmTrace *traces[2];
  GArray *pairs;         /* TdmCallPair */
  GArray *differences;   /* the places (uint32_t) of those that are not the same */
  uint32_t *partners[2]; /* each object's in the other trace, or TDM_NONE */
} TdmAlignment;

/* Incomplete if cancelled. */
TdmAlignment *tdm_alignment_new (const TdmTrace *base, const TdmTrace *diff, GCancellable *cancellable);
TdmAlignment *tdm_alignment_ref (const TdmAlignment *self);
void tdm_alignment_unref (TdmAlignment *self);

static inline const TdmCallPair *
tdm_alignment_get (const TdmAlignment *self, uint32_t place)
{
  return &g_array_index (self->pairs, TdmCallPair, place);
}

/* The names of what differs in a pair that has both calls, with commas between; none if it is the same. */
void tdm_alignment_append_changes (const TdmAlignment *self, const TdmCallPair *pair, GString *out);
/* The nearest difference before (-1) or after (+1) a place, or TDM_NONE. After TDM_NONE comes the first. */
uint32_t tdm_alignment_step (const TdmAlignment *self, uint32_t place, int direction);

/* tdm-alignment-table.c. A row's identity is its place. */
TdmTable *tdm_alignment_table_new (const TdmAlignment *alignment, bool differences_only);
const TdmAlignment *tdm_alignment_table_get_alignment (const TdmTable *table);
/* A sentence on how much differs, and where first. */
char *tdm_alignment_summarize (const TdmAlignment *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmAlignment, tdm_alignment_unref)
