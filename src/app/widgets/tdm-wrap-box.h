/* SPDX-License-Identifier: MIT */

#pragma once

/* Boxes whose children go on to another line where one is too short. A flow box would align them in
 * columns, which wastes room. */

#include <gtk/gtk.h>

/* A toolbar that stays within a small window, in any language and size of text. */
#define TDM_TYPE_TOOLBAR (tdm_toolbar_get_type ())
G_DECLARE_FINAL_TYPE (TdmToolbar, tdm_toolbar, TDM, TOOLBAR, GtkBox)

/* Makes @box lay its children out like words in a paragraph, centred unless it is aligned to the start. */
void tdm_box_wrap_children (GtkBox *box);
