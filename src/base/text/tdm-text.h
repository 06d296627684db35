/* SPDX-License-Identifier: MIT */

#pragma once

/* Text from a trace, made harmless for wherever it is shown. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "tdm-profile.h"

/* A name that programs read, and the untranslated title that people read. */
typedef struct
{
  const char *key;
  const char *title;
  const char *explanation; /* optional: one untranslated sentence */
  TdmNoun noun;            /* a format's own word for this replaces the title */
  TdmFeatures needs;       /* without all of these, people are not offered it */
} TdmWord;

/* Translated, in the words of the trace's users. */
const char *tdm_word_get_title (const TdmWord *word, const TdmProfile *profile);

/* Whether the character could move a terminal's cursor, break a line or reorder its neighbours. */
bool tdm_text_is_control (gunichar character);

/* Appends UTF-8 @text with its control characters spelled out, as in \n or \x1b. */
void tdm_text_append_printable (GString *out, const char *text);
char *tdm_text_printable (const char *text);

/* Whether it is an absolute path, of Unix or Windows. */
bool tdm_text_is_path (const char *text);
/* The start of UTF-8 @text, with “…” if there is more. Of a file's path it is the end, which says the most.
 */
char *tdm_text_shorten (const char *text, size_t n_characters);

/* Short and printable, for a name that is repeated in many rows. */
char *tdm_text_abridge (const char *text);

/* A size in the largest binary unit that keeps it exact, whatever the locale: 3 MiB, or 5000 B. */
void tdm_text_append_whole_size (GString *out, uint64_t bytes);
/* The text of a fixed-size field: up to its first NUL, as valid UTF-8. */
char *tdm_text_from_bytes (const void *bytes, size_t size);

/* Typed text without what makes no difference to its meaning: letter case, kinds of space, and space around
 * it. */
char *tdm_text_fold (const char *text);

/* How many terminal columns the text takes. */
size_t tdm_text_width (const char *text);

/* Whether @text contains @folded, which g_utf8_casefold() made, in any letter case. */
bool tdm_text_contains (const char *text, const char *folded);

/* The place of @key among @words, or -1. */
int tdm_words_find (const TdmWord *words, size_t n_words, const char *key);
/* The keys, with commas between. */
char *tdm_words_list (const TdmWord *words, size_t n_words);

/* A word whose key is its English title. xgettext knows this macro. */
#define TDM_WORD(text)                                                                                       \
  {                                                                                                          \
    text, text                                                                                               \
  }
#define TDM_WORDS(array) (array), G_N_ELEMENTS (array)

/* Whether a search for @folded finds the word, by its translation or its whole key. */
bool tdm_word_matches (const TdmWord *word, const char *folded);
