/* SPDX-License-Identifier: MIT */

#include "tdm-evidence-pane.h"

#include "events/tdm-address-pane.h"
#include "tdm-address.h"
#include "tdm-finding-list.h"
#include "tdm-stack-table.h"
#include "widgets/tdm-member-list.h"
#include "widgets/tdm-table-view.h"

#include <glib/gi18n.h>

struct _TdmEvidencePane
{
  TdmPane parent_instance;
  GtkWidget *empty;
  GtkWidget *content;
  GtkLabel *title;
  GtkLabel *detail;
  TdmTableView *evidence;
  GtkWidget *lower;
  TdmTableView *call_stack;
  TdmTableView *markers;
  TdmTableView *neighbours;
  TdmJob *job;
};

G_DEFINE_FINAL_TYPE (TdmEvidencePane, tdm_evidence_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmFindings *findings;
  uint32_t finding;
  TdmTable *evidence;
  TdmTable *markers;
  TdmTable *neighbours;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;
  const TdmTrace *trace = request->findings->trace;
  const TdmFinding *finding = tdm_findings_get (request->findings, request->finding);

  request->evidence = tdm_finding_list_evidence (finding, trace);
  if (finding->kind == TDM_FINDING_CRASH)
    request->markers = tdm_marker_table_new (trace);
  if (finding->evidence == TDM_EVIDENCE_ADDRESS)
    request->neighbours = tdm_address_table_new (trace, finding->address, TDM_ADDRESS_NEIGHBOURS);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_findings_unref (request->findings);
  g_clear_pointer (&request->evidence, tdm_table_unref);
  g_clear_pointer (&request->markers, tdm_table_unref);
  g_clear_pointer (&request->neighbours, tdm_table_unref);
}

static void
show_table (TdmTableView *view, TdmTable *table)
{
  gtk_widget_set_visible (GTK_WIDGET (view), table != NULL && table->n_rows > 0);
  tdm_table_view_set_table (view, table);
}

/* Of the selected resource, or else of a typical one. */
static void
show_stack (TdmEvidencePane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmTable *table = tdm_table_view_get_table (self->evidence);
  uint32_t row = tdm_table_view_get_first_selected (self->evidence);
  uint32_t stack =
      view_state->finding != TDM_NONE ? tdm_view_state_get_finding (view_state)->stack : TDM_NONE;

  if (row != TDM_NONE && tdm_table_is_of_resources (table))
    stack = tdm_stacks_get_of_resource (&view_state->trace->stacks, tdm_table_get_identity (table, row));

  g_autoptr (TdmTable) frames = tdm_stack_table_new (view_state->trace, stack);

  show_table (self->call_stack, frames);
  gtk_widget_set_visible (self->lower, frames->n_rows > 0
                                           || gtk_widget_get_visible (GTK_WIDGET (self->markers))
                                           || gtk_widget_get_visible (GTK_WIDGET (self->neighbours)));
}

static void
on_done (void *owner, void *data)
{
  TdmEvidencePane *self = owner;
  const Request *request = data;

  tdm_table_view_select (self->evidence, NULL, 0, false);
  show_table (self->evidence, request->evidence);
  show_table (self->markers, request->markers);
  show_table (self->neighbours, request->neighbours);
  show_stack (self);
}

static void
open_evidence (TdmEvidencePane *self, uint32_t row)
{
  const TdmTable *table = tdm_table_view_get_table (self->evidence);

  if (tdm_table_is_of_resources (table) || tdm_table_is_of_allocations (table))
    tdm_open_member_row (self->evidence, row);
  else if (tdm_table_is_of_occupants (table))
    tdm_open_address_row (self->evidence, row);
  else
    tdm_session_go (tdm_pane_get_session (self), TDM_PLACE_OVERVIEW);
}

static void
tdm_evidence_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmEvidencePane *self = TDM_EVIDENCE_PANE (pane);
  const TdmFinding *finding = tdm_view_state_get_finding (view_state);

  gtk_widget_set_visible (self->empty, finding == NULL);
  gtk_widget_set_visible (self->content, finding != NULL);
  if (finding == NULL || !(changes & TDM_CHANGED_FINDING))
    return;

  g_autofree char *title = tdm_text_printable (finding->title);
  g_autofree char *detail = tdm_text_printable (finding->detail->str);

  tdm_label_printf (self->title, "%s", title);
  tdm_label_printf (self->detail, "%s", detail);
  tdm_job_submit (self->job, &(Request){ tdm_findings_ref (view_state->findings), view_state->finding },
                  sizeof (Request));
}

static void
tdm_evidence_pane_class_init (TdmEvidencePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_evidence_pane_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("findings/tdm-evidence-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, empty);
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, content);
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, title);
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, detail);
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, evidence);
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, lower);
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, call_stack);
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, markers);
  gtk_widget_class_bind_template_child (widget_class, TdmEvidencePane, neighbours);
  gtk_widget_class_bind_template_callback (widget_class, tdm_copy_finding);
  gtk_widget_class_bind_template_callback (widget_class, open_evidence);
  gtk_widget_class_bind_template_callback (widget_class, show_stack);
}

static void
tdm_evidence_pane_init (TdmEvidencePane *self)
{
  static const TdmJobKind kind = { work, on_done, request_clear, true };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  g_signal_connect (self->neighbours, "activated", G_CALLBACK (tdm_open_address_row), NULL);
  g_signal_connect (self->neighbours, "followed", G_CALLBACK (tdm_open_address_row), NULL);
}
