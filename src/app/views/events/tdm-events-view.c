/* SPDX-License-Identifier: MIT */

/* Events: one log, of the trace's events, its calls or its notices, or of the calls of two recordings. */

#include "table/tdm-table-view.h"
#include "tdm-call-table.h"
#include "tdm-event-table.h"
#include "tdm-notice-table.h"
#include "tdm-resource-table.h"
#include "views/events/tdm-logs-pane.h"
#include "views/tdm-view-switcher.h"
#include "views/tdm-view.h"
#include "widgets/tdm-check-list.h"
#include "widgets/tdm-controls.h"
#include "widgets/tdm-pane.h"

#include <glib/gi18n.h>

enum
{
  MODE_EVENTS,
  MODE_CALLS,
  MODE_NOTICES,
  MODE_LOGS
};

#define TDM_TYPE_EVENTS_VIEW (tdm_events_view_get_type ())
G_DECLARE_FINAL_TYPE (TdmEventsView, tdm_events_view, TDM, EVENTS_VIEW, TdmPane)

struct _TdmEventsView
{
  TdmPane parent_instance;

  GtkWidget *tools;
  GtkWidget *subject_button;
  GtkLabel *subject_label;
  TdmCheckList *types;
  TdmTableView *table;
  GtkWidget *logs;

  TdmJob *job;
  uint32_t shown_mode;   /* of the table */
  TdmEventFilter filter; /* that was last asked for */
};

G_DEFINE_FINAL_TYPE (TdmEventsView, tdm_events_view, TDM_TYPE_PANE)

typedef struct
{
  TdmTrace *trace;
  uint32_t mode;
  TdmEventFilter filter;
  TdmUnits units;
  TdmTable *table;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  if (request->mode == MODE_EVENTS)
    request->table = tdm_event_table_new (
        request->trace, tdm_events_find (request->trace, &request->filter, cancellable), &request->units);
  else if (request->mode == MODE_CALLS)
    request->table = tdm_call_table_new (request->trace, request->filter.from, request->filter.to);
  else
    request->table = tdm_notice_table_new (request->trace);
}

static void
request_clear (void *data)
{
  Request *request = data;

  tdm_trace_unref (request->trace);
  g_clear_pointer (&request->table, tdm_table_unref);
}

static GMenuModel *
make_row_menu (uint32_t mode)
{
  GMenu *menu = g_menu_new ();

  if (mode != MODE_NOTICES)
    g_menu_append (menu,
                   mode == MODE_CALLS ? _ ("Only This _Object’s Calls") : _ ("Only This _Object’s Events"),
                   "events.narrow");
  return G_MENU_MODEL (menu);
}

static void
on_done (void *owner, void *data)
{
  static const TdmInspectFunc inspectors[] = {
    [MODE_EVENTS] = tdm_inspect_event, [MODE_CALLS] = tdm_inspect_call, [MODE_NOTICES] = tdm_inspect_notice
  };
  TdmEventsView *self = owner;
  const Request *request = data;
  g_autoptr (GMenuModel) menu = make_row_menu (request->mode);

  if (request->mode != self->shown_mode)
    tdm_table_view_set_table (self->table, NULL);
  /* The row comes from the selected moment, which is quicker than finding an old one among millions. */
  if (request->mode != self->shown_mode || request->mode != MODE_NOTICES)
    tdm_table_view_select (self->table, NULL, 0, false);
  self->shown_mode = request->mode;
  tdm_table_view_set_menu (self->table, menu);
  tdm_table_view_set_inspector (self->table, inspectors[request->mode]);
  tdm_table_view_set_empty_text (self->table, _ ("No Events"),
                                 _ ("The selected range and the filter leave none."));
  tdm_table_view_set_table (self->table, request->table);
}

static TdmEventFilter
make_filter (TdmEventsView *self, const TdmViewState *view_state)
{
  TdmViewport range = tdm_view_state_get_range (view_state);
  bool has_range = tdm_view_state_has_range (view_state);

  return (TdmEventFilter){ .hidden_types = tdm_check_list_get_hidden (self->types),
                           .from = has_range ? range.from : 0,
                           .to = has_range ? range.to : UINT64_MAX,
                           .subject = tdm_trace_find_handle (view_state->trace, view_state->event_subject) };
}

static void
request_table (TdmEventsView *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);

  self->filter = make_filter (self, view_state);

  Request request = { .trace = tdm_trace_ref (view_state->trace),
                      .mode = view_state->place.mode,
                      .filter = self->filter,
                      .units = view_state->units };

  tdm_job_submit (self->job, &request, sizeof request);
}

/* These two are for a table of events or of calls. */

static uint64_t
get_time (TdmEventsView *self, uint32_t row)
{
  const TdmTable *table = tdm_table_view_get_table (self->table);
  g_auto (TdmScratch) scratch = { 0 };

  return tdm_table_get_cell (table, row, tdm_table_kind_find_column (&table->kind, "ticks"), &scratch).number;
}

static TdmSubject
get_subject (TdmEventsView *self, uint32_t row)
{
  const TdmTable *table = tdm_table_view_get_table (self->table);
  const TdmTrace *trace = tdm_pane_get_view_state (self)->trace;
  uint32_t number = (uint32_t) tdm_table_get_identity (table, row);

  return self->shown_mode == MODE_CALLS ? tdm_call_get_subject (trace, number) : trace->subjects[number];
}

/* Selects the last row at or before the moment, unless the selected one is at that very time. */
static void
follow_moment (TdmEventsView *self)
{
  const TdmTable *table = tdm_table_view_get_table (self->table);
  uint64_t ticks = tdm_pane_get_view_state (self)->selection.diff;
  uint32_t row = tdm_table_view_get_first_selected (self->table);

  if (table == NULL || tdm_view_state_has_range (tdm_pane_get_view_state (self)))
    return;
  if (self->shown_mode == MODE_NOTICES || (row != TDM_NONE && get_time (self, row) == ticks))
    return;

  uint32_t n_past = TDM_BISECT (i, table->n_rows, get_time (self, (uint32_t) i) <= ticks);

  tdm_table_view_select_near (self->table, n_past > 0 ? n_past - 1 : 0);
}

static void
on_picked (TdmEventsView *self)
{
  uint32_t row = tdm_table_view_get_first_selected (self->table);

  if (row != TDM_NONE && self->shown_mode != MODE_NOTICES)
    tdm_session_point_at (tdm_pane_get_session (self), get_time (self, row));
}

static void
on_activated (TdmEventsView *self, uint32_t row)
{
  g_auto (TdmScratch) scratch = { 0 };

  if (self->shown_mode == MODE_NOTICES)
    return;
  if (self->shown_mode == MODE_EVENTS
      && tdm_event_table_get (tdm_table_view_get_table (self->table), row, &scratch).type
             == TDM_EVENT_FAILED_ALLOCATION)
    tdm_session_show_time (tdm_pane_get_session (self), "overview", get_time (self, row));
  else
    tdm_session_inspect_subject (tdm_pane_get_session (self), get_subject (self, row), TDM_INSPECT_LINK);
}

/* A call's object is followed through the log by a search for its id. */
static void
follow_object (TdmEventsView *self, uint32_t row)
{
  const TdmJournal *journal = &tdm_pane_get_view_state (self)->trace->journal;
  uint64_t call = tdm_table_get_identity (tdm_table_view_get_table (self->table), row);
  uint32_t object = tdm_journal_get_call_object (journal, &journal->calls.items[call]);
  g_autoptr (GString) id = g_string_new (NULL);

  if (object != TDM_NONE)
    tdm_session_set_search (tdm_pane_get_session (self),
                            tdm_journal_get_object_cell (journal, object, id).text);
}

static void
on_followed (TdmEventsView *self, uint32_t row)
{
  if (self->shown_mode == MODE_CALLS)
    follow_object (self, row);
  else
    on_activated (self, row);
}

static void
on_narrow (GtkWidget *widget, const char *action, GVariant *parameter)
{
  TdmEventsView *self = TDM_EVENTS_VIEW (widget);
  uint32_t row = tdm_table_view_get_first_selected (self->table);

  if (row == TDM_NONE)
    return;
  if (self->shown_mode == MODE_CALLS)
    follow_object (self, row);
  else if (get_subject (self, row) != TDM_NONE)
    tdm_session_show_events (tdm_pane_get_session (self), get_subject (self, row));
  else
    tdm_session_say (tdm_pane_get_session (self), "%s", _ ("This event is about no resource or allocation"));
}

static void
on_subject_cleared (TdmEventsView *self)
{
  tdm_session_show_events (tdm_pane_get_session (self), TDM_NONE);
}

static TdmRowStyle
get_style (void *owner, const TdmTable *table, uint32_t row)
{
  const TdmJournal *journal = &tdm_pane_get_view_state (owner)->trace->journal;
  bool has_failed = TDM_EVENTS_VIEW (owner)->shown_mode == MODE_CALLS
                    && tdm_call_has_failed (journal, tdm_table_get_identity (table, row));

  return has_failed ? TDM_ROW_FAILED : TDM_ROW_PLAIN;
}

static void
show_mode (TdmEventsView *self, const TdmViewState *view_state)
{
  TdmSubject subject = tdm_trace_find_handle (view_state->trace, view_state->event_subject);
  g_autofree char *name = subject != TDM_NONE
                              ? tdm_describe_subject (view_state->trace, subject, view_state->selection.diff)
                              : NULL;

  gtk_widget_set_visible (self->tools, view_state->place.mode == MODE_EVENTS);
  gtk_widget_set_visible (GTK_WIDGET (self->table), view_state->place.mode != MODE_LOGS);
  gtk_widget_set_visible (self->logs, view_state->place.mode == MODE_LOGS);
  gtk_widget_set_visible (self->subject_button, name != NULL);
  if (name != NULL)
    tdm_label_printf (self->subject_label, _ ("Only %s"), name);
}

static void
offer_types (TdmEventsView *self, const TdmViewState *view_state)
{
  uint32_t types = tdm_trace_get_event_types (view_state->trace);

  for (TdmEventType type = 0; type < TDM_N_EVENT_TYPES; type++)
    if ((types >> type & 1) && tdm_event_type_words[type].key != NULL)
      tdm_check_list_offer (self->types, &tdm_event_type_words[type], type, &view_state->units.profile);
  /* They are most of a real capture, and say the least. */
  tdm_check_list_set_hidden (self->types, types & 1u << TDM_EVENT_PAGE_TABLE_UPDATE);
}

static void
tdm_events_view_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmEventsView *self = TDM_EVENTS_VIEW (pane);
  TdmEventFilter filter = make_filter (self, view_state);
  bool has_new_range = filter.from != self->filter.from || filter.to != self->filter.to;

  if (changes & TDM_CHANGED_SESSION)
    offer_types (self, view_state);
  if (changes & TDM_CHANGED_PLACE)
    show_mode (self, view_state);
  if (view_state->place.mode == MODE_LOGS)
    return;
  if (has_new_range || filter.subject != self->filter.subject
      || (changes & (TDM_CHANGED_STYLE | TDM_CHANGED_TRACE | TDM_CHANGED_PLACE)))
    request_table (self);
  else if (changes & TDM_CHANGED_SELECTION)
    follow_moment (self);
}

static bool
has_notices (const TdmViewState *view_state)
{
  g_autoptr (TdmTable) notices = tdm_notice_table_new (view_state->trace);

  return notices->n_rows > 0;
}

static bool
has_two_logs (const TdmViewState *view_state)
{
  return view_state->other != NULL
         && tdm_trace_has (tdm_session_get_view_state (view_state->other)->trace, TDM_HAS_CALLS);
}

static void
tdm_events_view_class_init (TdmEventsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_events_view_update;
  g_type_ensure (TDM_TYPE_CHECK_LIST);
  g_type_ensure (TDM_TYPE_LOGS_PANE);
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  g_type_ensure (TDM_TYPE_VIEW_SWITCHER);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("views/events/tdm-events-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmEventsView, tools);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsView, subject_button);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsView, subject_label);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsView, types);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsView, table);
  gtk_widget_class_bind_template_child (widget_class, TdmEventsView, logs);
  gtk_widget_class_bind_template_callback (widget_class, on_subject_cleared);
  gtk_widget_class_bind_template_callback (widget_class, request_table);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, follow_moment);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_followed);
  gtk_widget_class_install_action (widget_class, "events.narrow", NULL, on_narrow);
}

static void
tdm_events_view_init (TdmEventsView *self)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .interrupts = true, .scans_trace = true
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_pane_add_job (self, &self->job, &kind);
  tdm_table_view_set_styler (self->table, get_style, self);
}

static const TdmViewMode modes[] = {
  [MODE_EVENTS] = { .word = { .key = "events",
                              .title = N_ ("Memory"),
                              .explanation = N_ ("Every event that made, changed or freed memory."),
                              .needs = TDM_HAS_TIME } },
  [MODE_CALLS] = { .word = { .key = "calls",
                             .title = N_ ("Vulkan Calls"),
                             .explanation = N_ ("What did the program ask of Vulkan?"),
                             .needs = TDM_HAS_CALLS } },
  [MODE_NOTICES] = { .word = { .key = "notices",
                               .title = N_ ("Notices"),
                               .explanation = N_ ("What is odd in this trace?") },
                     .suits = has_notices },
  [MODE_LOGS] = { .word = { .key = "logs",
                            .title = N_ ("Both Runs"),
                            .explanation = N_ ("Where do the calls of two runs part?"),
                            .needs = TDM_HAS_CALLS },
                  .suits = has_two_logs,
                  .help_page = "views#both-runs" },
};

const TdmView tdm_events_view = {
  .word = { .title = N_ ("Log"), .explanation = N_ ("What happened, in order?") },
  .page = TDM_PAGE_EVENTS,
  .help_page = "views#log",
  .get_type = tdm_events_view_get_type,
  .modes = modes,
  .n_modes = G_N_ELEMENTS (modes),
};
