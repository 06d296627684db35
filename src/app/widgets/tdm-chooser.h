/* SPDX-License-Identifier: MIT */

#pragma once

/* File choosers. The callback is not called if the user cancels or the widget goes away. */

#include <gtk/gtk.h>

typedef void (*TdmChosenFunc) (GtkWidget *widget, GFile *file);

void tdm_choose_trace (GtkWidget *widget, const char *title, TdmChosenFunc chosen);
/* Any file, or a folder. */
void tdm_choose_path (GtkWidget *widget, const char *title, GtkFileChooserAction action,
                      TdmChosenFunc chosen);
/* Suggests the name of the trace at @trace_path with @suffix in place of its extension. */
void tdm_choose_output (GtkWidget *widget, const char *title, const char *trace_path, const char *suffix,
                        TdmChosenFunc chosen);
