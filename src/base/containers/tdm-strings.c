/* SPDX-License-Identifier: MIT */

#include "tdm-strings.h"

#include <string.h>

#define MULTIPLIER UINT64_C (0x9e3779b97f4a7c15)
#define TEXTS_IN_CACHE 16384

uint64_t
tdm_hash_bytes (const void *bytes, size_t length)
{
  const char *text = bytes;
  uint64_t hash = length ^ tdm_hash_salt;
  uint64_t word = 0;

  for (; length >= sizeof word; text += sizeof word, length -= sizeof word)
    {
      memcpy (&word, text, sizeof word);
      hash = (hash ^ word) * MULTIPLIER;
      hash ^= hash >> 29;
    }
  for (word = 0; length > 0; length--)
    word = word << 8 | (guchar) *text++;
  hash = (hash ^ word) * MULTIPLIER;
  return (hash ^ hash >> 32) * MULTIPLIER;
}

guint
tdm_hash_text (const void *text)
{
  return tdm_hash_bytes (text, strlen (text)) >> 32;
}

/* The text's number, or TDM_NONE and the free key that it would take. */
static uint32_t
find (const TdmStrings *self, const char *text, size_t length, uint32_t *key)
{
  uint64_t hash = tdm_hash_bytes (text, length);

  for (*key = hash >> 32;; *key += (uint32_t) hash | 1)
    {
      uint32_t number = tdm_id_map_get (&self->by_hash, *key);
      const char *known = tdm_strings_get (self, number);

      if (known == NULL || (strncmp (known, text, length) == 0 && known[length] == '\0'))
        return number;
    }
}

static uint32_t
add (TdmStrings *self, const char *text, size_t length, uint32_t key)
{
  uint32_t number = self->offsets.length;

  if (!tdm_vector_reserve (&self->bytes, length + 1, 1)
      || !tdm_vector_reserve (&self->offsets, 1, sizeof (size_t))
      || !tdm_id_map_set (&self->by_hash, key, number, NULL))
    return TDM_NONE;

  char *copy = (char *) self->bytes.items + self->bytes.length;
  memcpy (copy, text, length);
  copy[length] = '\0';
  ((size_t *) self->offsets.items)[self->offsets.length++] = self->bytes.length;
  self->bytes.length += length + 1;
  return number;
}

uint32_t
tdm_strings_intern (TdmStrings *self, const char *text, size_t length)
{
  uint32_t key;
  uint32_t number = find (self, text, length, &key);

  if (number != TDM_NONE)
    return number;
  if (g_utf8_validate_len (text, length, NULL))
    return add (self, text, length, key);

  g_autofree char *valid = g_utf8_make_valid (text, (gssize) length);
  number = find (self, valid, strlen (valid), &key);
  return number != TDM_NONE ? number : add (self, valid, strlen (valid), key);
}

void
tdm_strings_prefetch (const TdmStrings *self, const char *text, size_t length)
{
  if (self->offsets.length > TEXTS_IN_CACHE)
    tdm_id_map_prefetch (&self->by_hash, tdm_hash_bytes (text, length) >> 32);
}

void
tdm_strings_seal (TdmStrings *self)
{
  tdm_id_map_clear (&self->by_hash);
}

void
tdm_strings_clear (TdmStrings *self)
{
  tdm_vector_clear (&self->bytes);
  tdm_vector_clear (&self->offsets);
  tdm_id_map_clear (&self->by_hash);
}
