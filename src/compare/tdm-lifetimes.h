/* SPDX-License-Identifier: MIT */

#pragma once

/* A set of things as a plain array of their lifetimes, and how much it holds as time goes by. */

#include "index/tdm-span-index.h"
#include "tdm-sort.h"

/* The findings hold one for each resource of a trace, so it has no padding. */
typedef struct __attribute__ ((packed, aligned (4)))
{
  TdmSpan span; /* never empty */
  uint64_t size;
  uint32_t id;
} TdmLifetime;

typedef struct
{
  int64_t count;
  int64_t bytes;
} TdmAmount;

/* Visits each start and end in order of time. The order within one instant is not known. One end there is
 * taken for a replacement, and follows the starts. Several are taken for an unload, and come first. */
typedef struct
{
  TdmInstant instant;
  TdmAmount held;           /* after this change */
  const TdmLifetime *ended; /* NULL at a start */

  const GArray *lifetimes;
  TdmInstant last;
  guint next_start;
  TdmPair *ends; /* owned: instants, with places in @lifetimes */
  guint n_ends;
  guint next_end;
} TdmSweep;

/* @lifetimes (TdmLifetime) are in order of their start, and outlive the sweep. It stops after @last. */
TdmSweep tdm_sweep_new (const GArray *lifetimes, TdmInstant last);
/* False when there are no more changes. */
bool tdm_sweep_next (TdmSweep *self);
void tdm_sweep_clear (TdmSweep *self);

/* The highest count and the highest bytes up to @last. *@instant, if given, is when it is largest. */
TdmAmount tdm_lifetimes_find_highest (const GArray *lifetimes, TdmInstant last, TdmInstant *instant);

static inline TdmAmount
tdm_amount_subtract (TdmAmount self, TdmAmount other)
{
  return (TdmAmount){ .count = self.count - other.count, .bytes = self.bytes - other.bytes };
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmSweep, tdm_sweep_clear)
