/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-choice.h"

#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>

enum
{
  PROP_TITLE = 1,
};

struct _TdmChoice
{
  TdmPane parent_instance;

  GtkDropDown *drop_down;
  const TdmWord *words;
  size_t n_words;
  GArray *offered; /* uint32_t: the choice of each item */
  uint32_t choice;
  bool is_syncing;
};

G_DEFINE_FINAL_TYPE (TdmChoice, tdm_choice, TDM_TYPE_PANE)

static void
show_choice (TdmChoice *self)
{
  const TdmWord *word = &self->words[self->choice];

  self->is_syncing = true;
  for (guint i = 0; i < self->offered->len; i++)
    if (g_array_index (self->offered, uint32_t, i) == self->choice)
      gtk_drop_down_set_selected (self->drop_down, i);
  self->is_syncing = false;
  gtk_widget_set_tooltip_text (GTK_WIDGET (self), word->explanation != NULL ? _ (word->explanation) : NULL);
}

static void
offer_words (TdmChoice *self)
{
  const TdmProfile *profile = &tdm_pane_get_view_state (self)->units.profile;
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  g_array_set_size (self->offered, 0);
  for (uint32_t i = 0; i < self->n_words; i++)
    if (tdm_profile_has (profile, self->words[i].needs))
      {
        gtk_string_list_append (titles, tdm_word_get_title (&self->words[i], profile));
        g_array_append_val (self->offered, i);
      }
  self->is_syncing = true;
  gtk_drop_down_set_model (self->drop_down, G_LIST_MODEL (titles));
  show_choice (self);
  /* Newer GTK names it after its choice, which the button inside says already, rather than by our label. */
  gtk_accessible_reset_relation (GTK_ACCESSIBLE (self->drop_down), GTK_ACCESSIBLE_RELATION_LABELLED_BY);
}

void
tdm_choice_set_words (TdmChoice *self, const TdmWord *words, size_t n_words)
{
  if (words == self->words && n_words == self->n_words)
    return;

  self->words = words;
  self->n_words = n_words;
  if (self->choice >= n_words)
    self->choice = 0;
  if (self->offered->len > 0)
    offer_words (self);
}

uint32_t
tdm_choice_get (TdmChoice *self)
{
  return self->choice;
}

void
tdm_choice_set (TdmChoice *self, uint32_t choice)
{
  if (choice == self->choice)
    return;

  self->choice = choice;
  show_choice (self);
}

static void
on_selected (TdmChoice *self)
{
  guint item = gtk_drop_down_get_selected (self->drop_down);

  if (self->is_syncing || item >= self->offered->len)
    return;
  tdm_choice_set (self, g_array_index (self->offered, uint32_t, item));
  g_signal_emit_by_name (self, "changed");
}

static void
tdm_choice_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if (changes & TDM_CHANGED_SESSION)
    offer_words (TDM_CHOICE (pane));
}

static void
tdm_choice_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  tdm_widget_describe (TDM_CHOICE (object)->drop_down, g_value_get_string (value), NULL);
}

static void
tdm_choice_finalize (GObject *object)
{
  g_array_unref (TDM_CHOICE (object)->offered);
  G_OBJECT_CLASS (tdm_choice_parent_class)->finalize (object);
}

static void
tdm_choice_class_init (TdmChoiceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = tdm_choice_finalize;
  G_OBJECT_CLASS (klass)->set_property = tdm_choice_set_property;
  TDM_PANE_CLASS (klass)->update = tdm_choice_update;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_TITLE,
      g_param_spec_string ("title", NULL, NULL, "", G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new ("changed", TDM_TYPE_CHOICE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tdm_choice_init (TdmChoice *self)
{
  self->offered = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  self->drop_down = g_object_new (GTK_TYPE_DROP_DOWN, NULL);
  g_signal_connect_object (self->drop_down, "notify::selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->drop_down));
}
