/* SPDX-License-Identifier: MIT */

#include "tdm-flame.h"

#include "calls/tdm-stacks.h"
#include "tdm-resource-table.h"
#include "tdm-sort.h"

#include <glib/gi18n.h>

/* Past this, a stack ends where the tree does. */
#define MAX_NODES (1u << 21)
#define FRAME_WITHOUT_SYMBOLS (1u << 31)

typedef struct
{
  TdmFlame *flame;
  GArray *nodes;        /* in order of discovery, so each after its parent */
  TdmIdMap children;    /* by a hash of parent and name */
  TdmIdMap known_names; /* of the current state's stack entries */
  GString *text;
} Builder;

static void
set (TdmIdMap *map, uint32_t key, uint32_t value)
{
  tdm_need_memory (tdm_id_map_set (map, key, value, NULL));
}

static TdmFlameNode *
node_at (const Builder *self, uint32_t node)
{
  return &g_array_index (self->nodes, TdmFlameNode, node);
}

static uint32_t
intern (const Builder *self, const char *text)
{
  return tdm_strings_intern (&self->flame->names, text, strlen (text));
}

/* Makes it if it is new. Once the tree is full, @parent stands in for a new one. */
static uint32_t
get_child (Builder *self, uint32_t parent, uint32_t name)
{
  uint32_t slot = tdm_key_join (parent, name) >> 32;

  for (uint32_t child; (child = tdm_id_map_get (&self->children, slot)) != TDM_NONE; slot++)
    if (node_at (self, child)->parent == parent && node_at (self, child)->name == name)
      return child;
  if (self->nodes->len == MAX_NODES)
    return parent;

  TdmFlameNode node = { .name = name, .parent = parent, .depth = node_at (self, parent)->depth + 1 };

  set (&self->children, slot, self->nodes->len);
  g_array_append_val (self->nodes, node);
  return self->nodes->len - 1;
}

static uint32_t
get_name (Builder *self, const TdmStacks *stacks, TdmStackEntry entry)
{
  uint32_t key = entry.location != TDM_NONE ? entry.location : entry.frame | FRAME_WITHOUT_SYMBOLS;
  uint32_t name = tdm_id_map_get (&self->known_names, key);

  if (name == TDM_NONE)
    {
      tdm_stack_entry_append (stacks, entry, TDM_STACK_WITH_LINE, g_string_truncate (self->text, 0));
      set (&self->known_names, key, name = intern (self, self->text->str));
    }
  return name;
}

static uint32_t
get_leaf (Builder *self, size_t side, uint32_t stack)
{
  const TdmStacks *stacks = &self->flame->states[side]->trace->stacks;
  uint32_t leaf = tdm_id_map_get (&self->flame->leaves[side], stack);
  TdmStackEntry entries[TDM_MAX_STACK_ENTRIES];

  if (leaf != TDM_NONE)
    return leaf;
  leaf = stack != TDM_NONE ? 0 : get_child (self, 0, intern (self, _ ("No call stack")));
  for (size_t i = stack != TDM_NONE ? tdm_stack_list (stacks, stack, entries) : 0; i-- > 0;)
    leaf = get_child (self, leaf, get_name (self, stacks, entries[i]));
  set (&self->flame->leaves[side], stack, leaf);
  return leaf;
}

static uint32_t
count_items (const TdmFlame *self, const TdmState *state)
{
  if (state == NULL)
    return 0;
  return self->of_allocations ? state->n_allocations : state->n_resources;
}

/* Returns the bytes of the resource or allocation in that row; those with none play no part. */
static uint64_t
get_item (const TdmFlame *self, const TdmState *state, uint32_t row, uint32_t *stack)
{
  if (self->of_allocations)
    {
      *stack = tdm_stacks_get_of_allocation (&state->trace->stacks, state->allocations[row].id);
      return state->allocations[row].range.size;
    }
  *stack = tdm_stacks_get_of_resource (&state->trace->stacks, state->resources[row].id);
  return !tdm_usage_is_heap (state->resources[row].usage) ? state->resources[row].range.size : 0;
}

static void
add_state (Builder *self, size_t side)
{
  const TdmState *state = self->flame->states[side];
  int sign = side == 0 ? -1 : +1;

  for (uint32_t row = 0, stack; row < count_items (self->flame, state); row++)
    {
      int64_t bytes = (int64_t) get_item (self->flame, state, row, &stack);
      uint32_t leaf = bytes > 0 ? get_leaf (self, side, stack) : TDM_NONE;

      if (leaf == TDM_NONE)
        continue;
      node_at (self, leaf)->own_bytes += sign * bytes;
      node_at (self, leaf)->tally.count += sign;
      node_at (self, leaf)->tally.counted +=
          sign * (self->flame->of_allocations ? bytes : (int64_t) state->resources[row].counted);
    }
  tdm_id_map_clear (&self->known_names);
}

static void
sum_up (const Builder *self)
{
  for (uint32_t i = self->nodes->len; i-- > 0;)
    {
      TdmFlameNode *node = node_at (self, i);

      node->tally.bytes += node->own_bytes;
      node->weight += tdm_magnitude (node->own_bytes);
      if (i == 0)
        break;
      node_at (self, node->parent)->tally.bytes += node->tally.bytes;
      node_at (self, node->parent)->tally.count += node->tally.count;
      node_at (self, node->parent)->tally.counted += node->tally.counted;
      node_at (self, node->parent)->weight += node->weight;
      node_at (self, node->parent)->n_inside += node->weight > 0 ? node->n_inside + 1 : 0;
    }
}

static int
compare_siblings (const void *a, const void *b, void *data)
{
  const Builder *self = data;
  const TdmFlameNode *left = node_at (self, *(const uint32_t *) a);
  const TdmFlameNode *right = node_at (self, *(const uint32_t *) b);

  if (left->parent != right->parent)
    return TDM_COMPARE (left->parent, right->parent);
  if (left->weight != right->weight)
    return TDM_COMPARE (right->weight, left->weight);
  return g_strcmp0 (tdm_strings_get (&self->flame->names, left->name),
                    tdm_strings_get (&self->flame->names, right->name));
}

/* Copies the nodes that have any weight to their final places, and returns each node's, or TDM_NONE. */
static uint32_t *
arrange (const Builder *self)
{
  GArray *arranged = g_array_set_size (self->flame->nodes, node_at (self, 0)->n_inside + 1);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint32_t *places = memset (g_new (uint32_t, self->nodes->len), 0xff, self->nodes->len * sizeof *places);

  for (uint32_t i = 1; i < self->nodes->len; i++)
    if (node_at (self, i)->weight > 0)
      g_array_append_val (order, i);
  g_array_sort_with_data (order, compare_siblings, (void *) self);
  places[0] = 0;
  g_array_index (arranged, TdmFlameNode, 0) = *node_at (self, 0);
  self->flame->n_levels = 1;
  for (guint i = 0, previous = 0; i < order->len; i++)
    {
      uint32_t number = g_array_index (order, uint32_t, i);
      TdmFlameNode node = *node_at (self, number);
      const TdmFlameNode *before = tdm_flame_get (self->flame, previous);

      node.parent = places[node.parent];

      bool follows_sibling = before->parent == node.parent;

      node.start =
          follows_sibling ? before->start + before->weight : tdm_flame_get (self->flame, node.parent)->start;
      places[number] = follows_sibling ? previous + before->n_inside + 1 : node.parent + 1;
      previous = places[number];
      g_array_index (arranged, TdmFlameNode, places[number]) = node;
      self->flame->n_levels = MAX (self->flame->n_levels, node.depth + 1);
    }
  return places;
}

static void
move_leaves (TdmFlame *self, size_t side, const uint32_t *places)
{
  g_auto (TdmIdMap) old = self->leaves[side];

  self->leaves[side] = (TdmIdMap){ 0 };
  for (uint32_t row = 0, stack; row < count_items (self, self->states[side]); row++)
    if (get_item (self, self->states[side], row, &stack) > 0
        && places[tdm_id_map_get (&old, stack)] != TDM_NONE)
      set (&self->leaves[side], stack, places[tdm_id_map_get (&old, stack)]);
}

TdmFlame *
tdm_flame_new (const TdmState *state, const TdmState *base, bool of_allocations)
{
  TdmFlame *self = g_atomic_rc_box_new (TdmFlame);
  g_autoptr (GArray) nodes = g_array_new (FALSE, FALSE, sizeof (TdmFlameNode));
  g_autoptr (GString) text = g_string_new (NULL);
  Builder builder = { .flame = self, .nodes = nodes, .text = text };

  *self = (TdmFlame){
    .states = { base != NULL ? tdm_state_ref (base) : NULL, tdm_state_ref (state) },
    .of_allocations = of_allocations,
    .nodes = g_array_new (FALSE, FALSE, sizeof (TdmFlameNode)),
  };
  const char *root_name =
      of_allocations ? tdm_trace_get_noun (state->trace, TDM_NOUN_ALL_ALLOCATIONS, _ ("All allocations"))
                     : tdm_trace_get_noun (state->trace, TDM_NOUN_ALL_RESOURCES, _ ("All resources"));
  TdmFlameNode root = { .name = intern (&builder, root_name), .parent = TDM_NONE };

  g_array_append_val (nodes, root);
  add_state (&builder, 0);
  add_state (&builder, 1);
  tdm_id_map_clear (&builder.children);
  sum_up (&builder);

  g_autofree uint32_t *places = arrange (&builder);

  move_leaves (self, 0, places);
  move_leaves (self, 1, places);
  return self;
}

TdmFlame *
tdm_flame_ref (const TdmFlame *self)
{
  return g_atomic_rc_box_acquire ((TdmFlame *) self);
}

static void
flame_clear (void *data)
{
  TdmFlame *self = data;

  for (size_t side = 0; side < G_N_ELEMENTS (self->states); side++)
    {
      g_clear_pointer (&self->states[side], tdm_state_unref);
      tdm_id_map_clear (&self->leaves[side]);
    }
  g_array_unref (self->nodes);
  tdm_strings_clear (&self->names);
}

void
tdm_flame_unref (TdmFlame *self)
{
  g_atomic_rc_box_release_full (self, flame_clear);
}

const char *
tdm_flame_get_name (const TdmFlame *self, uint32_t node)
{
  return tdm_strings_get (&self->names, tdm_flame_get (self, node)->name);
}

TdmCell
tdm_flame_get_bytes (const TdmFlame *self, uint32_t node)
{
  return tdm_cell_number (self->states[0] != NULL ? TDM_CELL_BYTES_CHANGE : TDM_CELL_BYTES,
                          tdm_flame_get (self, node)->tally.bytes);
}

uint32_t
tdm_flame_find (const TdmFlame *self, uint32_t depth, uint64_t weight)
{
  for (uint32_t i = 0; i < self->nodes->len;)
    {
      const TdmFlameNode *node = tdm_flame_get (self, i);

      if (weight - node->start >= node->weight)
        i += node->n_inside + 1;
      else if (node->depth < depth)
        i++;
      else
        return i;
    }
  return TDM_NONE;
}

uint32_t
tdm_flame_find_same (const TdmFlame *self, const TdmFlame *other, uint32_t node)
{
  if (node == 0)
    return 0;

  uint32_t parent = tdm_flame_find_same (self, other, tdm_flame_get (other, node)->parent);
  const TdmFlameNode *found = tdm_flame_get (self, parent);

  for (uint32_t child = parent + 1;
       found->depth + 1 == tdm_flame_get (other, node)->depth && child <= parent + found->n_inside;
       child += tdm_flame_get (self, child)->n_inside + 1)
    if (g_strcmp0 (tdm_flame_get_name (self, child), tdm_flame_get_name (other, node)) == 0)
      return child;
  return parent;
}

uint32_t
tdm_flame_step (const TdmFlame *self, uint32_t node, int direction)
{
  for (uint32_t i = node + direction; i < self->nodes->len; i += direction)
    if (tdm_flame_get (self, i)->depth == tdm_flame_get (self, node)->depth)
      return i;
  return TDM_NONE;
}

static bool
is_in_both (const TdmFlame *self, size_t side, uint32_t row)
{
  const TdmState *state = self->states[side];
  const TdmState *other = self->states[1 - side];

  if (other == NULL || other->trace != state->trace)
    return false;
  return (self->of_allocations ? tdm_state_find_allocation (other, state->allocations[row].id)
                               : tdm_state_find_resource (other, state->resources[row].id))
         != TDM_NONE;
}

TdmTable *
tdm_flame_get_members (const TdmFlame *self, uint32_t node)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (size_t side = self->of_allocations ? 1 : 0; side < G_N_ELEMENTS (self->states); side++)
    for (uint32_t row = 0, stack; row < count_items (self, self->states[side]); row++)
      if (get_item (self, self->states[side], row, &stack) > 0
          && tdm_id_map_get (&self->leaves[side], stack) - node <= tdm_flame_get (self, node)->n_inside
          && !is_in_both (self, side, row))
        g_array_append_vals (rows, &(uint32_t){ side == 0 ? row | TDM_ROW_OF_SECOND : row }, 1);
  if (self->of_allocations)
    return tdm_allocation_table_new (self->states[1], rows);
  return tdm_resource_table_new_for_two (self->states[1],
                                         self->states[0] != NULL ? self->states[0] : self->states[1], rows);
}
