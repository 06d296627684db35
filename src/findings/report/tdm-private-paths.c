/* SPDX-License-Identifier: MIT */

#include "report/tdm-private-paths.h"

#include <glib.h>

#define SLASH "[/\\\\]+"
#define PART "[^/\\\\\\s\"“”(),]+"
/* A path does not start in the middle of a word. “…” stands where the start of one has been cut off. */
#define START "(?<![\\w./\\\\~-])(?:[a-z]:|…" PART "|…|\\.\\.)?"
/* Windows allows spaces in a user's name. Clusters keep homes below a mount point, and desktops a user's
 * disks, in folders such as home2.
 */
#define HOME                                                                                                 \
  START "(?:(?:" SLASH PART "){0,3}?" SLASH "(?:home[s0-9]*|users|media)" SLASH "(?:" PART "(?: " PART       \
        "){1,2}(?=\\\\)|" PART ")|/root(?![\\w.-]))"
/* PyTorch keeps the code that it generates in a folder that is named after the user. */
#define USERS_CACHE "(torchinductor_)" PART
#define PROGRAM_FILE                                                                                         \
  START "~?(?:" SLASH PART ")+((?:" SLASH PART                                                               \
        "){3}\\.(?:py|c|cc|cpp|cxx|cu|h|hh|hpp|inl|rs|zig|so|dll|exe)\\b)"

static char *
replace (const char *pattern, gsize *compiled, const char *text, const char *replacement)
{
  if (g_once_init_enter (compiled))
    g_once_init_leave (compiled, (gsize) g_regex_new (pattern, G_REGEX_CASELESS, 0, NULL));

  char *replaced = g_regex_replace (GSIZE_TO_POINTER (*compiled), text, -1, 0, replacement, 0, NULL);

  return replaced != NULL ? replaced : g_strdup ("…");
}

/* The user's own home can be anywhere, as in /home/DOMAIN/name or /nfs/name. */
static char *
hide_own_home (const char *text)
{
  static gsize own_home;
  g_autofree char *path = g_canonicalize_filename (g_get_home_dir (), "/");
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *escaped = g_regex_escape_string (name, -1);
  g_autofree char *pattern = g_strconcat (START, escaped, "(?![\\w.-])", NULL);

  return g_str_equal (path, "/") ? g_strdup (text) : replace (pattern, &own_home, text, "~");
}

char *
tdm_text_hide_homes (const char *text)
{
  static gsize home;
  static gsize users_cache;
  static gsize program_file;

  if (strpbrk (text, "/\\") == NULL)
    return g_strdup (text);

  g_autofree char *without_own = hide_own_home (text);
  g_autofree char *without_homes = replace (HOME, &home, without_own, "~");
  g_autofree char *without_users = replace (USERS_CACHE, &users_cache, without_homes, "\\1…");

  return replace (PROGRAM_FILE, &program_file, without_users, "…\\1");
}
