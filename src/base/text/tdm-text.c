/* SPDX-License-Identifier: MIT */

#include "tdm-text.h"

#include <glib/gi18n.h>

#include <string.h>

#define ABRIDGED_CHARACTERS 256

bool
tdm_text_is_control (gunichar character)
{
  return character < 0x20 || (character >= 0x7f && character <= 0x9f)
         || (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
}

void
tdm_text_append_printable (GString *out, const char *text)
{
  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (!tdm_text_is_control (character))
        g_string_append_unichar (out, character);
      else if (character == '\n')
        g_string_append (out, "\\n");
      else if (character == '\t')
        g_string_append (out, "\\t");
      else
        g_string_append_printf (out, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
    }
}

char *
tdm_text_printable (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GString *out = g_string_new (NULL);

  tdm_text_append_printable (out, valid);
  return g_string_free (out, FALSE);
}

bool
tdm_text_is_path (const char *text)
{
  if (*text == '/' || (g_ascii_isalpha (*text) && g_str_has_prefix (text + 1, ":\\")))
    return true;

  /* A line of a script may have a relative one. */
  const char *line = strstr (text, ".py:");

  return line != NULL && strchr (text, ' ') == NULL;
}

char *
tdm_text_shorten (const char *text, size_t n_characters)
{
  const char *end = text;
  size_t length = tdm_text_is_path (text) ? (size_t) g_utf8_strlen (text, -1) : 0;

  if (length > n_characters)
    {
      const char *tail = g_utf8_offset_to_pointer (text, (glong) (length - n_characters));

      return g_strconcat ("…", strpbrk (tail, "/\\") != NULL ? strpbrk (tail, "/\\") : tail, NULL);
    }
  for (size_t i = 0; i < n_characters && *end != '\0'; i++)
    end = g_utf8_next_char (end);
  return g_string_free (g_string_append (g_string_new_len (text, end - text), *end != '\0' ? "…" : ""),
                        FALSE);
}

char *
tdm_text_abridge (const char *text)
{
  g_autofree char *start = tdm_text_shorten (text, ABRIDGED_CHARACTERS);

  return tdm_text_printable (start);
}

char *
tdm_text_from_bytes (const void *bytes, size_t size)
{
  return g_utf8_make_valid (bytes, (gssize) strnlen (bytes, size));
}

char *
tdm_text_fold (const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  g_autofree char *normal = g_utf8_normalize (valid, -1, G_NORMALIZE_NFKC);

  return g_strstrip (g_utf8_casefold (normal, -1));
}

size_t
tdm_text_width (const char *text)
{
  size_t width = 0;

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      if (character < 0x80)
        width++;
      else if (!g_unichar_iszerowidth (character))
        width += g_unichar_iswide (character) ? 2 : 1;
    }
  return width;
}

bool
tdm_text_contains (const char *text, const char *folded)
{
  if (g_str_is_ascii (text))
    return strcasestr (text, folded) != NULL;

  g_autofree char *haystack = g_utf8_casefold (text, -1);
  return strstr (haystack, folded) != NULL;
}

void
tdm_text_append_whole_size (GString *out, uint64_t bytes)
{
  static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB" };
  size_t unit = 0;

  for (; bytes > 0 && bytes % 1024 == 0 && unit + 1 < G_N_ELEMENTS (units); unit++)
    bytes /= 1024;
  g_string_append_printf (out, "%" G_GUINT64_FORMAT " %s", bytes, units[unit]);
}

int
tdm_words_find (const TdmWord *words, size_t n_words, const char *key)
{
  for (size_t i = 0; i < n_words; i++)
    if (words[i].key != NULL && g_ascii_strcasecmp (words[i].key, key) == 0)
      return (int) i;
  return -1;
}

char *
tdm_words_list (const TdmWord *words, size_t n_words)
{
  GString *list = g_string_new (NULL);

  for (size_t i = 0; i < n_words; i++)
    if (words[i].key != NULL)
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", words[i].key);
  return g_string_free (list, FALSE);
}

bool
tdm_word_matches (const TdmWord *word, const char *folded)
{
  return word->key != NULL
         && (tdm_text_contains (_ (word->title), folded) || g_str_equal (word->key, folded));
}

const char *
tdm_word_get_title (const TdmWord *word, const TdmProfile *profile)
{
  return tdm_profile_get_noun (profile, word->noun, _ (word->title));
}
