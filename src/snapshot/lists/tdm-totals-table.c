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

  tdm_facts_add_word (
      facts, &(TdmWord){ .key = "allocations", .title = N_ ("Allocations"), .noun = TDM_NOUN_ALLOCATIONS },
      tdm_cell_number (count, sums.allocations));
  tdm_facts_add (facts, "resources", NULL, tdm_cell_number (count, sums.resources));
  tdm_facts_add_word (facts, &(TdmWord){ .title = N_ ("Resources"), .noun = TDM_NOUN_RESOURCES },
                      tdm_cell_number (count, sums.own_resources));
  tdm_facts_add_word (facts,
                      &(TdmWord){ .key = "virtual_bytes", .title = N_ ("Virtual"), .noun = TDM_NOUN_VIRTUAL },
                      tdm_cell_number (bytes, sums.virtual));
  tdm_facts_add_word (facts,
                      &(TdmWord){ .key = "bound_bytes", .title = N_ ("Bound"), .noun = TDM_NOUN_BOUND },
                      tdm_cell_number (bytes, sums.bound));
  tdm_facts_add_word (facts,
                      &(TdmWord){ .key = "unbound_bytes", .title = N_ ("Unbound"), .noun = TDM_NOUN_UNBOUND },
                      tdm_cell_number (bytes, sums.unbound));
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
    {
        .key = "heap",
        .title = N_ ("Heap"),
        .explanation = N_ ("A kind of memory."),
        .kind = TDM_CELL_WORD,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "requested_bytes",
        .title = N_ ("Requested"),
        .explanation = N_ ("The bytes of the allocations that asked for this heap."),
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
        .key = "committed_bytes",
        .title = N_ ("Committed"),
        .explanation = N_ ("The physical pages that are mapped in this heap."),
        .kind = TDM_CELL_BYTES,
        .needs = TDM_HAS_DRIVER_DETAIL,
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
        .title = N_ ("Resources"),
        .explanation = N_ ("How many resources are bound in this heap."),
        .kind = TDM_CELL_COUNT,
        .noun = TDM_NOUN_RESOURCES,
    },
  };

  return table_new (
      (TdmTableKind){ .columns = columns, .n_columns = G_N_ELEMENTS (columns), .get_cell = get_heap_cell },
      TDM_N_HEAPS, totals, is_change);
}

TdmTable *
tdm_usage_table_new (const TdmTotals *totals, bool is_change)
{
  static const TdmColumn columns[] = {
    {
        .key = "usage",
        .title = N_ ("Usage"),
        .explanation = N_ ("What resources are used for."),
        .kind = TDM_CELL_WORD,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "count",
        .title = N_ ("Count"),
        .explanation = N_ ("How many resources are alive."),
        .kind = TDM_CELL_COUNT,
    },
    {
        .key = "bytes",
        .title = N_ ("Counted"),
        .explanation =
            N_ ("The memory that it really takes, with each byte that resources share counted only once."),
        .kind = TDM_CELL_BYTES,
        .noun = TDM_NOUN_COUNTED,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
  };

  return table_new (
      (TdmTableKind){ .columns = columns, .n_columns = G_N_ELEMENTS (columns), .get_cell = get_usage_cell },
      TDM_N_USAGES, totals, is_change);
}
