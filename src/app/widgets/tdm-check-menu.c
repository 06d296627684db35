/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-check-menu.h"

#include <glib/gi18n.h>

#define MAX_BITS 32

struct _TdmCheckMenu
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkBox *box;
  GtkCheckButton *all;
  GtkCheckButton *checks[MAX_BITS];
  char *title;
  uint32_t offered;
  uint32_t hidden;
  bool syncing;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TdmCheckMenu, tdm_check_menu, ADW_TYPE_BIN)

void
tdm_check_menu_set_hidden (TdmCheckMenu *self, uint32_t hidden)
{
  uint32_t shown = self->offered & ~hidden;
  /* Translators: a filter's title and how many of its choices are on, as in “Usages (3 of 11)” */
  g_autofree char *partial = g_strdup_printf (_ ("%s (%d of %d)"), self->title, __builtin_popcount (shown),
                                              __builtin_popcount (self->offered));

  self->hidden = hidden;
  self->syncing = true;
  for (unsigned bit = 0; bit < MAX_BITS; bit++)
    if (self->checks[bit] != NULL)
      gtk_check_button_set_active (self->checks[bit], (shown >> bit & 1) != 0);
  gtk_check_button_set_active (self->all, shown == self->offered);
  gtk_check_button_set_inconsistent (self->all, shown != 0 && shown != self->offered);
  gtk_menu_button_set_label (self->button, shown == self->offered ? self->title : partial);
  self->syncing = false;
}

uint32_t
tdm_check_menu_get_hidden (TdmCheckMenu *self)
{
  return self->hidden;
}

static void
on_toggled (TdmCheckMenu *self, GtkCheckButton *check)
{
  uint32_t bits = 0;

  if (self->syncing)
    return;
  for (unsigned bit = 0; bit < MAX_BITS; bit++)
    if (self->checks[bit] != NULL && (check == self->all || check == self->checks[bit]))
      bits |= 1u << bit;
  tdm_check_menu_set_hidden (self, gtk_check_button_get_active (check) ? self->hidden & ~bits
                                                                       : self->hidden | bits);
  g_signal_emit (self, changed_signal, 0);
}

static GtkCheckButton *
append_check (TdmCheckMenu *self, const char *label)
{
  GtkWidget *check = gtk_check_button_new_with_label (label);

  g_signal_connect_swapped (check, "toggled", G_CALLBACK (on_toggled), self);
  gtk_box_append (self->box, check);
  return GTK_CHECK_BUTTON (check);
}

void
tdm_check_menu_reset (TdmCheckMenu *self, const char *title)
{
  for (unsigned bit = 0; bit < MAX_BITS; bit++)
    if (self->checks[bit] != NULL)
      gtk_box_remove (self->box, GTK_WIDGET (g_steal_pointer (&self->checks[bit])));
  g_free (self->title);
  self->title = g_strdup (title);
  self->offered = 0;
  tdm_check_menu_set_hidden (self, 0);
}

void
tdm_check_menu_add (TdmCheckMenu *self, const TdmWord *word, unsigned bit)
{
  self->checks[bit] = append_check (self, _ (word->title));
  self->offered |= 1u << bit;
  tdm_check_menu_set_hidden (self, self->hidden);
}

void
tdm_check_menu_add_all (TdmCheckMenu *self, const TdmWord *words, size_t n_words)
{
  for (unsigned bit = 0; bit < n_words; bit++)
    if (words[bit].key != NULL)
      tdm_check_menu_add (self, &words[bit], bit);
}

static void
tdm_check_menu_finalize (GObject *object)
{
  g_free (TDM_CHECK_MENU (object)->title);
  G_OBJECT_CLASS (tdm_check_menu_parent_class)->finalize (object);
}

static void
tdm_check_menu_class_init (TdmCheckMenuClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_check_menu_finalize;
  changed_signal =
      g_signal_new ("changed", TDM_TYPE_CHECK_MENU, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tdm_check_menu_init (TdmCheckMenu *self)
{
  self->box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 2));
  self->all = append_check (self, _ ("All"));
  gtk_box_append (self->box, gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "popover",
                               g_object_new (GTK_TYPE_POPOVER, "child", self->box, NULL), NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}
