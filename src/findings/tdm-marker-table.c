/* SPDX-License-Identifier: MIT */

#include "describe/tdm-crash.h"
#include "tdm-finding.h"

#include <glib/gi18n.h>

static const TdmCrashMarker *
marker_at (const void *trace, uint32_t row)
{
  return tdm_crash_get_marker (((const TdmTrace *) trace)->system.crash, row);
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  static const TdmWord states[] = { { "finished", N_ ("Finished") },
                                    { "in_progress", N_ ("In progress") },
                                    { "not_begun", N_ ("Not begun") } };
  static const TdmWord sources[] = { { "driver", N_ ("Driver") }, { "program", N_ ("Program") } };
  const TdmCrashMarker *marker = marker_at (data, row);
  const TdmCell cells[] = { tdm_cell_text (marker->name), tdm_cell_word (&states[marker->state]),
                            tdm_cell_word (&sources[marker->is_own]), tdm_cell_id (marker->command_buffer),
                            tdm_cell_count (marker->depth) };

  return cells[column];
}

static uint32_t
get_depth (const void *data, uint32_t row)
{
  return marker_at (data, row)->depth;
}

static bool
starts_folded (const void *data, uint32_t row)
{
  return marker_at (data, row)->state != TDM_MARKER_IN_PROGRESS;
}

TdmTable *
tdm_marker_table_new (const TdmTrace *trace)
{
  static const TdmColumn columns[] = {
    { "name", N_ ("Marker"), TDM_CELL_TEXT, TDM_COLUMN_WIDE | TDM_COLUMN_TREE },
    { "state", N_ ("State"), TDM_CELL_WORD },
    { "source", N_ ("Source"), TDM_CELL_WORD },
    { "command_buffer", N_ ("Command buffer"), TDM_CELL_ID },
    { "depth", N_ ("Depth"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA },
  };

  return tdm_trace_table_new (&(TdmTableKind){ columns, G_N_ELEMENTS (columns), get_cell,
                                               .get_depth = get_depth, .starts_folded = starts_folded },
                              trace, trace->system.crash != NULL ? trace->system.crash->markers->len : 0);
}
