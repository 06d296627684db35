/* SPDX-License-Identifier: MIT */

#pragma once

/* What the fields of tokens and descriptions are called, and how their bits read. */

#include "tdm-event-source.h"
#include "tdm-token.h"

typedef enum
{
  TDM_READ_NUMBER,
  TDM_READ_ID,
  TDM_READ_PLUS_ONE,
  TDM_READ_LOG2,
  TDM_READ_BYTES,
  TDM_READ_LOG2_BYTES,
  TDM_READ_PAGES_LESS_ONE,
  TDM_READ_PAGE_SIZE,
  TDM_READ_PAGE_RUN, /* the bytes of a whole PAGE_TABLE_UPDATE */
  TDM_READ_ADDRESS,
  TDM_READ_PAGE_ADDRESS,
  TDM_READ_HASH,
  TDM_READ_FLAG,
  TDM_READ_CHOICE, /* one of @words */
  TDM_READ_FLAGS,  /* one of @words for each bit */
  TDM_READ_FORMAT,
  TDM_READ_SWIZZLE,
} TdmReading;

/* A list of these ends with one without a key. */
typedef struct
{
  const char *key;
  const char *title; /* untranslated */
  TdmField field;
  TdmReading reading;
  const TdmWord *words;
  uint32_t n_words;
} TdmFieldInfo;

/* A composed text goes to @text, translated only if it is @for_people. */
TdmCell tdm_field_info_read (const TdmFieldInfo *self, const uint8_t *bytes, bool for_people, GString *text);
/* The same for a value that was taken from the field already. */
TdmCell tdm_field_info_read_value (const TdmFieldInfo *self, uint64_t value, bool for_people, GString *text);

static inline void
tdm_visit (const TdmFieldVisitor *visitor, const TdmFieldInfo *info, TdmCell cell)
{
  visitor->func ((TdmWord){ .key = info->key, .title = info->title }, cell, visitor->data);
}
