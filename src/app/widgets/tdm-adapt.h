/* SPDX-License-Identifier: MIT */

#pragma once

/* Fits a pane's layout to a kind of file that is not a graphics program's trace. */

#include <gtk/gtk.h>

#include "tdm-trace.h"

/* Puts labels and choices into the trace's own terms, and takes away those that mean nothing there, with the
 * widgets of the style classes "needs-time" and "needs-heaps". Panes inside @pane do that for themselves. */
void tdm_adapt_pane (GtkWidget *pane, const TdmTrace *trace);

/* By the place that a choice had before any were taken away. */
guint tdm_drop_down_get_choice (GtkDropDown *self);
void tdm_drop_down_set_choice (GtkDropDown *self, guint choice);
