/* SPDX-License-Identifier: MIT */

#pragma once

/* A range of addresses. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  uint64_t base;
  uint64_t size;
} TdmRange;

static inline uint64_t
tdm_range_end (TdmRange range)
{
  return range.base + range.size;
}

/* The common part; its size is 0 if there is none. */
static inline TdmRange
tdm_range_intersect (TdmRange a, TdmRange b)
{
  uint64_t base = MAX (a.base, b.base);
  uint64_t end = MIN (tdm_range_end (a), tdm_range_end (b));

  return (TdmRange){ .base = base, .size = end > base ? end - base : 0 };
}

static inline bool
tdm_range_contains (TdmRange range, uint64_t address)
{
  return address - range.base < range.size;
}
