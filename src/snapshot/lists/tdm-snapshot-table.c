/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "tdm-totals-table.h"
#include "time/tdm-snapshots.h"

static const TdmColumn columns[] = {
  {
      .key = "name",
      .title = N_ ("Name"),
      .explanation = N_ ("The snapshot’s name."),
      .kind = TDM_CELL_TEXT,
      .flags = TDM_COLUMN_WIDE,
      .priority = TDM_PRIORITY_ESSENTIAL,
  },
  {
      .key = "ticks",
      .title = N_ ("Time"),
      .explanation = N_ ("The time from the start of the trace."),
      .kind = TDM_CELL_TICKS,
      .needs = TDM_HAS_TIME,
      .priority = TDM_PRIORITY_HIGH,
  },
  {
      .key = "allocations",
      .title = N_ ("Allocations"),
      .explanation = N_ ("How many allocations are alive."),
      .kind = TDM_CELL_COUNT,
      .noun = TDM_NOUN_ALLOCATIONS,
  },
  {
      .key = "resources",
      .title = N_ ("Resources and heaps"),
      .explanation = N_ ("How many resources are alive, with those that only stand for an allocation."),
      .kind = TDM_CELL_COUNT,
      .flags = TDM_COLUMN_EXTRA,
      .needs = TDM_HAS_HEAPS,
  },
  {
      .key = "virtual_bytes",
      .title = N_ ("Virtual"),
      .explanation = N_ ("The bytes of all live allocations."),
      .kind = TDM_CELL_BYTES,
      .noun = TDM_NOUN_VIRTUAL,
      .priority = TDM_PRIORITY_ESSENTIAL,
  },
  {
      .key = "bound_bytes",
      .title = N_ ("Bound"),
      .explanation = N_ ("The allocated bytes that some resource is bound to."),
      .kind = TDM_CELL_BYTES,
      .noun = TDM_NOUN_BOUND,
  },
  {
      .key = "unbound_bytes",
      .title = N_ ("Unbound"),
      .explanation = N_ ("The allocated bytes that no resource is bound to."),
      .kind = TDM_CELL_BYTES,
      .noun = TDM_NOUN_UNBOUND,
  },
  {
      .key = "committed.local_bytes",
      .title = N_ ("Committed in local"),
      .explanation = N_ ("The physical pages that are mapped in the local heap."),
      .kind = TDM_CELL_BYTES,
      .needs = TDM_HAS_DRIVER_DETAIL,
      .priority = TDM_PRIORITY_LOW,
  },
  {
      .key = "committed.invisible_bytes",
      .title = N_ ("Committed in invisible"),
      .explanation = N_ ("The physical pages that are mapped in the invisible heap."),
      .kind = TDM_CELL_BYTES,
      .needs = TDM_HAS_DRIVER_DETAIL,
      .priority = TDM_PRIORITY_LOW,
  },
  {
      .key = "committed.host_bytes",
      .title = N_ ("Committed in host"),
      .explanation = N_ ("The physical pages that are mapped in system memory."),
      .kind = TDM_CELL_BYTES,
      .needs = TDM_HAS_DRIVER_DETAIL,
      .priority = TDM_PRIORITY_LOW,
  },
  {
      .key = "committed.unspecified_bytes",
      .title = N_ ("Committed elsewhere"),
      .explanation = N_ ("The physical pages that are mapped outside every heap."),
      .kind = TDM_CELL_BYTES,
      .flags = TDM_COLUMN_EXTRA,
      .needs = TDM_HAS_DRIVER_DETAIL,
      .priority = TDM_PRIORITY_LOW,
  },
  {
      .key = "recorded",
      .title = N_ ("Recorded"),
      .explanation = N_ ("Whether the program took it while it ran, in which case it cannot be edited."),
      .kind = TDM_CELL_FLAG,
      .priority = TDM_PRIORITY_LOW,
  },
  {
      .key = "own_resources",
      .title = N_ ("Resources"),
      .explanation = N_ ("How many resources are alive."),
      .kind = TDM_CELL_COUNT,
      .noun = TDM_NOUN_RESOURCES,
  },
};

typedef struct
{
  TdmTrace *trace;
  TdmTail *tail; /* or NULL */
  GArray *snapshots;
} Rows;

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmSnapshot *snapshot = tdm_snapshots_get (rows->snapshots, row);

  if (column == 0)
    return tdm_cell_text (snapshot->name);

  TdmTotals totals = tdm_tail_get_totals (rows->tail, rows->trace, snapshot->ticks);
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

const TdmTableKind tdm_snapshot_table_kind = {
  .columns = columns,
  .n_columns = G_N_ELEMENTS (columns),
  .get_cell = get_cell,
  .covers = NULL,
  .get_identity = get_identity,
  .leading = leading,
};

static void
rows_free (void *data)
{
  Rows *rows = data;

  tdm_trace_unref (rows->trace);
  g_clear_pointer (&rows->tail, tdm_tail_unref);
  g_array_unref (rows->snapshots);
  g_free (rows);
}

TdmTable *
tdm_snapshot_table_new (const TdmTrace *trace, const TdmTail *tail, GArray *snapshots)
{
  Rows rows = { .trace = tdm_trace_ref (trace),
                .tail = tail != NULL ? tdm_tail_ref (tail) : NULL,
                .snapshots = g_array_ref (snapshots) };

  return tdm_table_new (&tdm_snapshot_table_kind, snapshots->len, g_memdup2 (&rows, sizeof rows), rows_free);
}

const GArray *
tdm_snapshot_table_get_snapshots (const TdmTable *table)
{
  return ((const Rows *) table->data)->snapshots;
}
