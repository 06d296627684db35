/* SPDX-License-Identifier: MIT */

#pragma once

/* The visible part of a trace. It is kept in whole ticks, so it is as exact 300 hours in as at the start. */

#include "tdm-trace.h"

/* The coarsest of the formats' clocks moves by this much. */
#define TDM_SHORTEST_STEP 32

/* Both ends are included. */
typedef struct
{
  uint64_t from;
  uint64_t to;
  /* Borrowed. If it is set, each of its instants is as wide as any other, however long it lasts. */
  const TdmTrace *by_events;
} TdmViewport;

/* All of these keep the view inside 0 to @duration, and no narrower than a few events. The first makes one by
 * time, and the others keep the axis. */
TdmViewport tdm_viewport_fit (uint64_t from, uint64_t to, uint64_t duration);
/* @factor above 1 zooms in. The time at @anchor, a share of the width, stays where it is. */
TdmViewport tdm_viewport_zoom (TdmViewport self, double factor, double anchor, uint64_t duration);
/* By a share of the width, and at least one tick. */
TdmViewport tdm_viewport_pan (TdmViewport self, double share, uint64_t duration);
TdmViewport tdm_viewport_center (TdmViewport self, uint64_t ticks, uint64_t duration);
/* The time that lies a share of the width from @ticks, and at least one step of a clock or one event. */
uint64_t tdm_viewport_step (TdmViewport self, uint64_t ticks, double share, uint64_t duration);
bool tdm_viewport_can_zoom_in (TdmViewport self);

/* The tick at a share of the width; outside the view, its nearer end. */
uint64_t tdm_viewport_get_ticks (TdmViewport self, double share);
/* The share of the width at which a tick starts; below 0 or from 1 on outside the view. */
double tdm_viewport_get_share (TdmViewport self, uint64_t ticks);

/* Into how many parts it can be split, up to @most. */
uint32_t tdm_viewport_count_parts (TdmViewport self, uint32_t most);
/* The last tick of one of so many parts of equal width. */
uint64_t tdm_viewport_get_part_end (TdmViewport self, uint32_t part, uint32_t n_parts);

/* The same view in the units that are equally wide: ticks, or instants. */
TdmViewport tdm_viewport_get_places (TdmViewport self);

static inline bool
tdm_viewport_contains (TdmViewport self, uint64_t ticks)
{
  return self.from <= ticks && ticks <= self.to;
}

static inline bool
tdm_viewport_equal (TdmViewport a, TdmViewport b)
{
  return a.from == b.from && a.to == b.to && a.by_events == b.by_events;
}
