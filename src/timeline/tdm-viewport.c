/* SPDX-License-Identifier: MIT */

#include "tdm-viewport.h"

#include <glib.h>
#include <math.h>

/* Events that lie one step apart can be told apart. */
#define NARROWEST (UINT64_C (8) * TDM_SHORTEST_STEP)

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
limit_length (uint64_t length, uint64_t duration)
{
  return MIN (MAX (length, NARROWEST), duration);
}

TdmViewport
tdm_viewport_fit (uint64_t from, uint64_t to, uint64_t duration)
{
  uint64_t length = limit_length (to - from, duration);

  return place (from, (length - MIN (length, to - from)) / 2, length, duration);
}

TdmViewport
tdm_viewport_zoom (TdmViewport self, double factor, double anchor, uint64_t duration)
{
  uint64_t length =
      limit_length (to_ticks (round ((double) (self.to - self.from) / factor), duration), duration);

  return place (tdm_viewport_get_ticks (self, anchor), to_ticks (((double) length + 1) * anchor, length),
                length, duration);
}

TdmViewport
tdm_viewport_pan (TdmViewport self, double share, uint64_t duration)
{
  uint64_t distance = to_ticks (ceil (fabs (share) * width_of (self)), duration);

  if (share < 0)
    return place (self.from, distance, self.to - self.from, duration);
  return place (self.from + MIN (distance, duration - self.to), 0, self.to - self.from, duration);
}

TdmViewport
tdm_viewport_center (TdmViewport self, uint64_t ticks, uint64_t duration)
{
  return place (ticks, (self.to - self.from) / 2, self.to - self.from, duration);
}

bool
tdm_viewport_can_zoom_in (TdmViewport self)
{
  return self.to - self.from > NARROWEST;
}

uint64_t
tdm_viewport_get_ticks (TdmViewport self, double share)
{
  return self.from + to_ticks (share * width_of (self), self.to - self.from);
}

double
tdm_viewport_get_share (TdmViewport self, uint64_t ticks)
{
  return (ticks >= self.from ? (double) (ticks - self.from) : -(double) (self.from - ticks))
         / width_of (self);
}
