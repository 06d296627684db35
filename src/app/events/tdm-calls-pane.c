/* SPDX-License-Identifier: MIT */

#include "events/tdm-calls-pane.h"

#include "tdm-call-table.h"
#include "widgets/tdm-table-view.h"

struct _TdmCallsPane
{
  TdmPane parent_instance;

  TdmTableView *table;
  GtkInscription *call;
};

G_DEFINE_FINAL_TYPE (TdmCallsPane, tdm_calls_pane, TDM_TYPE_PANE)

/* The table has every call, so a row is a call's number. */
static const TdmCall *
call_in_row (TdmCallsPane *self, uint32_t row)
{
  return row != TDM_NONE ? &tdm_pane_get_view_state (self)->trace->journal.calls.items[row] : NULL;
}

static void
show_call (TdmCallsPane *self)
{
  uint32_t row = tdm_table_view_get_first_selected (self->table);
  g_autofree char *text =
      row != TDM_NONE ? tdm_call_describe (&tdm_pane_get_view_state (self)->trace->journal, row, true) : NULL;

  tdm_inscription_show (self->call, text);
}

static void
follow_cursor (TdmCallsPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  const TdmCall *selected = call_in_row (self, tdm_table_view_get_first_selected (self->table));
  size_t n_past = tdm_count_timed_in (view_state->trace->journal.calls, view_state->cursors[TDM_CURSOR_NOW]);

  if (selected == NULL || selected->ticks != view_state->cursors[TDM_CURSOR_NOW])
    tdm_table_view_select_near (self->table, MAX (n_past, 1) - 1);
  show_call (self);
}

static void
on_picked (TdmCallsPane *self)
{
  const TdmCall *call = call_in_row (self, tdm_table_view_get_first_selected (self->table));

  if (call != NULL)
    tdm_session_set_cursor (tdm_pane_get_session (self), TDM_CURSOR_NOW, call->ticks);
  show_call (self);
}

static void
on_activated (TdmCallsPane *self, uint32_t row)
{
  tdm_session_show_subject (tdm_pane_get_session (self),
                            tdm_call_get_subject (tdm_pane_get_view_state (self)->trace, row),
                            call_in_row (self, row)->ticks);
}

static void
follow_object (TdmCallsPane *self, uint32_t row)
{
  const TdmJournal *journal = &tdm_pane_get_view_state (self)->trace->journal;
  uint32_t object =
      row != TDM_NONE ? tdm_journal_get_call_object (journal, call_in_row (self, row)) : TDM_NONE;
  g_autoptr (GString) id = g_string_new (NULL);

  if (object != TDM_NONE)
    tdm_table_view_set_search (self->table, tdm_journal_get_object_cell (journal, object, id).text);
}

static void
on_follow (GtkWidget *widget, const char *action, GVariant *parameter)
{
  follow_object (TDM_CALLS_PANE (widget), tdm_table_view_get_first_selected (TDM_CALLS_PANE (widget)->table));
}

static TdmRowStyle
get_style (void *owner, const TdmTable *table, uint32_t row)
{
  return tdm_call_has_failed (&tdm_pane_get_view_state (owner)->trace->journal, row) ? TDM_ROW_FAILED
                                                                                     : TDM_ROW_PLAIN;
}

static void
tdm_calls_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmCallsPane *self = TDM_CALLS_PANE (pane);

  if (changes & TDM_CHANGED_TRACE)
    {
      g_autoptr (TdmTable) table = tdm_call_table_new (view_state->trace, 0, UINT64_MAX);

      tdm_table_view_set_table (self->table, table);
    }
  else if (changes & TDM_CHANGED_CURSOR)
    follow_cursor (self);
}

static void
tdm_calls_pane_class_init (TdmCallsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_calls_pane_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("events/tdm-calls-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmCallsPane, table);
  gtk_widget_class_bind_template_child (widget_class, TdmCallsPane, call);
  gtk_widget_class_bind_template_callback (widget_class, on_picked);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, follow_cursor);
  gtk_widget_class_bind_template_callback (widget_class, follow_object);
  gtk_widget_class_install_action (widget_class, "calls.follow", NULL, on_follow);
}

static void
tdm_calls_pane_init (TdmCallsPane *self)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  g_menu_append (menu, _ ("Only This _Object’s Calls"), "calls.follow");
  tdm_table_view_set_menu (self->table, G_MENU_MODEL (menu));
  tdm_table_view_set_styler (self->table, get_style, self);
  tdm_table_view_set_empty_text (self->table, _ ("No Call Log"),
                                 _ ("Only Tidemark’s own recordings have one."));
}
