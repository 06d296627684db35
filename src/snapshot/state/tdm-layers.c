/* SPDX-License-Identifier: MIT */

#include "tdm-layers.h"

#include "tdm-sort.h"

/* The distinct edges, ascending. @places gets each layer's two. */
static size_t
number_edges (const GArray *layers, uint64_t *edges, uint32_t *places)
{
  g_autofree TdmPair *corners = g_new (TdmPair, 2 * (size_t) layers->len + 1);
  size_t n_edges = 0;

  for (size_t i = 0; i < layers->len; i++)
    {
      corners[2 * i] = (TdmPair){ .key = g_array_index (layers, TdmLayer, i).range.base, .value = 2 * i };
      corners[2 * i + 1] =
          (TdmPair){ .key = tdm_range_end (g_array_index (layers, TdmLayer, i).range), .value = 2 * i + 1 };
    }
  tdm_sort_pairs (corners, 2 * (size_t) layers->len);
  for (size_t i = 0; i < 2 * (size_t) layers->len; i++)
    {
      if (i == 0 || corners[i].key != corners[i - 1].key)
        edges[n_edges++] = corners[i].key;
      places[corners[i].value] = n_edges - 1;
    }
  return n_edges;
}

/* @skips says how far to jump from a painted stretch; jumps are shortened on the way. */
static uint32_t
find_unpainted (uint32_t *skips, uint32_t stretch)
{
  while (skips[stretch] != 0)
    {
      skips[stretch] += skips[stretch + skips[stretch]];
      stretch += skips[stretch];
    }
  return stretch;
}

GArray *
tdm_layers_flatten (const GArray *layers)
{
  size_t room = 2 * (size_t) layers->len + 1;
  g_autofree uint64_t *edges = g_new0 (uint64_t, room);
  g_autofree uint32_t *places = g_new0 (uint32_t, room);
  g_autofree uint32_t *owners = g_new0 (uint32_t, room);
  g_autofree uint32_t *skips = g_new0 (uint32_t, room);
  size_t n_edges = number_edges (layers, edges, places);
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (TdmLayer));

  for (size_t i = 0; i < layers->len; i++)
    for (uint32_t stretch = find_unpainted (skips, places[2 * i]); stretch < places[2 * i + 1];
         stretch = find_unpainted (skips, stretch))
      {
        owners[stretch] = i + 1;
        skips[stretch] = 1;
      }
  for (size_t i = 0; i + 1 < n_edges; i++)
    if (owners[i] != 0 && i > 0 && owners[i] == owners[i - 1])
      g_array_index (parts, TdmLayer, parts->len - 1).range.size += edges[i + 1] - edges[i];
    else if (owners[i] != 0)
      g_array_append_vals (parts,
                           &(TdmLayer){ .range = { .base = edges[i], .size = edges[i + 1] - edges[i] },
                                        .item = g_array_index (layers, TdmLayer, owners[i] - 1).item },
                           1);
  return parts;
}

const TdmLayer *
tdm_layers_find (const GArray *parts, uint64_t address, uint64_t *end)
{
  size_t low =
      TDM_BISECT (i, parts->len, tdm_range_end (g_array_index (parts, TdmLayer, i).range) <= address);
  if (low == parts->len)
    return NULL;

  const TdmLayer *part = &g_array_index (parts, TdmLayer, low);
  bool inside = part->range.base <= address;
  *end = MIN (*end, inside ? tdm_range_end (part->range) : part->range.base);
  return inside ? part : NULL;
}
