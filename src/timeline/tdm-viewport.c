/* SPDX-License-Identifier: MIT */

#include "tdm-viewport.h"

#include <glib.h>
#include <math.h>

/* The narrowest view has room for so many, so that they can be told apart. */
#define FEW_EVENTS UINT64_C (8)

static double
width_of (TdmViewport self)
{
  return (double) (self.to - self.from) + 1;
}

static uint64_t
to_ticks (double value, uint64_t most)
{
  if (!(value > 0))
    return 0;
  return value < (double) most ? MIN ((uint64_t) value, most) : most;
}

/* A view of that @length with @before of it ahead of @pivot. */
static TdmViewport
place (uint64_t pivot, uint64_t before, uint64_t length, uint64_t duration)
{
  uint64_t from = MIN (pivot - MIN (pivot, before), duration - length);

  return (TdmViewport){ .from = from, .to = from + length };
}

static uint64_t
get_place (TdmViewport self, uint64_t ticks)
{
  return self.by_events != NULL ? tdm_trace_get_time (self.by_events, ticks).instant : ticks;
}

static uint64_t
get_first_tick (TdmViewport self, uint64_t place)
{
  return self.by_events != NULL ? self.by_events->instants[place] : place;
}

static uint64_t
get_last_tick (TdmViewport self, uint64_t place)
{
  if (self.by_events == NULL)
    return place;
  return place + 1 < self.by_events->n_instants ? self.by_events->instants[place + 1] - 1
                                                : self.by_events->duration;
}

TdmViewport
tdm_viewport_get_places (TdmViewport self)
{
  return (TdmViewport){ .from = get_place (self, self.from), .to = get_place (self, self.to) };
}

/* The view of those @places, on the axis of @like. */
static TdmViewport
from_places (TdmViewport like, TdmViewport places)
{
  return (TdmViewport){ .from = get_first_tick (like, places.from),
                        .to = get_last_tick (like, places.to),
                        .by_events = like.by_events };
}

static uint64_t
get_narrowest (TdmViewport self)
{
  return self.by_events != NULL ? FEW_EVENTS : FEW_EVENTS * TDM_SHORTEST_STEP;
}

TdmViewport
tdm_viewport_fit (uint64_t from, uint64_t to, uint64_t duration)
{
  uint64_t length = MIN (MAX (to - from, FEW_EVENTS * TDM_SHORTEST_STEP), duration);

  return place (from, (length - MIN (length, to - from)) / 2, length, duration);
}

static uint64_t
get_place_at (TdmViewport places, double share)
{
  return places.from + to_ticks (share * width_of (places), places.to - places.from);
}

TdmViewport
tdm_viewport_zoom (TdmViewport self, double factor, double anchor, uint64_t duration)
{
  TdmViewport places = tdm_viewport_get_places (self);
  uint64_t last = get_place (self, duration);
  uint64_t wanted = to_ticks (round ((double) (places.to - places.from) / factor), last);
  uint64_t length = MIN (MAX (wanted, get_narrowest (self)), last);

  return from_places (self, place (get_place_at (places, anchor),
                                   to_ticks (((double) length + 1) * anchor, length), length, last));
}

TdmViewport
tdm_viewport_pan (TdmViewport self, double share, uint64_t duration)
{
  TdmViewport places = tdm_viewport_get_places (self);
  uint64_t last = get_place (self, duration);
  uint64_t length = places.to - places.from;
  uint64_t distance = to_ticks (ceil (fabs (share) * width_of (places)), last);

  if (share < 0)
    return from_places (self, place (places.from, distance, length, last));
  return from_places (self, place (places.from + MIN (distance, last - places.to), 0, length, last));
}

TdmViewport
tdm_viewport_center (TdmViewport self, uint64_t ticks, uint64_t duration)
{
  TdmViewport places = tdm_viewport_get_places (self);
  uint64_t length = places.to - places.from;

  return from_places (self, place (get_place (self, ticks), length / 2, length, get_place (self, duration)));
}

uint64_t
tdm_viewport_step (TdmViewport self, uint64_t ticks, double share, uint64_t duration)
{
  TdmViewport places = tdm_viewport_get_places (self);
  uint64_t at = get_place (self, ticks);
  uint64_t length =
      MAX (get_place_at (places, fabs (share)) - places.from, get_narrowest (self) / FEW_EVENTS);

  return get_first_tick (self, share < 0 ? at - MIN (at, length)
                                         : at + MIN (length, get_place (self, duration) - at));
}

bool
tdm_viewport_can_zoom_in (TdmViewport self)
{
  TdmViewport places = tdm_viewport_get_places (self);

  return places.to - places.from > get_narrowest (self);
}

uint64_t
tdm_viewport_get_ticks (TdmViewport self, double share)
{
  uint64_t ticks = get_first_tick (self, get_place_at (tdm_viewport_get_places (self), share));

  return share >= 1 ? self.to : MAX (ticks, self.from);
}

double
tdm_viewport_get_share (TdmViewport self, uint64_t ticks)
{
  TdmViewport places = tdm_viewport_get_places (self);
  uint64_t at = get_place (self, ticks);

  /* The end of a range is often given as the tick after it. */
  if (ticks > self.to && at == places.to)
    return 1;
  return (at >= places.from ? (double) (at - places.from) : -(double) (places.from - at)) / width_of (places);
}

uint32_t
tdm_viewport_count_parts (TdmViewport self, uint32_t most)
{
  TdmViewport places = tdm_viewport_get_places (self);

  return (uint32_t) MIN (MAX (most, 1), (TdmWide) places.to - places.from + 1);
}

uint64_t
tdm_viewport_get_part_end (TdmViewport self, uint32_t part, uint32_t n_parts)
{
  TdmViewport places = tdm_viewport_get_places (self);
  TdmWide width = (TdmWide) places.to - places.from + 1;

  return MIN (get_last_tick (self, places.from + (uint64_t) ((part + 1) * width / n_parts - 1)), self.to);
}
