/* SPDX-License-Identifier: MIT */

#pragma once

/* Objects by their handles. One thread at a time may change it, while any number read it without a lock. All
 * zeros is an empty one. */

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct
{
  struct TdmHandleSlots *_Atomic slots;
  atomic_uint version; /* odd while entries move */
  size_t length;
} TdmHandleTable;

static inline uint32_t
tdm_hash_handle (uint64_t handle)
{
  uint64_t mixed = handle * UINT64_C (0x9e3779b97f4a7c15);

  return (mixed ^ mixed >> 32) * UINT64_C (0xd6e8feb86659fd93) >> 32;
}

/* Returns false when out of memory. @handle is not 0. */
bool tdm_handle_table_add (TdmHandleTable *self, uint64_t handle, void *object);
void tdm_handle_table_remove (TdmHandleTable *self, uint64_t handle, const void *object);
/* NULL if it has none. */
void *tdm_handle_table_find (const TdmHandleTable *self, uint64_t handle);
/* Nobody may be reading it. */
void tdm_handle_table_clear (TdmHandleTable *self);
