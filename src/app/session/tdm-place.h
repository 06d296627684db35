/* SPDX-License-Identifier: MIT */

#pragma once

/* The window's pages, and the panes in each. */

#include "tdm-trace.h"

typedef enum
{
  TDM_PAGE_TIMELINE,
  TDM_PAGE_SNAPSHOT,
  TDM_PAGE_COMPARE,
  TDM_PAGE_EVENTS,
  TDM_N_PAGES
} TdmPageId;

typedef enum
{
  TDM_PLACE_TIMELINE,
  TDM_PLACE_HEAPS,
  TDM_PLACE_OVERVIEW,
  TDM_PLACE_RESOURCES,
  TDM_PLACE_ALLOCATIONS,
  TDM_PLACE_SEGMENTS,
  TDM_PLACE_STACKS,
  TDM_PLACE_DETAILS,
  TDM_PLACE_EVIDENCE,
  TDM_PLACE_DELTA,
  TDM_PLACE_LEAKS,
  TDM_PLACE_GROWTH,
  TDM_PLACE_STACK_DELTA,
  TDM_PLACE_LOGS,
  TDM_PLACE_EVENTS,
  TDM_PLACE_CALLS,
  TDM_PLACE_FRAMES,
  TDM_PLACE_ADDRESS,
  TDM_PLACE_NOTICES,
  TDM_N_PLACES
} TdmPlace;

extern const TdmWord tdm_page_words[TDM_N_PAGES];
extern const TdmWord tdm_place_words[TDM_N_PLACES];

/* The question that each pane answers, untranslated. */
extern const char *const tdm_place_questions[TDM_N_PLACES];

/* A page's places run from its first up to the next page's first. */
TdmPlace tdm_page_get_first_place (TdmPageId page);
TdmPageId tdm_place_get_page (TdmPlace place);
/* Some panes have something to show only for a recording. */
bool tdm_place_suits (TdmPlace place, const TdmTrace *trace);
