/* SPDX-License-Identifier: MIT */

#pragma once

/* The ways to sort a state's bytes into classes, for grouping and colouring. */

#include "groups/tdm-grouping.h"
#include "tdm-state.h"
#include "tdm-units.h"

typedef enum
{
  TDM_FACET_NONE,
  TDM_FACET_USAGE,
  TDM_FACET_FOLDER,
  TDM_FACET_FAMILY,
  TDM_FACET_FORMAT,
  TDM_FACET_PREFERRED_HEAP,
  TDM_FACET_ACTUAL_HEAP,
  TDM_FACET_ALLOCATION,
  TDM_FACET_ALLOCATION_AGE,
  TDM_FACET_CREATION_AGE,
  TDM_FACET_BIND_AGE,
  TDM_FACET_CPU_MAPPED,
  TDM_FACET_IN_PREFERRED_HEAP,
  TDM_FACET_COMMIT_TYPE,
  TDM_FACET_ALIASING,
  TDM_FACET_CALL_SITE,
  TDM_FACET_NAME,
  TDM_FACET_KIND,
  TDM_FACET_ROLE,
  TDM_FACET_USE,
  TDM_FACET_IDLE_TIME,
  TDM_N_FACETS
} TdmFacet;

/* Ages are in equal parts of the time so far, the oldest first. */
#define TDM_N_AGES 8
/* The class of bytes that a facet says nothing about, such as the usage of an unbound range. */
#define TDM_CLASS_NONE TDM_NONE

/* A resource's counted bytes, or an unbound range. */
typedef struct
{
  uint32_t resource;   /* its row, or TDM_NONE */
  uint32_t allocation; /* its row, or TDM_NONE for a resource that is in none */
  TdmRange range;      /* a resource's address and counted bytes */
} TdmPortion;

extern const TdmWord tdm_facet_words[TDM_N_FACETS];

/* A TdmUsage, a TdmHeap, an allocation's id, an age, a TdmCommitType, a group's key or a truth value. @depth
 * is that of folders. */
uint64_t tdm_facet_classify (TdmFacet facet, uint32_t depth, const TdmState *state,
                             const TdmPortion *portion);
/* How many classes the facet has, from 0; for allocations and groups, 0. */
uint32_t tdm_facet_count_classes (TdmFacet facet);
/* The name of the class that @portion is in. Not made printable. */
char *tdm_facet_name_class (TdmFacet facet, uint32_t depth, const TdmState *state, const TdmPortion *portion,
                            const TdmUnits *units);
/* Whether its classes are groups of resources, and by what. */
bool tdm_facet_get_grouping (TdmFacet facet, TdmGrouping *grouping);

static inline bool
tdm_facet_is_age (TdmFacet facet)
{
  return facet >= TDM_FACET_ALLOCATION_AGE && facet <= TDM_FACET_BIND_AGE;
}
