/* SPDX-License-Identifier: MIT */

#pragma once

#include <gtk/gtk.h>

/* Makes @box lay its children out like centred words in a paragraph. A flow box would align them in
 * columns, which wastes a legend's room. */
void tdm_box_wrap_children (GtkBox *box);
