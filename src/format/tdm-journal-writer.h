/* SPDX-License-Identifier: MIT */

#pragma once

/* Writes the journal's records to memory. All zeros is a writer at the journal's start. */

#include "tdm-journal-format.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct
{
  uint8_t *bytes;
  size_t length;
  size_t capacity;
} TdmBuffer;

typedef struct
{
  uint32_t offset; /* in the dictionary's keys */
  uint32_t length;
  uint32_t hash;
  uint32_t number; /* 0 in an empty slot */
} TdmDictionarySlot;

/* Numbers by byte strings. It forgets them all rather than grow past a few megabytes. */
typedef struct
{
  TdmBuffer keys;
  TdmDictionarySlot *slots;
  size_t n_slots;
  size_t length;
} TdmDictionary;

/* The key's number, or 0. */
uint32_t tdm_dictionary_get (const TdmDictionary *self, const void *key, size_t length);
/* The key must be new. Without memory for it, it is only not remembered. */
void tdm_dictionary_add (TdmDictionary *self, const void *key, size_t length, uint32_t number);
void tdm_dictionary_clear (TdmDictionary *self);

/* Room for @length more bytes, or NULL. */
uint8_t *tdm_buffer_reserve (TdmBuffer *self, size_t length);

typedef struct
{
  TdmBuffer out;
  TdmDictionary known[TDM_RECORD_WORK + 1];
  uint32_t counts[TDM_N_RECORD_TYPES];
  uint64_t units; /* the journal's clock */
  bool failed;    /* ran out of memory: the bytes end with the last whole record before that */
} TdmJournalWriter;

/* A function's name, its file and the line in it. An unknown text is NULL, and an unknown line 0. */
typedef struct
{
  const char *function;
  const char *file;
  uint32_t line;
} TdmSymbol;

/* The two arguments of a list of fields. */
#define TDM_FIELDS(...)                                                                                      \
  (const uint64_t[]){ __VA_ARGS__ }, sizeof ((const uint64_t[]){ __VA_ARGS__ }) / sizeof (uint64_t)

void tdm_journal_writer_clear (TdmJournalWriter *self);

/* These return the record's number. */
uint32_t tdm_journal_put (TdmJournalWriter *self, TdmRecordType type, const uint64_t *fields,
                          size_t n_fields);
/* Writes a definition only if there is no equal one yet. */
uint32_t tdm_journal_define (TdmJournalWriter *self, TdmRecordType type, const uint64_t *fields,
                             size_t n_fields);
/* 0 for NULL. */
uint32_t tdm_journal_define_text (TdmJournalWriter *self, const char *text);

/* Moves the clock forward to the absolute @units, and returns the first field of a record with that time. */
uint64_t tdm_journal_advance (TdmJournalWriter *self, uint64_t units);

/* What is at a frame's address: the innermost inlined function first. */
void tdm_journal_put_symbols (TdmJournalWriter *self, uint32_t frame, const TdmSymbol *symbols,
                              size_t n_symbols);
