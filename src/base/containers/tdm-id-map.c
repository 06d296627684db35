/* SPDX-License-Identifier: MIT */

#include "tdm-id-map.h"

#include <sys/auxv.h>

uint64_t tdm_hash_salt;

__attribute__ ((constructor)) static void
choose_salt (void)
{
  /* The kernel gives each process these random bytes. */
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  memcpy (&tdm_hash_salt, (const void *) getauxval (AT_RANDOM), sizeof tdm_hash_salt);
}

/* Driver ids are counters or aligned pointers, so every bit of the key must reach the slot. */
static inline size_t
home_of (const TdmIdMap *self, uint32_t key)
{
  uint64_t mixed = (key ^ tdm_hash_salt) * UINT64_C (0x9e3779b97f4a7c15);

  mixed = (mixed ^ mixed >> 32) * UINT64_C (0xd6e8feb86659fd93);
  return (mixed >> 32) & self->mask;
}

static inline TdmIdSlot *
find_slot (const TdmIdMap *self, uint32_t key)
{
  size_t i = home_of (self, key);

  while (self->slots[i].stored != 0 && self->slots[i].key != key)
    i = (i + 1) & self->mask;
  return &self->slots[i];
}

bool
tdm_id_map_reserve (TdmIdMap *self, size_t length)
{
  if (self->slots != NULL && length * 5 <= self->mask * 2)
    return true;

  size_t capacity = (size_t) 1 << g_bit_storage (MAX (length * 5 / 2, 32));
  TdmIdMap grown = { .slots = tdm_try_new (TdmIdSlot, capacity),
                     .mask = capacity - 1,
                     .length = self->length };
  if (grown.slots == NULL)
    return false;

  for (size_t i = 0; self->slots != NULL && i <= self->mask; i++)
    if (self->slots[i].stored != 0)
      *find_slot (&grown, self->slots[i].key) = self->slots[i];
  g_free (self->slots);
  *self = grown;
  return true;
}

uint32_t
tdm_id_map_get (const TdmIdMap *self, uint32_t key)
{
  return self->slots == NULL ? TDM_NONE : find_slot (self, key)->stored - 1;
}

void
tdm_id_map_prefetch (const TdmIdMap *self, uint32_t key)
{
  if (self->slots != NULL)
    __builtin_prefetch (&self->slots[home_of (self, key)]);
}

bool
tdm_id_map_set (TdmIdMap *self, uint32_t key, uint32_t value, uint32_t *previous)
{
  if (!tdm_id_map_reserve (self, self->length + 1))
    return false;

  TdmIdSlot *slot = find_slot (self, key);
  if (previous != NULL)
    *previous = slot->stored - 1;
  if (slot->stored == 0)
    self->length++;
  *slot = (TdmIdSlot){ .key = key, .stored = value + 1 };
  return true;
}

uint32_t
tdm_id_map_take (TdmIdMap *self, uint32_t key)
{
  if (self->slots == NULL)
    return TDM_NONE;

  size_t hole = find_slot (self, key) - self->slots;
  uint32_t stored = self->slots[hole].stored;
  if (stored == 0)
    return TDM_NONE;

  /* Close the hole instead of leaving a tombstone: a trace removes as many ids as it adds. */
  for (size_t i = (hole + 1) & self->mask; self->slots[i].stored != 0; i = (i + 1) & self->mask)
    if (((i - home_of (self, self->slots[i].key)) & self->mask) >= ((i - hole) & self->mask))
      {
        self->slots[hole] = self->slots[i];
        hole = i;
      }
  self->slots[hole].stored = 0;
  self->length--;
  return stored - 1;
}

void
tdm_id_map_clear (TdmIdMap *self)
{
  g_free (self->slots);
  *self = (TdmIdMap){ 0 };
}
