/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-check-list.h"

#define MAX_BITS 32

struct _TdmCheckList
{
  GtkBox parent_instance;

  GtkCheckButton *all;
  GtkCheckButton *checks[MAX_BITS];
  uint32_t offered;
  uint32_t hidden;
  bool is_syncing;
};

G_DEFINE_FINAL_TYPE (TdmCheckList, tdm_check_list, GTK_TYPE_BOX)

void
tdm_check_list_set_hidden (TdmCheckList *self, uint32_t hidden)
{
  uint32_t shown = self->offered & ~hidden;

  self->hidden = hidden;
  self->is_syncing = true;
  for (unsigned bit = 0; bit < MAX_BITS; bit++)
    if (self->checks[bit] != NULL)
      gtk_check_button_set_active (self->checks[bit], (shown >> bit & 1) != 0);
  gtk_check_button_set_active (self->all, shown == self->offered);
  gtk_check_button_set_inconsistent (self->all, shown != 0 && shown != self->offered);
  self->is_syncing = false;
}

uint32_t
tdm_check_list_get_hidden (TdmCheckList *self)
{
  return self->hidden;
}

static void
on_toggled (TdmCheckList *self, GtkCheckButton *check)
{
  uint32_t bits = 0;

  if (self->is_syncing)
    return;
  for (unsigned bit = 0; bit < MAX_BITS; bit++)
    if (self->checks[bit] != NULL && (check == self->all || check == self->checks[bit]))
      bits |= 1u << bit;
  tdm_check_list_set_hidden (self, gtk_check_button_get_active (check) ? self->hidden & ~bits
                                                                       : self->hidden | bits);
  g_signal_emit_by_name (self, "changed");
}

static GtkCheckButton *
append_check (TdmCheckList *self, const char *label)
{
  GtkWidget *check = gtk_check_button_new_with_label (label);

  g_signal_connect_swapped (check, "toggled", G_CALLBACK (on_toggled), self);
  gtk_box_append (GTK_BOX (self), check);
  return GTK_CHECK_BUTTON (check);
}

void
tdm_check_list_offer (TdmCheckList *self, const TdmWord *word, unsigned bit, const TdmProfile *profile)
{
  if (self->checks[bit] != NULL)
    return;

  self->checks[bit] = append_check (self, tdm_word_get_title (word, profile));
  self->offered |= 1u << bit;
  tdm_check_list_set_hidden (self, self->hidden);
}

static void
tdm_check_list_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gtk_check_button_set_label (TDM_CHECK_LIST (object)->all, g_value_get_string (value));
}

static void
tdm_check_list_class_init (TdmCheckListClass *klass)
{
  G_OBJECT_CLASS (klass)->set_property = tdm_check_list_set_property;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_string ("all-label", NULL, NULL, "", G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new ("changed", TDM_TYPE_CHECK_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tdm_check_list_init (TdmCheckList *self)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_VERTICAL);
  self->all = append_check (self, "");
  gtk_box_append (GTK_BOX (self), gtk_separator_new (GTK_ORIENTATION_HORIZONTAL));
}
