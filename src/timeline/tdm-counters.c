/* SPDX-License-Identifier: MIT */

#include "tdm-counters.h"

enum
{
  COLUMN_FROM,
  COLUMN_TO,
  COLUMN_DURATION,
  COLUMN_FIRST_COUNTER,
  COLUMN_PEAK = COLUMN_FIRST_COUNTER + TDM_N_COUNTERS
};

TdmCell
tdm_counters_get_cell (const TdmCounters *start, const TdmCounters *end, const TdmTimeline *timeline,
                       uint32_t column)
{
  TdmCounter counter = column - COLUMN_FIRST_COUNTER;

  switch (column)
    {
    case COLUMN_FROM:
      return tdm_cell_ticks (start->ticks);
    case COLUMN_TO:
      return tdm_cell_ticks (end->ticks);
    case COLUMN_DURATION:
      return tdm_cell_ticks (end->ticks - start->ticks);
    case COLUMN_PEAK:
      return tdm_cell_bytes (tdm_timeline_get_peak (timeline, start->ticks, end->ticks).total);
    default:
      return tdm_cell_number (counter >= TDM_COUNTER_CREATED ? TDM_CELL_COUNT : TDM_CELL_BYTES,
                              end->sums[counter] - start->sums[counter]);
    }
}
