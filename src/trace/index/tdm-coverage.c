/* SPDX-License-Identifier: MIT */

#include "index/tdm-coverage.h"

/* Node 1 is the root, and node n has the children 2n and 2n + 1. Leaf i ends at edge i. The first and the
 * last leaf are empty, so every range has a leaf on either side, and the root never counts one. */

#define PREFETCHED_HEIGHTS 6
#define SIBLINGS_BYTES (2 * sizeof (TdmCoverageNode))

static inline TdmCoverageLanes
sum_children (const TdmCoverageNode *tree, size_t node)
{
  const TdmCoverageNode *left = &tree[2 * node];
  const TdmCoverageNode *right = left + 1;
  /* All ones where a count is zero. */
  TdmCoverageLanes left_open = -((left->counts - 1) >> 63);
  TdmCoverageLanes right_open = -((right->counts - 1) >> 63);

  return (left->bare & left_open) + (right->bare & right_open);
}

bool
tdm_coverage_init (TdmCoverage *self, const uint64_t *edges, size_t n_edges, size_t levels)
{
  size_t leaves = (size_t) 1 << g_bit_storage (n_edges);
  size_t n_trees = (levels + TDM_COVERAGE_LANES - 1) / TDM_COVERAGE_LANES;
  char *memory = tdm_try_alloc (leaves * n_trees + 1, SIBLINGS_BYTES);

  *self = (TdmCoverage){
    .leaves = leaves,
    .levels = levels,
    .width = edges[n_edges - 1] - edges[0],
    .memory = memory,
  };
  if (memory == NULL)
    return false;

  self->nodes = (TdmCoverageNode *) (memory + -(uintptr_t) memory % SIBLINGS_BYTES);
  for (size_t level = 0; level < levels; level += TDM_COVERAGE_LANES)
    {
      TdmCoverageNode *tree = tdm_coverage_get_tree (self, level);

      for (size_t i = 1; i < n_edges; i++)
        tree[leaves + i].bare = (TdmCoverageLanes){ 0 } + (edges[i] - edges[i - 1]);
      for (size_t first = leaves / 2, used = n_edges / 2; first > 0; first /= 2, used /= 2)
        for (size_t node = first; node <= first + used; node++)
          tree[node].bare = sum_children (tree, node);
    }
  return true;
}

void
tdm_coverage_clear (TdmCoverage *self)
{
  g_free (self->memory);
  *self = (TdmCoverage){ 0 };
}

/* Climbs from the leaves on either side of a range, and counts it in the siblings that lie between. */
static inline void
update_tree (TdmCoverageNode *tree, size_t before, size_t after, TdmCoverageLanes change)
{
  for (; (before ^ after) != 1; before /= 2, after /= 2)
    {
      /* A left child's sibling lies inside the range, on the one side, and a right child's on the other.
       * Which it is cannot be guessed, so masks stand in for branches. */
      uint64_t if_before_is_left = before % 2 == 0 ? UINT64_MAX : 0;
      uint64_t if_after_is_right = after % 2 == 1 ? UINT64_MAX : 0;

      tree[before ^ 1].counts += change & if_before_is_left;
      tree[after ^ 1].counts += change & if_after_is_right;
      tree[before / 2].bare = sum_children (tree, before / 2);
      tree[after / 2].bare = sum_children (tree, after / 2);
    }
  for (size_t node = before / 2; node > 0; node /= 2)
    {
      TdmCoverageLanes bare = sum_children (tree, node);
      TdmCoverageLanes moved = bare ^ tree[node].bare;

      if ((moved[0] | moved[1]) == 0)
        return;
      tree[node].bare = bare;
    }
}

void
tdm_coverage_update (TdmCoverage *self, size_t first, size_t last, size_t level, int change)
{
  uint64_t step = (uint64_t) change;

  for (size_t at = level - level % TDM_COVERAGE_LANES; at < self->levels; at += TDM_COVERAGE_LANES)
    update_tree (tdm_coverage_get_tree (self, at), self->leaves + first, self->leaves + last + 1,
                 (TdmCoverageLanes){ at >= level ? step : 0, step });
}

void
tdm_coverage_prefetch (const TdmCoverage *self, size_t first, size_t last, size_t level)
{
  for (size_t at = level - level % TDM_COVERAGE_LANES; at < self->levels; at += TDM_COVERAGE_LANES)
    for (size_t height = 0; height < PREFETCHED_HEIGHTS; height++)
      {
        __builtin_prefetch (tdm_coverage_get_tree (self, at) + ((self->leaves + first) >> height));
        __builtin_prefetch (tdm_coverage_get_tree (self, at) + ((self->leaves + last + 1) >> height));
      }
}
