/* SPDX-License-Identifier: MIT */

#pragma once

#include <gio/gio.h>

#include "index/tdm-span-index.h"
#include "tdm-memory.h"
#include "tdm-range.h"

/* Shares out the bytes of overlapping ranges over time. Each byte goes to the lowest level that covers it. */

#define TDM_MAX_OVERLAP_LEVELS 160

typedef struct
{
  TdmRange range;
  TdmSpan span;
  uint32_t level;
} TdmLiveRange;

/* A change in the bytes that the levels with one tag have, in one allocation. */
typedef struct
{
  TdmInstant instant;
  uint32_t allocation;
  int64_t bytes : 56;
  uint32_t tag : 8;
} TdmAliasChange;

typedef struct
{
  uint32_t allocation;
  const TdmLiveRange *ranges; /* in order of their start; at least one */
  size_t n_ranges;
  uint8_t tags[TDM_MAX_OVERLAP_LEVELS];
  size_t n_levels;
} TdmOverlaps;

/* Appends to @changes (TdmAliasChange). Returns false when out of memory, and true half done after a cancel.
 */
bool tdm_overlaps_resolve (const TdmOverlaps *self, TdmVector *changes, GCancellable *cancellable);
