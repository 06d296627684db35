/* SPDX-License-Identifier: MIT */

#include "tdm-allocation-sizes.h"

#include <glib/gi18n.h>

#define SMALLEST_LIMIT (UINT64_C (256) << 10)

/* Each limit is four times the one before. */
static const TdmWord classes[] = {
  { .key = "256KiB", .title = N_ ("Up to 256 KiB") }, { .key = "1MiB", .title = N_ ("Up to 1 MiB") },
  { .key = "4MiB", .title = N_ ("Up to 4 MiB") },     { .key = "16MiB", .title = N_ ("Up to 16 MiB") },
  { .key = "64MiB", .title = N_ ("Up to 64 MiB") },   { .key = "256MiB", .title = N_ ("Up to 256 MiB") },
  { .key = "larger", .title = N_ ("Larger") },
};

typedef struct
{
  TdmCellKind kind;
  int64_t counts[G_N_ELEMENTS (classes)];
} Rows;

TdmSizeSpread
tdm_state_get_size_spread (const TdmState *self, TdmHeap heap)
{
  int64_t count = self->totals.heaps[heap].allocations;
  TdmSizeSpread spread = { .smallest = count > 0 ? UINT64_MAX : 0,
                           .mean = count > 0 ? self->totals.heaps[heap].requested / count : 0 };

  for (uint32_t row = 0; row < self->n_allocations; row++)
    if (self->allocations[row].heap == heap)
      {
        spread.smallest = MIN (spread.smallest, self->allocations[row].range.size);
        spread.largest = MAX (spread.largest, self->allocations[row].range.size);
      }
  return spread;
}

static void
count_classes (Rows *rows, const TdmState *state, int sign)
{
  for (uint32_t row = 0; row < state->n_allocations; row++)
    {
      size_t place = 0;

      while (place + 1 < G_N_ELEMENTS (classes)
             && state->allocations[row].range.size > SMALLEST_LIMIT << 2 * place)
        place++;
      rows->counts[place] += sign;
    }
}

static TdmCell
get_cell (const void *data, uint32_t row, uint32_t column, TdmScratch *scratch)
{
  const Rows *rows = data;

  return column == 0 ? tdm_cell_word (&classes[row]) : tdm_cell_number (rows->kind, rows->counts[row]);
}

TdmTable *
tdm_size_class_table_new (const TdmState *state, const TdmState *base)
{
  static const TdmColumn columns[] = {
    {
        .key = "size",
        .title = N_ ("Size"),
        .explanation = N_ ("A class of sizes, which starts where the one before ends."),
        .kind = TDM_CELL_WORD,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
    {
        .key = "count",
        .title = N_ ("Allocations"),
        .explanation = N_ ("How many allocations are in that class."),
        .kind = TDM_CELL_COUNT,
        .noun = TDM_NOUN_ALLOCATIONS,
        .priority = TDM_PRIORITY_ESSENTIAL,
    },
  };
  Rows rows = { .kind = base != NULL ? TDM_CELL_COUNT_CHANGE : TDM_CELL_COUNT };

  count_classes (&rows, state, +1);
  if (base != NULL)
    count_classes (&rows, base, -1);
  return tdm_table_new (
      &(TdmTableKind){ .columns = columns, .n_columns = G_N_ELEMENTS (columns), .get_cell = get_cell },
      G_N_ELEMENTS (classes), g_memdup2 (&rows, sizeof rows), g_free);
}
