/* SPDX-License-Identifier: MIT */

#include "events/tdm-notices-pane.h"

#include "events/tdm-event-list.h"
#include "tdm-event-table.h"
#include "tdm-notice-table.h"

struct _TdmNoticesPane
{
  TdmPane parent_instance;

  TdmTableView *kinds;
  GtkWidget *lower;
  GtkLabel *explanation;
  TdmTableView *occurrences;
  TdmTableView *messages;
};

G_DEFINE_FINAL_TYPE (TdmNoticesPane, tdm_notices_pane, TDM_TYPE_PANE)

static void
explain (TdmNoticesPane *self, const TdmTable *table, uint32_t row, const char *key)
{
  g_auto (TdmScratch) scratch = { 0 };
  g_autofree char *text = tdm_text_printable (
      tdm_table_get_cell (table, row, tdm_table_kind_find_column (&table->kind, key), &scratch).text);

  tdm_label_printf (self->explanation, "%s", text);
}

static void
on_message_picked (TdmNoticesPane *self)
{
  const TdmTable *table = tdm_table_view_get_table (self->messages);
  uint32_t row = tdm_table_view_get_first_selected (self->messages);

  if (row == TDM_NONE)
    return;
  explain (self, table, row, "text");
  tdm_session_set_cursor (tdm_pane_get_session (self), TDM_CURSOR_NOW,
                          tdm_pane_get_view_state (self)
                              ->trace->journal.messages.items[tdm_table_get_identity (table, row)]
                              .ticks);
}

static void
show_occurrences (TdmNoticesPane *self)
{
  const TdmViewState *view_state = tdm_pane_get_view_state (self);
  uint32_t row = tdm_table_view_get_first_selected (self->kinds);

  gtk_widget_set_visible (self->lower, row != TDM_NONE);
  if (row == TDM_NONE)
    return;

  TdmNotice notice = tdm_notice_table_get (tdm_table_view_get_table (self->kinds), row);
  bool of_messages = notice.message_group != TDM_NONE;
  g_autoptr (TdmTable) table =
      of_messages
          ? tdm_message_table_new (view_state->trace, notice.message_group)
          : tdm_event_table_new (view_state->trace, tdm_events_of_notice (view_state->trace, notice.kind),
                                 &view_state->units);

  explain (self, tdm_table_view_get_table (self->kinds), row, "explanation");
  gtk_widget_set_visible (GTK_WIDGET (self->messages), of_messages);
  gtk_widget_set_visible (GTK_WIDGET (self->occurrences), !of_messages);
  tdm_table_view_set_table (of_messages ? self->messages : self->occurrences, table);
}

static void
tdm_notices_pane_update (TdmPane *pane, const TdmViewState *view_state, TdmChanges changes)
{
  TdmNoticesPane *self = TDM_NOTICES_PANE (pane);

  if (changes & TDM_CHANGED_TRACE)
    {
      g_autoptr (TdmTable) table = tdm_notice_table_new (view_state->trace);

      tdm_table_view_set_table (self->kinds, table);
      tdm_table_view_select_near (self->kinds, 0);
    }
  if (changes & TDM_CHANGED_STYLE)
    show_occurrences (self);
}

static void
tdm_notices_pane_class_init (TdmNoticesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  TDM_PANE_CLASS (klass)->update = tdm_notices_pane_update;
  g_type_ensure (TDM_TYPE_TABLE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, TDM_UI ("events/tdm-notices-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, kinds);
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, lower);
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, explanation);
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, occurrences);
  gtk_widget_class_bind_template_child (widget_class, TdmNoticesPane, messages);
  gtk_widget_class_bind_template_callback (widget_class, on_message_picked);
  gtk_widget_class_bind_template_callback (widget_class, show_occurrences);
}

static void
tdm_notices_pane_init (TdmNoticesPane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  tdm_table_view_set_empty_text (self->kinds, _ ("No Notices"),
                                 _ ("Every event in this trace applied as it should."));
  tdm_event_list_attach (self->occurrences);
}
