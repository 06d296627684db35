/* SPDX-License-Identifier: MIT */

#pragma once

/* The manual, from the same Markdown as docs/. */

#include <adwaita.h>

#define TDM_TYPE_HELP_WINDOW (tdm_help_window_get_type ())
G_DECLARE_FINAL_TYPE (TdmHelpWindow, tdm_help_window, TDM, HELP_WINDOW, AdwWindow)

/* Opens the one such window at a @page such as "findings" or "views#log", or with NULL at the contents. */
void tdm_help_show (GtkApplication *application, const char *page);
