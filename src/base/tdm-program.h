/* SPDX-License-Identifier: MIT */

#pragma once

/* What the window and the command line both do first, and where they find their own files. */

typedef enum
{
  TDM_FOLDER_DATA, /* the sample */
  TDM_FOLDER_HELP, /* the manual */
  TDM_FOLDER_TRANSLATIONS,
  TDM_FOLDER_SCHEMAS,
  TDM_FOLDER_LAYER,
  TDM_N_FOLDERS
} TdmFolder;

/* Sets up the locale, the translations and the signals. */
void tdm_program_init (void);
/* In the build tree or under the prefix that the running program is in, wherever that has been moved. */
char *tdm_program_get_folder (TdmFolder folder);
