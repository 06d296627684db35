/* SPDX-License-Identifier: MIT */

#pragma once

/* A squarified treemap of a state's counted bytes and unbound ranges. */

#include "tdm-facet.h"
#include "tdm-rect.h"
#include "tdm-resource-table.h"

#define TDM_TREEMAP_LEVELS 3

typedef struct
{
  TdmFilter filter;
  TdmFacet levels[TDM_TREEMAP_LEVELS]; /* TDM_FACET_NONE is skipped */
  TdmFacet coloring;
  /* Zoomed in, only portions of these classes at the first @depth levels show. */
  uint32_t depth;
  uint32_t path[TDM_TREEMAP_LEVELS];
  double width;
  double height;
  double heading_height;
} TdmTreemapQuery;

typedef struct
{
  TdmRect box;
  uint64_t bytes;
  uint32_t count; /* above 1, it stands for that many portions too small to draw */
  uint32_t color; /* its class under the colouring */
  TdmPortion portion;
} TdmTile;

typedef struct
{
  TdmRect box;
  uint64_t bytes;
  uint32_t level;
  uint32_t path[TDM_TREEMAP_LEVELS];
  bool has_heading; /* if it is large enough for one */
} TdmTileGroup;

typedef struct
{
  TdmState *state;
  TdmTreemapQuery query;
  uint64_t bytes;
  GArray *tiles;  /* TdmTile */
  GArray *groups; /* TdmTileGroup, each before those inside it */
} TdmTreemap;

TdmTreemap *tdm_treemap_new (const TdmState *state, const TdmTreemapQuery *query);
void tdm_treemap_free (TdmTreemap *self);
const TdmTile *tdm_treemap_find_tile (const TdmTreemap *self, double x, double y);
/* The tile that is this resource's alone, or NULL. */
const TdmTile *tdm_treemap_find_resource (const TdmTreemap *self, uint32_t id);
/* The nearest tile beyond an edge of @from, or NULL. One of @dx and @dy is 0, and the other -1 or +1. */
const TdmTile *tdm_treemap_find_neighbor (const TdmTreemap *self, const TdmTile *from, int dx, int dy);
/* The innermost group at the point; with @heading_only, only by its heading. */
const TdmTileGroup *tdm_treemap_find_group (const TdmTreemap *self, double x, double y, bool heading_only);
/* The tile's name, and its details on further lines. */
char *tdm_treemap_name_tile (const TdmTreemap *self, const TdmTile *tile);
char *tdm_treemap_describe_tile (const TdmTreemap *self, const TdmTile *tile, const TdmUnits *units);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmTreemap, tdm_treemap_free)
