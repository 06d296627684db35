/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-key-set.h"
#include "tdm-strings.h"

/* The families and folders of a trace's names. docs/memory-model.md defines a counter. It is immutable. */

/* Names, or their starts, that differ only in their counters. */
typedef struct
{
  uint64_t key;       /* of the text around the counters, so the same in every trace */
  uint64_t differing; /* bit n: the nth counter is not the same in all. The last bit serves the rest too */
  const char *text;   /* with * for those counters */
  uint32_t length;
  uint32_t folder; /* the pattern of the one that it lies in, or TDM_NONE */
  uint32_t depth;  /* how many it lies in */
} TdmPattern;

typedef struct
{
  TDM_VECTOR_OF (TdmPattern) patterns;
  uint32_t *of_names;
  uint64_t *name_keys; /* of each name's whole text */
  uint32_t deepest;
  GStringChunk *texts;
} TdmFamilies;

/* @names must outlive it. NULL when out of memory. */
TdmFamilies *tdm_families_new (const TdmStrings *names);
void tdm_families_free (TdmFamilies *self);

static inline const TdmPattern *
tdm_families_get (const TdmFamilies *self, uint32_t name)
{
  return &self->patterns.items[self->of_names[name]];
}

/* The name's folder at that @depth, from 1 for the outermost; with 0, the innermost. NULL if it has none. */
static inline const TdmPattern *
tdm_families_get_folder (const TdmFamilies *self, uint32_t name, uint32_t depth)
{
  const TdmPattern *pattern = tdm_families_get (self, name);

  if (pattern->depth < MAX (depth, 1))
    return NULL;
  do
    pattern = &self->patterns.items[pattern->folder];
  while (depth > 0 && pattern->depth >= depth);
  return pattern;
}
