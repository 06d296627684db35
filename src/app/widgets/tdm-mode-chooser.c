/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-mode-chooser.h"

struct _TdmModeChooser
{
  TdmPane parent_instance;

  GtkDropDown *drop_down;
};

G_DEFINE_FINAL_TYPE (TdmModeChooser, tdm_mode_chooser, TDM_TYPE_PANE)

static void
tdm_mode_chooser_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  gtk_drop_down_set_selected (TDM_MODE_CHOOSER (pane)->drop_down, view_state->mode);
}

static void
on_selected (TdmModeChooser *self)
{
  if (gtk_drop_down_get_selected (self->drop_down) < TDM_N_MODES)
    tdm_session_set_mode (tdm_pane_get_session (self), gtk_drop_down_get_selected (self->drop_down));
}

static void
tdm_mode_chooser_class_init (TdmModeChooserClass *klass)
{
  TDM_PANE_CLASS (klass)->update = tdm_mode_chooser_update;
}

static void
tdm_mode_chooser_init (TdmModeChooser *self)
{
  self->drop_down = g_object_new (GTK_TYPE_DROP_DOWN, "tooltip-text", _ ("What the Timeline Shows"), NULL);
  tdm_drop_down_set_words (self->drop_down, tdm_mode_words, TDM_N_MODES);
  tdm_widget_describe (self->drop_down, _ ("Timeline mode"), NULL);
  g_signal_connect_object (self->drop_down, "notify::selected", G_CALLBACK (on_selected), self,
                           G_CONNECT_SWAPPED);
  gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->drop_down));
}
