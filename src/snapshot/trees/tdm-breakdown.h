/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-facet.h"
#include "tdm-resource-table.h"

/* A state's counted bytes and unbound ranges as a tree, which a table and a treemap both show. It is
 * immutable. */

#define TDM_BREAKDOWN_LEVELS 3

typedef struct
{
  TdmFilter filter;
  TdmFacet levels[TDM_BREAKDOWN_LEVELS]; /* TDM_FACET_NONE is skipped */
  /* Optional: the state's resources (uint32_t) to take, in place of all that passes the filter. */
  const GArray *rows;
} TdmBreakdownQuery;

#define TDM_USUAL_BREAKDOWN                                                                                  \
  ((TdmBreakdownQuery){ .levels = { TDM_FACET_USAGE, TDM_FACET_FOLDER, TDM_FACET_FAMILY } })

/* That, or for tensors their roles and the lines that made them. */
static inline TdmBreakdownQuery
tdm_trace_get_usual_breakdown (const TdmTrace *trace)
{
  if (tdm_trace_has (trace, TDM_HAS_ROLES))
    return (TdmBreakdownQuery){ .levels = { TDM_FACET_ROLE, TDM_FACET_FAMILY } };
  return TDM_USUAL_BREAKDOWN;
}

/* A class, or a single portion. */
typedef struct
{
  uint64_t identity; /* a resource's TdmHandle; for all else, a key that is the same at other moments */
  uint64_t counted;
  uint64_t size;
  uint32_t first; /* its portions */
  uint32_t n_portions;
  uint32_t n_resources;
  uint32_t parent;
  uint32_t n_inside;
  uint8_t depth;
  uint8_t folder_depth;
  TdmFacet facet : 8; /* TDM_FACET_NONE in a single portion */
  bool has_one_format : 1;
  bool has_one_shape : 1;
  bool has_one_layer_count : 1;
} TdmBranch;

typedef struct
{
  TdmState *state;
  TdmUnits units;
  TdmPortion *portions;
  GArray *branches; /* TdmBranch: the root first, and each followed by those inside it, the largest first */
} TdmBreakdown;

TdmBreakdown *tdm_breakdown_new (const TdmState *state, const TdmBreakdownQuery *query,
                                 const TdmUnits *units);
TdmBreakdown *tdm_breakdown_ref (const TdmBreakdown *self);
void tdm_breakdown_unref (TdmBreakdown *self);

static inline const TdmBranch *
tdm_breakdown_get (const TdmBreakdown *self, uint32_t branch)
{
  return &g_array_index (self->branches, TdmBranch, branch);
}

/* The branch with that identity, or TDM_NONE. */
uint32_t tdm_breakdown_find (const TdmBreakdown *self, uint64_t identity);
/* Without the folder that it is shown in. Not made printable. */
char *tdm_breakdown_name (const TdmBreakdown *self, uint32_t branch);

/* The table's rows (uint32_t) that have at least @least bytes, without the single resources inside groups. */
GArray *tdm_breakdown_list_groups (const TdmBreakdown *self, uint64_t least);

/* Row n is branch n + 1. */
TdmTable *tdm_breakdown_table_new (const TdmBreakdown *breakdown);
/* NULL for another kind of table. */
const TdmBreakdown *tdm_table_get_breakdown (const TdmTable *table);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmBreakdown, tdm_breakdown_unref)
