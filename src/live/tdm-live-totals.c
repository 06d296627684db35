/* SPDX-License-Identifier: MIT */

#include "tdm-live-totals.h"

#include "tdm-sort.h"

/* An address at which bindings start or end, and what covers the bytes from there to the next edge. */
typedef struct
{
  uint32_t n_ends;
  uint32_t covering[TDM_N_USAGES];
} Edge;

/* It is counted, since its resources can outlive it. */
typedef struct
{
  TdmRange range;
  TdmHeap heap;
  GTree *edges; /* by address; NULL once it is freed */
  int64_t n_resources;
} Allocation;

typedef struct
{
  TdmUsage usage;
  bool can_move;
  bool was_placed;
  Allocation *allocation; /* or NULL */
  TdmRange range;         /* inside it */
} Resource;

struct _TdmLiveTotals
{
  TdmTotals totals;
  GTree *allocations;    /* by address */
  GHashTable *resources; /* by id */
};

static int
compare_addresses (const void *a, const void *b, void *unused)
{
  return TDM_COMPARE (GPOINTER_TO_SIZE (a), GPOINTER_TO_SIZE (b));
}

static uint64_t
get_address (GTreeNode *node)
{
  return GPOINTER_TO_SIZE (g_tree_node_key (node));
}

/* The last node at or before @address, or NULL. */
static GTreeNode *
find_up_to (GTree *tree, uint64_t address)
{
  GTreeNode *after = g_tree_upper_bound (tree, GSIZE_TO_POINTER (address));

  return after != NULL ? g_tree_node_previous (after) : g_tree_node_last (tree);
}

static void
release_allocation (void *data)
{
  Allocation *allocation = data;

  g_clear_pointer (&allocation->edges, g_tree_unref);
  g_rc_box_release (allocation);
}

static void
resource_free (void *data)
{
  Resource *resource = data;

  g_clear_pointer (&resource->allocation, g_rc_box_release);
  g_free (resource);
}

TdmLiveTotals *
tdm_live_totals_new (void)
{
  TdmLiveTotals *self = g_new0 (TdmLiveTotals, 1);

  self->allocations = g_tree_new_full (compare_addresses, NULL, NULL, release_allocation);
  self->resources = g_hash_table_new_full (NULL, NULL, NULL, resource_free);
  return self;
}

void
tdm_live_totals_free (TdmLiveTotals *self)
{
  g_hash_table_unref (self->resources);
  g_tree_unref (self->allocations);
  g_free (self);
}

const TdmTotals *
tdm_live_totals_get (const TdmLiveTotals *self)
{
  return &self->totals;
}

/* Adds the bytes after an edge to the first usage that covers them, or with -1 takes them away. */
static void
charge (TdmLiveTotals *self, const Allocation *allocation, GTreeNode *node, int sign)
{
  const Edge *edge = g_tree_node_value (node);

  for (TdmUsage usage = 0; usage < TDM_N_USAGES; usage++)
    if (edge->covering[usage] > 0)
      {
        int64_t bytes = sign * (int64_t) (get_address (g_tree_node_next (node)) - get_address (node));

        self->totals.usages[usage].bytes += bytes;
        self->totals.heaps[allocation->heap].bound += bytes;
        return;
      }
}

static void
hold_edge (GTree *edges, uint64_t address)
{
  GTreeNode *before = find_up_to (edges, address);

  if (before != NULL && get_address (before) == address)
    {
      ((Edge *) g_tree_node_value (before))->n_ends++;
      return;
    }

  Edge *edge = before != NULL ? g_memdup2 (g_tree_node_value (before), sizeof (Edge)) : g_new0 (Edge, 1);

  edge->n_ends = 1;
  g_tree_insert (edges, GSIZE_TO_POINTER (address), edge);
}

static void
release_edge (GTree *edges, uint64_t address)
{
  Edge *edge = g_tree_lookup (edges, GSIZE_TO_POINTER (address));

  if (--edge->n_ends == 0)
    g_tree_remove (edges, GSIZE_TO_POINTER (address));
}

/* Lays a resource over its range, or with -1 lifts it off. */
static void
cover (TdmLiveTotals *self, const Resource *resource, int sign)
{
  Allocation *allocation = resource->allocation;

  allocation->n_resources += sign;
  self->totals.heaps[allocation->heap].resources += sign;
  for (GTreeNode *node = g_tree_lookup_node (allocation->edges, GSIZE_TO_POINTER (resource->range.base));
       get_address (node) < tdm_range_end (resource->range); node = g_tree_node_next (node))
    {
      charge (self, allocation, node, -1);
      ((Edge *) g_tree_node_value (node))->covering[resource->usage] += (uint32_t) sign;
      charge (self, allocation, node, 1);
    }
}

static Allocation *
find_allocation (const TdmLiveTotals *self, uint64_t address)
{
  GTreeNode *node = find_up_to (self->allocations, address);
  Allocation *allocation = node != NULL ? g_tree_node_value (node) : NULL;

  return allocation != NULL && tdm_range_contains (allocation->range, address) ? allocation : NULL;
}

void
tdm_live_totals_allocate (TdmLiveTotals *self, TdmRange range, TdmHeap heap)
{
  if (find_allocation (self, range.base) != NULL)
    return;

  Allocation *allocation = g_rc_box_new (Allocation);

  *allocation = (Allocation){ .range = range,
                              .heap = heap,
                              .edges = g_tree_new_full (compare_addresses, NULL, NULL, g_free) };
  g_tree_insert (self->allocations, GSIZE_TO_POINTER (range.base), allocation);
  self->totals.heaps[heap].allocations++;
  self->totals.heaps[heap].requested += (int64_t) range.size;
}

void
tdm_live_totals_deallocate (TdmLiveTotals *self, uint64_t address)
{
  const Allocation *allocation = find_allocation (self, address);

  if (allocation == NULL)
    return;
  for (GTreeNode *node = g_tree_node_first (allocation->edges); node != NULL; node = g_tree_node_next (node))
    charge (self, allocation, node, -1);
  self->totals.heaps[allocation->heap].resources -= allocation->n_resources;
  self->totals.heaps[allocation->heap].allocations--;
  self->totals.heaps[allocation->heap].requested -= (int64_t) allocation->range.size;
  g_tree_remove (self->allocations, GSIZE_TO_POINTER (allocation->range.base));
}

static void
unbind (TdmLiveTotals *self, Resource *resource)
{
  if (resource->allocation != NULL && resource->allocation->edges != NULL)
    {
      cover (self, resource, -1);
      release_edge (resource->allocation->edges, resource->range.base);
      release_edge (resource->allocation->edges, tdm_range_end (resource->range));
    }
  g_clear_pointer (&resource->allocation, g_rc_box_release);
}

void
tdm_live_totals_destroy (TdmLiveTotals *self, uint32_t id)
{
  Resource *resource = g_hash_table_lookup (self->resources, GUINT_TO_POINTER (id));

  if (resource == NULL)
    return;
  unbind (self, resource);
  self->totals.usages[resource->usage].count--;
  g_hash_table_remove (self->resources, GUINT_TO_POINTER (id));
}

void
tdm_live_totals_create (TdmLiveTotals *self, uint32_t id, const TdmDescription *description)
{
  Resource *resource = g_new (Resource, 1);

  *resource = (Resource){ .usage = tdm_description_find_usage (description),
                          .can_move = tdm_description_can_move (description) };
  tdm_live_totals_destroy (self, id);
  g_hash_table_insert (self->resources, GUINT_TO_POINTER (id), resource);
  self->totals.usages[resource->usage].count++;
}

void
tdm_live_totals_bind (TdmLiveTotals *self, uint32_t id, TdmRange range)
{
  Resource *resource = g_hash_table_lookup (self->resources, GUINT_TO_POINTER (id));

  if (resource == NULL || tdm_usage_is_heap (resource->usage)
      || (resource->was_placed && !resource->can_move))
    return;
  unbind (self, resource);

  Allocation *allocation = find_allocation (self, range.base);

  if (allocation == NULL)
    return;
  resource->was_placed = true;
  resource->allocation = g_rc_box_acquire (allocation);
  resource->range = (TdmRange){ .base = range.base,
                                .size = MIN (range.size, tdm_range_end (allocation->range) - range.base) };
  hold_edge (allocation->edges, resource->range.base);
  hold_edge (allocation->edges, tdm_range_end (resource->range));
  cover (self, resource, 1);
}
