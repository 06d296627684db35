/* SPDX-License-Identifier: MIT */

#include "widgets/tdm-cursor-bar.h"

#include "widgets/tdm-graph.h"
#include "widgets/tdm-mode-chooser.h"
#include "widgets/tdm-moment-button.h"

struct _TdmCursorBar
{
  TdmPane parent_instance;

  GtkLabel *summary;
  TdmGraph *graph;
};

G_DEFINE_FINAL_TYPE (TdmCursorBar, tdm_cursor_bar, TDM_TYPE_PANE)

static void
tdm_cursor_bar_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  if (!(changes & (TDM_CHANGED_CURSOR | TDM_CHANGED_STYLE)))
    return;

  TdmTotals totals =
      tdm_ledger_get_totals_at (&view_state->trace->ledger, view_state->cursors[TDM_CURSOR_NOW]);
  TdmSums sums = tdm_totals_sum (&totals);
  tdm_label_printf (TDM_CURSOR_BAR (pane)->summary,
                    view_state->units.dialect == TDM_DIALECT_TENSORS
                        ? ngettext ("%s reserved, %s allocated, %s tensor",
                                    "%s reserved, %s allocated, %s tensors", sums.own_resources)
                        : ngettext ("%s virtual, %s bound, %s resource", "%s virtual, %s bound, %s resources",
                                    sums.own_resources),
                    tdm_format_size (&view_state->units, sums.virtual).text,
                    tdm_format_size (&view_state->units, sums.bound).text,
                    tdm_format_count (sums.own_resources).text);
}

static void
tdm_cursor_bar_class_init (TdmCursorBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_cursor_bar_update;
  g_type_ensure (TDM_TYPE_GRAPH);
  g_type_ensure (TDM_TYPE_MODE_CHOOSER);
  g_type_ensure (TDM_TYPE_MOMENT_BUTTON);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("widgets/tdm-cursor-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmCursorBar, summary);
  gtk_widget_class_bind_template_child (widget_class, TdmCursorBar, graph);
}

static void
tdm_cursor_bar_init (TdmCursorBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_graph_set_cursors (self->graph, 1u << TDM_CURSOR_NOW);
}
