/* SPDX-License-Identifier: MIT */

#include "events/tdm-events-pane.h"

#include "events/tdm-event-list.h"
#include "tdm-call-table.h"
#include "tdm-event-table.h"
#include "widgets/tdm-check-menu.h"

struct _TdmEventsPane
{
  TdmPane parent_instance;

  TdmTableView *table;
  TdmCheckMenu *types;
  GtkCheckButton *in_view;
  GtkWidget *subject_button;
  GtkLabel *subject_label;
  GtkInscription *arguments;

  TdmJob *job;
  TdmSubject subject;
};

G_DEFINE_FINAL_TYPE (TdmEventsPane, tdm_events_pane, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  TdmEventFilter filter;
  TdmUnits units;
  TdmTable *table;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->table = tdm_event_table_new (
      request->trace, tdm_events_find (request->trace, &request->filter, cancellable), &request->units);
}

static void
request_clear (void *data)
{
  tdm_trace_unref (((Request *) data)->trace);
  g_clear_pointer (&((Request *) data)->table, tdm_table_unref);
}

static void
on_done (void *owner, void *data)
{
  TdmEventsPane *self = owner;
  const Request *request = data;

  tdm_table_view_set_empty_text (self->table, _ ("No Events"),
                                 request->trace->n_events > 0 ? _ ("The filters leave none.")
                                                              : _ ("The trace has none."));
  /* The selection comes from the cursor, which is quicker than finding an old one among millions. */
  tdm_table_view_select (self->table, NULL, 0, false);
  tdm_table_view_set_table (self->table, request->table);
}

/* A newer filter cancels the one that is still being applied. */
static void
request_table (TdmEventsPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  TdmViewport range =
      gtk_check_button_get_active (self->in_view) ? view_state->view : (TdmViewport){ 0, UINT64_MAX };

  tdm_job_submit (
      self->job,
      &(Request){ tdm_trace_ref (view_state->trace),
                  { tdm_check_menu_get_hidden (self->types), range.from, range.to, self->subject },
                  view_state->units },
      sizeof (Request));
}

static void
show_subject (TdmEventsPane *self, const TdmViewState *view_state)
{
  self->subject = view_state->event_subject;
  gtk_widget_set_visible (self->subject_button, self->subject != TDM_NONE);
  if (self->subject == TDM_NONE)
    return;

  g_autofree char *name =
      tdm_subject_is_resource (self->subject)
          ? tdm_describe_resource (view_state->trace, self->subject, view_state->cursors[TDM_CURSOR_NOW])
          : tdm_describe_allocation (view_state->trace, tdm_subject_get_allocation (self->subject));
  tdm_label_printf (self->subject_label, _ ("Only %s"), name);
}

/* The event's arguments, which are often too long for their column, and its call. */
static char *
describe_row (const TdmViewState *view_state, const TdmTable *table, uint32_t row)
{
  g_auto (TdmScratch) scratch = { 0 };
  uint32_t call = tdm_journal_find_call (&view_state->trace->journal, tdm_table_get_identity (table, row));
  g_autofree char *called =
      call != TDM_NONE ? tdm_call_describe (&view_state->trace->journal, call, true) : NULL;
  g_autofree char *arguments = tdm_cell_to_string (
      tdm_table_get_cell (table, row, tdm_table_kind_find_column (&table->kind, "arguments"), &scratch),
      &view_state->units);

  return g_strjoin ("\n", called != NULL ? called : arguments, called != NULL ? arguments : NULL, NULL);
}

static void
show_arguments (TdmEventsPane *self)
{
  uint32_t row = tdm_table_view_get_first_selected (self->table);
  g_autofree char *text = row != TDM_NONE ? describe_row (tdm_pane_get_view_state (self),
                                                          tdm_table_view_get_table (self->table), row)
                                          : NULL;

  tdm_inscription_show (self->arguments, text);
}

static void
follow_cursor (TdmEventsPane *self)
{
  tdm_event_list_follow_cursor (self->table);
  show_arguments (self);
}

static void
on_subject_cleared (TdmEventsPane *self)
{
  tdm_session_show_events (tdm_pane_get_session (self), TDM_NONE);
}

static void
on_narrow (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TdmEventsPane *self = TDM_EVENTS_PANE (widget);
  uint32_t row = tdm_table_view_get_first_selected (self->table);
  g_auto (TdmScratch) scratch = { 0 };
  TdmSubject subject =
      row != TDM_NONE ? tdm_event_table_get (tdm_table_view_get_table (self->table), row, &scratch).subject
                      : TDM_NONE;

  if (subject != TDM_NONE)
    tdm_session_show_events (tdm_pane_get_session (self), subject);
  else
    tdm_session_say (tdm_pane_get_session (self), _ ("This event is about no resource or allocation"));
}

static void
offer_types (TdmEventsPane *self, const TdmTrace *trace)
{
  uint32_t types = tdm_trace_get_event_types (trace);

  tdm_check_menu_reset (self->types, _ ("Types"));
  for (TdmEventType type = 0; type < TDM_N_EVENT_TYPES; type++)
    if ((types >> type & 1) && tdm_event_type_words[type].key != NULL)
      tdm_check_menu_add (self->types, &tdm_event_type_words[type], type);
  /* They are most of a real capture, and say the least. */
  tdm_check_menu_set_hidden (self->types, types & 1u << TDM_EVENT_PAGE_TABLE_UPDATE);
}

static void
tdm_events_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmEventsPane *self = TDM_EVENTS_PANE (pane);
  bool refilter = view_state->event_subject != self->subject
                  || (changes & (TDM_CHANGED_STYLE | TDM_CHANGED_TRACE))
                  || ((changes & TDM_CHANGED_VIEW) && gtk_check_button_get_active (self->in_view));

  if (changes & TDM_CHANGED_SESSION)
    offer_types (self, view_state->trace);
  if (refilter)
    {
      show_subject (self, view_state);
      request_table (self);
    }
  else if (changes & TDM_CHANGED_CURSOR)
    follow_cursor (self);
}

static void
tdm_events_pane_class_init (TdmEventsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_events_pane_update;
  g_type_ensure (TDM_TYPE_CHECK_MENU);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("events/tdm-events-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmEventsPane, table);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsPane, types);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsPane, in_view);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsPane, subject_button);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsPane, subject_label);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsPane, arguments);
  gtk_widget_class_bind_template_callback (widget_class, show_arguments);
  gtk_widget_class_bind_template_callback (widget_class, follow_cursor);
  gtk_widget_class_bind_template_callback (widget_class, request_table);
  gtk_widget_class_bind_template_callback (widget_class, on_subject_cleared);
  gtk_widget_class_install_action (widget_class, "events.narrow", NULL, on_narrow);
}

static void
tdm_events_pane_init (TdmEventsPane *self)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .interrupts = true, .scans_trace = true
  };
  g_autoptr (GMenu) menu = g_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);

  g_menu_append (menu, _ ("Only This _Object’s Events"), "events.narrow");
  tdm_table_view_set_menu (self->table, G_MENU_MODEL (menu));
  tdm_event_list_attach (self->table);
}
