/* SPDX-License-Identifier: MIT */

#pragma once

/* The history of a property that few objects ever change, such as a name. It is kept beside the
 * records so that they stay small. All zeros is an empty one. */

#include "tdm-memory.h"

typedef struct
{
  uint64_t ticks;
  uint32_t object;
  uint32_t value;
} TdmRevision;

typedef TdmVector TdmRevisions;

/* In order of time. Returns false when out of memory. */
bool tdm_revisions_add (TdmRevisions *self, uint32_t object, uint64_t ticks, uint32_t value);
/* Call once, between the last add and the first get. */
bool tdm_revisions_seal (TdmRevisions *self);
/* The object's last value at or before @ticks, or @fallback. */
uint32_t tdm_revisions_get (const TdmRevisions *self, uint32_t object, uint64_t ticks, uint32_t fallback);
/* The revision that holds that value, or NULL. The object's earlier ones lie right before it. */
const TdmRevision *tdm_revisions_find (const TdmRevisions *self, uint32_t object, uint64_t ticks);
