/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-filter-button.h"

#include "uses/tdm-idleness.h"
#include "widgets/tdm-check-list.h"
#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>

struct _TdmFilterButton
{
  TdmPane parent_instance;

  GtkMenuButton *button;
  TdmCheckList *heaps;
  TdmCheckList *usages;
  GtkEditable *min_entry;
  GtkEditable *max_entry;
  GtkWidget *use_box;
  TdmCheckList *activities;
  GtkEditable *idle_entry;
};

G_DEFINE_FINAL_TYPE (TdmFilterButton, tdm_filter_button, TDM_TYPE_PANE)

static uint64_t
read_idle_time (TdmFilterButton *self)
{
  const char *text = gtk_editable_get_text (self->idle_entry);
  g_autoptr (GError) error = NULL;
  uint64_t ticks = 0;

  if (*text != '\0'
      && !tdm_trace_parse_idle_time (tdm_pane_get_view_state (self)->trace, text, &ticks, &error))
    ticks = 0;
  tdm_entry_show_error (self->idle_entry, error);
  return ticks;
}

TdmFilter
tdm_filter_button_get (TdmFilterButton *self)
{
  TdmFilter filter = { .hidden_heaps = tdm_check_list_get_hidden (self->heaps),
                       .hidden_usages = tdm_check_list_get_hidden (self->usages),
                       .hidden_activities = tdm_check_list_get_hidden (self->activities),
                       .least_idle_time = read_idle_time (self),
                       .with_objects = true };

  tdm_entry_read_size (self->min_entry, &filter.min_size);
  filter.has_max_size = tdm_entry_read_size (self->max_entry, &filter.max_size);
  return filter;
}

/* Heap resources lie under the others, and would count twice. */
#define HIDDEN_AT_FIRST (1u << TDM_USAGE_HEAP)

static void
on_changed (TdmFilterButton *self)
{
  TdmFilter filter = tdm_filter_button_get (self);
  bool narrows = filter.hidden_heaps != 0 || (filter.hidden_usages & ~HIDDEN_AT_FIRST) != 0
                 || filter.min_size > 0 || filter.has_max_size || tdm_filter_goes_by_use (&filter);

  gtk_menu_button_set_label (self->button, narrows ? _ ("Filtered") : _ ("Filter"));
  tdm_widget_set_class (GTK_WIDGET (self->button), "accent", narrows);
  g_signal_emit_by_name (self, "changed");
}

static void
tdm_filter_button_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmFilterButton *self = TDM_FILTER_BUTTON (pane);
  const TdmProfile *profile = &view_state->units.profile;

  if (!(changes & TDM_CHANGED_TRACE))
    return;
  for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
    if (view_state->contents.heaps >> heap & 1)
      tdm_check_list_offer (self->heaps, &tdm_heap_words[heap], heap, profile);
  for (TdmUsage usage = 0; usage <= TDM_USAGE_OBJECT; usage++)
    if ((view_state->contents.usages >> usage & 1) && tdm_profile_has (profile, TDM_HAS_USAGES))
      tdm_check_list_offer (self->usages, &tdm_usage_words[usage], usage, profile);
  tdm_check_list_offer (self->usages, &tdm_unbound_word, TDM_FILTER_UNBOUND, profile);
  for (TdmActivity activity = 0; activity < TDM_N_ACTIVITIES; activity++)
    tdm_check_list_offer (self->activities, &tdm_activity_words[activity], activity, profile);
  gtk_widget_set_visible (self->use_box, tdm_profile_has (profile, TDM_HAS_USES));
  gtk_widget_set_visible (GTK_WIDGET (self->heaps), tdm_profile_has (profile, TDM_HAS_HEAPS));
}

static void
tdm_filter_button_class_init (TdmFilterButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_filter_button_update;
  g_type_ensure (TDM_TYPE_CHECK_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("widgets/tdm-filter-button.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmFilterButton, button);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterButton, usages);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterButton, heaps);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterButton, min_entry);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterButton, max_entry);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterButton, use_box);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterButton, activities);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterButton, idle_entry);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
  g_signal_new ("changed", TDM_TYPE_FILTER_BUTTON, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
tdm_filter_button_init (TdmFilterButton *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_check_list_set_hidden (self->usages, HIDDEN_AT_FIRST);
}
