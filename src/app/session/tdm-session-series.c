/* SPDX-License-Identifier: MIT */

/* What the timeline shows: its mode, its stacking and its hidden series. */

#include "tdm-session-private.h"
#include "tdm-settings.h"

typedef struct
{
  TdmTrace *trace;
  TdmStackingQuery query;
  char *search;
  TdmGroupId only;
  bool has_only;
  bool is_stacked;
  bool needs_overview;
  TdmSeriesSet hidden;
  TdmStacking *stacking;
  TdmTimeline *overview;
  TdmTimeline *shaped;
} Request;

static void
work (void *data, GCancellable *cancellable)
{
  Request *request = data;

  request->query.search = request->search;
  request->query.only = request->has_only ? &request->only : NULL;
  if (request->needs_overview)
    request->overview = tdm_timeline_new (request->trace, request->query.mode, 0);
  if (request->is_stacked && request->stacking == NULL)
    request->stacking = tdm_stacking_new (request->trace, &request->query, cancellable);
  if (request->stacking != NULL)
    request->shaped = tdm_timeline_new_stacked (request->stacking, request->hidden);
  else if (!request->is_stacked && request->hidden != 0)
    request->shaped = tdm_timeline_new (request->trace, request->query.mode, request->hidden);
}

static void
request_clear (void *data)
{
  Request *request = data;

  g_clear_pointer (&request->overview, tdm_timeline_free);
  g_clear_pointer (&request->shaped, tdm_timeline_free);
  g_clear_pointer (&request->stacking, tdm_stacking_unref);
  g_free (request->search);
  tdm_trace_unref (request->trace);
}

static void
on_done (void *owner, void *data)
{
  TdmSession *self = owner;
  Request *request = data;
  TdmTimeline **overview = &self->overviews[request->query.mode];

  if (*overview == NULL)
    *overview = g_steal_pointer (&request->overview);
  if (self->stacking == NULL)
    self->stacking = g_steal_pointer (&request->stacking);
  g_clear_pointer (&self->shaped, tdm_timeline_free);
  self->shaped = g_steal_pointer (&request->shaped);
  self->view_state.overview = *overview;
  self->view_state.timeline = self->shaped != NULL ? self->shaped : *overview;
  tdm_session_notify (self, TDM_CHANGED_TIMELINE);
}

static bool
counts_objects (const TdmViewState *view_state)
{
  return view_state->mode == TDM_MODE_COUNT && tdm_trace_has (view_state->trace, TDM_HAS_OBJECTS);
}

static bool
is_stacked (const TdmViewState *view_state)
{
  const TdmStackingChoice *choice = &view_state->stacking;

  return view_state->mode != TDM_MODE_HEAP
         && (choice->is_grouped || choice->search != NULL || choice->only_title != NULL
             || counts_objects (view_state));
}

TdmSeriesSet
tdm_view_state_get_hidden (const TdmViewState *self)
{
  if (is_stacked (self))
    return self->hidden_groups;
  return (self->mode == TDM_MODE_HEAP ? self->hidden_heaps : self->hidden_usages)
         & ((1u << tdm_mode_count_series (self->mode)) - 1);
}

TdmChanges
tdm_session_request_timeline (TdmSession *self)
{
  TdmViewState *view_state = &self->view_state;
  const TdmStackingChoice *choice = &view_state->stacking;
  TdmTimeline *overview = self->overviews[view_state->mode];
  TdmGrouping plain =
      choice->search != NULL || choice->only_title != NULL ? TDM_GROUP_BY_FAMILY : TDM_GROUP_BY_KIND;

  if (overview != NULL && !is_stacked (view_state) && tdm_view_state_get_hidden (view_state) == 0)
    {
      tdm_job_cancel (self->timeline_job);
      view_state->timeline = view_state->overview = overview;
      return TDM_CHANGED_TIMELINE;
    }

  Request request = { tdm_trace_ref (view_state->trace),
                      { view_state->mode, choice->is_grouped ? choice->grouping : plain,
                        counts_objects (view_state), .focus = view_state->view },
                      g_strdup (choice->search),
                      choice->only,
                      choice->only_title != NULL,
                      is_stacked (view_state),
                      overview == NULL,
                      tdm_view_state_get_hidden (view_state),
                      self->stacking != NULL ? tdm_stacking_ref (self->stacking) : NULL };

  tdm_job_submit (self->timeline_job, &request, sizeof request);
  return 0;
}

void
tdm_session_restack (TdmSession *self)
{
  g_clear_pointer (&self->stacking, tdm_stacking_unref);
  self->view_state.hidden_groups = 0;
  tdm_session_notify (self, TDM_CHANGED_SERIES);
}

void
tdm_session_set_mode (TdmSession *self, TdmMode mode)
{
  TdmStackingChoice *choice = &self->view_state.stacking;

  if (mode == self->view_state.mode)
    return;
  if (mode == TDM_MODE_HEAP)
    {
      g_clear_pointer (&choice->search, g_free);
      g_clear_pointer (&choice->only_title, g_free);
      choice->is_grouped = false;
    }
  self->view_state.mode = self->mode_before_group = mode;
  g_settings_set_string (tdm_settings_get_store (tdm_settings_get_default ()), "timeline-mode",
                         tdm_mode_words[mode].key);
  tdm_session_restack (self);
}

void
tdm_session_set_hidden (TdmSession *self, TdmSeriesSet hidden)
{
  TdmViewState *view_state = &self->view_state;
  TdmSeriesSet *plain =
      view_state->mode == TDM_MODE_HEAP ? &view_state->hidden_heaps : &view_state->hidden_usages;

  if (hidden == tdm_view_state_get_hidden (view_state))
    return;
  *(is_stacked (view_state) ? &view_state->hidden_groups : plain) = hidden;
  tdm_session_notify (self, TDM_CHANGED_SERIES);
}

/* Heaps hold allocations, which have no names to go by. */
static void
restack_resources (TdmSession *self)
{
  if (self->view_state.mode == TDM_MODE_HEAP)
    self->view_state.mode = TDM_MODE_SIZE;
  self->mode_before_group = self->view_state.mode;
  tdm_session_restack (self);
}

void
tdm_session_set_grouping (TdmSession *self, bool is_grouped, TdmGrouping grouping)
{
  self->view_state.stacking.is_grouped = is_grouped;
  self->view_state.stacking.grouping = grouping;
  restack_resources (self);
}

void
tdm_session_set_search (TdmSession *self, const char *search)
{
  const char *wanted = *search != '\0' ? search : NULL;

  if (g_strcmp0 (wanted, self->view_state.stacking.search) == 0)
    return;
  g_free (self->view_state.stacking.search);
  self->view_state.stacking.search = g_strdup (wanted);
  restack_resources (self);
}

void
tdm_session_show_group (TdmSession *self, const TdmGroupId *group, const char *title, TdmMode mode)
{
  TdmStackingChoice *choice = &self->view_state.stacking;

  if (group == NULL && choice->only_title == NULL)
    return;
  g_clear_pointer (&choice->only_title, g_free);
  if (group != NULL)
    {
      g_clear_pointer (&choice->search, g_free);
      choice->only = *group;
      choice->only_title = tdm_text_abridge (title);
    }
  self->view_state.mode = group != NULL ? mode : self->mode_before_group;
  tdm_session_restack (self);
}

/* What shows stays until its successor is ready. */
TdmChanges
tdm_session_renew_series (TdmSession *self, TdmTimeline *overview)
{
  TdmViewState *view_state = &self->view_state;
  bool was_shaped = view_state->timeline == self->shaped;

  for (TdmMode mode = 0; mode < TDM_N_MODES; mode++)
    g_clear_pointer (&self->overviews[mode], tdm_timeline_free);
  if (!was_shaped)
    g_clear_pointer (&self->shaped, tdm_timeline_free);
  g_clear_pointer (&self->stacking, tdm_stacking_unref);
  view_state->overview = self->overviews[tdm_timeline_get_mode (overview)] = overview;
  view_state->timeline = was_shaped ? self->shaped : overview;
  tdm_session_request_timeline (self);
  return TDM_CHANGED_TIMELINE;
}

void
tdm_session_init_series (TdmSession *self, TdmTimeline *timeline)
{
  static const TdmJobKind kind = {
    .work = work, .done = on_done, .clear = request_clear, .interrupts = true, .scans_trace = true
  };

  self->timeline_job = tdm_job_new (&kind, self, tdm_session_admit_job);
  self->view_state.mode = self->mode_before_group = tdm_timeline_get_mode (timeline);
  self->view_state.timeline = self->view_state.overview = self->overviews[self->view_state.mode] = timeline;
  /* Tensors have no heaps or usages to tell them apart, but each is named after its line. */
  if (!tdm_trace_has (self->view_state.trace, TDM_HAS_HEAPS))
    {
      self->view_state.mode = self->mode_before_group = TDM_MODE_SIZE;
      self->view_state.stacking = (TdmStackingChoice){ true, TDM_GROUP_BY_FAMILY };
    }
  tdm_session_request_timeline (self);
}

void
tdm_session_clear_series (TdmSession *self)
{
  for (TdmMode mode = 0; mode < TDM_N_MODES; mode++)
    g_clear_pointer (&self->overviews[mode], tdm_timeline_free);
  g_clear_pointer (&self->shaped, tdm_timeline_free);
  g_clear_pointer (&self->stacking, tdm_stacking_unref);
  g_free (self->view_state.stacking.search);
  g_free (self->view_state.stacking.only_title);
}
