/* SPDX-License-Identifier: MIT */

#include "session/tdm-place.h"

#include <glib/gi18n.h>

const TdmWord tdm_page_words[TDM_N_PAGES] = {
  { "timeline", N_ ("Timeline") },
  { "snapshot", N_ ("Snapshot") },
  { "compare", N_ ("Compare") },
  { "events", N_ ("Events") },
};

const TdmWord tdm_place_words[TDM_N_PLACES] = {
  { "timeline", N_ ("Timeline") },
  { "heaps", N_ ("Heap Overview") },
  { "overview", N_ ("Resource Overview") },
  { "resources", N_ ("Resource List") },
  { "allocations", N_ ("Allocations") },
  { "segments", N_ ("Segments") },
  { "stacks", N_ ("Call Stacks") },
  { "details", N_ ("Resource Details") },
  { "evidence", N_ ("Evidence") },
  { "delta", N_ ("Snapshot Delta") },
  { "leaks", N_ ("Leak Finder") },
  { "growth", N_ ("Growth") },
  { "stack-delta", N_ ("Stack Delta") },
  { "logs", N_ ("Call Logs") },
  { "events", N_ ("All Events") },
  { "calls", N_ ("Vulkan Calls") },
  { "frames", N_ ("Frames") },
  { "address", N_ ("Address History") },
  { "notices", N_ ("Notices") },
};

TdmPlace
tdm_page_get_first_place (TdmPageId page)
{
  static const TdmPlace firsts[TDM_N_PAGES + 1] = { TDM_PLACE_TIMELINE, TDM_PLACE_HEAPS, TDM_PLACE_DELTA,
                                                    TDM_PLACE_EVENTS, TDM_N_PLACES };

  return firsts[page];
}

TdmPageId
tdm_place_get_page (TdmPlace place)
{
  TdmPageId page = 0;

  while (page + 1 < TDM_N_PAGES && tdm_page_get_first_place (page + 1) <= place)
    page++;
  return page;
}

bool
tdm_place_suits (TdmPlace place, const TdmTrace *trace)
{
  if (place == TDM_PLACE_STACKS || place == TDM_PLACE_STACK_DELTA)
    return tdm_trace_has (trace, TDM_HAS_STACKS);
  return (place != TDM_PLACE_LOGS && place != TDM_PLACE_CALLS) || tdm_trace_has (trace, TDM_HAS_CALLS);
}
