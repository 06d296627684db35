/* SPDX-License-Identifier: MIT */

#include "load/tdm-coverage.h"

/* Node 1 is the root, and node n has the children 2n and 2n + 1. */

bool
tdm_coverage_init (TdmCoverage *self, const uint64_t *edges, size_t n_edges, size_t levels)
{
  size_t leaves = (size_t) 1 << g_bit_storage (n_edges - 1);

  *self = (TdmCoverage){
    .leaves = leaves,
    .levels = levels,
    .widths = tdm_try_new (uint64_t, 2 * leaves),
    .counts = tdm_try_new (uint32_t, 2 * leaves * levels),
    .covered = tdm_try_new (uint64_t, 2 * leaves * levels),
  };
  if (self->widths == NULL || self->counts == NULL || self->covered == NULL)
    return false;

  for (size_t i = 0; i + 1 < n_edges; i++)
    self->widths[leaves + i] = edges[i + 1] - edges[i];
  for (size_t node = leaves - 1; node > 0; node--)
    self->widths[node] = self->widths[2 * node] + self->widths[2 * node + 1];
  return true;
}

void
tdm_coverage_clear (TdmCoverage *self)
{
  g_free (self->widths);
  g_free (self->counts);
  g_free (self->covered);
  *self = (TdmCoverage){ 0 };
}

static inline void
refresh (const TdmCoverage *self, size_t node, size_t from_level, int change)
{
  size_t levels = self->levels;
  uint64_t width = self->widths[node];
  uint32_t *counts = self->counts + node * levels;
  uint64_t *covered = self->covered + node * levels;
  /* There is no node 0, so its zeros and the root's place serve as a leaf's children. */
  const uint64_t *left = self->covered + (node < self->leaves ? 2 * node * levels : 0);
  const uint64_t *right = left + (node < self->leaves ? levels : 0);

  for (size_t level = from_level; level < levels; level++)
    {
      uint64_t whole = width & -(uint64_t) ((counts[level] += change) != 0);

      covered[level] = MAX (whole, left[level] + right[level]);
    }
}

void
tdm_coverage_update (TdmCoverage *self, size_t first, size_t last, size_t level, int change)
{
  const TdmCoverage tree = *self;
  size_t low = tree.leaves + first;
  size_t high = tree.leaves + last;

  for (size_t left = low, right = high; left < right; left /= 2, right /= 2)
    {
      if (left % 2 == 1)
        refresh (&tree, left++, level, change);
      if (right % 2 == 1)
        refresh (&tree, --right, level, change);
    }
  for (low /= 2, high = (high - 1) / 2; low > 0; low /= 2, high /= 2)
    {
      refresh (&tree, low, level, 0);
      if (high != low)
        refresh (&tree, high, level, 0);
    }
}
