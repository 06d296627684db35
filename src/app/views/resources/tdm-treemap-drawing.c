/* SPDX-License-Identifier: MIT */

#include "views/resources/tdm-treemap-drawing.h"

#include <math.h>

#include "uses/tdm-idleness.h"

#define PADDING 4
#define LEAST_LABEL_WIDTH 56

TdmColor
tdm_facet_get_color (TdmFacet facet, uint64_t value, const TdmPalette *palette)
{
  if (value == TDM_CLASS_NONE)
    return palette->neutral;

  if (facet == TDM_FACET_USAGE)
    return palette->usages[value];
  if (facet == TDM_FACET_PREFERRED_HEAP || facet == TDM_FACET_ACTUAL_HEAP)
    return palette->heaps[value];
  if (facet == TDM_FACET_USE)
    return palette->activities[value];
  if (facet == TDM_FACET_IDLE_TIME)
    return palette->activities[tdm_idle_class_get_activity (value)];
  if (tdm_facet_is_age (facet))
    return tdm_palette_get_ramp (1 - (double) value / (TDM_N_AGES - 1.0));
  return tdm_palette_get_category (palette, facet == TDM_FACET_IN_PREFERRED_HEAP ? !value : value);
}

TdmRect
tdm_box_snap (TdmRect box)
{
  double x = round (box.x);
  double y = round (box.y);

  return (TdmRect){
    .x = x, .y = y, .width = round (box.x + box.width) - x, .height = round (box.y + box.height) - y
  };
}

static void
draw_label (const TdmTreemap *map, const TdmTile *tile, const TdmPaint *paint, const TdmUnits *units,
            TdmRect rect, TdmColor color)
{
  g_autofree char *name = tdm_treemap_name_tile (map, tile);
  TdmShortText size = tdm_format_size (units, tile->bytes);
  TdmRect line = { .x = rect.x + PADDING,
                   .y = rect.y + PADDING / 2.0,
                   .width = rect.width - 2 * PADDING,
                   .height = paint->line_height };

  tdm_paint_text (paint, line, 0, name, color, 1);
  line.y += line.height;
  if (rect.height >= 2 * line.height + PADDING && tdm_paint_measure (paint, size.text) <= line.width)
    tdm_paint_text (paint, line, 0, size.text, color, 0.8);
}

/* A group has the colour that it has in the graph. */
static TdmColor
get_tile_color (const TdmTreemap *map, const TdmTile *tile, const TdmViewState *view_state)
{
  const TdmBreakdown *tree = map->tree;
  TdmGrouping grouping;

  if (tile->color == TDM_CLASS_NONE || tdm_facet_count_classes (map->query.coloring) > 0
      || !tdm_facet_get_grouping (map->query.coloring, &grouping))
    return tdm_facet_get_color (map->query.coloring, tile->color, view_state->palette);

  g_autofree char *title = tdm_facet_name_class (map->query.coloring, 0, tree->state,
                                                 &tree->portions[tile->portion], &tree->units);

  return tdm_view_state_get_group_color (view_state, title);
}

static void
draw_tile (const TdmTreemap *map, const TdmTile *tile, const TdmPaint *paint, const TdmViewState *view_state)
{
  const TdmUnits *units = &map->tree->units;
  const TdmPalette *palette = paint->palette;
  uint32_t resource = map->tree->portions[tile->portion].resource;
  TdmColor color = get_tile_color (map, tile, view_state);
  /* Under a colouring that says something about unbound ranges too, they are paler. */
  bool pale = resource == TDM_NONE && tile->color != TDM_CLASS_NONE;
  TdmColor ink = pale ? palette->text : tdm_color_get_contrast (color);
  TdmRect rect = tdm_box_snap (tile->box);

  if (rect.width > 2)
    rect.width--;
  if (rect.height > 2)
    rect.height--;
  tdm_paint_fill (paint, rect, color, pale ? 0.3 : 1);
  if (tile->count == 1 && resource != TDM_NONE && map->tree->state->resources[resource].aliased)
    tdm_paint_hatch (paint, rect, ink, 0.3);
  if (tile->is_labelled && rect.width >= LEAST_LABEL_WIDTH && rect.height >= paint->line_height + PADDING)
    draw_label (map, tile, paint, units, rect, ink);
}

static void
draw_heading (const TdmTreemap *map, const TdmTileGroup *group, const TdmPaint *paint, const TdmUnits *units)
{
  const TdmBranch *branch = tdm_breakdown_get (map->tree, group->branch);
  g_autofree char *name = tdm_breakdown_name (map->tree, group->branch);
  g_autofree char *text = g_strdup_printf ("%s · %s", name, tdm_format_size (units, branch->counted).text);
  TdmRect rect = tdm_box_snap (group->box);

  rect = (TdmRect){
    .x = rect.x + 1, .y = rect.y, .width = rect.width - 3, .height = map->query.heading_height - 1
  };
  tdm_paint_fill (paint, rect, paint->palette->text, branch->parent == map->root ? 0.16 : 0.07);
  rect.x += PADDING;
  rect.width -= 2 * PADDING;
  tdm_paint_text (paint, rect, 0, tdm_paint_measure (paint, text) <= rect.width ? text : name,
                  paint->palette->text, 1);
}

void
tdm_treemap_draw (const TdmTreemap *map, const TdmPaint *paint, const TdmViewState *view_state)
{
  for (guint i = 0; i < map->tiles->len; i++)
    draw_tile (map, &g_array_index (map->tiles, TdmTile, i), paint, view_state);
  for (guint i = 0; i < map->groups->len; i++)
    if (g_array_index (map->groups, TdmTileGroup, i).has_heading)
      draw_heading (map, &g_array_index (map->groups, TdmTileGroup, i), paint, &map->tree->units);
}
