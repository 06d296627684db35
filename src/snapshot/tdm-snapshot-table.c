/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "tdm-totals-table.h"
#include "time/tdm-snapshots.h"

static const TdmColumn columns[] = {
  { "name", N_ ("Name"), TDM_CELL_TEXT, TDM_COLUMN_WIDE },
  { "ticks", N_ ("Time"), TDM_CELL_TICKS },
  { "allocations", N_ ("Allocations"), TDM_CELL_COUNT },
  { "resources", N_ ("Resources and heaps"), TDM_CELL_COUNT, TDM_COLUMN_EXTRA },
  { "virtual_bytes", N_ ("Virtual"), TDM_CELL_BYTES },
  { "bound_bytes", N_ ("Bound"), TDM_CELL_BYTES },
  { "unbound_bytes", N_ ("Unbound"), TDM_CELL_BYTES },
  { "committed.local_bytes", N_ ("Committed in local"), TDM_CELL_BYTES },
  { "committed.invisible_bytes", N_ ("Committed in invisible"), TDM_CELL_BYTES },
  { "committed.host_bytes", N_ ("Committed in host"), TDM_CELL_BYTES },
  { "committed.unspecified_bytes", N_ ("Committed elsewhere"), TDM_CELL_BYTES, TDM_COLUMN_EXTRA },
  { "recorded", N_ ("Recorded"), TDM_CELL_FLAG },
  { "own_resources", N_ ("Resources"), TDM_CELL_COUNT },
};

typedef struct
{
  TdmTrace *trace;
  GArray *snapshots;
} Rows;

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmSnapshot *snapshot = tdm_snapshots_get (rows->snapshots, row);

  if (column == 0)
    return tdm_cell_text (snapshot->name);

  TdmTotals totals = tdm_ledger_get_totals_at (&rows->trace->ledger, snapshot->ticks);
  TdmSums sums = tdm_totals_sum (&totals);
  const uint64_t values[] = { snapshot->ticks,
                              sums.allocations,
                              sums.resources,
                              sums.virtual,
                              sums.bound,
                              sums.unbound,
                              totals.heaps[TDM_HEAP_LOCAL].committed,
                              totals.heaps[TDM_HEAP_INVISIBLE].committed,
                              totals.heaps[TDM_HEAP_HOST].committed,
                              totals.heaps[TDM_HEAP_UNSPECIFIED].committed,
                              snapshot->recorded,
                              sums.own_resources };
  return tdm_cell_number (columns[column].kind, values[column - 1]);
}

/* A rename keeps it. Snapshots at one time are told apart by their order. */
static uint64_t
get_identity (const void *data, uint32_t row)
{
  const GArray *snapshots = ((const Rows *) data)->snapshots;
  uint64_t ticks = tdm_snapshots_get (snapshots, row)->ticks;
  uint32_t first = row;

  while (first > 0 && tdm_snapshots_get (snapshots, first - 1)->ticks == ticks)
    first--;
  return ticks ^ (uint64_t) (row - first) << 48;
}

static const char *const leading[] = { "name",          "ticks",       "virtual_bytes", "bound_bytes",
                                       "unbound_bytes", "allocations", "own_resources", NULL };

const TdmTableKind tdm_snapshot_table_kind = { columns, G_N_ELEMENTS (columns), get_cell,
                                               NULL,    get_identity,           .leading = leading };

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_trace_unref (rows->trace);
  g_array_unref (rows->snapshots);
  g_free (rows);
}

TdmTable *
tdm_snapshot_table_new (const TdmTrace *trace, GArray *snapshots)
{
  Rows rows = { tdm_trace_ref (trace), g_array_ref (snapshots) };

  return tdm_table_new (&tdm_snapshot_table_kind, snapshots->len, g_memdup2 (&rows, sizeof rows), rows_free);
}

const GArray *
tdm_snapshot_table_get_snapshots (const TdmTable *table)
{
  return ((const Rows *) table->data)->snapshots;
}
