/* SPDX-License-Identifier: MIT */

#pragma once

/* Finds the sets of things that leak or rise in a run, and which of them have one cause. */

#include "groups/tdm-grouping.h"
#include "growth/tdm-verdict.h"

/* In the order in which they are tried. Each of the wider ones gets only what the narrower ones leave. */
#define TDM_LEAST_RISE (INT64_C (8) << 20)

typedef enum
{
  TDM_SET_FAMILY,
  TDM_SET_FOLDER,
  TDM_SET_STACK,
  TDM_SET_KIND,
  TDM_SET_EMPTY_ALLOCATIONS,
} TdmSetKind;

typedef struct
{
  TdmSetKind kind;
  TdmGroupId group; /* of a family or a folder */
  GArray *members;  /* TdmLifetime */
  uint32_t typical; /* the id of a member that stays */
  TdmGrowthVerdict verdict;
  uint32_t lead; /* the place of the largest set with the same cause, which may be its own */
} TdmGrowingSet;

/* An array of TdmGrowingSet, the largest first. Members are named as they are at @ticks. It is incomplete if
 * cancelled. *@is_undecided, if given, becomes true if some set grew for long in a way that could as well be
 * one load. */
GArray *tdm_find_growing_sets (const TdmTrace *trace, const TdmRounds *rounds, uint64_t ticks,
                               bool *is_undecided, GCancellable *cancellable);

/* Whether objects without memory are the driver's affair: Zink makes semaphores and views for an OpenGL
 * program, which never sees them. */
bool tdm_trace_has_driver_objects (const TdmTrace *trace);
/* Whether the program has no hand in the set. */
bool tdm_growing_set_is_drivers (const TdmGrowingSet *self, const TdmTrace *trace);
