/* SPDX-License-Identifier: MIT */

/* What the inspector shows, and the one search. */

#include "session/tdm-session-private.h"

#include "tdm-group-table.h"

TdmSubject
tdm_view_state_get_subject (const TdmViewState *self)
{
  if (self->target.inspect != tdm_inspect_subject || self->target.is_in_second_trace)
    return TDM_NONE;
  return tdm_trace_find_handle (self->trace, self->target.subject);
}

void
tdm_session_inspect (TdmSession *self, const TdmTarget *target, TdmInspectReason reason)
{
  TdmViewState *view_state = &self->view_state;
  TdmTarget copy = tdm_target_copy (target);

  if (reason == TDM_INSPECT_LINK)
    tdm_session_remember (self);
  tdm_target_clear (&view_state->target);
  view_state->target = copy;
  if (copy.inspect == NULL)
    view_state->shows_inspector = false;
  else if (reason != TDM_INSPECT_RENEW)
    view_state->shows_inspector = true;
  tdm_session_notify (self, TDM_CHANGED_TARGET);
}

void
tdm_session_inspect_subject (TdmSession *self, TdmSubject subject, TdmInspectReason reason)
{
  if (subject != TDM_NONE)
    tdm_session_inspect (self,
                         &(TdmTarget){ .inspect = tdm_inspect_subject,
                                       .subject = tdm_trace_get_handle (self->view_state.trace, subject) },
                         reason);
}

static bool
is_second_trace (const TdmViewState *view_state, const TdmTrace *trace)
{
  return view_state->other != NULL && trace == view_state->other->view_state.trace;
}

void
tdm_session_inspect_row (TdmSession *self, const TdmTable *table, uint32_t row, TdmInspectFunc inspect,
                         TdmInspectReason reason)
{
  const TdmViewState *view_state = &self->view_state;
  const TdmTrace *trace = NULL;
  TdmTarget target = { .inspect = tdm_inspect_subject,
                       .subject = tdm_table_get_subject (table, row, &trace) };

  target.is_in_second_trace = is_second_trace (view_state, trace);
  if (target.subject == TDM_NONE)
    {
      target = (TdmTarget){ .inspect = inspect, .table = (TdmTable *) table, .row = row };
      if (inspect == NULL)
        target.inspect = tdm_table_get_groups (table) != NULL ? tdm_inspect_group : tdm_inspect_cells;
      if (inspect != NULL && view_state->place.view->page == TDM_PAGE_COMPARE)
        target.comparison = view_state->comparison;
    }
  tdm_session_inspect (self, &target, reason);
}

void
tdm_session_close_inspector (TdmSession *self)
{
  self->view_state.shows_inspector = false;
  tdm_session_notify (self, TDM_CHANGED_TARGET);
}

void
tdm_session_set_search (TdmSession *self, const char *search)
{
  TdmViewState *view_state = &self->view_state;
  uint64_t address;

  if (g_str_equal (search, view_state->search))
    return;

  g_autofree char *old = view_state->search;

  view_state->search = g_strdup (search);
  tdm_session_narrow_graph (self);
  tdm_session_notify (self, TDM_CHANGED_SEARCH);

  /* A log has its own matches in the whole trace, and a narrow view must not be covered by them. */
  bool is_address = tdm_search_get_address (view_state->trace, search, &address);
  bool opens = is_address || (view_state->place.view->page != TDM_PAGE_EVENTS && !view_state->covers_view)
               || view_state->place.view->page == TDM_PAGE_TIMELINE;
  bool is_inspected = view_state->target.inspect == tdm_inspect_search;

  if (*search != '\0' && (opens || is_inspected))
    tdm_session_inspect (self, &(TdmTarget){ .inspect = tdm_inspect_search, .text = view_state->search },
                         opens ? TDM_INSPECT_OPEN : TDM_INSPECT_RENEW);
  else if (is_inspected)
    tdm_session_inspect (self, &(TdmTarget){ 0 }, TDM_INSPECT_RENEW);
}
