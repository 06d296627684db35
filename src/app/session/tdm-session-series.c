/* SPDX-License-Identifier: MIT */

/* What the timeline shows: its mode, its stacking and its hidden series. */

#include "settings/tdm-settings.h"
#include "tdm-session-private.h"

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

/* NULL unless the full graph is narrowed to it. An address is in no name. */
static const char *
get_search (const TdmViewState *view_state)
{
  uint64_t address;

  if (*view_state->search == '\0' || view_state->place.view->page != TDM_PAGE_TIMELINE
      || view_state->stacking.only_title != NULL
      || tdm_search_get_address (view_state->trace, view_state->search, &address))
    return NULL;
  return view_state->search;
}

static bool
is_stacked (const TdmViewState *view_state)
{
  const TdmStackingChoice *choice = &view_state->stacking;

  return view_state->mode != TDM_MODE_HEAP
         && (choice->is_grouped || get_search (view_state) != NULL || choice->only_title != NULL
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
      get_search (view_state) != NULL || choice->only_title != NULL ? TDM_GROUP_BY_FAMILY : TDM_GROUP_BY_KIND;

  if (overview != NULL && !is_stacked (view_state) && tdm_view_state_get_hidden (view_state) == 0)
    {
      tdm_job_cancel (self->timeline_job);
      view_state->timeline = view_state->overview = overview;
      return TDM_CHANGED_TIMELINE;
    }

  Request request = {
    .trace = tdm_trace_ref (view_state->trace),
    .query = { .mode = view_state->mode,
               .grouping = choice->is_grouped ? choice->grouping : plain,
               .with_objects = counts_objects (view_state),
               .focus = view_state->view },
    .search = g_strdup (get_search (view_state)),
    .only = choice->only,
    .has_only = choice->only_title != NULL,
    .is_stacked = is_stacked (view_state),
    .needs_overview = overview == NULL,
    .hidden = tdm_view_state_get_hidden (view_state),
    .stacking = self->stacking != NULL ? tdm_stacking_ref (self->stacking) : NULL,
  };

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
      g_clear_pointer (&choice->only_title, g_free);
      choice->is_grouped = false;
    }
  self->view_state.mode = self->chosen_mode = mode;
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
  if (is_stacked (view_state))
    view_state->hidden_groups = hidden;
  else
    *plain = hidden;
  tdm_session_notify (self, TDM_CHANGED_SERIES);
}

/* Heaps hold allocations, which have no names to go by. */
static void
restack_resources (TdmSession *self)
{
  if (self->view_state.mode == TDM_MODE_HEAP)
    self->view_state.mode = TDM_MODE_SIZE;
  self->chosen_mode = self->view_state.mode;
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
tdm_session_narrow_graph (TdmSession *self)
{
  TdmViewState *view_state = &self->view_state;

  g_clear_pointer (&view_state->stacking.only_title, g_free);
  view_state->mode = self->chosen_mode;
  if (view_state->mode == TDM_MODE_HEAP && get_search (view_state) != NULL)
    view_state->mode = TDM_MODE_SIZE;
  tdm_session_restack (self);
}

void
tdm_session_color_groups (TdmSession *self)
{
  const TdmTimeline *timeline = self->view_state.timeline;
  const TdmSummary *summary = self->view_state.summary;
  const char *titles[TDM_STACKED_GROUPS + 1] = { NULL };
  size_t n_groups = 0;

  for (size_t i = 0; i < tdm_timeline_count_series (timeline); i++)
    if (tdm_timeline_get_series (timeline, i)->kind == TDM_SERIES_OF_GROUP)
      titles[n_groups++] = tdm_timeline_get_series (timeline, i)->title;

  size_t n_titles = n_groups;

  /* The colours that are left go to the parts of the peak, whose bar is beside the graph. */
  for (guint i = 0; summary != NULL && i < summary->peak.parts->len && n_titles < TDM_STACKED_GROUPS; i++)
    {
      const TdmPart *part = tdm_account_get_part (&summary->peak, i);

      if (tdm_part_is_group (part) && !g_strv_contains (titles, part->name))
        titles[n_titles++] = part->name;
    }
  tdm_group_colors_introduce (self->view_state.group_colors, titles, n_titles);
  for (size_t i = 0; i < n_groups; i++)
    self->palette.stacked_groups[i] = tdm_view_state_get_group_color (&self->view_state, titles[i]);
}

TdmColor
tdm_view_state_get_group_color (const TdmViewState *self, const char *title)
{
  return tdm_palette_get_category (self->palette, tdm_group_colors_get (self->group_colors, title));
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
      choice->only = *group;
      choice->only_title = tdm_text_abridge (title);
    }
  self->view_state.mode = mode;
  if (group != NULL)
    tdm_session_restack (self);
  else
    tdm_session_narrow_graph (self);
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
  self->view_state.mode = self->chosen_mode = tdm_timeline_get_mode (timeline);
  self->view_state.timeline = self->view_state.overview = self->overviews[self->view_state.mode] = timeline;
  /* Without heaps or usages, only names tell its resources apart. */
  if (!tdm_trace_has (self->view_state.trace, TDM_HAS_HEAPS))
    {
      self->view_state.mode = self->chosen_mode = TDM_MODE_SIZE;
      self->view_state.stacking = (TdmStackingChoice){ .is_grouped = true, .grouping = TDM_GROUP_BY_FAMILY };
    }
  if (tdm_trace_has (self->view_state.trace, TDM_HAS_ROLES))
    self->view_state.stacking.grouping = TDM_GROUP_BY_ROLE;
  tdm_session_request_timeline (self);
}

void
tdm_session_clear_series (TdmSession *self)
{
  for (TdmMode mode = 0; mode < TDM_N_MODES; mode++)
    g_clear_pointer (&self->overviews[mode], tdm_timeline_free);
  g_clear_pointer (&self->shaped, tdm_timeline_free);
  g_clear_pointer (&self->stacking, tdm_stacking_unref);
  g_free (self->view_state.stacking.only_title);
}
