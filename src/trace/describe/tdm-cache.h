/* SPDX-License-Identifier: MIT */

#pragma once

/* What only a caching allocator's trace tells. All zeros is an empty one. */

#include "index/tdm-ledger.h"
#include "index/tdm-revisions.h"

/* The cache gave free allocations back to the driver. */
typedef struct
{
  uint64_t ticks;
  uint64_t size;
  uint32_t stack;     /* or TDM_NONE */
  bool was_asked_for; /* by the program, and not by an allocator that had run short */
} TdmFlush;

typedef struct
{
  /* Turns true for a resource that the program has let go of, and that another stream still uses. */
  TdmRevisions waiting;
  TDM_VECTOR_OF (TdmFlush) flushes;
} TdmCache;

static inline void
tdm_cache_clear (TdmCache *self)
{
  tdm_vector_clear (&self->waiting);
  tdm_vector_clear (&self->flushes.vector);
}
