/* SPDX-License-Identifier: MIT */

#pragma once

/* Puts a ledger's changes in order, by a counting sort on their instant: they are entered once to count them,
 * and again to place them. Each thread enters its own slices of the records. */

#include <gio/gio.h>

#include "index/tdm-ledger.h"
#include "tdm-span-index.h"

#define TDM_LEDGER_WRITER_QUEUE 128

/* Lifetimes end all over the ledger. Changes wait in a queue, so that their cache misses overlap. */
typedef struct
{
  size_t slice;
  size_t n_slices;
  uint32_t *places;   /* for each instant: how many changes it has, then where its next one goes */
  TdmChange *changes; /* NULL while counting */
  size_t n_counted;
  size_t n_queued;
  TdmInstant instants[TDM_LEDGER_WRITER_QUEUE];
  TdmChange queue[TDM_LEDGER_WRITER_QUEUE];
} TdmLedgerWriter;

/* A run of records. */
typedef struct
{
  size_t first;
  size_t end;
} TdmRecordRange;

/* Enters the writer's slice of each array. Slices are from about one time, so they share what is cached. */
typedef void (*TdmEnterFunc) (TdmLedgerWriter *writer, const void *data);

/* Fills all but the totals and the peak of a ledger that has its instants. Returns false when out of memory,
 * and true half done after a cancel. */
bool tdm_ledger_fill (TdmLedger *ledger, TdmEnterFunc enter, const void *data, GCancellable *cancellable);

void tdm_ledger_writer_flush (TdmLedgerWriter *self);

static inline TdmRecordRange
tdm_ledger_writer_get_slice (const TdmLedgerWriter *self, size_t length)
{
  return (TdmRecordRange){ .first = length * self->slice / self->n_slices,
                           .end = length * (self->slice + 1) / self->n_slices };
}

G_ALWAYS_INLINE static inline void
tdm_ledger_writer_enter (TdmLedgerWriter *self, TdmInstant instant, TdmChange change)
{
  if (instant == TDM_NEVER)
    return;
  __builtin_prefetch (&self->places[instant]);
  self->instants[self->n_queued] = instant;
  self->queue[self->n_queued++] = change;
  if (self->n_queued == TDM_LEDGER_WRITER_QUEUE)
    tdm_ledger_writer_flush (self);
}

static inline TdmChange
tdm_change_negate (TdmChange change)
{
  return (TdmChange){
    .account = change.account,
    .heap = change.heap,
    .count = -change.count,
    .placed = -change.placed,
    .bytes = -change.bytes,
  };
}

/* A lifetime changes some totals when it starts, and takes that back when it ends. */
G_ALWAYS_INLINE static inline void
tdm_ledger_writer_enter_span (TdmLedgerWriter *self, TdmSpan span, TdmChange change)
{
  if (span.from >= span.to)
    return;
  tdm_ledger_writer_enter (self, span.from, change);
  tdm_ledger_writer_enter (self, span.to, tdm_change_negate (change));
}
