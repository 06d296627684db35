/* SPDX-License-Identifier: MIT */

/* The one selection, and the second trace that it may be compared with. */

#include "session/tdm-session-private.h"

bool
tdm_view_state_has_range (const TdmViewState *self)
{
  return self->selection.base != self->selection.diff;
}

TdmViewport
tdm_view_state_get_range (const TdmViewState *self)
{
  TdmSelection selection = self->selection;

  return (TdmViewport){ .from = MIN (selection.base, selection.diff),
                        .to = MAX (selection.base, selection.diff) };
}

bool
tdm_view_state_compares_traces (const TdmViewState *self)
{
  return self->other != NULL && self->place.view->page == TDM_PAGE_COMPARE;
}

static bool
is_others (const TdmViewState *self, TdmSide side)
{
  return self->other != NULL && self->other_is_base == (side == TDM_SIDE_BASE);
}

const TdmViewState *
tdm_view_state_get_side (const TdmViewState *self, TdmSide side, uint64_t *ticks)
{
  if (!tdm_view_state_compares_traces (self))
    {
      *ticks = side == TDM_SIDE_BASE ? self->selection.base : self->selection.diff;
      return self;
    }

  const TdmViewState *owner = is_others (self, side) ? &self->other->view_state : self;

  *ticks = owner->selection.diff;
  return owner;
}

static TdmChanges
set_selection (TdmSession *self, TdmSelection selection)
{
  TdmViewState *view_state = &self->view_state;
  TdmSelection old = view_state->selection;

  view_state->selection.base = MIN (selection.base, tdm_view_state_get_end (view_state));
  view_state->selection.diff = MIN (selection.diff, tdm_view_state_get_end (view_state));
  return old.base != view_state->selection.base || old.diff != view_state->selection.diff
             ? TDM_CHANGED_SELECTION
             : 0;
}

/* Snapshots stay selected only while they are the ends of the selection. */
static TdmChanges
deselect_snapshots (TdmViewState *view_state)
{
  TdmViewport span = { .from = UINT64_MAX };

  for (guint i = 0; i < view_state->selected->len; i++)
    {
      span.from = MIN (span.from, tdm_snapshots_get (view_state->selected, i)->ticks);
      span.to = MAX (span.to, tdm_snapshots_get (view_state->selected, i)->ticks);
    }
  if (view_state->selected->len == 0 || tdm_viewport_equal (span, tdm_view_state_get_range (view_state)))
    return 0;
  g_array_set_size (view_state->selected, 0);
  return TDM_CHANGED_SELECTED_SNAPSHOTS;
}

void
tdm_session_select (TdmSession *self, TdmSelection selection)
{
  TdmChanges changes = set_selection (self, selection);

  self->range_is_suggested = false;
  changes |= deselect_snapshots (&self->view_state);
  if (changes != 0)
    tdm_session_notify (self, changes);
}

void
tdm_session_select_moment (TdmSession *self, uint64_t ticks)
{
  tdm_session_select (self, (TdmSelection){ .base = ticks, .diff = ticks });
}

void
tdm_session_point_at (TdmSession *self, uint64_t ticks)
{
  if (!tdm_view_state_has_range (&self->view_state))
    tdm_session_select_moment (self, ticks);
}

void
tdm_session_move_side (TdmSession *self, TdmSide side, uint64_t ticks)
{
  const TdmViewState *view_state = &self->view_state;
  TdmSelection selection = view_state->selection;

  if (tdm_view_state_compares_traces (view_state))
    {
      tdm_session_select_moment (is_others (view_state, side) ? view_state->other : self, ticks);
      return;
    }

  bool is_moment = !tdm_view_state_has_range (view_state) && view_state->place.view->page != TDM_PAGE_COMPARE;

  if (side == TDM_SIDE_BASE || is_moment)
    selection.base = ticks;
  if (side == TDM_SIDE_DIFF || is_moment)
    selection.diff = ticks;
  tdm_session_select (self, selection);
}

void
tdm_session_switch_sides (TdmSession *self)
{
  TdmViewState *view_state = &self->view_state;

  if (view_state->other == NULL)
    {
      tdm_session_select (
          self, (TdmSelection){ .base = view_state->selection.diff, .diff = view_state->selection.base });
      return;
    }
  view_state->other_is_base = !view_state->other_is_base;
  tdm_session_notify (self, TDM_CHANGED_SELECTION | TDM_CHANGED_OTHER);
}

/* Growth is judged over the whole run. Otherwise it is the marks that the user has just made, or the first
 * and the last snapshot, or all up to the chosen moment. */
static TdmSelection
choose_range (const TdmSession *self)
{
  const TdmViewState *view_state = &self->view_state;
  const GArray *snapshots = view_state->snapshots;

  if (view_state->place.view->modes[view_state->place.mode].covers_whole_run)
    return (TdmSelection){ .diff = view_state->trace->duration };
  if (snapshots->len < 2)
    return (TdmSelection){ .diff = self->chosen_moment };
  return (TdmSelection){ .base =
                             tdm_snapshots_get (snapshots, self->was_live ? snapshots->len - 2 : 0)->ticks,
                         .diff = tdm_snapshots_get (snapshots, snapshots->len - 1)->ticks };
}

TdmChanges
tdm_session_suggest_range (TdmSession *self)
{
  const TdmViewState *view_state = &self->view_state;
  bool needs_range = view_state->place.view->page == TDM_PAGE_COMPARE && view_state->other == NULL;

  if (!self->range_is_suggested)
    {
      if (!needs_range || tdm_view_state_has_range (view_state))
        return 0;
      self->chosen_moment = view_state->selection.diff;
    }
  self->range_is_suggested = needs_range;
  return set_selection (
      self, needs_range ? choose_range (self)
                        : (TdmSelection){ .base = self->chosen_moment, .diff = self->chosen_moment });
}

static void
on_other_changed (TdmSession *self, TdmChanges changes)
{
  if (changes & (TDM_CHANGED_SELECTION | TDM_CHANGED_SNAPSHOTS | TDM_CHANGED_TIMELINE))
    tdm_session_notify (self, TDM_CHANGED_SELECTION | (changes & TDM_CHANGED_SNAPSHOTS));
}

void
tdm_session_set_other (TdmSession *self, TdmSession *other)
{
  TdmViewState *view_state = &self->view_state;

  tdm_session_forget_targets (self);
  if (view_state->target.is_in_second_trace || view_state->target.table != NULL)
    tdm_session_inspect (self, &(TdmTarget){ 0 }, TDM_INSPECT_RENEW);
  if (view_state->other != NULL)
    g_signal_handlers_disconnect_by_data (view_state->other, self);
  g_set_object (&view_state->other, other);
  view_state->other_is_base = false;
  if (other != NULL)
    {
      g_signal_connect_object (other, "changed", G_CALLBACK (on_other_changed), self, G_CONNECT_SWAPPED);
      tdm_session_match_sites (other, view_state->trace);
    }
  tdm_session_suggest_range (self);
  if (!tdm_place_suits (view_state->place, view_state))
    tdm_session_go_to_page (self, view_state->place.view->page);
  tdm_session_notify (self, TDM_CHANGED_OTHER | TDM_CHANGED_SELECTION);
}
