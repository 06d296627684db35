/* SPDX-License-Identifier: MIT */

#pragma once

/* Small conveniences over GTK's own widgets. */

#include <gtk/gtk.h>

#include "tdm-text.h"

/* Shows @menu at a point of its parent. */
void tdm_popover_menu_show (GtkPopoverMenu *popover, GMenuModel *menu, double x, double y);
typedef struct
{
  const char *trigger; /* such as "<Control>c" */
  const char *action;  /* a detailed name */
} TdmKey;

/* A focused child gets a key first, so a text field keeps its letters. */
void tdm_widget_add_keys (GtkWidget *widget, const TdmKey *keys, size_t n_keys);
void tdm_widget_set_class (GtkWidget *widget, const char *name, bool is_set);
/* The drop-down's items are the words' translated labels. */
void tdm_drop_down_set_words (GtkDropDown *drop_down, const TdmWord *words, size_t n_words);
/* Sets what a screen reader calls the widget, and what it reads as its content. Either may be NULL. */
void tdm_widget_describe (void *widget, const char *label, const char *description);
void tdm_box_remove_all (GtkBox *box);
/* Shows only the start of a very long text. */
void tdm_label_printf (GtkLabel *label, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Adds an action without a parameter that calls @callback with @object first, while that lives.
 * The result is borrowed. */
GSimpleAction *tdm_action_map_add (GActionMap *map, const char *name, GCallback callback, void *object);

/* Marks the entry as wrong, with the reason as its tooltip; NULL takes that away. */
void tdm_entry_show_error (GtkEditable *entry, const GError *error);
/* Text that is no size is marked, and reads as 0. */
bool tdm_entry_read_size (GtkEditable *entry, uint64_t *bytes);
