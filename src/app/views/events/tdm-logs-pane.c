/* SPDX-License-Identifier: MIT */

#include "views/events/tdm-logs-pane.h"

#include "table/tdm-table-view.h"
#include "tdm-alignment.h"
#include "tdm-call-table.h"

struct _TdmLogsPane
{
  TdmPane parent_instance;

  TdmTableView *table;
  GtkWidget *first;
  GtkWidget *previous;
  GtkWidget *next;
  GtkCheckButton *differences_only;
  GtkLabel *summary;

  TdmJob *job;
  TdmAlignment *alignment;
};

G_DEFINE_FINAL_TYPE (TdmLogsPane, tdm_logs_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *base;
  TdmTrace *diff;
  TdmAlignment *alignment;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->alignment = tdm_alignment_new (request->base, request->diff, cancellable);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_trace_unref (request->base);
  tdm_trace_unref (request->diff);
  g_clear_pointer (&request->alignment, tdm_alignment_unref);
}

static void
show_table (TdmLogsPane *self)
{
  g_autoptr (TdmTable) table =
      self->alignment != NULL
          ? tdm_alignment_table_new (self->alignment, gtk_check_button_get_active (self->differences_only))
          : NULL;

  tdm_table_view_set_table (self->table, table);
}

static void
go_to (TdmLogsPane *self, uint32_t place)
{
  if (place != TDM_NONE)
    tdm_table_view_select (self->table, &(uint64_t){ place }, 1, true);
}

static uint32_t
get_selected_place (TdmLogsPane *self)
{
  uint32_t row = tdm_table_view_get_first_selected (self->table);

  return row != TDM_NONE ? tdm_table_get_identity (tdm_table_view_get_table (self->table), row) : TDM_NONE;
}

static void
show_pair (TdmLogsPane *self)
{
  const TdmTable *table = tdm_table_view_get_table (self->table);
  const TdmAlignment *alignment = table != NULL ? tdm_alignment_table_get_alignment (table) : NULL;
  uint32_t place = get_selected_place (self);
  const TdmCallPair *pair =
      alignment != NULL && place != TDM_NONE ? tdm_alignment_get (alignment, place) : NULL;
  g_autofree char *summary = alignment != NULL ? tdm_alignment_summarize (alignment) : g_strdup ("");

  gtk_label_set_text (self->summary, summary);
  gtk_widget_set_sensitive (self->first, alignment != NULL && alignment->differences->len > 0);
  gtk_widget_set_sensitive (self->previous,
                            pair != NULL && tdm_alignment_step (alignment, place, -1) != TDM_NONE);
  gtk_widget_set_sensitive (self->next,
                            alignment != NULL && tdm_alignment_step (alignment, place, +1) != TDM_NONE);
}

static void
on_done (void *owner, void *data)
{
  TdmLogsPane *self = owner;

  self->alignment = g_steal_pointer (&((Request *) data)->alignment);
  tdm_table_view_set_empty_text (self->table, _ ("No Differences"),
                                 _ ("Both recordings made the same calls."));
  go_to (self, tdm_alignment_step (self->alignment, TDM_NONE, +1));
  show_table (self);
}

static void
on_step_clicked (TdmLogsPane *self, GtkWidget *button)
{
  if (self->alignment == NULL)
    return;

  uint32_t place =
      tdm_alignment_step (self->alignment, button == self->first ? TDM_NONE : get_selected_place (self),
                          button == self->previous ? -1 : +1);

  tdm_session_set_search (tdm_pane_get_session (self), "");
  go_to (self, place);
  show_pair (self);
  if (tdm_table_view_get_first_selected (self->table) != TDM_NONE)
    tdm_session_inspect_row (tdm_pane_get_session (self), tdm_table_view_get_table (self->table),
                             tdm_table_view_get_first_selected (self->table), tdm_inspect_call_pair,
                             TDM_INSPECT_PICK);
}

static TdmRowStyle
get_style (void *owner, const TdmTable *table, uint32_t row)
{
  static const TdmRowStyle styles[] = { TDM_ROW_PLAIN, TDM_ROW_CHANGED, TDM_ROW_REMOVED, TDM_ROW_ADDED };

  return styles[tdm_alignment_get (tdm_alignment_table_get_alignment (table),
                                   tdm_table_get_identity (table, row))
                    ->difference];
}

static void
tdm_logs_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmLogsPane *self = TDM_LOGS_PANE (pane);
  bool was_forgotten = (changes & TDM_CHANGED_TRACE) && self->alignment == NULL;

  if (!(changes & TDM_CHANGED_OTHER) && !was_forgotten)
    return;
  tdm_job_cancel (self->job);
  g_clear_pointer (&self->alignment, tdm_alignment_unref);
  tdm_table_view_select (self->table, NULL, 0, false);
  show_table (self);
  if (view_state->other == NULL)
    return;

  const TdmTrace *own = view_state->trace;
  const TdmTrace *other = tdm_session_get_view_state (view_state->other)->trace;
  Request request = { .base = tdm_trace_ref (view_state->other_is_base ? other : own),
                      .diff = tdm_trace_ref (view_state->other_is_base ? own : other) };

  tdm_table_view_set_empty_text (self->table, _ ("Aligning the Logs…"), NULL);
  tdm_job_submit (self->job, &request, sizeof request);
}

static void
tdm_logs_pane_forget_trace (TdmPane *pane)
{
  g_clear_pointer (&TDM_LOGS_PANE (pane)->alignment, tdm_alignment_unref);
}

static void
tdm_logs_pane_dispose (GObject *object)
{
  g_clear_pointer (&TDM_LOGS_PANE (object)->alignment, tdm_alignment_unref);
  G_OBJECT_CLASS (tdm_logs_pane_parent_class)->dispose (object);
}

static void
tdm_logs_pane_class_init (TdmLogsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = tdm_logs_pane_dispose;
  TDM_PANE_CLASS (klass)->forget_trace = tdm_logs_pane_forget_trace;
  TDM_PANE_CLASS (klass)->update = tdm_logs_pane_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/events/tdm-logs-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmLogsPane, table);
  gtk_widget_class_bind_template_child (widget_class, TdmLogsPane, first);
  gtk_widget_class_bind_template_child (widget_class, TdmLogsPane, previous);
  gtk_widget_class_bind_template_child (widget_class, TdmLogsPane, next);
  gtk_widget_class_bind_template_child (widget_class, TdmLogsPane, differences_only);
  gtk_widget_class_bind_template_child (widget_class, TdmLogsPane, summary);
  gtk_widget_class_bind_template_callback (widget_class, show_pair);
  gtk_widget_class_bind_template_callback (widget_class, show_table);
  gtk_widget_class_bind_template_callback (widget_class, on_step_clicked);
}

static void
tdm_logs_pane_init (TdmLogsPane *self)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .interrupts = true, .scans_trace = true
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_table_view_set_inspector (self->table, tdm_inspect_call_pair);
  tdm_table_view_set_styler (self->table, get_style, self);
}
