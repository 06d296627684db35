/* SPDX-License-Identifier: MIT */

/* Which pane shows, what it is about, and the way back. */

#include "session/tdm-session-private.h"
#include "tdm-event.h"

#define MAX_HISTORY 100

typedef struct
{
  TdmPlace place;
  uint64_t ticks;
  uint32_t resource;
  uint32_t allocation;
  TdmSubject event_subject;
} Stop;

static Stop
current_stop (const TdmSession *self)
{
  const TdmViewState *view_state = &self->view_state;

  return (Stop){ view_state->place, view_state->cursors[TDM_CURSOR_NOW], view_state->resource,
                 view_state->allocation, view_state->event_subject };
}

static void
arrive (TdmSession *self, Stop stop)
{
  TdmViewState *view_state = &self->view_state;
  TdmChanges changes = TDM_CHANGED_PLACE;

  if (stop.resource != view_state->resource || stop.allocation != view_state->allocation
      || stop.event_subject != view_state->event_subject)
    changes |= TDM_CHANGED_SUBJECT;
  tdm_session_set_cursor (self, TDM_CURSOR_NOW, stop.ticks);
  view_state->place = self->last_places[tdm_place_get_page (stop.place)] = stop.place;
  view_state->resource = stop.resource;
  view_state->allocation = stop.allocation;
  view_state->event_subject = stop.event_subject;
  tdm_session_notify (self, changes);
}

static void
travel (TdmSession *self, Stop stop)
{
  Stop from = current_stop (self);

  if (from.place != stop.place || from.resource != stop.resource || from.ticks != stop.ticks
      || from.event_subject != stop.event_subject)
    {
      if (self->history[0]->len == MAX_HISTORY)
        g_array_remove_index (self->history[0], 0);
      g_array_append_val (self->history[0], from);
      g_array_set_size (self->history[1], 0);
    }
  arrive (self, stop);
}

void
tdm_session_show_time (TdmSession *self, TdmPlace place, uint64_t ticks)
{
  Stop stop = current_stop (self);

  stop.place = place == TDM_PLACE_HEAPS && !tdm_place_suits (place, self->view_state.trace)
                   ? TDM_PLACE_OVERVIEW
                   : place;
  stop.ticks = ticks;
  travel (self, stop);
}

void
tdm_session_go (TdmSession *self, TdmPlace place)
{
  tdm_session_show_time (self, place, self->view_state.cursors[TDM_CURSOR_NOW]);
}

void
tdm_session_open_selected (TdmSession *self)
{
  const GArray *selected = self->view_state.selected;

  self->selection_is_new[TDM_PAGE_SNAPSHOT] = false;
  if (selected->len > 0)
    tdm_session_show_time (self, TDM_PLACE_HEAPS, tdm_snapshots_get (selected, selected->len - 1)->ticks);
}

void
tdm_session_compare_selected (TdmSession *self)
{
  const GArray *selected = self->view_state.selected;

  if (selected->len != 2)
    return;
  self->selection_is_new[TDM_PAGE_COMPARE] = false;
  if (self->view_state.other != NULL)
    tdm_session_set_other (self, NULL);
  /* As in RMV: the one selected last is the base. */
  tdm_session_set_cursor (self, TDM_CURSOR_BASE, tdm_snapshots_get (selected, 1)->ticks);
  tdm_session_set_cursor (self, TDM_CURSOR_DIFF, tdm_snapshots_get (selected, 0)->ticks);

  tdm_session_go (self, TDM_PLACE_DELTA);
}

void
tdm_session_go_to_page (TdmSession *self, TdmPageId page)
{
  guint n_selected = self->selection_is_new[page] ? self->view_state.selected->len : 0;

  if (page == TDM_PAGE_SNAPSHOT && n_selected > 0)
    tdm_session_open_selected (self);
  else if (page == TDM_PAGE_COMPARE && n_selected == 2)
    tdm_session_compare_selected (self);
  else
    tdm_session_go (self, self->last_places[page]);
}

void
tdm_session_show_resource (TdmSession *self, TdmPlace place, uint32_t resource, uint64_t ticks)
{
  const TdmTrace *trace = self->view_state.trace;
  Stop stop = { place, tdm_trace_clamp_to_life (trace, trace->resources[resource].life, ticks), resource,
                TDM_NONE, self->view_state.event_subject };
  uint32_t binding = tdm_trace_get_resource_binding (trace, resource, tdm_trace_get_time (trace, stop.ticks));

  if (binding != TDM_NONE)
    stop.allocation = trace->bindings[binding].allocation;
  travel (self, stop);
}

void
tdm_session_show_allocation (TdmSession *self, uint32_t allocation, uint64_t ticks)
{
  const TdmTrace *trace = self->view_state.trace;

  travel (self, (Stop){ TDM_PLACE_ALLOCATIONS,
                        tdm_trace_clamp_to_life (trace, trace->allocations[allocation].life, ticks),
                        self->view_state.resource, allocation, self->view_state.event_subject });
}

void
tdm_session_show_subject (TdmSession *self, TdmSubject subject, uint64_t ticks)
{
  if (tdm_subject_is_resource (subject))
    tdm_session_show_resource (self, TDM_PLACE_DETAILS, subject, ticks);
  else if (subject != TDM_NONE)
    tdm_session_show_allocation (self, tdm_subject_get_allocation (subject), ticks);
}

static void
renumber (TdmSubject *subject, uint32_t old_first, uint32_t first)
{
  *subject += tdm_subject_is_resource (*subject) && *subject >= old_first ? first - old_first : 0;
}

void
tdm_session_show_subject_of (TdmSession *self, const TdmTrace *trace, TdmSubject subject, uint64_t ticks)
{
  /* A list may still be of the trace as it was before it last grew. */
  if (g_str_equal (trace->path, self->opened->path) && trace->start_ticks == self->opened->start_ticks
      && trace->origin.device == self->opened->origin.device
      && (self->view_state.other == NULL || trace != self->view_state.other->view_state.trace))
    {
      renumber (&subject, trace->n_resources, self->opened->n_resources);
      tdm_session_show_subject (self, subject, ticks);
    }
  else
    g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "show-subject",
                                    g_variant_new ("(^ayut)", trace->path, subject, ticks));
}

void
tdm_session_show_events (TdmSession *self, TdmSubject subject)
{
  Stop stop = current_stop (self);

  stop.place = TDM_PLACE_EVENTS;
  stop.event_subject = subject;
  travel (self, stop);
}

void
tdm_session_show_work (TdmSession *self, TdmPlace place, uint32_t timing)
{
  self->view_state.work = timing;
  if (timing != TDM_NONE)
    tdm_session_show_time (self, place, self->view_state.trace->journal.timings.items[timing].to);
  tdm_session_notify (self, TDM_CHANGED_WORK);
}

void
tdm_session_renumber_objects (TdmSession *self, uint32_t old_first, uint32_t first)
{
  renumber (&self->view_state.resource, old_first, first);
  renumber (&self->view_state.event_subject, old_first, first);
  for (size_t side = 0; side < G_N_ELEMENTS (self->history); side++)
    for (guint i = 0; i < self->history[side]->len; i++)
      {
        renumber (&g_array_index (self->history[side], Stop, i).resource, old_first, first);
        renumber (&g_array_index (self->history[side], Stop, i).event_subject, old_first, first);
      }
}

void
tdm_session_set_subject (TdmSession *self, uint32_t resource, uint32_t allocation)
{
  if (resource == self->view_state.resource && allocation == self->view_state.allocation)
    return;
  self->view_state.resource = resource;
  self->view_state.allocation = allocation;
  tdm_session_notify (self, TDM_CHANGED_SUBJECT);
}

bool
tdm_session_can_retrace (TdmSession *self, int direction)
{
  return self->history[direction > 0]->len > 0;
}

void
tdm_session_retrace (TdmSession *self, int direction)
{
  GArray *ahead = self->history[direction > 0];
  Stop from = current_stop (self);

  if (ahead->len == 0)
    return;

  Stop stop = g_array_index (ahead, Stop, ahead->len - 1);
  g_array_set_size (ahead, ahead->len - 1);
  g_array_append_val (self->history[direction < 0], from);
  arrive (self, stop);
}

void
tdm_session_init_navigation (TdmSession *self)
{
  for (size_t i = 0; i < G_N_ELEMENTS (self->history); i++)
    self->history[i] = g_array_new (FALSE, FALSE, sizeof (Stop));
  for (TdmPageId page = 0; page < TDM_N_PAGES; page++)
    self->last_places[page] = tdm_page_get_first_place (page);
  if (tdm_trace_has (self->view_state.trace, TDM_HAS_TIME))
    return;
  self->view_state.place = self->last_places[TDM_PAGE_SNAPSHOT] = TDM_PLACE_OVERVIEW;
  self->last_places[TDM_PAGE_EVENTS] = TDM_PLACE_NOTICES;
}
