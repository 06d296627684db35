/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-breakdown.h"
#include "tdm-rect.h"

/* A breakdown as a squarified treemap. */

typedef struct
{
  TdmFacet coloring;
  uint64_t zoomed; /* the identity of the branch that fills the map; the root's if no branch has it */
  double width;
  double height;
  double heading_height;
} TdmTreemapQuery;

typedef struct
{
  TdmRect box;
  uint64_t bytes;
  uint32_t branch;  /* the first that it stands for */
  uint32_t last;    /* and the last of those inside the last */
  uint32_t count;   /* above 1, it stands for that many portions too small to draw */
  uint32_t portion; /* one of them, which has its colour */
  uint64_t color;   /* its class under the colouring */
  bool is_labelled; /* false where its family has one label for all */
} TdmTile;

typedef struct
{
  TdmRect box;
  uint32_t branch;
  bool has_heading; /* if it is large enough for one */
} TdmTileGroup;

typedef struct
{
  TdmBreakdown *tree;
  TdmTreemapQuery query;
  uint32_t root;
  GArray *tiles;  /* TdmTile, in the order of their branches */
  GArray *groups; /* TdmTileGroup, each before those inside it */
} TdmTreemap;

TdmTreemap *tdm_treemap_new (const TdmBreakdown *tree, const TdmTreemapQuery *query);
void tdm_treemap_free (TdmTreemap *self);

const TdmTile *tdm_treemap_find_tile (const TdmTreemap *self, double x, double y);
/* The tile that is the branch, or stands for it among others. NULL for a group, and for what is out of view.
 */
const TdmTile *tdm_treemap_find_branch (const TdmTreemap *self, uint32_t branch);
/* Where a branch shows. Returns false if it does not. */
bool tdm_treemap_get_box (const TdmTreemap *self, uint32_t branch, TdmRect *box);
/* The nearest tile beyond an edge of @from, or NULL. One of @dx and @dy is 0, and the other -1 or +1. */
const TdmTile *tdm_treemap_find_neighbor (const TdmTreemap *self, const TdmTile *from, int dx, int dy);
/* The innermost group at the point; with @heading_only, only by its heading. */
const TdmTileGroup *tdm_treemap_find_group (const TdmTreemap *self, double x, double y, bool heading_only);

/* The tile's name, and its details on further lines. */
char *tdm_treemap_name_tile (const TdmTreemap *self, const TdmTile *tile);
char *tdm_treemap_describe_tile (const TdmTreemap *self, const TdmTile *tile);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmTreemap, tdm_treemap_free)
