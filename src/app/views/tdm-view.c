/* SPDX-License-Identifier: MIT */

#include "views/tdm-view.h"

#include "session/tdm-session.h"

#include <glib/gi18n.h>

extern const TdmView tdm_timeline_view;
extern const TdmView tdm_heaps_view;
extern const TdmView tdm_resources_view;
extern const TdmView tdm_allocations_view;
extern const TdmView tdm_delta_view;
extern const TdmView tdm_events_view;
extern const TdmView tdm_frames_view;

const TdmView *const tdm_views[] = {
  &tdm_timeline_view, &tdm_heaps_view,  &tdm_resources_view, &tdm_allocations_view,
  &tdm_delta_view,    &tdm_events_view, &tdm_frames_view,    NULL,
};

const TdmWord tdm_page_words[TDM_N_PAGES] = {
  [TDM_PAGE_TIMELINE] = { .key = "timeline", .title = N_ ("Timeline") },
  [TDM_PAGE_SNAPSHOT] = { .key = "snapshot", .title = N_ ("Snapshot") },
  [TDM_PAGE_COMPARE] = { .key = "compare", .title = N_ ("Compare") },
  [TDM_PAGE_EVENTS] = { .key = "events", .title = N_ ("Events") },
};

static const TdmPlace nowhere = { .view = NULL };

TdmPlace
tdm_place_find (const char *key)
{
  for (const TdmView *const *view = tdm_views; *view != NULL; view++)
    for (uint32_t mode = 0; mode < (*view)->n_modes; mode++)
      if (g_str_equal ((*view)->modes[mode].word.key, key))
        return (TdmPlace){ .view = *view, .mode = mode };
  return nowhere;
}

bool
tdm_place_suits (TdmPlace self, const TdmViewState *view_state)
{
  const TdmViewMode *mode = &self.view->modes[self.mode];

  return tdm_profile_has (&view_state->units.profile, mode->word.needs)
         && (mode->suits == NULL || mode->suits (view_state));
}

const char *
tdm_place_get_help_page (TdmPlace self)
{
  const char *of_mode = self.view->modes[self.mode].help_page;

  return of_mode != NULL ? of_mode : self.view->help_page;
}

TdmPlace
tdm_view_find_place (const TdmView *self, const TdmViewState *view_state)
{
  for (TdmPlace place = { .view = self }; place.mode < self->n_modes; place.mode++)
    if (tdm_place_suits (place, view_state))
      return place;
  return nowhere;
}

TdmPlace
tdm_page_find_place (TdmPageId page, const TdmViewState *view_state)
{
  TdmPlace place = nowhere;

  for (const TdmView *const *view = tdm_views; *view != NULL && place.view == NULL; view++)
    if ((*view)->page == page)
      place = tdm_view_find_place (*view, view_state);
  return place;
}
