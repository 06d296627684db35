/* SPDX-License-Identifier: MIT */

#pragma once

/* How many bytes a changing set of ranges covers, at each of a few priorities: segment trees over the
 * ranges' edges. An update costs the logarithm of their number, however deeply they nest. */

#include "tdm-memory.h"

/* A tree serves two levels of priority at once, one in each lane of a vector. */
#define TDM_COVERAGE_LANES 2

typedef uint64_t TdmCoverageLanes __attribute__ ((vector_size (TDM_COVERAGE_LANES * sizeof (uint64_t))));

/* A level's lane is about the ranges of that level or a lower number. */
typedef struct
{
  TdmCoverageLanes counts; /* the ranges that lie over all of the node, but not of its parent */
  TdmCoverageLanes bare;   /* its bytes that no range counted further down covers */
} TdmCoverageNode;

typedef struct
{
  size_t leaves; /* a power of two */
  size_t levels;
  uint64_t width;
  TdmCoverageNode *nodes; /* 2 * @leaves for each tree; siblings share a cache line */
  void *memory;           /* that holds @nodes */
} TdmCoverage;

/* @edges ascend. Returns false when out of memory; @self must be cleared either way. */
bool tdm_coverage_init (TdmCoverage *self, const uint64_t *edges, size_t n_edges, size_t levels);
void tdm_coverage_clear (TdmCoverage *self);
/* Adds (+1) or removes (-1) the range between two edges, given by their places. Level 0 wins. */
void tdm_coverage_update (TdmCoverage *self, size_t first, size_t last, size_t level, int change);
/* Starts fetching what such an update reads first. */
void tdm_coverage_prefetch (const TdmCoverage *self, size_t first, size_t last, size_t level);

static inline TdmCoverageNode *
tdm_coverage_get_tree (const TdmCoverage *self, size_t level)
{
  return self->nodes + level / TDM_COVERAGE_LANES * 2 * self->leaves;
}

static inline uint64_t
tdm_coverage_get_bare (const TdmCoverage *self, size_t level)
{
  return tdm_coverage_get_tree (self, level)[1].bare[level % TDM_COVERAGE_LANES];
}

/* The bytes that ranges of this level cover and none of a higher priority does. */
static inline uint64_t
tdm_coverage_get (const TdmCoverage *self, size_t level)
{
  return (level > 0 ? tdm_coverage_get_bare (self, level - 1) : self->width)
         - tdm_coverage_get_bare (self, level);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmCoverage, tdm_coverage_clear)
