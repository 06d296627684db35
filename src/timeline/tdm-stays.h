/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-stacking.h"

/* What a stacking is made from: the stretches of time that each resource stays in one group. */

typedef struct
{
  TdmSpan span;
  uint32_t record; /* a binding in a stacking of sizes, else a resource */
  uint32_t group;  /* or TDM_NONE if the query leaves it out */
} TdmStay;

typedef struct
{
  TdmMember first;
  double mean; /* over the focus */
  double at_peak;
  double at_end;
} TdmStayGroup;

typedef struct
{
  TDM_VECTOR_OF (TdmStay) plain;
  TDM_VECTOR_OF (TdmStay) contested;
  TDM_VECTOR_OF (TdmStayGroup) groups;
} TdmStays;

/* Incomplete if cancelled. */
void tdm_stays_find (TdmStays *self, const TdmTrace *trace, const TdmStackingQuery *query,
                     GCancellable *cancellable);
/* The changes (TdmAliasChange) of the contested stays' counted bytes, tagged with what @series gives for
 * their group. */
void tdm_stays_resolve (const TdmStays *self, const TdmTrace *trace, const uint8_t *series,
                        TdmVector *changes, GCancellable *cancellable);
void tdm_stays_clear (TdmStays *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmStays, tdm_stays_clear)
