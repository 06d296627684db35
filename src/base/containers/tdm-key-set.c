/* SPDX-License-Identifier: MIT */

#include "tdm-key-set.h"

/* The key's number, or TDM_NONE and the free slot that it would take. */
static inline uint32_t
find (const TdmKeySet *self, uint64_t key, uint32_t *slot)
{
  uint64_t hash = tdm_key_join (tdm_hash_salt, key);

  for (*slot = hash >> 32;; *slot += (uint32_t) hash | 1)
    {
      uint32_t number = tdm_id_map_get (&self->numbers, *slot);

      if (number == TDM_NONE || self->keys.items[number] == key)
        return number;
    }
}

uint32_t
tdm_key_set_find (const TdmKeySet *self, uint64_t key)
{
  uint32_t slot;

  return find (self, key, &slot);
}

uint32_t
tdm_key_set_try_add (TdmKeySet *self, uint64_t key)
{
  uint32_t slot;
  uint32_t number = find (self, key, &slot);

  if (number != TDM_NONE || !tdm_vector_reserve (&self->keys.vector, 1, sizeof key)
      || !tdm_id_map_set (&self->numbers, slot, self->keys.length, NULL))
    return number;
  self->keys.items[self->keys.length] = key;
  return self->keys.length++;
}

uint32_t
tdm_key_set_add (TdmKeySet *self, uint64_t key)
{
  uint32_t number = tdm_key_set_try_add (self, key);

  tdm_need_memory (number != TDM_NONE);
  return number;
}

void
tdm_key_set_clear (TdmKeySet *self)
{
  tdm_id_map_clear (&self->numbers);
  tdm_vector_clear (&self->keys.vector);
}
