/* SPDX-License-Identifier: MIT */

#pragma once

/* Every change to every total, in order of time, with the totals written out at regular intervals.
 * The state and the timeline both read it, which is why they agree to the byte. */

#include "describe/tdm-heaps.h"
#include "describe/tdm-usages.h"
#include "tdm-memory.h"
#include "tdm-span-index.h"

/* Signed, so that a difference has the type of a total. */
typedef struct
{
  struct
  {
    int64_t requested;
    int64_t bound;
    int64_t committed;
    int64_t allocations;
    int64_t resources;
  } heaps[TDM_N_HEAPS];
  struct
  {
    int64_t count;
    int64_t bytes;
  } usages[TDM_N_USAGES + 1];
} TdmTotals;

/* The totals of all heaps and usages together. */
typedef struct
{
  int64_t allocations;
  int64_t resources;
  int64_t own_resources; /* without the heap resources that lie under them */
  int64_t virtual;
  int64_t bound;
  int64_t unbound;
} TdmSums;

TdmSums tdm_totals_sum (const TdmTotals *self);
TdmTotals tdm_totals_subtract (const TdmTotals *self, const TdmTotals *base);

/* What a change applies to: a usage, or one of these. */
enum
{
  TDM_ACCOUNT_REQUESTED = TDM_N_USAGES + 1,
  TDM_ACCOUNT_COMMITTED,
  TDM_N_ACCOUNTS
};

typedef struct
{
  uint64_t account : 8;
  uint64_t heap : 4;
  int64_t count : 2;  /* of the usage's resources, or of the heap's allocations */
  int64_t placed : 2; /* of the resources bound in the heap */
  int64_t bytes : 48;
} TdmChange;

/* The highest that a figure gets, and when. */
typedef struct
{
  int64_t bytes;
  uint64_t ticks;
} TdmPeak;

/* Bit n is TdmHeap n. */
#define TDM_ALL_HEAPS ((1u << TDM_N_HEAPS) - 1)

typedef enum
{
  TDM_PEAK_OF_REQUESTED,
  TDM_PEAK_OF_BOUND,
} TdmPeakKind;

#define TDM_LEDGER_BLOCK 64
#define TDM_TOTALS_INTERVAL 128

/* A change has no time of its own. Every instant has at least one, if only an empty one, so counting the ends
 * of instants from the start of a block gives it. */
typedef struct
{
  const uint64_t *instants; /* the trace's */
  uint32_t n_instants;
  TdmChange *changes;
  size_t length;
  size_t n_blocks;
  uint64_t *ends;             /* for each block, a bit for each change that is the last of its instant */
  TdmInstant *block_instants; /* of each block's first change */
  uint64_t *block_ticks;      /* the same */
  TdmTotals *totals;          /* before every TDM_TOTALS_INTERVAL-th change */
  TdmPeak peak;               /* of virtual bytes */
  TdmPeak bound_peak;
} TdmLedger;

/* Derives the totals and the peaks. */
bool tdm_ledger_seal (TdmLedger *self);
void tdm_ledger_clear (TdmLedger *self);

/* The block that holds the first change after @ticks. */
size_t tdm_ledger_find_block (const TdmLedger *self, uint64_t ticks);
/* How many changes lie at or before @ticks. */
size_t tdm_ledger_count_up_to (const TdmLedger *self, uint64_t ticks);
/* The same, given the block. */
size_t tdm_ledger_count_in_block (const TdmLedger *self, size_t block, uint64_t ticks);
/* The time of the last of the first @position changes, or 0. */
uint64_t tdm_ledger_get_ticks (const TdmLedger *self, size_t position);
/* The totals after the first @position changes. */
TdmTotals tdm_ledger_get_totals (const TdmLedger *self, size_t position);
TdmTotals tdm_ledger_get_totals_at (const TdmLedger *self, uint64_t ticks);

/* The peak of those @heaps from @from to @to, both included. Of the times at which requested bytes are
 * highest it is the earliest with the most bound bytes, so that the resource which caused it is bound. */
TdmPeak tdm_ledger_find_peak (const TdmLedger *self, TdmPeakKind kind, uint32_t heaps, uint64_t from,
                              uint64_t to);

/* Whether a state exists after this change: there is none between changes that share a time. */
static inline bool
tdm_ledger_ends_instant (const TdmLedger *self, size_t change)
{
  return self->ends[change / TDM_LEDGER_BLOCK] >> change % TDM_LEDGER_BLOCK & 1;
}
