/* SPDX-License-Identifier: MIT */

#pragma once

/* A hash map between 32-bit numbers, in one flat array. All zeros is an empty map. */

#include "tdm-memory.h"

typedef struct
{
  uint32_t key;
  uint32_t stored; /* the value plus one; 0 in an empty slot */
} TdmIdSlot;

typedef struct
{
  TdmIdSlot *slots;
  size_t mask;
  size_t length;
} TdmIdMap;

/* Differs in each run, so that no file can be made whose keys all collide. */
extern uint64_t tdm_hash_salt;

/* The value, or TDM_NONE. */
uint32_t tdm_id_map_get (const TdmIdMap *self, uint32_t key);
/* Removes the key and returns its value, or TDM_NONE. */
uint32_t tdm_id_map_take (TdmIdMap *self, uint32_t key);
/* Returns false when out of memory. @previous, if given, gets the replaced value or TDM_NONE. */
bool tdm_id_map_set (TdmIdMap *self, uint32_t key, uint32_t value, uint32_t *previous);
bool tdm_id_map_reserve (TdmIdMap *self, size_t length);
/* Starts fetching the key's slot, for a caller that knows its next keys. */
void tdm_id_map_prefetch (const TdmIdMap *self, uint32_t key);
void tdm_id_map_clear (TdmIdMap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmIdMap, tdm_id_map_clear)
