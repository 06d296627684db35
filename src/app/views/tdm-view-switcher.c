/* SPDX-License-Identifier: MIT */

#include "views/tdm-view-switcher.h"

#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>

enum
{
  PROP_OF_MODES = 1,
};

struct _TdmViewSwitcher
{
  TdmPane parent_instance;

  bool is_of_modes;
  GArray *places; /* TdmPlace, for each button */
};

G_DEFINE_FINAL_TYPE (TdmViewSwitcher, tdm_view_switcher, TDM_TYPE_PANE)

static TdmPlace
get_place (TdmViewSwitcher *self, guint index, const TdmViewState *view_state)
{
  TdmPlace place = g_array_index (self->places, TdmPlace, index);

  if (!self->is_of_modes)
    return tdm_view_find_place (place.view, view_state);
  return tdm_place_suits (place, view_state) ? place : (TdmPlace){ .view = NULL };
}

static void
show_choice (TdmViewSwitcher *self, const TdmViewState *view_state)
{
  GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self));
  guint n_offered = 0;

  for (guint i = 0; i < self->places->len; i++, button = gtk_widget_get_next_sibling (button))
    {
      TdmPlace place = get_place (self, i, view_state);
      bool is_current = place.view == view_state->place.view
                        && (!self->is_of_modes || place.mode == view_state->place.mode);

      gtk_toggle_button_set_active (GTK_TOGGLE_BUTTON (button), is_current);
      gtk_widget_set_visible (button, place.view != NULL);
      if (place.view != NULL)
        n_offered++;
    }
  for (button = gtk_widget_get_first_child (GTK_WIDGET (self)); button != NULL && n_offered < 2;
       button = gtk_widget_get_next_sibling (button))
    gtk_widget_set_visible (button, FALSE);
}

static void
on_clicked (TdmViewSwitcher *self, GtkWidget *button)
{
  guint index = 0;

  for (GtkWidget *before = button; (before = gtk_widget_get_prev_sibling (before)) != NULL;)
    index++;

  TdmPlace place = g_array_index (self->places, TdmPlace, index);

  if (self->is_of_modes)
    tdm_session_go (tdm_pane_get_session (self), place);
  else
    tdm_session_go_to_view (tdm_pane_get_session (self), place.view);
  show_choice (self, tdm_pane_get_view_state (self));
}

static void
add_button (TdmViewSwitcher *self, const TdmWord *word, TdmPlace place)
{
  GtkWidget *button = gtk_toggle_button_new_with_label (
      tdm_word_get_title (word, &tdm_pane_get_view_state (self)->units.profile));

  gtk_widget_set_tooltip_text (button, _ (word->explanation));
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_clicked), self);
  gtk_box_append (GTK_BOX (self), button);
  g_array_append_val (self->places, place);
}

static void
add_buttons (TdmViewSwitcher *self, const TdmView *own)
{
  if (self->is_of_modes)
    for (uint32_t mode = 0; mode < own->n_modes; mode++)
      add_button (self, &own->modes[mode].word, (TdmPlace){ .view = own, .mode = mode });
  else
    for (const TdmView *const *view = tdm_views; *view != NULL; view++)
      if ((*view)->page == own->page)
        add_button (self, &(*view)->word, (TdmPlace){ .view = *view });
}

static void
tdm_view_switcher_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmViewSwitcher *self = TDM_VIEW_SWITCHER (pane);

  if (changes & TDM_CHANGED_SESSION)
    add_buttons (self, view_state->place.view);
  if (changes & (TDM_CHANGED_PLACE | TDM_CHANGED_OTHER | TDM_CHANGED_TRACE))
    show_choice (self, view_state);
}

static gboolean
tdm_view_switcher_grab_focus (GtkWidget *widget)
{
  for (GtkWidget *button = gtk_widget_get_first_child (widget); button != NULL;
       button = gtk_widget_get_next_sibling (button))
    if (gtk_widget_get_visible (button) && gtk_toggle_button_get_active (GTK_TOGGLE_BUTTON (button)))
      return gtk_widget_grab_focus (button);
  return FALSE;
}

static void
tdm_view_switcher_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TDM_VIEW_SWITCHER (object)->is_of_modes = g_value_get_boolean (value);
  gtk_widget_add_css_class (GTK_WIDGET (object), "modes");
}

static void
tdm_view_switcher_finalize (GObject *object)
{
  g_array_unref (TDM_VIEW_SWITCHER (object)->places);
  G_OBJECT_CLASS (tdm_view_switcher_parent_class)->finalize (object);
}

static void
tdm_view_switcher_class_init (TdmViewSwitcherClass *klass)
{
  TDM_PANE_CLASS (klass)->update = tdm_view_switcher_update;
  G_OBJECT_CLASS (klass)->finalize = tdm_view_switcher_finalize;
  G_OBJECT_CLASS (klass)->set_property = tdm_view_switcher_set_property;
  GTK_WIDGET_CLASS (klass)->grab_focus = tdm_view_switcher_grab_focus;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_OF_MODES,
      g_param_spec_boolean ("of-modes", NULL, NULL, FALSE, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
}

static void
tdm_view_switcher_init (TdmViewSwitcher *self)
{
  self->places = g_array_new (FALSE, FALSE, sizeof (TdmPlace));
  gtk_orientable_set_orientation (GTK_ORIENTABLE (self), GTK_ORIENTATION_HORIZONTAL);
  gtk_box_set_spacing (GTK_BOX (self), 3);
}
