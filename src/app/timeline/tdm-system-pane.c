/* SPDX-License-Identifier: MIT */

#include "timeline/tdm-system-pane.h"

#include "describe/tdm-info.h"
#include "widgets/tdm-fact-list.h"

#define MAX_SHOWN_EXPERIMENTS 500

struct _TdmSystemPane
{
  TdmPane parent_instance;

  TdmFactList *facts;
  GtkWidget *experiments_box;
  GtkListBox *experiments;
};

G_DEFINE_FINAL_TYPE (TdmSystemPane, tdm_system_pane, TDM_TYPE_PANE)

static void
list_experiments (TdmSystemPane *self, const GArray *experiments)
{
  gtk_widget_set_visible (self->experiments_box, experiments->len > 0);
  for (guint i = 0; i < MIN (experiments->len, MAX_SHOWN_EXPERIMENTS); i++)
    {
      const TdmExperiment *experiment = &g_array_index (experiments, TdmExperiment, i);
      g_autofree char *name = tdm_text_printable (experiment->name);
      g_autofree char *value =
          tdm_text_printable (g_str_equal (experiment->value, "true") ? _ ("On") : experiment->value);
      GtkWidget *row = tdm_fact_row_new (name, value);

      gtk_widget_set_tooltip_text (row, experiment->description);
      tdm_widget_describe (row, name, experiment->description);
      gtk_list_box_append (self->experiments, row);
    }
}

static void
tdm_system_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmSystemPane *self = TDM_SYSTEM_PANE (pane);

  if (changes & TDM_CHANGED_SESSION)
    list_experiments (self, view_state->trace->system.experiments);
  if (changes & (TDM_CHANGED_STYLE | TDM_CHANGED_TRACE))
    {
      g_autoptr (TdmFacts) facts = tdm_trace_get_info (view_state->trace);

      tdm_fact_list_set (self->facts, facts);
    }
}

static void
tdm_system_pane_class_init (TdmSystemPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_system_pane_update;
  g_type_ensure (TDM_TYPE_FACT_LIST);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("timeline/tdm-system-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmSystemPane, facts);
  gtk_widget_class_bind_template_child (widget_class, TdmSystemPane, experiments_box);
  gtk_widget_class_bind_template_child (widget_class, TdmSystemPane, experiments);
}

static void
tdm_system_pane_init (TdmSystemPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
