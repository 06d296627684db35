/* SPDX-License-Identifier: MIT */

#include "tdm-ordered-map.h"

#include <string.h>

#define FANOUT 32
#define MAX_LEVELS 12
#define CACHE_LINE 64

/* An inner node's key is the lowest key under that child. Unused keys are UINT64_MAX, and a node
 * splits as soon as it fills, so that a search needs no bounds. Nodes are released only when empty. */
typedef struct
{
  uint64_t keys[FANOUT];
  uint32_t values[FANOUT];
  uint32_t length;
} Node;

/* The way from a leaf (level 0) up to the root. */
typedef struct
{
  Node *nodes[MAX_LEVELS];
  uint32_t slots[MAX_LEVELS];
} Path;

static inline Node *
node_at (const TdmOrderedMap *self, uint32_t index)
{
  return (Node *) self->nodes.items + index;
}

/* 1 if the key at @place is at or below @key, and otherwise 0. */
static inline uint32_t
count_key (const Node *node, uint32_t place, uint64_t key)
{
  return node->keys[place] <= key ? 1 : 0;
}

/* How many of the node's keys are at or below @key. It finds the run of eight, then of four, then the key,
 * without a branch that the processor could guess wrong. */
static inline uint32_t
rank_of (const Node *node, uint64_t key)
{
  uint32_t rank = 8 * (count_key (node, 7, key) + count_key (node, 15, key) + count_key (node, 23, key));

  rank += 4 * count_key (node, rank + 3, key);
  return rank + count_key (node, rank, key) + count_key (node, rank + 1, key)
         + count_key (node, rank + 2, key);
}

static void
descend (const TdmOrderedMap *self, uint64_t key, Path *path)
{
  uint32_t index = self->root;

  path->nodes[0] = node_at (self, index);
  path->slots[0] = 0;
  for (uint32_t level = self->levels; level-- > 0;)
    {
      Node *node = node_at (self, index);
      uint32_t rank = rank_of (node, key);

      path->nodes[level] = node;
      path->slots[level] = rank > 0 ? rank - 1 : 0;
      index = node->values[path->slots[level]];
    }
}

static uint32_t
new_node (TdmOrderedMap *self)
{
  uint32_t index = self->spare > 0 ? self->spare - 1 : (uint32_t) self->nodes.length++;
  Node *node = node_at (self, index);

  if (self->spare > 0)
    self->spare = node->values[0];
  memset (node->keys, 0xff, sizeof node->keys);
  node->length = 0;
  return index;
}

static void
insert_at (Node *node, uint32_t slot, uint64_t key, uint32_t value)
{
  size_t after = node->length++ - slot;

  memmove (node->keys + slot + 1, node->keys + slot, after * sizeof *node->keys);
  memmove (node->values + slot + 1, node->values + slot, after * sizeof *node->values);
  node->keys[slot] = key;
  node->values[slot] = value;
}

static void
remove_at (Node *node, uint32_t slot)
{
  size_t after = --node->length - slot;

  memmove (node->keys + slot, node->keys + slot + 1, after * sizeof *node->keys);
  memmove (node->values + slot, node->values + slot + 1, after * sizeof *node->values);
  node->keys[node->length] = UINT64_MAX;
}

static void
refresh_lowest_keys (const TdmOrderedMap *self, const Path *path, uint32_t level)
{
  for (; level + 1 < self->levels; level++)
    path->nodes[level + 1]->keys[path->slots[level + 1]] = path->nodes[level]->keys[0];
}

/* Whether the path leads to the highest key. */
static bool
is_last (const TdmOrderedMap *self, const Path *path)
{
  for (uint32_t level = 0; level < self->levels; level++)
    if (path->slots[level] + 1 < path->nodes[level]->length)
      return false;
  return true;
}

/* The left node keeps @n_left keys. */
static void
split_full_nodes (TdmOrderedMap *self, Path *path, uint32_t n_left)
{
  uint32_t n_right = FANOUT - n_left;

  for (uint32_t level = 0; path->nodes[level]->length == FANOUT; level++)
    {
      Node *left = path->nodes[level];
      uint32_t index = new_node (self);
      Node *right = node_at (self, index);

      left->length = n_left;
      right->length = n_right;
      memcpy (right->keys, left->keys + n_left, n_right * sizeof *left->keys);
      memcpy (right->values, left->values + n_left, n_right * sizeof *left->values);
      memset (left->keys + n_left, 0xff, n_right * sizeof *left->keys);

      if (level + 1 == self->levels)
        {
          uint32_t root = new_node (self);

          path->nodes[level + 1] = node_at (self, root);
          path->slots[level + 1] = 0;
          insert_at (path->nodes[level + 1], 0, left->keys[0], self->root);
          self->root = root;
          self->levels++;
        }
      insert_at (path->nodes[level + 1], path->slots[level + 1] + 1, right->keys[0], index);
    }
}

/* A search reads a node's cache lines one after another. This way their misses overlap. */
static inline void
prefetch_node (const Node *node)
{
  for (size_t offset = 0; offset < sizeof *node; offset += CACHE_LINE)
    __builtin_prefetch ((const char *) node + offset);
}

static bool
move_focus (TdmOrderedMap *self, uint64_t key)
{
  uint32_t index = self->root;
  uint64_t to = UINT64_MAX;

  if (self->levels == 0 || key < node_at (self, index)->keys[0])
    return false;
  for (uint32_t level = 1; level < self->levels; level++)
    {
      const Node *node = node_at (self, index);
      uint32_t rank = rank_of (node, key);

      to = MIN (to, node->keys[rank]);
      index = node->values[rank - 1];
      prefetch_node (node_at (self, index));
    }
  self->focus = index;
  self->focus_from = node_at (self, index)->keys[0];
  self->focus_to = to;
  return true;
}

/* The leaf that has the highest key at or below @key, or NULL. */
static inline Node *
focus_on (TdmOrderedMap *self, uint64_t key)
{
  return key - self->focus_from < self->focus_to - self->focus_from || move_focus (self, key)
             ? node_at (self, self->focus)
             : NULL;
}

uint32_t
tdm_ordered_map_seek (TdmOrderedMap *self, uint64_t key)
{
  const Node *leaf = focus_on (self, key);

  return leaf != NULL ? leaf->values[rank_of (leaf, key) - 1] : TDM_NONE;
}

/* Adds a key where that may change inner nodes. */
static bool
insert_from_root (TdmOrderedMap *self, uint64_t key, uint32_t value)
{
  Path path;

  self->focus_to = self->focus_from;
  if (!tdm_vector_reserve (&self->nodes, self->levels + 1, sizeof (Node)))
    return false;
  if (self->levels == 0)
    {
      self->root = new_node (self);
      self->levels = 1;
      insert_at (node_at (self, self->root), 0, key, value);
      return true;
    }

  descend (self, key, &path);
  Node *leaf = path.nodes[0];
  uint32_t slot = path.slots[0];
  /* Addresses that only rise would leave every node half empty. */
  uint32_t n_left = is_last (self, &path) ? FANOUT - 2 : FANOUT / 2;

  insert_at (leaf, leaf->keys[slot] < key ? slot + 1 : slot, key, value);
  refresh_lowest_keys (self, &path, 0);
  split_full_nodes (self, &path, n_left);
  return true;
}

bool
tdm_ordered_map_set (TdmOrderedMap *self, uint64_t key, uint32_t value)
{
  Node *leaf = focus_on (self, key);

  if (leaf == NULL)
    return insert_from_root (self, key, value);

  uint32_t rank = rank_of (leaf, key);
  if (leaf->keys[rank - 1] == key)
    leaf->values[rank - 1] = value;
  else if (leaf->length + 1 < FANOUT)
    insert_at (leaf, rank, key, value);
  else
    return insert_from_root (self, key, value);
  return true;
}

/* Removes a leaf's lowest key, which inner nodes have too. */
static void
remove_from_root (TdmOrderedMap *self, uint64_t key)
{
  Path path;

  self->focus_to = self->focus_from;
  descend (self, key, &path);
  for (uint32_t level = 0; level < self->levels; level++)
    {
      Node *node = path.nodes[level];

      remove_at (node, path.slots[level]);
      if (node->length > 0)
        {
          refresh_lowest_keys (self, &path, level);
          return;
        }
      node->values[0] = self->spare;
      self->spare = (uint32_t) (node - node_at (self, 0)) + 1;
    }
  tdm_ordered_map_reset (self);
}

void
tdm_ordered_map_remove (TdmOrderedMap *self, uint64_t key)
{
  Node *leaf = focus_on (self, key);

  g_assert (leaf != NULL);
  if (key == leaf->keys[0])
    remove_from_root (self, key);
  else
    remove_at (leaf, rank_of (leaf, key) - 1);
}

void
tdm_ordered_map_reset (TdmOrderedMap *self)
{
  self->focus_to = self->focus_from;
  self->nodes.length = 0;
  self->levels = self->spare = 0;
}

void
tdm_ordered_map_clear (TdmOrderedMap *self)
{
  tdm_vector_clear (&self->nodes);
  tdm_ordered_map_reset (self);
}
