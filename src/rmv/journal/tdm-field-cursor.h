/* SPDX-License-Identifier: MIT */

#pragma once

/* Reads the fields of a journal's record. After any fault it is bad, and reads only zeros. */

#include "tdm-memory.h"

typedef struct
{
  const uint8_t *at;
  const uint8_t *end;
  bool bad;
} TdmFieldCursor;

static inline bool
tdm_field_cursor_has_more (const TdmFieldCursor *self)
{
  return !self->bad && self->at < self->end;
}

/* Returns 0. */
static inline uint64_t
tdm_field_cursor_fail (TdmFieldCursor *self)
{
  self->bad = true;
  return 0;
}

static inline uint64_t
tdm_field_cursor_take (TdmFieldCursor *self)
{
  uint64_t number = 0;

  for (unsigned shift = 0; shift < 64 && tdm_field_cursor_has_more (self); shift += 7)
    {
      number |= (uint64_t) (*self->at & 0x7f) << shift;
      if (*self->at++ < 0x80)
        return number;
    }
  return tdm_field_cursor_fail (self);
}

static inline uint64_t
tdm_field_cursor_take_up_to (TdmFieldCursor *self, uint64_t most)
{
  uint64_t number = tdm_field_cursor_take (self);

  return number <= most ? number : tdm_field_cursor_fail (self);
}

/* One of @count things that the file numbers from 1, as a number from 0; or TDM_NONE. */
static inline uint32_t
tdm_field_cursor_take_reference (TdmFieldCursor *self, size_t count)
{
  return (uint32_t) tdm_field_cursor_take_up_to (self, count) - 1;
}

/* A length, and then a cursor over that many bytes. */
static inline TdmFieldCursor
tdm_field_cursor_take_bytes (TdmFieldCursor *self)
{
  uint64_t length = tdm_field_cursor_take (self);

  if (length > (uint64_t) (self->end - self->at))
    length = tdm_field_cursor_fail (self);
  self->at += length;
  return (TdmFieldCursor){ .at = self->at - length, .end = self->at, .bad = self->bad };
}
