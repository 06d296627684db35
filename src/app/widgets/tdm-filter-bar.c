/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-filter-bar.h"

#include "widgets/tdm-check-menu.h"
#include "widgets/tdm-pane.h"

struct _TdmFilterBar
{
  GtkBox parent_instance;

  TdmCheckMenu *heaps;
  TdmCheckMenu *usages;
  GtkMenuButton *size_button;
  GtkEditable *min_entry;
  GtkEditable *max_entry;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (TdmFilterBar, tdm_filter_bar, GTK_TYPE_BOX)

TdmFilter
tdm_filter_bar_get (TdmFilterBar *self)
{
  TdmFilter filter = { tdm_check_menu_get_hidden (self->heaps), tdm_check_menu_get_hidden (self->usages) };

  tdm_entry_read_size (self->min_entry, &filter.min_size);
  filter.has_max_size = tdm_entry_read_size (self->max_entry, &filter.max_size);
  return filter;
}

static void
on_changed (TdmFilterBar *self)
{
  TdmFilter filter = tdm_filter_bar_get (self);

  gtk_menu_button_set_label (
      self->size_button, filter.min_size > 0 || filter.has_max_size ? _ ("Sizes (limited)") : _ ("Sizes"));
  g_signal_emit (self, changed_signal, 0);
}

void
tdm_filter_bar_add_usage (TdmFilterBar *self, const TdmWord *word, unsigned bit, bool shown)
{
  tdm_check_menu_add (self->usages, word, bit);
  tdm_check_menu_set_hidden (self->usages,
                             tdm_check_menu_get_hidden (self->usages) | (uint32_t) !shown << bit);
}

static void
tdm_filter_bar_class_init (TdmFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  changed_signal =
      g_signal_new ("changed", TDM_TYPE_FILTER_BAR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_type_ensure (TDM_TYPE_CHECK_MENU);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("widgets/tdm-filter-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmFilterBar, heaps);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterBar, usages);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterBar, size_button);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterBar, min_entry);
  gtk_widget_class_bind_template_child (widget_class, TdmFilterBar, max_entry);
  gtk_widget_class_bind_template_callback (widget_class, on_changed);
}

static void
tdm_filter_bar_init (TdmFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_add_css_class (GTK_WIDGET (self->heaps), "needs-heaps");
  gtk_widget_add_css_class (GTK_WIDGET (self->usages), "needs-heaps");
  tdm_check_menu_reset (self->heaps, _ ("Heaps"));
  tdm_check_menu_add_all (self->heaps, tdm_heap_words, TDM_N_HEAPS);
  tdm_check_menu_reset (self->usages, _ ("Usages"));
  tdm_check_menu_add_all (self->usages, tdm_usage_words, TDM_N_USAGES);
}
