/* SPDX-License-Identifier: MIT */

#pragma once

/* Interned names: equal texts get equal numbers. All zeros is an empty set. */

#include "tdm-id-map.h"

typedef struct
{
  TdmVector bytes;   /* the texts, each with its NUL */
  TdmVector offsets; /* size_t */
  TdmIdMap by_hash;
} TdmStrings;

uint64_t tdm_hash_bytes (const void *bytes, size_t length);
/* For a GHashTable that a file fills, since g_str_hash() has no salt. */
guint tdm_hash_text (const void *text);

/* Bytes that are not UTF-8 become U+FFFD. @text has no NUL. Returns TDM_NONE when out of memory. */
uint32_t tdm_strings_intern (TdmStrings *self, const char *text, size_t length);
/* Starts fetching what interning @text reads first. */
void tdm_strings_prefetch (const TdmStrings *self, const char *text, size_t length);
/* Frees what only interning needs. */
void tdm_strings_seal (TdmStrings *self);
void tdm_strings_clear (TdmStrings *self);

/* With its NUL. */
static inline size_t
tdm_strings_get_size (const TdmStrings *self, uint32_t number)
{
  const size_t *offsets = self->offsets.items;

  return (number + 1 < self->offsets.length ? offsets[number + 1] : self->bytes.length) - offsets[number];
}

/* NULL for TDM_NONE. */
static inline const char *
tdm_strings_get (const TdmStrings *self, uint32_t number)
{
  return number == TDM_NONE
             ? NULL
             : (const char *) self->bytes.items + ((const size_t *) self->offsets.items)[number];
}
