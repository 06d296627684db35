/* SPDX-License-Identifier: MIT */

/* Which view shows, and the way back. */

#include "session/tdm-session-private.h"

#define MAX_STOPS 50

typedef struct
{
  TdmPlace place;
  TdmSelection selection;
  bool range_is_suggested;
  uint64_t chosen_moment;
  TdmHandle event_subject;
  TdmTarget target;
  bool shows_inspector;
} Stop;

static Stop
make_stop (const TdmSession *self)
{
  const TdmViewState *view_state = &self->view_state;

  return (Stop){ .place = view_state->place,
                 .selection = view_state->selection,
                 .range_is_suggested = self->range_is_suggested,
                 .chosen_moment = self->chosen_moment,
                 .event_subject = view_state->event_subject,
                 .target = tdm_target_copy (&view_state->target),
                 .shows_inspector = view_state->shows_inspector };
}

static void
stop_clear (void *stop)
{
  tdm_target_clear (&((Stop *) stop)->target);
}

void
tdm_session_remember (TdmSession *self)
{
  Stop stop = make_stop (self);

  if (self->back_stops->len == MAX_STOPS)
    g_array_remove_index (self->back_stops, 0);
  g_array_append_val (self->back_stops, stop);
  g_array_set_size (self->forward_stops, 0);
}

static void
forget_targets (GArray *stops)
{
  for (guint i = 0; i < stops->len; i++)
    {
      TdmTarget *target = &g_array_index (stops, Stop, i).target;

      if (target->table != NULL || target->summary != NULL || target->comparison != NULL
          || target->is_in_second_trace)
        tdm_target_clear (target);
    }
}

void
tdm_session_forget_targets (TdmSession *self)
{
  forget_targets (self->back_stops);
  forget_targets (self->forward_stops);
}

static void
arrive (TdmSession *self, TdmPlace place)
{
  TdmViewState *view_state = &self->view_state;
  bool changes_view = place.view != view_state->place.view;
  /* A row belongs to its view, which alone keeps it in step with the selection. */
  bool is_of_row = view_state->target.table != NULL || view_state->target.comparison != NULL;

  if (is_of_row && (changes_view || place.mode != view_state->place.mode))
    tdm_session_inspect (self, &(TdmTarget){ 0 }, TDM_INSPECT_RENEW);
  if (changes_view && view_state->covers_view)
    view_state->shows_inspector = false;
  view_state->place = place;
  self->last_views[place.view->page] = place.view;
  if (changes_view && *view_state->search != '\0' && view_state->stacking.only_title == NULL)
    tdm_session_narrow_graph (self);
  g_hash_table_insert (self->last_modes, (void *) place.view, GUINT_TO_POINTER (place.mode));
  tdm_session_notify (self, TDM_CHANGED_PLACE | TDM_CHANGED_TARGET | tdm_session_suggest_range (self));
}

void
tdm_session_go (TdmSession *self, TdmPlace place)
{
  if (place.view == NULL)
    return;

  if (place.view != self->view_state.place.view || place.mode != self->view_state.place.mode)
    tdm_session_remember (self);
  arrive (self, place);
}

static TdmPlace
recall_view (const TdmSession *self, const TdmView *view)
{
  TdmPlace place = { .view = view, .mode = GPOINTER_TO_UINT (g_hash_table_lookup (self->last_modes, view)) };

  return tdm_place_suits (place, &self->view_state) ? place : tdm_view_find_place (view, &self->view_state);
}

static TdmPlace
recall_page (const TdmSession *self, TdmPageId page)
{
  TdmPlace place = { .view = NULL };

  if (self->last_views[page] != NULL)
    place = recall_view (self, self->last_views[page]);
  return place.view != NULL ? place : tdm_page_find_place (page, &self->view_state);
}

void
tdm_session_go_to_view (TdmSession *self, const TdmView *view)
{
  tdm_session_go (self, recall_view (self, view));
}

void
tdm_session_go_to_page (TdmSession *self, TdmPageId page)
{
  TdmPlace place = recall_page (self, page);

  /* The page that shows can lose its last view with the second trace. */
  if (place.view == NULL && page == self->view_state.place.view->page)
    place = recall_page (self, TDM_PAGE_TIMELINE);
  tdm_session_go (self, place);
}

static TdmPlace
find_pane (const TdmSession *self, const char *key)
{
  TdmPlace place = tdm_place_find (key);

  return place.view == NULL || tdm_place_suits (place, &self->view_state)
             ? place
             : recall_page (self, place.view->page);
}

void
tdm_session_show_pane (TdmSession *self, const char *key)
{
  tdm_session_go (self, find_pane (self, key));
}

void
tdm_session_show_time (TdmSession *self, const char *key, uint64_t ticks)
{
  TdmPlace place = find_pane (self, key);

  if (place.view == NULL)
    return;
  tdm_session_remember (self);
  tdm_session_select_moment (self, ticks);
  arrive (self, place);
}

void
tdm_session_show_events (TdmSession *self, TdmSubject subject)
{
  if (find_pane (self, "events").view == NULL)
    return;

  tdm_session_remember (self);
  self->view_state.event_subject = tdm_trace_get_handle (self->view_state.trace, subject);
  arrive (self, find_pane (self, "events"));
}

void
tdm_session_show_in_timeline (TdmSession *self, const TdmRowGroup *group)
{
  TdmGrouper grouper = tdm_grouper_new (group->trace, group->id.grouping, group->id.depth);
  g_autofree char *title = tdm_grouper_make_title (&grouper, group->first);

  tdm_session_show_group (self, &group->id, title, group->first.size > 0 ? TDM_MODE_SIZE : TDM_MODE_COUNT);
  tdm_session_go_to_page (self, TDM_PAGE_TIMELINE);
}

void
tdm_session_choose_work (TdmSession *self, uint32_t timing)
{
  self->view_state.work = timing;
  if (timing != TDM_NONE)
    tdm_session_point_at (self, self->view_state.trace->journal.timings.items[timing].to);
  tdm_session_notify (self, TDM_CHANGED_WORK);
}

void
tdm_session_show_work (TdmSession *self, uint32_t timing)
{
  tdm_session_show_pane (self, "frames");
  tdm_session_choose_work (self, timing);
}

bool
tdm_session_can_retrace (TdmSession *self, int direction)
{
  return (direction < 0 ? self->back_stops : self->forward_stops)->len > 0;
}

void
tdm_session_retrace (TdmSession *self, int direction)
{
  GArray *ahead = direction < 0 ? self->back_stops : self->forward_stops;
  GArray *behind = direction < 0 ? self->forward_stops : self->back_stops;

  if (ahead->len == 0)
    return;

  Stop from = make_stop (self);
  Stop stop = g_array_index (ahead, Stop, ahead->len - 1);
  g_auto (TdmTarget) target = tdm_target_copy (&stop.target);

  g_array_set_size (ahead, ahead->len - 1);
  g_array_append_val (behind, from);
  self->view_state.event_subject = stop.event_subject;
  tdm_session_select (self, stop.selection);
  self->range_is_suggested = stop.range_is_suggested;
  self->chosen_moment = stop.chosen_moment;
  arrive (self, tdm_place_suits (stop.place, &self->view_state) ? stop.place
                                                                : recall_page (self, TDM_PAGE_TIMELINE));
  self->view_state.shows_inspector = stop.shows_inspector;
  tdm_session_inspect (self, &target, TDM_INSPECT_RENEW);
}

static GArray *
make_stops (void)
{
  GArray *stops = g_array_new (FALSE, FALSE, sizeof (Stop));

  g_array_set_clear_func (stops, stop_clear);
  return stops;
}

void
tdm_session_init_navigation (TdmSession *self)
{
  self->back_stops = make_stops ();
  self->forward_stops = make_stops ();
  self->last_modes = g_hash_table_new (NULL, NULL);
  self->view_state.place = recall_page (self, TDM_PAGE_TIMELINE);
}
