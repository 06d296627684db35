/* SPDX-License-Identifier: MIT */

#include "events/tdm-event-list.h"

#include "tdm-event-table.h"

static TdmEvent
event_in_row (TdmTableView *view, uint32_t row)
{
  g_auto (TdmScratch) scratch = { 0 };

  return tdm_event_table_get (tdm_table_view_get_table (view), row, &scratch);
}

static void
on_picked (TdmTableView *view)
{
  uint32_t row = tdm_table_view_get_first_selected (view);

  if (row != TDM_NONE)
    tdm_session_set_cursor (tdm_pane_get_session (view), TDM_CURSOR_NOW, event_in_row (view, row).ticks);
}

static void
on_activated (TdmTableView *view, uint32_t row)
{
  TdmEvent event = event_in_row (view, row);

  if (event.type == TDM_EVENT_FAILED_ALLOCATION)
    tdm_session_show_time (tdm_pane_get_session (view), TDM_PLACE_OVERVIEW, event.ticks);
  else
    tdm_session_show_subject (tdm_pane_get_session (view), event.subject, event.ticks);
}

void
tdm_event_list_attach (TdmTableView *view)
{
  g_signal_connect (view, "picked", G_CALLBACK (on_picked), NULL);
  g_signal_connect (view, "activated", G_CALLBACK (on_activated), NULL);
  g_signal_connect (view, "followed", G_CALLBACK (on_activated), NULL);
}

void
tdm_event_list_follow_cursor (TdmTableView *view)
{
  const TdmTable *table = tdm_table_view_get_table (view);
  uint64_t ticks = tdm_pane_get_view_state (view)->cursors[TDM_CURSOR_NOW];
  uint32_t row = tdm_table_view_get_first_selected (view);

  if (table == NULL || (row != TDM_NONE && event_in_row (view, row).ticks == ticks))
    return;

  uint32_t n_past = tdm_event_table_count_up_to (table, ticks);
  tdm_table_view_select_near (view, n_past > 0 ? n_past - 1 : 0);
}
