/* SPDX-License-Identifier: MIT */

#include "tdm-bind-history.h"

#define MOST_DRAWN_BINDINGS 2000
#define STRIDE (TDM_BIND_HISTORY_COLUMNS + 1)

static TdmPastBinding
make_occupant (const TdmBindHistory *self, const TdmTrace *trace, uint32_t number)
{
  const TdmBinding *binding = &trace->bindings[number];
  TdmRange whole = trace->allocations[self->allocation].range;
  TdmRange held = tdm_trace_get_held_range (trace, binding);
  TdmSpan span = tdm_trace_get_held_span (trace, binding);
  double life = (double) MAX (self->to_ticks - self->from_ticks, 1);

  return (TdmPastBinding){
    (float) ((double) (trace->instants[span.from] - self->from_ticks) / life),
    span.to == TDM_NEVER ? 1 : (float) ((double) (trace->instants[span.to] - self->from_ticks) / life),
    (float) ((double) (held.base - whole.base) / (double) whole.size),
    (float) ((double) (tdm_range_end (held) - whole.base) / (double) whole.size),
    number,
  };
}

static size_t
cell_of (float share, size_t n_cells)
{
  return MIN ((size_t) (share * (float) n_cells), n_cells - 1);
}

/* Marks each rectangle's corners and sums up, which costs the same whatever its size. */
static void
paint_usage (uint8_t *grid, const GArray *occupants, TdmUsage usage)
{
  g_autofree int32_t *sums = g_new0 (int32_t, (size_t) STRIDE * (TDM_BIND_HISTORY_ROWS + 1));

  for (guint i = 0; i < occupants->len; i++)
    {
      const TdmPastBinding *occupant = &g_array_index (occupants, TdmPastBinding, i);
      size_t left = cell_of (occupant->from, TDM_BIND_HISTORY_COLUMNS);
      size_t right = cell_of (occupant->to, TDM_BIND_HISTORY_COLUMNS) + 1;
      size_t top = cell_of (occupant->base, TDM_BIND_HISTORY_ROWS) * STRIDE;
      size_t bottom = (cell_of (occupant->end, TDM_BIND_HISTORY_ROWS) + 1) * STRIDE;

      sums[top + left]++;
      sums[top + right]--;
      sums[bottom + left]--;
      sums[bottom + right]++;
    }
  for (size_t row = 0; row < TDM_BIND_HISTORY_ROWS; row++)
    {
      int32_t covering = 0;

      for (size_t column = 0; column < TDM_BIND_HISTORY_COLUMNS; column++)
        {
          covering += sums[row * STRIDE + column];
          sums[(row + 1) * STRIDE + column] += sums[row * STRIDE + column];
          if (covering > 0)
            grid[row * TDM_BIND_HISTORY_COLUMNS + column] = usage;
        }
    }
}

TdmBindHistory *
tdm_bind_history_new (const TdmTrace *trace, uint32_t allocation)
{
  TdmSpan life = trace->allocations[allocation].life;
  TdmBindHistory *self = g_new (TdmBindHistory, 1);
  GArray *by_usage[TDM_N_USAGES];
  size_t count = 0;

  *self = (TdmBindHistory){ allocation, trace->instants[life.from],
                            life.to == TDM_NEVER ? trace->duration : trace->instants[life.to],
                            g_array_new (FALSE, FALSE, sizeof (TdmPastBinding)) };
  for (TdmUsage usage = 0; usage < TDM_N_USAGES; usage++)
    by_usage[usage] = g_array_new (FALSE, FALSE, sizeof (TdmPastBinding));
  for (uint32_t i = 0; i < trace->n_bindings; i++)
    {
      const TdmBinding *binding = &trace->bindings[i];

      if (binding->allocation != allocation || binding->hidden || binding->usage == TDM_USAGE_HEAP
          || binding->life.from >= MIN (binding->life.to, life.to))
        continue;

      TdmPastBinding occupant = make_occupant (self, trace, i);
      g_array_append_val (by_usage[binding->usage], occupant);
      count++;
    }

  if (count > MOST_DRAWN_BINDINGS)
    self->grid = memset (g_new (uint8_t, (size_t) TDM_BIND_HISTORY_COLUMNS * TDM_BIND_HISTORY_ROWS),
                         TDM_USAGE_HEAP, (size_t) TDM_BIND_HISTORY_COLUMNS * TDM_BIND_HISTORY_ROWS);
  for (TdmUsage usage = TDM_N_USAGES; usage-- > 0;)
    {
      if (self->grid != NULL && by_usage[usage]->len > 0)
        paint_usage (self->grid, by_usage[usage], usage);
      g_array_append_vals (self->occupants, by_usage[usage]->data, by_usage[usage]->len);
      g_array_unref (by_usage[usage]);
    }
  return self;
}

void
tdm_bind_history_free (TdmBindHistory *self)
{
  g_array_unref (self->occupants);
  g_free (self->grid);
  g_free (self);
}

const TdmPastBinding *
tdm_bind_history_find (const TdmBindHistory *self, double time, double address, double time_reach,
                       double address_reach)
{
  for (guint i = self->occupants->len; i-- > 0;)
    {
      const TdmPastBinding *occupant = &g_array_index (self->occupants, TdmPastBinding, i);

      if (time + time_reach >= (double) occupant->from && time - time_reach <= (double) occupant->to
          && address + address_reach >= (double) occupant->base
          && address - address_reach <= (double) occupant->end)
        return occupant;
    }
  return NULL;
}
