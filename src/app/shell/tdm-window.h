/* SPDX-License-Identifier: MIT */

#pragma once

/* One trace's window: the welcome page, the load, and then the trace.
 * The "opened" signal follows each load that succeeds. */

#include "tdm-records.h"

#include <adwaita.h>

#define TDM_TYPE_WINDOW (tdm_window_get_type ())
G_DECLARE_FINAL_TYPE (TdmWindow, tdm_window, TDM, WINDOW, AdwApplicationWindow)

TdmWindow *tdm_window_new (GtkApplication *application);
void tdm_window_open (TdmWindow *self, GFile *file);
/* Opens the snapshots of several ranks, of which the first is the window's file. */
void tdm_window_open_ranks (TdmWindow *self, char *const *paths);
/* The file that it shows or is loading, or NULL. */
GFile *tdm_window_get_file (TdmWindow *self);
/* Whether its file is no longer the trace that it shows. */
bool tdm_window_is_stale (TdmWindow *self);

/* Shows plain text as a toast. */
void tdm_window_say (TdmWindow *self, const char *text);
