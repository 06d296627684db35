/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-controls.h"

#include "tdm-quantity.h"

#include <glib/gi18n.h>

/* Wrapping a word takes the square of its length, and a text from a file can be one word of 64 KiB. */
#define MAX_SHOWN_CHARACTERS 3000

void
tdm_popover_menu_show (GtkPopoverMenu *popover, GMenuModel *menu, double x, double y)
{
  GtkWidget *parent = gtk_widget_get_parent (GTK_WIDGET (popover));

  /* The selected row may be scrolled out of view, and GDK cannot place a menu that points off every screen.
   */
  x = CLAMP (x, 0, gtk_widget_get_width (parent));
  y = CLAMP (y, 0, gtk_widget_get_height (parent));
  gtk_popover_menu_set_menu_model (popover, menu);
  gtk_popover_set_has_arrow (GTK_POPOVER (popover), FALSE);
  gtk_widget_set_halign (GTK_WIDGET (popover), GTK_ALIGN_START);
  gtk_popover_set_pointing_to (GTK_POPOVER (popover),
                               &(GdkRectangle){ .x = (int) x, .y = (int) y, .width = 1, .height = 1 });
  gtk_popover_popup (GTK_POPOVER (popover));
}

void
tdm_widget_add_keys (GtkWidget *widget, const TdmKey *keys, size_t n_keys)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  for (size_t i = 0; i < n_keys; i++)
    {
      g_autofree char *name = NULL;
      g_autoptr (GVariant) target = NULL;

      g_action_parse_detailed_name (keys[i].action, &name, &target, NULL);

      GtkShortcut *shortcut =
          gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys[i].trigger), gtk_named_action_new (name));
      gtk_shortcut_set_arguments (shortcut, target);
      gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (controller), shortcut);
    }
  gtk_widget_add_controller (widget, controller);
}

void
tdm_drop_down_set_words (GtkDropDown *drop_down, const TdmWord *words, size_t n_words)
{
  g_autoptr (GtkStringList) labels = gtk_string_list_new (NULL);

  for (size_t i = 0; i < n_words; i++)
    gtk_string_list_append (labels, _ (words[i].title));
  gtk_drop_down_set_model (drop_down, G_LIST_MODEL (labels));
  /* Newer GTK names it after its choice, which the button inside says already, rather than by our label. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (drop_down), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

void
tdm_widget_describe (void *widget, const char *label, const char *description)
{
  if (label != NULL)
    {
      /* A button's own text would come before the label. */
      gtk_accessible_reset_relation (widget, GTK_ACCESSIBLE_RELATION_LABELLED_BY);
      gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
    }
  if (description != NULL)
    gtk_accessible_update_property (widget, GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

void
tdm_box_remove_all (GtkBox *box)
{
  while (gtk_widget_get_first_child (GTK_WIDGET (box)) != NULL)
    gtk_box_remove (box, gtk_widget_get_first_child (GTK_WIDGET (box)));
}

void
tdm_label_printf (GtkLabel *label, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *text = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *shown = tdm_text_shorten (text, MAX_SHOWN_CHARACTERS);

  gtk_label_set_text (label, shown);
}

void
tdm_widget_set_class (GtkWidget *widget, const char *name, bool is_set)
{
  if (is_set)
    gtk_widget_add_css_class (widget, name);
  else
    gtk_widget_remove_css_class (widget, name);
}

GSimpleAction *
tdm_action_map_add (GActionMap *map, const char *name, GCallback callback, void *object)
{
  g_autoptr (GSimpleAction) action = g_simple_action_new (name, NULL);

  g_signal_connect_object (action, "activate", callback, object, G_CONNECT_SWAPPED);
  g_action_map_add_action (map, G_ACTION (action));
  return action;
}

void
tdm_entry_show_error (GtkEditable *entry, const GError *error)
{
  tdm_widget_set_class (GTK_WIDGET (entry), "error", error != NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (entry), error != NULL ? error->message : NULL);
}

bool
tdm_entry_read_size (GtkEditable *entry, uint64_t *bytes)
{
  const char *text = gtk_editable_get_text (entry);
  g_autoptr (GError) error = NULL;
  bool valid = tdm_parse_size (text, bytes, &error);

  tdm_entry_show_error (entry, *text != '\0' ? error : NULL);
  if (!valid)
    *bytes = 0;
  return valid;
}
