/* SPDX-License-Identifier: MIT */

#pragma once

/* An ordered map from addresses to indices: a B+ tree in one flat array. All zeros is an empty map.
 * Keys are below UINT64_MAX. */

#include "tdm-memory.h"

typedef struct
{
  TdmVector nodes;
  uint32_t root;
  uint32_t levels; /* 0 while empty */
  uint32_t spare;  /* the first released node, plus one */
  /* The leaf that was used last, and the keys that belong in it. None while the two are equal. */
  uint32_t focus;
  uint64_t focus_from;
  uint64_t focus_to;
} TdmOrderedMap;

/* The value of the highest key at or below @key, or TDM_NONE. It makes the next use near @key faster. */
uint32_t tdm_ordered_map_seek (TdmOrderedMap *self, uint64_t key);
/* Adds or replaces. Returns false when out of memory. */
bool tdm_ordered_map_set (TdmOrderedMap *self, uint64_t key, uint32_t value);
/* The key must be in the map. */
void tdm_ordered_map_remove (TdmOrderedMap *self, uint64_t key);
/* Empties the map and keeps its memory. */
void tdm_ordered_map_reset (TdmOrderedMap *self);
void tdm_ordered_map_clear (TdmOrderedMap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmOrderedMap, tdm_ordered_map_clear)
