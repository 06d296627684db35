/* SPDX-License-Identifier: MIT */

#include "tdm-program.h"

#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>
#include <string.h>

/* No program lies deeper than this in a build tree. */
#define BUILD_DEPTH 2

/* An installed folder is relative to the prefix, unless it was configured to lie outside. */
static const struct
{
  const char *built;
  const char *installed;
} folders[TDM_N_FOLDERS] = {
  [TDM_FOLDER_DATA] = { .built = "data", .installed = TDM_DATADIR "/tidemark" },
  [TDM_FOLDER_HELP] = { .built = "data/help", .installed = TDM_DATADIR "/tidemark/help" },
  [TDM_FOLDER_TRANSLATIONS] = { .built = "po", .installed = TDM_LOCALEDIR },
  [TDM_FOLDER_SCHEMAS] = { .built = "data", .installed = TDM_DATADIR "/glib-2.0/schemas" },
  [TDM_FOLDER_LAYER] = { .built = "src/record", .installed = TDM_LAYER_DIR },
};

static char *
find_build_tree (const char *program_folder)
{
  g_autofree char *folder = g_strdup (program_folder);

  for (int depth = 0; depth < BUILD_DEPTH; depth++)
    {
      g_autofree char *child = g_steal_pointer (&folder);

      folder = g_path_get_dirname (child);

      g_autofree char *mark = g_build_filename (folder, "meson-private", NULL);
      if (g_file_test (mark, G_FILE_TEST_IS_DIR))
        return g_steal_pointer (&folder);
    }
  return NULL;
}

char *
tdm_program_get_folder (TdmFolder folder)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *here = g_path_get_dirname (program != NULL ? program : "/");

  if (g_str_has_suffix (here, "/" TDM_BINDIR))
    {
      here[strlen (here) - strlen (TDM_BINDIR)] = '\0';
      return g_canonicalize_filename (folders[folder].installed, here);
    }

  g_autofree char *build = find_build_tree (here);
  return build != NULL ? g_build_filename (build, folders[folder].built, NULL)
                       : g_canonicalize_filename (folders[folder].installed, TDM_PREFIX);
}

void
tdm_program_init (void)
{
  g_autofree char *translations = tdm_program_get_folder (TDM_FOLDER_TRANSLATIONS);

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, translations);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  /* A file size limit is then an error like a full disk, which a save can back out of. */
  signal (SIGXFSZ, SIG_IGN);
}
