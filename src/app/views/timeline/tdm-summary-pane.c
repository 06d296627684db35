/* SPDX-License-Identifier: MIT */

#include "views/timeline/tdm-summary-pane.h"

#include "views/timeline/tdm-finding-list.h"
#include "views/timeline/tdm-peak-bar.h"
#include "widgets/tdm-controls.h"

#include <glib/gi18n.h>

struct _TdmSummaryPane
{
  TdmPane parent_instance;

  GtkLabel *peak;
  GtkWidget *family_button;
  GtkWidget *nothing_found;
  GtkLabel *gain;
  GtkLabel *checks;
  GtkEditable *budget;
  GtkLabel *fit;
};

G_DEFINE_FINAL_TYPE (TdmSummaryPane, tdm_summary_pane, TDM_TYPE_PANE)

static void
show_gain (TdmSummaryPane *self, const TdmSummary *summary)
{
  g_autofree char *sentence = tdm_summary_describe_gain (summary);
  g_autofree char *markup = NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->gain), sentence != NULL);
  if (sentence == NULL)
    return;
  if (summary->gained.parts->len > 0)
    markup = g_markup_printf_escaped ("%s <a href=\"delta\">%s</a>", sentence, _ ("Show what changed"));
  else
    markup = g_markup_escape_text (sentence, -1);
  gtk_label_set_markup (self->gain, markup);
}

static void
show_summary (TdmSummaryPane *self, const TdmSummary *summary)
{
  g_autofree char *peak = tdm_summary_describe_peak (summary);
  g_autofree char *checks = tdm_findings_describe_checks (summary->findings);

  gtk_label_set_text (self->peak, peak);
  gtk_widget_set_visible (self->nothing_found, summary->findings->items->len == 0);
  show_gain (self, summary);
  gtk_label_set_text (self->checks, checks);
}

static void
on_budget_typed (TdmSummaryPane *self)
{
  uint64_t bytes;

  tdm_entry_read_size (self->budget, &bytes);
  tdm_session_set_budget (tdm_pane_get_session (self), bytes);
}

/* What the user is typing stays as it is. */
static void
show_budget (TdmSummaryPane *self, const TdmViewState *view_state)
{
  uint64_t typed;

  tdm_entry_read_size (self->budget, &typed);
  if (typed == view_state->budget)
    return;
  g_signal_handlers_block_by_func (self->budget, on_budget_typed, self);
  gtk_editable_set_text (self->budget, view_state->budget > 0
                                           ? tdm_format_size (&view_state->units, view_state->budget).text
                                           : "");
  g_signal_handlers_unblock_by_func (self->budget, on_budget_typed, self);
}

static void
show_fit (TdmSummaryPane *self, const TdmViewState *view_state)
{
  gtk_widget_set_visible (GTK_WIDGET (self->fit), view_state->budget > 0);
  if (view_state->budget == 0)
    return;

  TdmBudgetFit fit = tdm_summary_fit_budget (view_state->summary, view_state->budget);
  g_autofree char *sentence = tdm_summary_describe_budget (view_state->summary, fit);

  gtk_label_set_text (self->fit, sentence);
  tdm_widget_set_class (GTK_WIDGET (self->fit), "error", fit.over > 0);
}

static void
tdm_summary_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmSummaryPane *self = TDM_SUMMARY_PANE (pane);

  const TdmStackingChoice *stacking = &view_state->stacking;
  bool shows_families = view_state->mode == TDM_MODE_SIZE && stacking->is_grouped
                        && stacking->grouping == TDM_GROUP_BY_FAMILY && stacking->only_title == NULL;

  gtk_widget_set_visible (self->family_button, tdm_trace_has (view_state->trace, TDM_HAS_TIME));
  gtk_widget_set_sensitive (self->family_button, !shows_families);
  if (changes & TDM_CHANGED_BUDGET)
    show_budget (self, view_state);
  if (view_state->summary != NULL && (changes & TDM_CHANGED_FINDINGS))
    show_summary (self, view_state->summary);
  if (view_state->summary != NULL && (changes & (TDM_CHANGED_FINDINGS | TDM_CHANGED_BUDGET)))
    show_fit (self, view_state);
}

static void
show_families (TdmSummaryPane *self)
{
  tdm_session_show_group (tdm_pane_get_session (self), NULL, NULL, 0);
  tdm_session_set_grouping (tdm_pane_get_session (self), true, TDM_GROUP_BY_FAMILY);
  tdm_session_set_mode (tdm_pane_get_session (self), TDM_MODE_SIZE);
}

static gboolean
show_change (TdmSummaryPane *self, const char *pane)
{
  const TdmAccount *gained = &tdm_pane_get_view_state (self)->summary->gained;

  tdm_session_show_pane (tdm_pane_get_session (self), pane);
  tdm_session_select (tdm_pane_get_session (self),
                      (TdmSelection){ .base = gained->from, .diff = gained->to });
  return TRUE;
}

static void
tdm_summary_pane_class_init (TdmSummaryPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_summary_pane_update;
  g_type_ensure (TDM_TYPE_FINDING_LIST);
  g_type_ensure (TDM_TYPE_PEAK_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/timeline/tdm-summary-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmSummaryPane, peak);
  gtk_widget_class_bind_template_child (widget_class, TdmSummaryPane, family_button);
  gtk_widget_class_bind_template_child (widget_class, TdmSummaryPane, fit);
  gtk_widget_class_bind_template_child (widget_class, TdmSummaryPane, nothing_found);
  gtk_widget_class_bind_template_child (widget_class, TdmSummaryPane, gain);
  gtk_widget_class_bind_template_child (widget_class, TdmSummaryPane, checks);
  gtk_widget_class_bind_template_child (widget_class, TdmSummaryPane, budget);
  gtk_widget_class_bind_template_callback (widget_class, show_families);
  gtk_widget_class_bind_template_callback (widget_class, show_change);
  gtk_widget_class_bind_template_callback (widget_class, on_budget_typed);
}

static void
tdm_summary_pane_init (TdmSummaryPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
