/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-adapt.h"

#include "widgets/tdm-pane.h"

#define CHOICES_KEY "tdm-choices"

guint
tdm_drop_down_get_choice (GtkDropDown *self)
{
  const GArray *choices = g_object_get_data (G_OBJECT (self), CHOICES_KEY);
  guint selected = gtk_drop_down_get_selected (self);

  return choices != NULL && selected < choices->len ? g_array_index (choices, guint, selected) : selected;
}

void
tdm_drop_down_set_choice (GtkDropDown *self, guint choice)
{
  const GArray *choices = g_object_get_data (G_OBJECT (self), CHOICES_KEY);
  guint place = choices != NULL ? 0 : choice;

  for (guint i = 0; choices != NULL && i < choices->len; i++)
    place = g_array_index (choices, guint, i) == choice ? i : place;
  gtk_drop_down_set_selected (self, place);
}

static void
adapt_drop_down (GtkDropDown *self, TdmDialect dialect)
{
  GListModel *all = gtk_drop_down_get_model (self);
  g_autoptr (GtkStringList) kept = gtk_string_list_new (NULL);
  GArray *choices = g_array_new (FALSE, FALSE, sizeof (guint));
  guint choice = gtk_drop_down_get_selected (self);

  for (guint i = 0; i < g_list_model_get_n_items (all); i++)
    if (tdm_term_applies (dialect, gtk_string_list_get_string (GTK_STRING_LIST (all), i)))
      {
        gtk_string_list_append (kept,
                                tdm_term (dialect, gtk_string_list_get_string (GTK_STRING_LIST (all), i)));
        g_array_append_val (choices, i);
      }
  g_object_freeze_notify (G_OBJECT (self));
  g_object_set_data_full (G_OBJECT (self), CHOICES_KEY, choices, (GDestroyNotify) g_array_unref);
  gtk_drop_down_set_model (self, G_LIST_MODEL (kept));
  tdm_drop_down_set_choice (self, choice);
  g_object_thaw_notify (G_OBJECT (self));
}

void
tdm_adapt_pane (GtkWidget *pane, const TdmTrace *trace)
{
  for (GtkWidget *child = gtk_widget_get_first_child (pane); child != NULL;
       child = gtk_widget_get_next_sibling (child))
    if ((gtk_widget_has_css_class (child, "needs-time") && !tdm_trace_has (trace, TDM_HAS_TIME))
        || (gtk_widget_has_css_class (child, "needs-heaps") && !tdm_trace_has (trace, TDM_HAS_HEAPS)))
      gtk_widget_set_visible (child, FALSE);
    else if (GTK_IS_DROP_DOWN (child))
      adapt_drop_down (GTK_DROP_DOWN (child), trace->origin.dialect);
    else if (GTK_IS_LABEL (child))
      gtk_label_set_label (GTK_LABEL (child),
                           tdm_trace_term (trace, gtk_label_get_label (GTK_LABEL (child))));
    else if (!TDM_IS_PANE (child) && !GTK_IS_COLUMN_VIEW (child))
      tdm_adapt_pane (child, trace);
}
