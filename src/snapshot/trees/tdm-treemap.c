/* SPDX-License-Identifier: MIT */

#include "tdm-treemap.h"

#include <glib/gi18n.h>

#include "tdm-occupancy.h"
#include "tdm-sort.h"

/* In square pixels. This also bounds how many tiles there are to draw. */
#define SMALLEST_AREA 36
#define GROUP_MARGIN 1

/* Neighbouring branches that get one box. */
typedef struct
{
  uint64_t bytes;
  uint32_t branch;
  uint32_t last;
  uint32_t count;
  TdmRect box;
} Node;

/* The worst aspect ratio in a strip of that @area along a @side, given its largest and smallest part. */
static double
worst_ratio (double side, double area, double largest, double smallest)
{
  double thickness = area / side;

  return MAX (largest / (thickness * thickness), thickness * thickness / smallest);
}

/* Fills @box with strips along its shorter side, each as long as that makes its parts squarer. */
static void
squarify (Node *nodes, size_t n_nodes, uint64_t bytes, TdmRect box)
{
  double scale = box.width * box.height / (double) bytes;

  for (size_t first = 0, end; first < n_nodes; first = end)
    {
      bool upright = box.width >= box.height;
      double side = MAX (upright ? box.height : box.width, 1e-9);
      double largest = (double) nodes[first].bytes * scale;
      double area = largest;

      for (end = first + 1; end < n_nodes; end++)
        {
          double next = (double) nodes[end].bytes * scale;

          if (worst_ratio (side, area + next, largest, next)
              > worst_ratio (side, area, largest, (double) nodes[end - 1].bytes * scale))
            break;
          area += next;
        }

      double thickness = area / side;
      double along = 0;
      for (size_t i = first; i < end; i++)
        {
          double length = (double) nodes[i].bytes * scale / thickness;

          nodes[i].box = upright ? tdm_rect_at (box.x, box.y + along, thickness, length)
                                 : tdm_rect_at (box.x + along, box.y, length, thickness);
          along += length;
        }
      box = upright ? tdm_rect_at (box.x + thickness, box.y, box.width - thickness, box.height)
                    : tdm_rect_at (box.x, box.y + thickness, box.width, box.height - thickness);
    }
}

static void
add_tile (TdmTreemap *self, const Node *node, bool is_labelled)
{
  const TdmBreakdown *tree = self->tree;
  uint32_t portion = tdm_breakdown_get (tree, node->branch)->first;
  TdmTile tile = {
    .box = node->box,
    .bytes = node->bytes,
    .branch = node->branch,
    .last = node->last,
    .count = node->count,
    .portion = portion,
    .color = tdm_facet_classify (self->query.coloring, 0, tree->state, &tree->portions[portion]),
    .is_labelled = is_labelled,
  };

  g_array_append_val (self->tiles, tile);
}

/* Adds the group, and returns the room inside it. */
static TdmRect
add_group (TdmTreemap *self, const Node *node)
{
  double heading = self->query.heading_height;
  TdmRect box = node->box;
  TdmTileGroup group = {
    .box = box,
    .branch = node->branch,
    .has_heading = box.height > 2.5 * heading && box.width > 3 * heading,
  };
  double margin = MIN (GROUP_MARGIN, MIN (box.width, box.height) / 4);
  double top = group.has_heading ? heading : margin;

  g_array_append_val (self->groups, group);
  return tdm_rect_at (box.x + margin, box.y + top, box.width - 2 * margin, box.height - top - margin);
}

/* A node for each branch inside @parent. Those that are too small to draw share the last. */
static GArray *
list_nodes (const TdmBreakdown *tree, uint32_t parent, TdmRect box)
{
  const TdmBranch *whole = tdm_breakdown_get (tree, parent);
  double smallest = SMALLEST_AREA * (double) whole->counted / MAX (box.width * box.height, 1e-9);
  GArray *nodes = g_array_new (FALSE, FALSE, sizeof (Node));
  bool is_sharing = false;

  for (uint32_t number = parent + 1; number <= parent + whole->n_inside;
       number += tdm_breakdown_get (tree, number)->n_inside + 1)
    {
      const TdmBranch *branch = tdm_breakdown_get (tree, number);

      if (branch->counted == 0)
        break;
      if (!is_sharing)
        g_array_append_vals (nodes, &(Node){ .branch = number }, 1);

      Node *node = &g_array_index (nodes, Node, nodes->len - 1);

      node->bytes += branch->counted;
      node->count += branch->n_portions;
      node->last = number + branch->n_inside;
      is_sharing = (double) branch->counted < smallest;
    }
  return nodes;
}

static void
lay_out (TdmTreemap *self, uint32_t parent, TdmRect box)
{
  const TdmBranch *whole = tdm_breakdown_get (self->tree, parent);
  g_autoptr (GArray) nodes = list_nodes (self->tree, parent, box);

  squarify ((Node *) nodes->data, nodes->len, whole->counted, box);
  for (guint i = 0; i < nodes->len; i++)
    {
      const Node *node = &g_array_index (nodes, Node, i);
      uint32_t n_inside = tdm_breakdown_get (self->tree, node->branch)->n_inside;

      if (n_inside > 0 && node->last == node->branch + n_inside
          && node->box.width * node->box.height >= 4 * SMALLEST_AREA)
        lay_out (self, node->branch, add_group (self, node));
      else
        add_tile (self, node, parent == self->root || whole->facet != TDM_FACET_FAMILY);
    }
}

TdmTreemap *
tdm_treemap_new (const TdmBreakdown *tree, const TdmTreemapQuery *query)
{
  TdmTreemap *self = g_new (TdmTreemap, 1);
  uint32_t root = tdm_breakdown_find (tree, query->zoomed);

  *self = (TdmTreemap){
    .tree = tdm_breakdown_ref (tree),
    .query = *query,
    .root = root != TDM_NONE && tdm_breakdown_get (tree, root)->n_inside > 0 ? root : 0,
    .tiles = g_array_new (FALSE, FALSE, sizeof (TdmTile)),
    .groups = g_array_new (FALSE, FALSE, sizeof (TdmTileGroup)),
  };
  if (tdm_breakdown_get (tree, self->root)->counted > 0 && query->width > 0 && query->height > 0)
    lay_out (self, self->root, tdm_rect_at (0, 0, query->width, query->height));
  return self;
}

void
tdm_treemap_free (TdmTreemap *self)
{
  tdm_breakdown_unref (self->tree);
  g_array_unref (self->tiles);
  g_array_unref (self->groups);
  g_free (self);
}

const TdmTile *
tdm_treemap_find_tile (const TdmTreemap *self, double x, double y)
{
  for (guint i = 0; i < self->tiles->len; i++)
    if (tdm_rect_contains (g_array_index (self->tiles, TdmTile, i).box, x, y))
      return &g_array_index (self->tiles, TdmTile, i);
  return NULL;
}

const TdmTile *
tdm_treemap_find_branch (const TdmTreemap *self, uint32_t branch)
{
  const TdmTile *tiles = (const TdmTile *) self->tiles->data;
  size_t place = TDM_BISECT (i, self->tiles->len, tiles[i].last < branch);

  return place < self->tiles->len && tiles[place].branch <= branch ? &tiles[place] : NULL;
}

bool
tdm_treemap_get_box (const TdmTreemap *self, uint32_t branch, TdmRect *box)
{
  const TdmTileGroup *groups = (const TdmTileGroup *) self->groups->data;
  size_t place = TDM_BISECT (i, self->groups->len, groups[i].branch < branch);
  const TdmTile *tile = tdm_treemap_find_branch (self, branch);
  bool is_group = place < self->groups->len && groups[place].branch == branch;

  if (is_group || tile != NULL)
    *box = is_group ? groups[place].box : tile->box;
  return is_group || tile != NULL;
}

/* Turned so that the direction points to the right. */
static TdmRect
turn (TdmRect box, int dx, int dy)
{
  if (dy != 0)
    box = tdm_rect_at (box.y, box.x, box.height, box.width);
  if (dx + dy < 0)
    box.x = -box.x - box.width;
  return box;
}

const TdmTile *
tdm_treemap_find_neighbor (const TdmTreemap *self, const TdmTile *from, int dx, int dy)
{
  TdmRect start = turn (from->box, dx, dy);
  double middle = start.y + start.height / 2;
  const TdmTile *found = NULL;
  double least = G_MAXDOUBLE;

  for (guint i = 0; i < self->tiles->len; i++)
    {
      const TdmTile *tile = &g_array_index (self->tiles, TdmTile, i);
      TdmRect box = turn (tile->box, dx, dy);
      double ahead = box.x - start.x - start.width;
      double distance = ahead + 2 * MAX (MAX (box.y - middle, middle - box.y - box.height), 0);

      if (tile != from && ahead > -0.01 && distance < least)
        {
          least = distance;
          found = tile;
        }
    }
  return found;
}

const TdmTileGroup *
tdm_treemap_find_group (const TdmTreemap *self, double x, double y, bool heading_only)
{
  for (guint i = self->groups->len; i-- > 0;)
    {
      const TdmTileGroup *group = &g_array_index (self->groups, TdmTileGroup, i);

      if (tdm_rect_contains (group->box, x, y)
          && (!heading_only || (group->has_heading && y < group->box.y + self->query.heading_height)))
        return group;
    }
  return NULL;
}

char *
tdm_treemap_name_tile (const TdmTreemap *self, const TdmTile *tile)
{
  const TdmBranch *branch = tdm_breakdown_get (self->tree, tile->branch);
  g_autofree char *name =
      tile->last == tile->branch + branch->n_inside ? tdm_breakdown_name (self->tree, tile->branch) : NULL;

  if (name != NULL)
    return tdm_text_abridge (tile->count == 1 && branch->n_resources == 0
                                 ? tdm_word_get_title (&tdm_unbound_word, &self->tree->units.profile)
                                 : name);
  return g_strdup_printf (branch->n_resources > 0
                              ? ngettext ("%s small resource", "%s small resources", tile->count)
                              : ngettext ("%s small unbound range", "%s small unbound ranges", tile->count),
                          tdm_format_count (tile->count).text);
}

char *
tdm_treemap_describe_tile (const TdmTreemap *self, const TdmTile *tile)
{
  const TdmState *state = self->tree->state;
  const TdmUnits *units = &self->tree->units;
  const TdmPortion *portion = &self->tree->portions[tile->portion];
  const TdmLiveResource *resource =
      tile->count == 1 && portion->resource != TDM_NONE ? &state->resources[portion->resource] : NULL;
  g_autofree char *name = resource != NULL
                              ? tdm_describe_resource (state->trace, resource->id, state->time.ticks)
                              : tdm_treemap_name_tile (self, tile);
  GString *text = g_string_append_c (g_string_new (name), '\n');

  if (resource != NULL && resource->range.size != tile->bytes)
    /* Translators: the size that counts for an aliased resource, and its whole size */
    g_string_append_printf (text, _ ("%s counted, of %s"), tdm_format_size (units, tile->bytes).text,
                            tdm_format_size (units, resource->range.size).text);
  else
    g_string_append (text, tdm_format_size (units, tile->bytes).text);
  if (resource != NULL)
    g_string_append_printf (text, "\n%s",
                            tdm_trace_get_title (state->trace, &tdm_usage_words[resource->usage]));
  if (resource != NULL && resource->aliased)
    g_string_append_printf (text, " · %s", _ ("Aliased"));
  if (resource != NULL && tdm_trace_name_site (state->trace, resource->id) != NULL)
    tdm_text_append_printable (g_string_append_c (text, '\n'),
                               tdm_trace_name_site (state->trace, resource->id));
  if (tile->count == 1 && portion->allocation != TDM_NONE)
    {
      TdmHeap heap = state->allocations[portion->allocation].heap;

      g_string_append_printf (text, "\n%s", tdm_format_address (portion->range.base).text);
      if (tdm_trace_has (state->trace, TDM_HAS_HEAPS))
        g_string_append_printf (text, ", %s", _ (tdm_heap_words[heap].title));
    }
  return g_string_free (text, FALSE);
}
