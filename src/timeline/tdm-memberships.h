/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-stacking.h"

/* What a stacking is made from: the spans of time in which a resource is a member of one group. */

typedef struct
{
  TdmSpan span;
  uint32_t record; /* a binding in a stacking of sizes, else a resource */
  uint32_t group;  /* or TDM_NONE if the query leaves it out */
} TdmMembership;

typedef struct
{
  TdmMember first;
  double mean; /* over the focus */
  double at_peak;
  double at_end;
} TdmGroupWeight;

typedef struct
{
  TDM_VECTOR_OF (TdmMembership) plain;
  TDM_VECTOR_OF (TdmMembership) overlapping;
  TDM_VECTOR_OF (TdmGroupWeight) groups;
} TdmMemberships;

/* Overlaps are resolved in so many parts at once. */
#define TDM_OVERLAP_SHARES 4

/* Incomplete if cancelled. */
void tdm_memberships_find (TdmMemberships *self, const TdmTrace *trace, const TdmStackingQuery *query,
                           GCancellable *cancellable);
/* The changes (TdmAliasChange) of the counted bytes of those that may overlap, tagged with what @series gives
 * for their group. */
void tdm_memberships_resolve (const TdmMemberships *self, const TdmTrace *trace, const uint8_t *series,
                              TdmVector changes[TDM_OVERLAP_SHARES], GCancellable *cancellable);
void tdm_memberships_clear (TdmMemberships *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmMemberships, tdm_memberships_clear)
