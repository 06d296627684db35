/* SPDX-License-Identifier: MIT */

#include "tdm-axis.h"

#define NANOSECONDS 1000000000u
#define DAY 86400

static TdmWide
round_up_decimal (TdmWide least)
{
  for (TdmWide power = 1;; power *= 10)
    for (unsigned digit = 1; digit <= 5; digit = digit * 5 / 2)
      if (power * digit >= least)
        return power * digit;
}

/* In nanoseconds. */
static TdmWide
round_up_clock (TdmWide least)
{
  static const uint32_t seconds[] = { 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200 };

  if (least <= (TdmWide) 10 * NANOSECONDS)
    return round_up_decimal (least);
  for (size_t i = 0; i < G_N_ELEMENTS (seconds); i++)
    if ((TdmWide) seconds[i] * NANOSECONDS >= least)
      return (TdmWide) seconds[i] * NANOSECONDS;
  return round_up_decimal (least / NANOSECONDS / DAY + 1) * DAY * NANOSECONDS;
}

/* The marks are evenly apart and their times are not round. They have the decimals that tell the two closest
 * apart. */
static GArray *
mark_events (TdmViewport view, const TdmUnits *units, unsigned most)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (TdmRulerMark));
  const uint64_t *instants = view.by_events->instants;
  TdmViewport places = tdm_viewport_get_places (view);
  uint64_t step = (uint64_t) round_up_decimal ((places.to - places.from) / MAX (most, 1) + 1);
  uint64_t first = (places.from + step - 1) / step * step;
  bool in_ticks = units->time == TDM_TIME_TICKS || units->ticks_per_second == 0;
  uint32_t rate = MAX (units->ticks_per_second, 1);
  uint64_t closest = view.to - view.from;
  unsigned decimals = 9;

  for (uint64_t at = first; at + step <= places.to; at += step)
    closest = MIN (closest, instants[at + step] - instants[at]);
  for (TdmWide rest = (TdmWide) closest * NANOSECONDS / rate; decimals > 0 && rest >= 10; rest /= 10)
    decimals--;
  for (uint64_t at = first; at <= places.to; at += step)
    {
      TdmRulerMark mark = {
        .share = tdm_viewport_get_share (places, at),
        .label = in_ticks ? tdm_format_count (instants[at])
                          : tdm_format_nanoseconds (units->time, (TdmWide) instants[at] * NANOSECONDS / rate,
                                                    decimals),
      };

      g_array_append_val (marks, mark);
    }
  return marks;
}

static GArray *
mark_times (TdmViewport view, const TdmUnits *units, unsigned most)
{
  GArray *marks = g_array_new (FALSE, FALSE, sizeof (TdmRulerMark));
  bool in_ticks = units->time == TDM_TIME_TICKS || units->ticks_per_second == 0;
  TdmWide scale = in_ticks ? 1 : NANOSECONDS;
  uint32_t rate = in_ticks ? 1 : units->ticks_per_second;
  TdmWide from = view.from * scale / rate;
  TdmWide width = MAX (((TdmWide) view.to + 1) * scale / rate - from, 1);
  TdmWide least = width / MAX (most, 1) + 1;
  TdmWide step =
      !in_ticks && units->time == TDM_TIME_CLOCK ? round_up_clock (least) : round_up_decimal (least);
  unsigned decimals = 9;

  for (TdmWide rest = step; decimals > 0 && rest % 10 == 0; rest /= 10)
    decimals--;
  for (TdmWide at = (from + step - 1) / step * step; at < from + width; at += step)
    {
      TdmRulerMark mark = { .share = (double) (at - from) / (double) width,
                            .label = in_ticks ? tdm_format_count ((uint64_t) at)
                                              : tdm_format_nanoseconds (units->time, at, decimals) };

      g_array_append_val (marks, mark);
    }
  return marks;
}

GArray *
tdm_ruler_get_marks (TdmViewport view, const TdmUnits *units, unsigned most)
{
  return view.by_events != NULL ? mark_events (view, units, most) : mark_times (view, units, most);
}

uint64_t
tdm_axis_get_step (uint64_t highest, unsigned most, bool binary)
{
  uint64_t least = MAX ((highest + most - 1) / most, 1);

  if (!binary)
    return (uint64_t) round_up_decimal (least);
  return least > 1 ? UINT64_C (1) << g_bit_storage (least - 1) : 1;
}
