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
  static const TdmWord states[] = { { .key = "finished", .title = N_ ("Finished") },
                                    { .key = "in_progress", .title = N_ ("In progress") },
                                    { .key = "not_begun", .title = N_ ("Not begun") } };
  static const TdmWord driver = { .key = "driver", .title = N_ ("Driver") };
  static const TdmWord program = { .key = "program", .title = N_ ("Program") };
  const TdmCrashMarker *marker = marker_at (data, row);
  const TdmCell cells[] = { tdm_cell_text (marker->name), tdm_cell_word (&states[marker->state]),
                            tdm_cell_word (marker->is_own ? &program : &driver),
                            tdm_cell_id (marker->command_buffer), tdm_cell_count (marker->depth) };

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
    { .key = "name",
      .title = N_ ("Marker"),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE | TDM_COLUMN_TREE,
      .explanation = N_ ("The debug marker, inside those that were open.") },
    { .key = "state",
      .title = N_ ("State"),
      .kind = TDM_CELL_WORD,
      .explanation = N_ ("How far the GPU had got with it at the crash.") },
    { .key = "source",
      .title = N_ ("Source"),
      .kind = TDM_CELL_WORD,
      .explanation = N_ ("Whether the program or the driver set the marker.") },
    { .key = "command_buffer",
      .title = N_ ("Command buffer"),
      .kind = TDM_CELL_ID,
      .explanation = N_ ("The command buffer that it is in.") },
    { .key = "depth",
      .title = N_ ("Depth"),
      .kind = TDM_CELL_COUNT,
      .flags = TDM_COLUMN_EXTRA,
      .explanation = N_ ("How many markers it lies in.") },
  };

  return tdm_trace_table_new (&(TdmTableKind){ .columns = columns,
                                               .n_columns = G_N_ELEMENTS (columns),
                                               .get_cell = get_cell,
                                               .get_depth = get_depth,
                                               .starts_folded = starts_folded },
                              trace, trace->system.crash != NULL ? trace->system.crash->markers->len : 0);
}
