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

const char *const tdm_place_questions[TDM_N_PLACES] = {
  [TDM_PLACE_HEAPS] = N_ ("How full is each heap?"),
  [TDM_PLACE_OVERVIEW] = N_ ("Where did the memory go?"),
  [TDM_PLACE_RESOURCES] = N_ ("What is alive now, or in a range of time?"),
  [TDM_PLACE_ALLOCATIONS] = N_ ("How well are the allocations used?"),
  [TDM_PLACE_SEGMENTS] = N_ ("How fragmented is physical memory?"),
  [TDM_PLACE_STACKS] = N_ ("Which code holds the memory?"),
  [TDM_PLACE_DETAILS] = N_ ("What happened to the chosen resource?"),
  [TDM_PLACE_EVIDENCE] = N_ ("What is behind the chosen finding?"),
  [TDM_PLACE_DELTA] = N_ ("What changed between the two moments?"),
  [TDM_PLACE_LEAKS] = N_ ("Which resources came, went or stayed?"),
  [TDM_PLACE_GROWTH] = N_ ("What keeps growing over the run?"),
  [TDM_PLACE_STACK_DELTA] = N_ ("Which code made the change?"),
  [TDM_PLACE_LOGS] = N_ ("Where do two runs part?"),
  [TDM_PLACE_EVENTS] = N_ ("What happened, in order?"),
  [TDM_PLACE_CALLS] = N_ ("What did the program ask of Vulkan?"),
  [TDM_PLACE_FRAMES] = N_ ("What did each frame do?"),
  [TDM_PLACE_ADDRESS] = N_ ("What was ever at an address?"),
  [TDM_PLACE_NOTICES] = N_ ("What is odd in this trace?"),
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
  if (place == TDM_PLACE_SEGMENTS)
    return trace->origin.dialect == TDM_DIALECT_GRAPHICS;
  if (place == TDM_PLACE_HEAPS)
    return tdm_trace_has (trace, TDM_HAS_HEAPS);
  if (place == TDM_PLACE_LEAKS || place == TDM_PLACE_GROWTH || place == TDM_PLACE_EVENTS
      || place == TDM_PLACE_ADDRESS)
    return tdm_trace_has (trace, TDM_HAS_TIME);
  if (place == TDM_PLACE_FRAMES)
    return trace->presents.length + trace->submits.length > 0;
  if (place == TDM_PLACE_STACKS || place == TDM_PLACE_STACK_DELTA)
    return tdm_trace_has (trace, TDM_HAS_STACKS);
  return (place != TDM_PLACE_LOGS && place != TDM_PLACE_CALLS) || tdm_trace_has (trace, TDM_HAS_CALLS);
}
