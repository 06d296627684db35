/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>
#include <locale.h>
#include <signal.h>

#include "tdm-application.h"

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, TDM_LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);
  /* A file size limit is then an error like a full disk, which a save can back out of. */
  signal (SIGXFSZ, SIG_IGN);

  g_autoptr (TdmApplication) application = tdm_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
