/* SPDX-License-Identifier: MIT */

#include "tdm-tree-order.h"

#include "tdm-memory.h"
#include "tdm-table-select.h"

typedef struct
{
  uint32_t parent;
  uint32_t first_child;
  uint32_t next_sibling;
} Node;

/* A node for each row, and a last one that is the parent of the outermost. */
static Node *
find_parents (const TdmTable *tree)
{
  uint32_t root = tree->n_rows;
  Node *nodes = g_new (Node, root + 1);
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  nodes[root] = (Node){ .parent = TDM_NONE, .first_child = TDM_NONE, .next_sibling = TDM_NONE };
  for (uint32_t row = 0; row < tree->n_rows; row++)
    {
      uint32_t depth = tree->kind.get_depth (tree->data, row);

      g_array_set_size (path, MIN (depth, path->len));
      nodes[row] = nodes[root];
      nodes[row].parent = path->len > 0 ? g_array_index (path, uint32_t, path->len - 1) : root;
      g_array_append_val (path, row);
    }
  return nodes;
}

static uint32_t
get_next (const Node *nodes, uint32_t node)
{
  if (nodes[node].first_child != TDM_NONE)
    return nodes[node].first_child;
  while (nodes[node].next_sibling == TDM_NONE && nodes[node].parent != TDM_NONE)
    node = nodes[node].parent;
  return nodes[node].next_sibling;
}

GArray *
tdm_tree_sort_siblings (const TdmTable *tree, const GArray *sorted)
{
  g_autofree Node *nodes = find_parents (tree);
  GArray *rows = g_array_sized_new (FALSE, FALSE, sizeof (uint32_t), tree->n_rows);

  /* From the end, since each goes before its siblings. */
  for (guint i = sorted->len; i-- > 0;)
    {
      uint32_t row = g_array_index (sorted, uint32_t, i);
      Node *parent = &nodes[nodes[row].parent];

      nodes[row].next_sibling = parent->first_child;
      parent->first_child = row;
    }
  for (uint32_t row = get_next (nodes, tree->n_rows); row != TDM_NONE; row = get_next (nodes, row))
    g_array_append_val (rows, row);
  return rows;
}

GArray *
tdm_tree_drop_folded (const TdmTable *tree, const GArray *rows, GHashTable *toggled)
{
  GArray *shown = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  uint32_t deepest_shown = TDM_NONE;

  for (guint i = 0; i < rows->len; i++)
    {
      uint32_t row = g_array_index (rows, uint32_t, i);
      uint32_t depth = tree->kind.get_depth (tree->data, row);

      if (depth > deepest_shown)
        continue;
      g_array_append_val (shown, row);
      deepest_shown = tdm_table_is_folded (tree, toggled, row) ? depth : TDM_NONE;
    }
  return shown;
}
