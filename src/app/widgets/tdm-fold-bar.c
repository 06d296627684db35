/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-fold-bar.h"

enum
{
  PROP_ALWAYS_FOLDED = 1,
};

struct _TdmFoldBar
{
  TdmPane parent_instance;

  GtkToggleButton *by_name;
  GtkToggleButton *by_site;
};

G_DEFINE_FINAL_TYPE (TdmFoldBar, tdm_fold_bar, TDM_TYPE_PANE)

bool
tdm_fold_bar_is_folded (TdmFoldBar *self)
{
  return gtk_toggle_button_get_active (self->by_name) || gtk_toggle_button_get_active (self->by_site);
}

TdmGrouping
tdm_fold_bar_get_grouping (TdmFoldBar *self)
{
  return gtk_toggle_button_get_active (self->by_site) ? TDM_GROUP_BY_CALL_SITE : TDM_GROUP_BY_NAME;
}

/* At most one is on. Turning the other off comes back here, and tells of the change. */
static void
on_toggled (TdmFoldBar *self, GtkToggleButton *button)
{
  GtkToggleButton *other = button == self->by_name ? self->by_site : self->by_name;

  if (gtk_toggle_button_get_active (button) && gtk_toggle_button_get_active (other))
    gtk_toggle_button_set_active (other, FALSE);
  else
    g_signal_emit_by_name (self, "changed");
}

static void
tdm_fold_bar_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  gtk_widget_set_visible (GTK_WIDGET (TDM_FOLD_BAR (pane)->by_site),
                          tdm_trace_has (view_state->trace, TDM_HAS_STACKS));
}

static void
tdm_fold_bar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gtk_widget_set_visible (GTK_WIDGET (TDM_FOLD_BAR (object)->by_name), !g_value_get_boolean (value));
}

static void
tdm_fold_bar_class_init (TdmFoldBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = tdm_fold_bar_set_property;
  TDM_PANE_CLASS (klass)->update = tdm_fold_bar_update;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), PROP_ALWAYS_FOLDED,
      g_param_spec_boolean ("always-folded", NULL, NULL, FALSE, G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));
  g_signal_new ("changed", TDM_TYPE_FOLD_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("widgets/tdm-fold-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmFoldBar, by_name);
  gtk_widget_class_bind_template_child (widget_class, TdmFoldBar, by_site);
  gtk_widget_class_bind_template_callback (widget_class, on_toggled);
}

static void
tdm_fold_bar_init (TdmFoldBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
