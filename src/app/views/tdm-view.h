/* SPDX-License-Identifier: MIT */

#pragma once

/* The window's pages, and the views in them. A view is one descriptor, in the file of its widget, and one
 * line in tdm-view.c. */

#include "tdm-text.h"

#include <glib-object.h>

typedef struct _TdmViewState TdmViewState;

typedef enum
{
  TDM_PAGE_TIMELINE,
  TDM_PAGE_SNAPSHOT,
  TDM_PAGE_COMPARE,
  TDM_PAGE_EVENTS,
  TDM_N_PAGES
} TdmPageId;

extern const TdmWord tdm_page_words[TDM_N_PAGES];

/* One way in which a view shows its subject. Its key is its name in the action "pane". */
typedef struct
{
  TdmWord word;
  bool (*suits) (const TdmViewState *view_state); /* optional, beside the word's needs */
  const char *help_page;                          /* optional, in place of the view's */
  bool covers_whole_run;                          /* unless the user has selected a range */
} TdmViewMode;

typedef struct
{
  TdmWord word;
  TdmPageId page;
  const char *help_page;
  GType (*get_type) (void); /* of a TdmPane */
  const TdmViewMode *modes;
  size_t n_modes;
} TdmView;

/* Where the user is. */
typedef struct
{
  const TdmView *view;
  uint32_t mode;
} TdmPlace;

/* In the order in which they are offered. It ends in NULL. */
extern const TdmView *const tdm_views[];

/* By the key of its mode. The view is NULL if there is none. */
TdmPlace tdm_place_find (const char *key);
/* Whether it has something to show. */
bool tdm_place_suits (TdmPlace self, const TdmViewState *view_state);
const char *tdm_place_get_help_page (TdmPlace self);
/* The first of the view, or of the page, that suits. The view is NULL if none does. */
TdmPlace tdm_view_find_place (const TdmView *self, const TdmViewState *view_state);
TdmPlace tdm_page_find_place (TdmPageId page, const TdmViewState *view_state);

static inline const TdmWord *
tdm_place_get_word (TdmPlace self)
{
  return &self.view->modes[self.mode].word;
}
