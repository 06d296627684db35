/* SPDX-License-Identifier: MIT */

#include "shell/tdm-application.h"
#include "tdm-program.h"
#include "tdm-symbols.h"

int
main (int argc, char **argv)
{
  tdm_program_init ();
  tdm_symbol_servers_hide ();

  g_autoptr (TdmApplication) application = tdm_application_new ();
  return g_application_run (G_APPLICATION (application), argc, argv);
}
