/* SPDX-License-Identifier: MIT */

#pragma once

#include <adwaita.h>

#define TDM_TYPE_APPLICATION (tdm_application_get_type ())
G_DECLARE_FINAL_TYPE (TdmApplication, tdm_application, TDM, APPLICATION, AdwApplication)

TdmApplication *tdm_application_new (void);
/* Raises the file's window if it has one; else opens it in an empty window, or a new one. */
void tdm_application_open (TdmApplication *self, GFile *file);
/* The snapshots of a run's ranks share a window, and other files get one each. */
void tdm_application_open_all (TdmApplication *self, GFile *const *files, size_t n_files);
/* The same, but in the window of @before if there is one. That may be NULL, or @file. */
void tdm_application_replace (TdmApplication *self, GFile *before, GFile *file);
/* Opens a copy of the sample in the user's data folder, so that snapshots can be added to it. */
bool tdm_application_open_sample (TdmApplication *self, GError **error);
