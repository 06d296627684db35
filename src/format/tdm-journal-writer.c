/* SPDX-License-Identifier: MIT */

#include "tdm-journal-writer.h"

#include <stdlib.h>
#include <string.h>

#define MAX_NUMBER_BYTES 10
#define MAX_HEAD_BYTES (2 * (size_t) MAX_NUMBER_BYTES)
#define MAX_KEY_BYTES ((size_t) 4 << 20)
#define MAX_KEYS ((size_t) 1 << 17)
#define FIRST_SLOTS 64

uint8_t *
tdm_buffer_reserve (TdmBuffer *self, size_t length)
{
  if (self->bytes == NULL || self->length + length > self->capacity)
    {
      size_t capacity = 2 * (self->length + length) + 1;
      uint8_t *bytes = realloc (self->bytes, capacity);

      if (bytes == NULL)
        return NULL;
      self->bytes = bytes;
      self->capacity = capacity;
    }
  return self->bytes + self->length;
}

static uint32_t
hash_bytes (const uint8_t *bytes, size_t length)
{
  uint64_t hash = length;

  for (size_t at = 0; at < length; at += sizeof (uint64_t))
    {
      uint64_t word = 0;

      memcpy (&word, bytes + at, length - at < sizeof word ? length - at : sizeof word);
      hash = (hash ^ hash >> 29 ^ word) * UINT64_C (0x9e3779b97f4a7c15);
    }
  return hash >> 32;
}

uint32_t
tdm_dictionary_get (const TdmDictionary *self, const void *key, size_t length)
{
  uint32_t hash = hash_bytes (key, length);

  for (size_t place = hash; self->n_slots > 0; place++)
    {
      const TdmDictionarySlot *slot = &self->slots[place & (self->n_slots - 1)];

      if (slot->number == 0
          || (slot->hash == hash && slot->length == length
              && memcmp (self->keys.bytes + slot->offset, key, length) == 0))
        return slot->number;
    }
  return 0;
}

static void
place_slot (TdmDictionarySlot *slots, size_t n_slots, TdmDictionarySlot slot)
{
  size_t place = slot.hash;

  while (slots[place & (n_slots - 1)].number != 0)
    place++;
  slots[place & (n_slots - 1)] = slot;
}

static bool
grow_slots (TdmDictionary *self)
{
  size_t n_slots = self->n_slots > 0 ? 2 * self->n_slots : FIRST_SLOTS;
  TdmDictionarySlot *slots = calloc (n_slots, sizeof *slots);

  if (slots == NULL)
    return false;
  for (size_t i = 0; i < self->n_slots; i++)
    if (self->slots[i].number != 0)
      place_slot (slots, n_slots, self->slots[i]);
  free (self->slots);
  self->slots = slots;
  self->n_slots = n_slots;
  return true;
}

void
tdm_dictionary_add (TdmDictionary *self, const void *key, size_t length, uint32_t number)
{
  if (self->keys.length > MAX_KEY_BYTES || self->length == MAX_KEYS)
    tdm_dictionary_clear (self);

  uint8_t *copy = tdm_buffer_reserve (&self->keys, length);

  if (copy == NULL || (2 * self->length >= self->n_slots && !grow_slots (self)))
    return;
  memcpy (copy, key, length);
  place_slot (self->slots, self->n_slots,
              (TdmDictionarySlot){ .offset = self->keys.length,
                                   .length = length,
                                   .hash = hash_bytes (key, length),
                                   .number = number });
  self->keys.length += length;
  self->length++;
}

void
tdm_dictionary_clear (TdmDictionary *self)
{
  free (self->keys.bytes);
  free (self->slots);
  *self = (TdmDictionary){ 0 };
}

void
tdm_journal_writer_clear (TdmJournalWriter *self)
{
  for (TdmRecordType type = 0; type <= TDM_RECORD_WORK; type++)
    tdm_dictionary_clear (&self->known[type]);
  free (self->out.bytes);
  *self = (TdmJournalWriter){ 0 };
}

static inline uint8_t *
put_number (uint8_t *at, uint64_t number)
{
  for (; number >= 0x80; number >>= 7)
    *at++ = number | 0x80;
  *at = number;
  return at + 1;
}

/* Where to write a payload of up to @most bytes, or NULL once the writer has failed. */
static uint8_t *
begin_record (TdmJournalWriter *self, size_t most)
{
  uint8_t *start = self->failed ? NULL : tdm_buffer_reserve (&self->out, MAX_HEAD_BYTES + most);

  self->failed = start == NULL;
  return start != NULL ? start + MAX_HEAD_BYTES : NULL;
}

static uint32_t
end_record (TdmJournalWriter *self, TdmRecordType type, const uint8_t *payload, size_t length, bool shared)
{
  uint32_t known = shared ? tdm_dictionary_get (&self->known[type], payload, length) : 0;

  if (known != 0)
    return known;

  uint8_t *at = put_number (put_number (self->out.bytes + self->out.length, type), length);

  memmove (at, payload, length);
  self->out.length = at + length - self->out.bytes;
  self->counts[type]++;
  if (shared)
    tdm_dictionary_add (&self->known[type], at, length, self->counts[type]);
  return self->counts[type];
}

static uint32_t
put_fields (TdmJournalWriter *self, TdmRecordType type, const uint64_t *fields, size_t n_fields, bool shared)
{
  uint8_t *payload = begin_record (self, n_fields * MAX_NUMBER_BYTES);
  uint8_t *at = payload;

  if (payload == NULL)
    return 0;
  for (size_t i = 0; i < n_fields; i++)
    at = put_number (at, fields[i]);
  return end_record (self, type, payload, at - payload, shared);
}

uint32_t
tdm_journal_put (TdmJournalWriter *self, TdmRecordType type, const uint64_t *fields, size_t n_fields)
{
  return put_fields (self, type, fields, n_fields, false);
}

uint32_t
tdm_journal_define (TdmJournalWriter *self, TdmRecordType type, const uint64_t *fields, size_t n_fields)
{
  return put_fields (self, type, fields, n_fields, true);
}

static size_t
measure_text (const char *text)
{
  return text != NULL ? strnlen (text, TDM_MAX_TEXT_BYTES) : 0;
}

uint32_t
tdm_journal_define_text (TdmJournalWriter *self, const char *text)
{
  size_t length = measure_text (text);

  if (text == NULL || begin_record (self, length) == NULL)
    return 0;
  return end_record (self, TDM_RECORD_TEXT, (const uint8_t *) text, length, true);
}

uint64_t
tdm_journal_advance (TdmJournalWriter *self, uint64_t units)
{
  uint64_t step = units > self->units ? units - self->units : 0;

  self->units += step;
  return step;
}

static uint8_t *
put_own_text (uint8_t *at, const char *text)
{
  size_t length = measure_text (text);

  at = put_number (at, length);
  return length > 0 ? mempcpy (at, text, length) : at;
}

void
tdm_journal_put_symbols (TdmJournalWriter *self, uint32_t frame, const TdmSymbol *symbols, size_t n_symbols)
{
  size_t most = MAX_NUMBER_BYTES;

  for (size_t i = 0; i < n_symbols; i++)
    most +=
        3 * (size_t) MAX_NUMBER_BYTES + measure_text (symbols[i].function) + measure_text (symbols[i].file);

  uint8_t *payload = begin_record (self, most);

  if (payload == NULL)
    return;

  uint8_t *at = put_number (payload, frame);

  for (size_t i = 0; i < n_symbols; i++)
    {
      at = put_own_text (at, symbols[i].function);
      at = put_own_text (at, symbols[i].file);
      at = put_number (at, symbols[i].line);
    }
  end_record (self, TDM_RECORD_SYMBOL, payload, at - payload, false);
}
