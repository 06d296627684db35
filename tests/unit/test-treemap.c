/* SPDX-License-Identifier: MIT */

#include "tdm-open.h"
#include "tdm-treemap.h"

#define TOLERANCE 1e-4

static const TdmRect whole = { .x = 0, .y = 0, .width = 1100, .height = 430 };

/* Of the bundled sample, at its peak. */
static TdmTreemap *
map_new (TdmBreakdownQuery levels, TdmFacet coloring)
{
  g_autofree char *path = g_test_build_filename (G_TEST_BUILT, "..", "..", "data", "sample.rmv", NULL);
  g_autoptr (TdmTrace) trace = tdm_trace_open (path, NULL, NULL, NULL, NULL);

  g_assert_nonnull (trace);

  g_autoptr (TdmState) state = tdm_state_new (trace, trace->ledger.peak.ticks);
  g_autoptr (TdmBreakdown) tree = tdm_breakdown_new (state, &levels, &(TdmUnits){ 0 });

  return tdm_treemap_new (tree, &(TdmTreemapQuery){
                                    .coloring = coloring,
                                    .zoomed = tdm_breakdown_get (tree, 0)->identity,
                                    .width = whole.width,
                                    .height = whole.height,
                                    .heading_height = 18,
                                });
}

static double
shared_area (TdmRect a, TdmRect b)
{
  return MAX (MIN (a.x + a.width, b.x + b.width) - MAX (a.x, b.x), 0)
         * MAX (MIN (a.y + a.height, b.y + b.height) - MAX (a.y, b.y), 0);
}

static void
assert_tiles_lie_apart_and_hold_everything (const TdmTreemap *map)
{
  const TdmTile *tiles = (const TdmTile *) map->tiles->data;
  uint64_t bytes = 0;

  g_assert_cmpuint (map->tiles->len, >, 50);
  for (guint i = 0; i < map->tiles->len; i++)
    {
      TdmRect box = tiles[i].box;

      g_assert_true (box.width > 0 && box.height > 0);
      g_assert_cmpfloat_with_epsilon (shared_area (box, whole), box.width * box.height, TOLERANCE);
      for (guint other = 0; other < i; other++)
        g_assert_cmpfloat (shared_area (box, tiles[other].box), <, TOLERANCE);
      bytes += tiles[i].bytes;
    }
  g_assert_cmpuint (bytes, ==, tdm_totals_sum (&map->tree->state->totals).virtual);
}

static void
assert_in_proportion (const TdmTreemap *map, TdmRect box, uint64_t bytes)
{
  g_assert_cmpfloat_with_epsilon (box.width * box.height,
                                  whole.width * whole.height * (double) bytes
                                      / (double) tdm_breakdown_get (map->tree, 0)->counted,
                                  TOLERANCE);
}

static void
test_tiles_are_in_proportion (void)
{
  g_autoptr (TdmTreemap) map = map_new ((TdmBreakdownQuery){ 0 }, TDM_FACET_USAGE);

  assert_tiles_lie_apart_and_hold_everything (map);
  for (guint i = 0; i < map->tiles->len; i++)
    {
      const TdmTile *tile = &g_array_index (map->tiles, TdmTile, i);

      assert_in_proportion (map, tile->box, tile->bytes);
      g_assert_true (
          tdm_treemap_find_tile (map, tile->box.x + tile->box.width / 2, tile->box.y + tile->box.height / 2)
          == tile);
    }
}

static void
test_every_grouping_keeps_every_byte (void)
{
  for (TdmFacet facet = TDM_FACET_USAGE; facet < TDM_N_FACETS; facet++)
    {
      g_autoptr (TdmTreemap) map =
          map_new ((TdmBreakdownQuery){ .levels = { facet, TDM_FACET_USAGE, TDM_FACET_ALLOCATION } }, facet);

      assert_tiles_lie_apart_and_hold_everything (map);
      g_assert_cmpuint (map->groups->len, >, 0);
      for (guint i = 0; i < map->groups->len; i++)
        {
          const TdmTileGroup *group = &g_array_index (map->groups, TdmTileGroup, i);

          if (tdm_breakdown_get (map->tree, group->branch)->parent == 0)
            assert_in_proportion (map, group->box, tdm_breakdown_get (map->tree, group->branch)->counted);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/treemap/tiles-are-in-proportion", test_tiles_are_in_proportion);
  g_test_add_func ("/treemap/every-grouping-keeps-every-byte", test_every_grouping_keeps_every_byte);
  return g_test_run ();
}
