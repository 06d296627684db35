/* SPDX-License-Identifier: MIT */

#include "tdm-series-bar.h"

#include "tdm-settings.h"
#include "widgets/tdm-group-chooser.h"
#include "widgets/tdm-mode-chooser.h"

#include <glib/gi18n.h>

struct _TdmSeriesBar
{
  TdmPane parent_instance;
  TdmGroupChooser *grouping;
  GtkEditable *search;
  GtkWidget *only;
  GtkLabel *only_label;
  GtkMenuButton *budget_button;
  GtkEditable *budget;
};

G_DEFINE_FINAL_TYPE (TdmSeriesBar, tdm_series_bar, TDM_TYPE_PANE)

static void
on_grouping_chosen (TdmSeriesBar *self)
{
  tdm_session_set_grouping (tdm_pane_get_session (self), tdm_group_chooser_is_grouped (self->grouping),
                            tdm_group_chooser_get_grouping (self->grouping));
}

static void
on_search_changed (TdmSeriesBar *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    tdm_session_set_search (tdm_pane_get_session (self), gtk_editable_get_text (self->search));
}

static void
on_stop_search (TdmSeriesBar *self)
{
  gtk_editable_set_text (self->search, "");
  gtk_widget_grab_focus (gtk_widget_get_ancestor (gtk_widget_get_parent (GTK_WIDGET (self)), TDM_TYPE_PANE));
}

static void
on_budget_typed (TdmSeriesBar *self)
{
  uint64_t bytes;

  if (tdm_entry_read_size (self->budget, &bytes) || *gtk_editable_get_text (self->budget) == '\0')
    g_settings_set_uint64 (tdm_settings_get_store (tdm_settings_get_default ()), "budget", bytes);
}

static void
on_budget_entered (TdmSeriesBar *self)
{
  gtk_menu_button_popdown (self->budget_button);
}

static void
show_budget (TdmSeriesBar *self, const TdmViewState *view_state)
{
  g_autoptr (GString) exact = g_string_new (NULL);
  /* Translators: %s is a size */
  g_autofree char *label =
      g_strdup_printf (_ ("Budget %s"), tdm_format_round_size (&view_state->units, view_state->budget).text);

  gtk_menu_button_set_label (self->budget_button, view_state->budget > 0 ? label : _ ("Budget"));
  if (gtk_widget_get_mapped (GTK_WIDGET (self->budget)))
    return;
  if (view_state->budget > 0)
    tdm_text_append_whole_size (exact, view_state->budget);
  g_signal_handlers_block_by_func (self->budget, on_budget_typed, self);
  gtk_editable_set_text (self->budget, exact->str);
  g_signal_handlers_unblock_by_func (self->budget, on_budget_typed, self);
}

static void
tdm_series_bar_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmSeriesBar *self = TDM_SERIES_BAR (pane);
  const TdmStackingChoice *choice = &view_state->stacking;

  if (changes & TDM_CHANGED_STYLE)
    show_budget (self, view_state);
  if (!(changes & TDM_CHANGED_SERIES))
    return;
  if (!choice->is_grouped)
    tdm_group_chooser_set_plain (self->grouping);
  else if (changes & TDM_CHANGED_SESSION)
    tdm_group_chooser_set_grouping (self->grouping, choice->grouping);
  if (choice->search == NULL && gtk_widget_get_focus_child (GTK_WIDGET (self->search)) == NULL)
    gtk_editable_set_text (self->search, "");
  if (choice->only_title != NULL)
    tdm_label_printf (self->only_label, _ ("Only %s"), choice->only_title);
  gtk_widget_set_visible (self->only, choice->only_title != NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->search), choice->only_title == NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->grouping), view_state->mode != TDM_MODE_HEAP);
  gtk_widget_set_sensitive (GTK_WIDGET (self->budget_button), view_state->mode != TDM_MODE_COUNT);
}

static void
tdm_series_bar_class_init (TdmSeriesBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_series_bar_update;
  g_type_ensure (TDM_TYPE_GROUP_CHOOSER);
  g_type_ensure (TDM_TYPE_MODE_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("timeline/tdm-series-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmSeriesBar, grouping);
  gtk_widget_class_bind_template_child (widget_class, TdmSeriesBar, search);
  gtk_widget_class_bind_template_child (widget_class, TdmSeriesBar, only);
  gtk_widget_class_bind_template_child (widget_class, TdmSeriesBar, only_label);
  gtk_widget_class_bind_template_child (widget_class, TdmSeriesBar, budget_button);
  gtk_widget_class_bind_template_child (widget_class, TdmSeriesBar, budget);
  gtk_widget_class_bind_template_callback (widget_class, on_grouping_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_search_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_stop_search);
  gtk_widget_class_bind_template_callback (widget_class, on_budget_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_budget_entered);
}

static void
tdm_series_bar_init (TdmSeriesBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
