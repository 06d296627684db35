/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-id-map.h"

/* Numbers 64-bit keys from 0, in the order in which they first come. All zeros is an empty set. */
typedef struct
{
  TdmIdMap numbers;
  TDM_VECTOR_OF (uint64_t) keys;
} TdmKeySet;

/* The key's number. It is a new one if that equals the length before the call. TDM_NONE without memory. */
uint32_t tdm_key_set_try_add (TdmKeySet *self, uint64_t key);
/* For queries, which end the program without memory as GLib's containers do. */
uint32_t tdm_key_set_add (TdmKeySet *self, uint64_t key);
/* The key's number, or TDM_NONE. */
uint32_t tdm_key_set_find (const TdmKeySet *self, uint64_t key);
void tdm_key_set_clear (TdmKeySet *self);

/* One key that stands for two, in this order. */
static inline uint64_t
tdm_key_join (uint64_t first, uint64_t second)
{
  uint64_t mixed = (first ^ first >> 29) * UINT64_C (0x9e3779b97f4a7c15) + second + 1;

  return (mixed ^ mixed >> 32) * UINT64_C (0xd6e8feb86659fd93);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmKeySet, tdm_key_set_clear)
