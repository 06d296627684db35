/* SPDX-License-Identifier: MIT */

#pragma once

/* A list of labelled values in sections, such as the system information. The window and the command
 * line show the same list. */

#include "tdm-cell.h"

typedef struct
{
  const TdmWord *section; /* without a key, its facts are members of the enclosing JSON object */
  const char *key;        /* NULL for a fact that only people get */
  const char *title;      /* untranslated; NULL for a fact that only programs get */
  TdmCell value;
  const char *explanation; /* optional: one untranslated sentence */
  TdmNoun noun;
  TdmFeatures needs;
} TdmFact;

typedef struct
{
  GArray *items; /* TdmFact */
  GStringChunk *texts;
  const TdmWord *section;
} TdmFacts;

TdmFacts *tdm_facts_new (void);
void tdm_facts_free (TdmFacts *self);
void tdm_facts_begin_section (TdmFacts *self, const TdmWord *section);
/* @key and @title are static; the value's text is copied. People are not shown null values. */
void tdm_facts_add (TdmFacts *self, const char *key, const char *title, TdmCell value);
/* The same for one that has an explanation, a noun or needs. */
void tdm_facts_add_word (TdmFacts *self, const TdmWord *word, TdmCell value);
void tdm_facts_add_printf (TdmFacts *self, const char *key, const char *title, const char *format, ...)
    G_GNUC_PRINTF (4, 5);
/* Whether people are shown it. */
bool tdm_fact_applies (const TdmFact *fact, const TdmProfile *profile);
/* Translated, in the words of the trace's users. */
const char *tdm_fact_get_title (const TdmFact *fact, const TdmProfile *profile);
void tdm_facts_write_text (const TdmFacts *self, const TdmUnits *units, FILE *out);
/* Writes the facts as members of the object that @json is in. */
void tdm_facts_write_json (const TdmFacts *self, TdmJson *json);
/* Rows of key and value. */
void tdm_facts_write_csv (const TdmFacts *self, FILE *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmFacts, tdm_facts_free)
