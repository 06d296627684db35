/* SPDX-License-Identifier: MIT */

#pragma once

/* How many bytes a changing set of ranges covers, at each of a few priorities: a segment tree over the
 * ranges' edges. An update costs the logarithm of their number, however deeply they nest. */

#include "tdm-memory.h"

typedef struct
{
  size_t leaves; /* a power of two */
  size_t levels;
  uint64_t *widths;  /* of each node */
  uint32_t *counts;  /* for each node and level: ranges of that level or a lower number over all of it */
  uint64_t *covered; /* for each node and level: bytes of it that such ranges cover */
} TdmCoverage;

/* @edges ascend. Returns false when out of memory; @self must be cleared either way. */
bool tdm_coverage_init (TdmCoverage *self, const uint64_t *edges, size_t n_edges, size_t levels);
void tdm_coverage_clear (TdmCoverage *self);
/* Adds (+1) or removes (-1) the range between two edges, given by their places. Level 0 wins. */
void tdm_coverage_update (TdmCoverage *self, size_t first, size_t last, size_t level, int change);

/* The bytes that ranges of this level cover and none of a higher priority does. */
static inline uint64_t
tdm_coverage_get (const TdmCoverage *self, size_t level)
{
  const uint64_t *root = self->covered + self->levels;

  return root[level] - (level > 0 ? root[level - 1] : 0);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmCoverage, tdm_coverage_clear)
