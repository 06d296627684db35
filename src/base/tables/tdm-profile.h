/* SPDX-License-Identifier: MIT */

#pragma once

/* What a trace can tell, and what its users call things. Its reader supplies the profile. Columns, views and
 * rules declare what they need, so nothing above a reader asks which format it was. */

#include <glib.h>
#include <stdbool.h>

typedef enum
{
  /* The reader states these. */
  TDM_HAS_TIME = 1 << 0,     /* more than one moment */
  TDM_HAS_HEAPS = 1 << 1,    /* more than one kind of memory */
  TDM_HAS_USAGES = 1 << 2,   /* more than one kind of resource */
  TDM_HAS_ALIASING = 1 << 3, /* resources may overlap, so that not all of a resource's bytes count */
  /* What only a driver sees: binds, page tables, residency, CPU maps, submits and image formats. */
  TDM_HAS_DRIVER_DETAIL = 1 << 4,
  /* Allocations belong to a cache, which keeps empty ones on purpose and rounds requests up. */
  TDM_HAS_CACHING_ALLOCATOR = 1 << 5,
  TDM_HAS_EXPANDABLE_ALLOCATIONS = 1 << 6, /* that cache is set to grow its allocations in place */
  TDM_HAS_TRAINING_STEPS = 1 << 7,         /* its frames are the steps of a training loop */
  TDM_HAS_SITE_NAMES = 1 << 8,             /* a resource without a name is named after its call site */
  TDM_HAS_ROLES = 1 << 20,                 /* see tdm-roles.h */

  /* These follow from what is in the trace. */
  TDM_HAS_PHYSICAL_MEMORY = 1 << 9,
  TDM_HAS_FRAMES = 1 << 10,
  TDM_HAS_WORK = 1 << 11, /* frames or submits */
  TDM_HAS_STACKS = 1 << 12,
  TDM_HAS_CALLS = 1 << 13,
  TDM_HAS_OBJECTS = 1 << 14,
  TDM_HAS_NAMES = 1 << 15,
  TDM_HAS_USES = 1 << 19,
} TdmFeatures;

/* Those of a graphics driver's trace, which a reader starts from. */
#define TDM_DRIVER_FEATURES                                                                                  \
  (TDM_HAS_TIME | TDM_HAS_HEAPS | TDM_HAS_USAGES | TDM_HAS_ALIASING | TDM_HAS_DRIVER_DETAIL)

/* The things that a format may have its own word for. Each stands alone, as a title or a label does. */
typedef enum
{
  TDM_NOUN_NONE,
  TDM_NOUN_RESOURCE,
  TDM_NOUN_RESOURCES,
  TDM_NOUN_ALL_RESOURCES,
  TDM_NOUN_RESOURCE_COUNT,
  TDM_NOUN_BUFFER, /* these two serve a format that has only one usage or heap */
  TDM_NOUN_LOCAL_HEAP,
  TDM_NOUN_ALLOCATION,
  TDM_NOUN_ALLOCATIONS,
  TDM_NOUN_ALL_ALLOCATIONS,
  TDM_NOUN_ALLOCATION_AGE,
  TDM_NOUN_VIRTUAL,
  TDM_NOUN_VIRTUAL_MEMORY,
  TDM_NOUN_PEAK_VIRTUAL_MEMORY,
  TDM_NOUN_BOUND,
  TDM_NOUN_NEWLY_BOUND,
  TDM_NOUN_BOUND_MEMORY,
  TDM_NOUN_BOUND_MEMORY_GROWTH,
  TDM_NOUN_UNBOUND,
  TDM_NOUN_COUNTED,
  TDM_NOUN_LARGEST_GAP,
  TDM_NOUN_FRAME,
  TDM_NOUN_FRAMES,
  TDM_NOUN_CREATE_RESOURCE,
  TDM_NOUN_DESTROY_RESOURCE,
  TDM_NOUN_ALLOCATE,
  TDM_NOUN_FREE,
  TDM_N_NOUNS
} TdmNoun;

typedef struct
{
  TdmFeatures features;
  /* Static and untranslated, by TdmNoun. The array, or any word in it, may be NULL. */
  const char *const *nouns;
} TdmProfile;

/* Whether it has all of @needs. */
static inline bool
tdm_profile_has (const TdmProfile *self, TdmFeatures needs)
{
  return (self->features & needs) == needs;
}

/* The format's own word for @noun if it has one, and otherwise @usual. Both are translated. */
const char *tdm_profile_get_noun (const TdmProfile *self, TdmNoun noun, const char *usual);

/* For a view of two traces: all that either has, and their nouns only if they agree. */
TdmProfile tdm_profile_merge (const TdmProfile *first, const TdmProfile *second);
