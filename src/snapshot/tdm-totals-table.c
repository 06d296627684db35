/* SPDX-License-Identifier: MIT */

#include "tdm-totals-table.h"

#include <glib/gi18n.h>

#define MAX_COLUMNS 7

typedef struct
{
  TdmTotals totals;
  TdmColumn columns[MAX_COLUMNS];
} Rows;

static TdmCellKind
signed_if (bool is_change, TdmCellKind kind)
{
  if (!is_change || kind == TDM_CELL_WORD)
    return kind;
  return kind == TDM_CELL_COUNT ? TDM_CELL_COUNT_CHANGE : TDM_CELL_BYTES_CHANGE;
}

TdmFacts *
tdm_totals_get_facts (const TdmTotals *totals, bool is_change)
{
  TdmFacts *facts = tdm_facts_new ();
  TdmSums sums = tdm_totals_sum (totals);
  TdmCellKind count = signed_if (is_change, TDM_CELL_COUNT);
  TdmCellKind bytes = signed_if (is_change, TDM_CELL_BYTES);

  tdm_facts_add (facts, "allocations", N_ ("Allocations"), tdm_cell_number (count, sums.allocations));
  tdm_facts_add (facts, "resources", NULL, tdm_cell_number (count, sums.resources));
  tdm_facts_add (facts, NULL, N_ ("Resources"), tdm_cell_number (count, sums.own_resources));
  tdm_facts_add (facts, "virtual_bytes", N_ ("Virtual"), tdm_cell_number (bytes, sums.virtual));
  tdm_facts_add (facts, "bound_bytes", N_ ("Bound"), tdm_cell_number (bytes, sums.bound));
  tdm_facts_add (facts, "unbound_bytes", N_ ("Unbound"), tdm_cell_number (bytes, sums.unbound));
  return facts;
}

static TdmCell
get_heap_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const TdmTotals *totals = &rows->totals;
  const int64_t values[] = { totals->heaps[row].requested,
                             totals->heaps[row].bound,
                             totals->heaps[row].requested - totals->heaps[row].bound,
                             totals->heaps[row].committed,
                             totals->heaps[row].allocations,
                             totals->heaps[row].resources };

  return column == 0 ? tdm_cell_word (&tdm_heap_words[row])
                     : tdm_cell_number (rows->columns[column].kind, values[column - 1]);
}

static TdmCell
get_usage_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;
  const int64_t values[] = { rows->totals.usages[row].count, rows->totals.usages[row].bytes };

  return column == 0 ? tdm_cell_word (&tdm_usage_words[row])
                     : tdm_cell_number (rows->columns[column].kind, values[column - 1]);
}

static TdmTable *
table_new (TdmTableKind kind, uint32_t n_rows, const TdmTotals *totals, bool is_change)
{
  Rows *rows = g_new0 (Rows, 1);

  rows->totals = *totals;
  for (uint32_t column = 0; column < kind.n_columns; column++)
    {
      rows->columns[column] = kind.columns[column];
      rows->columns[column].kind = signed_if (is_change, kind.columns[column].kind);
    }
  kind.columns = rows->columns;
  return tdm_table_new (&kind, n_rows, rows, g_free);
}

TdmTable *
tdm_heap_table_new (const TdmTotals *totals, bool is_change)
{
  static const TdmColumn columns[MAX_COLUMNS] = {
    { "heap", N_ ("Heap"), TDM_CELL_WORD },
    { "requested_bytes", N_ ("Requested"), TDM_CELL_BYTES },
    { "bound_bytes", N_ ("Bound"), TDM_CELL_BYTES },
    { "unbound_bytes", N_ ("Unbound"), TDM_CELL_BYTES },
    { "committed_bytes", N_ ("Committed"), TDM_CELL_BYTES },
    { "allocations", N_ ("Allocations"), TDM_CELL_COUNT },
    { "resources", N_ ("Resources"), TDM_CELL_COUNT },
  };

  return table_new ((TdmTableKind){ columns, G_N_ELEMENTS (columns), get_heap_cell }, TDM_N_HEAPS, totals,
                    is_change);
}

TdmTable *
tdm_usage_table_new (const TdmTotals *totals, bool is_change)
{
  static const TdmColumn columns[] = {
    { "usage", N_ ("Usage"), TDM_CELL_WORD },
    { "count", N_ ("Count"), TDM_CELL_COUNT },
    { "bytes", N_ ("Counted"), TDM_CELL_BYTES },
  };

  return table_new ((TdmTableKind){ columns, G_N_ELEMENTS (columns), get_usage_cell }, TDM_N_USAGES, totals,
                    is_change);
}
