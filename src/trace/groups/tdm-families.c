/* SPDX-License-Identifier: MIT */

#include "groups/tdm-families.h"

#define GUID_SHAPE "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx"
#define LEAST_HASH_DIGITS 8
#define LAST_BIT 63
/* Each folder is scanned anew, so a name has only so many, and only near its start. */
#define MAX_FOLDERS 12
#define MAX_FOLDER_BYTES 1024

/* A text, and the counter that was last found in it. */
typedef struct
{
  const char *text;
  size_t length;
  size_t from;
  size_t to;
} Scanner;

static char
peek (const Scanner *self, size_t at)
{
  return (char) (at < self->length ? self->text[at] : 0);
}

static size_t
skip (const Scanner *self, size_t at, GAsciiType type)
{
  while (g_ascii_table[(guchar) peek (self, at)] & type)
    at++;
  return at;
}

static bool
is_guid (const Scanner *self, size_t at)
{
  for (const char *shape = GUID_SHAPE; *shape != '\0'; shape++, at++)
    if (*shape == '-' ? peek (self, at) != '-' : !g_ascii_isxdigit (peek (self, at)))
      return false;
  return true;
}

/* As in pool.c:120. */
static bool
is_line_number (const Scanner *self, size_t at)
{
  size_t start = at - 1;

  if (peek (self, start) != ':')
    return false;
  while (g_ascii_isalnum (peek (self, start - 1)))
    start--;
  return peek (self, start - 1) == '.' && g_ascii_isalpha (peek (self, start));
}

/* The end of the counter that starts at @at, or @at. Places before the text wrap around to past its end. */
static size_t
measure_counter (const Scanner *self, size_t at)
{
  char before = peek (self, at - 1);

  if (peek (self, at + strcspn (GUID_SHAPE, "-")) == '-' && is_guid (self, at))
    return at + strlen (GUID_SHAPE);
  if (g_ascii_isdigit (before))
    return at;
  if (self->text[at] == '0' && peek (self, at + 1) == 'x' && g_ascii_isxdigit (peek (self, at + 2)))
    return skip (self, at + 2, G_ASCII_XDIGIT);

  size_t end = g_ascii_isalnum (before) ? at : skip (self, at, G_ASCII_XDIGIT);

  if (end - at >= LEAST_HASH_DIGITS && !g_ascii_isalnum (peek (self, end))
      && skip (self, at, G_ASCII_ALPHA) < end)
    return end;
  end = skip (self, at, G_ASCII_DIGIT);
  if (end == at || is_line_number (self, at))
    return at;

  /* “4k” and “2D” are words, but both numbers of “640x480” count. */
  bool is_first_dimension = peek (self, end) == 'x' && g_ascii_isdigit (peek (self, end + 1));

  return g_ascii_isalpha (peek (self, end)) && !is_first_dimension ? at : end;
}

/* Without another counter, both its ends are the text's. */
static bool
find_counter (Scanner *self)
{
  for (self->from = self->to; self->from < self->length; self->from++)
    {
      if (!g_ascii_isxdigit (self->text[self->from]))
        continue;
      self->to = measure_counter (self, self->from);
      if (self->to > self->from)
        return true;
    }
  self->to = self->length;
  return false;
}

static uint64_t
hash_skeleton (Scanner scanner, bool is_folder)
{
  uint64_t key = is_folder;

  for (bool more = true; more;)
    {
      size_t start = scanner.to;

      more = find_counter (&scanner);
      key = tdm_key_join (key, tdm_hash_bytes (scanner.text + start, scanner.from - start));
    }
  return key;
}

static uint64_t
compare_counters (Scanner first, Scanner second, uint64_t differing)
{
  for (unsigned bit = 0; find_counter (&first) && find_counter (&second); bit = MIN (bit + 1, LAST_BIT))
    if (first.to - first.from != second.to - second.from
        || memcmp (first.text + first.from, second.text + second.from, first.to - first.from) != 0)
      differing |= UINT64_C (1) << bit;
  return differing;
}

static bool
ends_separator (const char *text, size_t at, bool by_slash)
{
  if (by_slash)
    return text[at] == '/' || text[at] == '\\';
  return at > 0 && (text[at] == '.' || (text[at] == ':' && text[at - 1] == ':'));
}

/* How long the innermost folder in the first @length bytes is, with its separator. 0 without one. */
static size_t
measure_folder (const char *text, size_t length, bool by_slash)
{
  size_t found = 0;

  for (size_t at = 0, count = 0; at < MIN (length, MAX_FOLDER_BYTES) && count < MAX_FOLDERS; at++)
    if (ends_separator (text, at, by_slash))
      {
        found = at + 1;
        count++;
      }
  return found;
}

/* Returns the pattern's number, or TDM_NONE when out of memory. Until the end, its text is its first name. */
static uint32_t
add_pattern (TdmFamilies *self, TdmKeySet *keys, Scanner name, bool is_folder)
{
  uint64_t key = hash_skeleton (name, is_folder);
  uint32_t number = tdm_key_set_find (keys, key);

  if (number != TDM_NONE)
    {
      TdmPattern *known = &self->patterns.items[number];

      known->differing = compare_counters ((Scanner){ .text = known->text, .length = known->length }, name,
                                           known->differing);
      return number;
    }

  bool by_slash = measure_folder (name.text, name.length, true) > 0;
  /* A folder ends in a separator of its own. */
  size_t length = measure_folder (name.text, is_folder ? name.length - 1 : name.length, by_slash);
  uint32_t folder = length > 0
                        ? add_pattern (self, keys, (Scanner){ .text = name.text, .length = length }, true)
                        : TDM_NONE;

  if ((length > 0 && folder == TDM_NONE)
      || !tdm_vector_reserve (&self->patterns.vector, 1, sizeof (TdmPattern)))
    return TDM_NONE;
  number = tdm_key_set_try_add (keys, key);
  if (number == TDM_NONE)
    return TDM_NONE;
  self->patterns.items[self->patterns.length++] =
      (TdmPattern){ .key = key,
                    .text = name.text,
                    .length = name.length,
                    .folder = folder,
                    .depth = length > 0 ? self->patterns.items[folder].depth + 1 : 0 };
  self->deepest = MAX (self->deepest, self->patterns.items[number].depth);
  return number;
}

static void
spell (TdmFamilies *self, TdmPattern *pattern, GString *text)
{
  Scanner scanner = { .text = pattern->text, .length = pattern->length };
  size_t copied = 0;

  if (pattern->differing == 0 && pattern->text[pattern->length] == '\0')
    return;
  g_string_truncate (text, 0);
  for (unsigned bit = 0; find_counter (&scanner); bit = MIN (bit + 1, LAST_BIT))
    if (pattern->differing >> bit & 1)
      {
        g_string_append_c (
            g_string_append_len (text, scanner.text + copied, (gssize) (scanner.from - copied)), '*');
        copied = scanner.to;
      }
  g_string_append_len (text, scanner.text + copied, (gssize) (scanner.length - copied));
  pattern->text = g_string_chunk_insert_len (self->texts, text->str, (gssize) text->len);
  pattern->length = text->len;
}

/* A folder comes before what lies in it, so going backwards hands each one all that differs inside it. */
static void
spell_all (TdmFamilies *self)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (size_t i = self->patterns.length; i-- > 0;)
    {
      TdmPattern *pattern = &self->patterns.items[i];

      if (pattern->folder != TDM_NONE)
        {
          TdmPattern *folder = &self->patterns.items[pattern->folder];

          folder->differing = compare_counters ((Scanner){ .text = folder->text, .length = folder->length },
                                                (Scanner){ .text = pattern->text, .length = pattern->length },
                                                folder->differing | pattern->differing);
        }
      spell (self, pattern, text);
    }
}

TdmFamilies *
tdm_families_new (const TdmStrings *names)
{
  TdmFamilies *self = g_new (TdmFamilies, 1);
  g_auto (TdmKeySet) keys = { 0 };
  size_t n_names = names->offsets.length;

  *self = (TdmFamilies){ .of_names = tdm_try_new (uint32_t, n_names),
                         .name_keys = tdm_try_new (uint64_t, n_names),
                         .texts = g_string_chunk_new (4096) };

  bool has_room = self->of_names != NULL && self->name_keys != NULL;

  for (uint32_t name = 0; has_room && name < n_names; name++)
    {
      Scanner scanner = { .text = tdm_strings_get (names, name),
                          .length = tdm_strings_get_size (names, name) - 1 };

      self->name_keys[name] = tdm_hash_bytes (scanner.text, scanner.length);
      self->of_names[name] = add_pattern (self, &keys, scanner, false);
      has_room = self->of_names[name] != TDM_NONE;
    }
  if (has_room)
    spell_all (self);
  else
    g_clear_pointer (&self, tdm_families_free);
  return self;
}

void
tdm_families_free (TdmFamilies *self)
{
  tdm_vector_clear (&self->patterns.vector);
  g_string_chunk_free (self->texts);
  g_free (self->of_names);
  g_free (self->name_keys);
  g_free (self);
}
