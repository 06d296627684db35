/* SPDX-License-Identifier: MIT */

#include "tdm-treemap.h"

#include <glib/gi18n.h>

#include "tdm-occupancy.h"
#include "tdm-sort.h"

/* In square pixels. This also bounds how many tiles there are to draw. */
#define SMALLEST_AREA 36
#define GROUP_MARGIN 1

/* A run of the layout's order that gets one box. */
typedef struct
{
  uint64_t bytes;
  uint32_t first;
  uint32_t count;
  TdmRect box;
} Node;

typedef struct
{
  TdmTreemap *map;
  GArray *portions;
  TdmPair *order; /* of the portions; a level sorts its own run of it */
  uint32_t path[TDM_TREEMAP_LEVELS];
} Layout;

static void
offer (const TdmTreemap *map, GArray *portions, TdmPortion portion)
{
  for (uint32_t level = 0; level < map->query.depth; level++)
    if (map->query.levels[level] != TDM_FACET_NONE
        && tdm_facet_classify (map->query.levels[level], map->state, &portion) != map->query.path[level])
      return;
  g_array_append_val (portions, portion);
}

static GArray *
list_portions (const TdmTreemap *map)
{
  const TdmState *state = map->state;
  const TdmFilter *filter = &map->query.filter;
  GArray *portions = g_array_new (FALSE, FALSE, sizeof (TdmPortion));

  for (uint32_t row = 0; row < state->n_resources; row++)
    if (state->resources[row].counted > 0
        && tdm_filter_passes_resource (filter, state, &state->resources[row]))
      offer (map, portions,
             (TdmPortion){ row,
                           state->resources[row].allocation,
                           { state->resources[row].range.base, state->resources[row].counted } });

  for (uint32_t row = 0; row < state->n_allocations && (filter->hidden_usages >> TDM_FILTER_UNBOUND & 1) == 0;
       row++)
    {
      if (state->allocations[row].n_gaps == 0 || (filter->hidden_heaps >> state->allocations[row].heap & 1))
        continue;

      g_autoptr (GArray) gaps = tdm_state_get_gaps (state, &state->allocations[row]);
      for (guint i = 0; i < gaps->len; i++)
        if (tdm_filter_passes_size (filter, g_array_index (gaps, TdmRange, i).size))
          offer (map, portions, (TdmPortion){ TDM_NONE, row, g_array_index (gaps, TdmRange, i) });
    }
  return portions;
}

static const TdmPortion *
portion_at (const Layout *self, uint32_t place)
{
  return &g_array_index (self->portions, TdmPortion, self->order[place].value);
}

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

          nodes[i].box = upright ? (TdmRect){ box.x, box.y + along, thickness, length }
                                 : (TdmRect){ box.x + along, box.y, length, thickness };
          along += length;
        }
      box = upright ? (TdmRect){ box.x + thickness, box.y, box.width - thickness, box.height }
                    : (TdmRect){ box.x, box.y + thickness, box.width, box.height - thickness };
    }
}

static int
compare_nodes (const void *a, const void *b)
{
  return TDM_COMPARE (((const Node *) b)->bytes, ((const Node *) a)->bytes);
}

/* Sorts the parent's run by its keys, and gives each run of equal keys a node and a box. */
static GArray *
split (Layout *self, const Node *parent)
{
  GArray *nodes = g_array_new (FALSE, FALSE, sizeof (Node));

  tdm_sort_pairs (self->order + parent->first, parent->count);
  for (uint32_t place = parent->first; place < parent->first + parent->count; place++)
    {
      if (place == parent->first || self->order[place].key != self->order[place - 1].key)
        g_array_append_vals (nodes, &(Node){ .first = place }, 1);
      g_array_index (nodes, Node, nodes->len - 1).bytes += portion_at (self, place)->range.size;
      g_array_index (nodes, Node, nodes->len - 1).count++;
    }
  g_array_sort (nodes, compare_nodes);
  squarify ((Node *) nodes->data, nodes->len, parent->bytes, parent->box);
  return nodes;
}

/* Portions that are too small share a tile with the others of their colour. */
static void
lay_out_tiles (Layout *self, const Node *parent)
{
  TdmTreemap *map = self->map;
  double smallest =
      SMALLEST_AREA * (double) parent->bytes / MAX (parent->box.width * parent->box.height, 1e-9);
  bool by_color = tdm_facet_count_classes (map->query.coloring) > 0;

  for (uint32_t place = parent->first; place < parent->first + parent->count; place++)
    {
      const TdmPortion *portion = portion_at (self, place);
      uint32_t color = by_color ? tdm_facet_classify (map->query.coloring, map->state, portion) + 1 : 0;

      self->order[place].key = (double) portion->range.size >= smallest
                                   ? (uint64_t) (place - parent->first + 1) << 5
                                   : color << 1 | (portion->resource == TDM_NONE);
    }

  g_autoptr (GArray) nodes = split (self, parent);
  for (guint i = 0; i < nodes->len; i++)
    {
      const Node *node = &g_array_index (nodes, Node, i);
      TdmTile tile = { node->box, node->bytes, node->count, TDM_CLASS_NONE, *portion_at (self, node->first) };

      uint32_t color = tdm_facet_classify (map->query.coloring, map->state, &tile.portion);

      if (color
          == tdm_facet_classify (map->query.coloring, map->state,
                                 portion_at (self, node->first + node->count - 1)))
        tile.color = color;
      g_array_append_val (map->tiles, tile);
    }
}

/* Adds the group, and shrinks @node to the room inside it. */
static void
add_group (Layout *self, Node *node, uint32_t level)
{
  double heading = self->map->query.heading_height;
  TdmTileGroup group = { node->box, node->bytes, level,
                         .has_heading = node->box.height > 2.5 * heading && node->box.width > 3 * heading };
  double margin = MIN (GROUP_MARGIN, MIN (node->box.width, node->box.height) / 4);
  double top = group.has_heading ? heading : margin;

  memcpy (group.path, self->path, sizeof group.path);
  g_array_append_val (self->map->groups, group);
  node->box = (TdmRect){ node->box.x + margin, node->box.y + top, node->box.width - 2 * margin,
                         node->box.height - top - margin };
}

/* Groups that are too small are laid out together, as if they were one without a name. */
static void
key_by_class (Layout *self, const Node *parent, TdmFacet facet)
{
  double smallest =
      4 * SMALLEST_AREA * (double) parent->bytes / MAX (parent->box.width * parent->box.height, 1e-9);
  uint32_t end = parent->first + parent->count;

  for (uint32_t place = parent->first; place < end; place++)
    self->order[place].key =
        (uint64_t) (tdm_facet_classify (facet, self->map->state, portion_at (self, place)) + 1) + 1;
  tdm_sort_pairs (self->order + parent->first, parent->count);
  for (uint32_t first = parent->first, next; first < end; first = next)
    {
      uint64_t bytes = 0;

      for (next = first; next < end && self->order[next].key == self->order[first].key; next++)
        bytes += portion_at (self, next)->range.size;
      for (uint32_t place = first; place < next && (double) bytes < smallest; place++)
        self->order[place].key = 0;
    }
}

static void
lay_out (Layout *self, const Node *parent, uint32_t level)
{
  const TdmFacet *levels = self->map->query.levels;

  while (level < TDM_TREEMAP_LEVELS && levels[level] == TDM_FACET_NONE)
    level++;
  if (level >= TDM_TREEMAP_LEVELS)
    {
      lay_out_tiles (self, parent);
      return;
    }

  key_by_class (self, parent, levels[level]);

  g_autoptr (GArray) nodes = split (self, parent);
  for (guint i = 0; i < nodes->len; i++)
    {
      Node *node = &g_array_index (nodes, Node, i);
      bool is_group = self->order[node->first].key != 0;

      self->path[level] = (uint32_t) self->order[node->first].key - 2;
      if (is_group)
        add_group (self, node, level);
      lay_out (self, node, is_group ? level + 1 : TDM_TREEMAP_LEVELS);
    }
}

TdmTreemap *
tdm_treemap_new (const TdmState *state, const TdmTreemapQuery *query)
{
  TdmTreemap *self = g_new (TdmTreemap, 1);

  *self = (TdmTreemap){ tdm_state_ref (state), *query, 0, g_array_new (FALSE, FALSE, sizeof (TdmTile)),
                        g_array_new (FALSE, FALSE, sizeof (TdmTileGroup)) };

  g_autoptr (GArray) portions = list_portions (self);
  g_autofree TdmPair *order = g_new (TdmPair, portions->len + 1);
  Layout layout = { self, portions, order };

  for (guint i = 0; i < portions->len; i++)
    {
      order[i].value = i;
      self->bytes += g_array_index (portions, TdmPortion, i).range.size;
    }
  memcpy (layout.path, query->path, sizeof layout.path);
  if (self->bytes > 0 && query->width > 0 && query->height > 0)
    lay_out (&layout, &(Node){ self->bytes, 0, portions->len, { 0, 0, query->width, query->height } },
             query->depth);
  return self;
}

void
tdm_treemap_free (TdmTreemap *self)
{
  tdm_state_unref (self->state);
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
tdm_treemap_find_resource (const TdmTreemap *self, uint32_t id)
{
  uint32_t row = tdm_state_find_resource (self->state, id);

  for (guint i = 0; row != TDM_NONE && i < self->tiles->len; i++)
    if (g_array_index (self->tiles, TdmTile, i).count == 1
        && g_array_index (self->tiles, TdmTile, i).portion.resource == row)
      return &g_array_index (self->tiles, TdmTile, i);
  return NULL;
}

/* Turned so that the direction points to the right. */
static TdmRect
turn (TdmRect box, int dx, int dy)
{
  if (dy != 0)
    box = (TdmRect){ box.y, box.x, box.height, box.width };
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
  TdmShortText count = tdm_format_count (tile->count);

  if (tile->count > 1)
    return g_strdup_printf (tile->portion.resource != TDM_NONE
                                ? ngettext ("%s small resource", "%s small resources", tile->count)
                                : ngettext ("%s small unbound range", "%s small unbound ranges", tile->count),
                            count.text);
  if (tile->portion.resource == TDM_NONE)
    return g_strdup (_ (tdm_unbound_word.title));
  return tdm_describe_resource (self->state->trace, self->state->resources[tile->portion.resource].id,
                                self->state->time.ticks);
}

char *
tdm_treemap_describe_tile (const TdmTreemap *self, const TdmTile *tile, const TdmUnits *units)
{
  const TdmLiveResource *resource = tile->count == 1 && tile->portion.resource != TDM_NONE
                                        ? &self->state->resources[tile->portion.resource]
                                        : NULL;
  g_autofree char *name = tdm_treemap_name_tile (self, tile);
  GString *text = g_string_new (name);

  g_string_append_c (text, '\n');
  if (resource != NULL && resource->range.size != tile->bytes)
    /* Translators: the size that counts for an aliased resource, and its whole size */
    g_string_append_printf (text, _ ("%s counted, of %s"), tdm_format_size (units, tile->bytes).text,
                            tdm_format_size (units, resource->range.size).text);
  else
    g_string_append (text, tdm_format_size (units, tile->bytes).text);
  if (resource != NULL)
    g_string_append_printf (text, "\n%s", _ (tdm_usage_words[resource->usage].title));
  if (resource != NULL && resource->aliased)
    g_string_append_printf (text, " · %s", _ ("Aliased"));
  if (resource != NULL && tdm_trace_get_resource_site (self->state->trace, resource->id) != TDM_NONE)
    tdm_text_append_printable (
        g_string_append_c (text, '\n'),
        tdm_stacks_get_text (&self->state->trace->stacks,
                             tdm_trace_get_resource_site (self->state->trace, resource->id)));
  if (tile->count == 1)
    g_string_append_printf (
        text, "\n%s, %s", tdm_format_address (tile->portion.range.base).text,
        _ (tdm_heap_words[self->state->allocations[tile->portion.allocation].heap].title));
  return g_string_free (text, FALSE);
}
