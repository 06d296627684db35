/* SPDX-License-Identifier: MIT */

#include "tdm-marks.h"

#include "time/tdm-snapshots.h"

static uint64_t
prefer (uint64_t best, uint64_t mark, uint64_t ticks)
{
  return mark > MIN (best, ticks) && mark < MAX (best, ticks) ? mark : best;
}

uint64_t
tdm_find_mark (const TdmTrace *trace, const GArray *snapshots, uint64_t ticks, int direction)
{
  uint64_t best = prefer (direction < 0 ? 0 : trace->duration, tdm_trace_get_main_peak (trace).ticks, ticks);

  for (guint i = 0; i < snapshots->len; i++)
    best = prefer (best, tdm_snapshots_get (snapshots, i)->ticks, ticks);
  for (size_t i = 0; i < trace->failures.length; i++)
    best = prefer (best, trace->failures.items[i].ticks, ticks);
  return best;
}
