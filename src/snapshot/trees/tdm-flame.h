/* SPDX-License-Identifier: MIT */

#pragma once

/* Live bytes by call stack, at one moment or as the change between two: the tree that a flame graph draws.
 * It is immutable. */

#include "tdm-groups.h"

typedef struct
{
  TdmTally tally; /* with all inside it; between two moments, the change */
  int64_t own_bytes;
  uint64_t
      weight; /* the magnitudes of its own bytes and of all inside it, so that changes do not cancel out */
  uint64_t start; /* the weight that lies before it */
  uint32_t name;
  uint32_t parent;
  uint32_t depth;
  uint32_t n_inside;
} TdmFlameNode;

typedef struct
{
  TdmState *states[2]; /* the base, which may be NULL, and the moment itself */
  bool of_allocations;
  GArray *nodes; /* TdmFlameNode: the root first, and each followed by those inside it, the heaviest first */
  uint32_t n_levels;
  TdmStrings names;
  TdmIdMap leaves[2]; /* the node of each state's stacks */
} TdmFlame;

/* Counts the sizes of resources, heap resources aside, or with @of_allocations those of allocations.
 * @base may be NULL, or of another trace. */
TdmFlame *tdm_flame_new (const TdmState *state, const TdmState *base, bool of_allocations);
TdmFlame *tdm_flame_ref (const TdmFlame *self);
void tdm_flame_unref (TdmFlame *self);

static inline const TdmFlameNode *
tdm_flame_get (const TdmFlame *self, uint32_t node)
{
  return &g_array_index (self->nodes, TdmFlameNode, node);
}

const char *tdm_flame_get_name (const TdmFlame *self, uint32_t node);
/* Its bytes: a size, or between two moments a change of size. */
TdmCell tdm_flame_get_bytes (const TdmFlame *self, uint32_t node);
/* The node that lies at that depth over that weight, or TDM_NONE. */
uint32_t tdm_flame_find (const TdmFlame *self, uint32_t depth, uint64_t weight);
/* The node with the same path as @node has in @other, or else its nearest ancestor that is here. */
uint32_t tdm_flame_find_same (const TdmFlame *self, const TdmFlame *other, uint32_t node);
/* Its neighbour at the same depth, before (-1) or after (+1) it; or TDM_NONE. */
uint32_t tdm_flame_step (const TdmFlame *self, uint32_t node, int direction);

/* The resources or allocations under a node. Between two moments of one trace, those that came or went;
 * allocations only of the later moment. */
TdmTable *tdm_flame_get_members (const TdmFlame *self, uint32_t node);

/* Row n is node n. */
TdmTable *tdm_flame_table_new (const TdmFlame *flame);
const TdmFlame *tdm_flame_table_get_flame (const TdmTable *table);
/* A line for each stack, as flamegraph.pl and speedscope read them. */
void tdm_flame_write_folded (const TdmFlame *self, FILE *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmFlame, tdm_flame_unref)
