/* SPDX-License-Identifier: MIT */

#include "tdm-bind-history.h"

#define MOST_DRAWN_BINDINGS 2000
#define MOST_DRAWN_SLIVERS 16
#define STRIDE (TDM_BIND_HISTORY_COLUMNS + 2)
/* Less than this is what rounding left. */
#define LEAST_SHARE 1e-7

static TdmPastBinding
make_occupant (const TdmBindHistory *self, const TdmTrace *trace, uint32_t number)
{
  const TdmBinding *binding = &trace->bindings[number];
  TdmRange whole = trace->allocations[self->allocation].range;
  TdmRange held = tdm_trace_get_held_range (trace, binding);
  TdmSpan span = tdm_trace_get_held_span (trace, binding);
  double life = (double) MAX (self->to_ticks - self->from_ticks, 1);

  return (TdmPastBinding){
    .from = (float) ((double) (trace->instants[span.from] - self->from_ticks) / life),
    .to = span.to == TDM_NEVER ? 1 : (float) ((double) (trace->instants[span.to] - self->from_ticks) / life),
    .base = (float) ((double) (held.base - whole.base) / (double) whole.size),
    .end = (float) ((double) (tdm_range_end (held) - whole.base) / (double) whole.size),
    .binding = number,
  };
}

/* A corner between cells is shared out among the four around it. */
static void
mark_corner (double *sums, float time, float address, double sign)
{
  double x = (double) time * TDM_BIND_HISTORY_COLUMNS;
  double y = (double) address * TDM_BIND_HISTORY_ROWS;
  double *cell = sums + (size_t) y * STRIDE + (size_t) x;

  x -= (double) (size_t) x;
  y -= (double) (size_t) y;
  cell[0] += sign * (1 - x) * (1 - y);
  cell[1] += sign * x * (1 - y);
  cell[STRIDE] += sign * (1 - x) * y;
  cell[STRIDE + 1] += sign * x * y;
}

/* Marks each rectangle's corners and sums up, which costs the same whatever its size. */
static void
paint_usage (TdmBindCell *grid, const GArray *occupants, TdmUsage usage)
{
  g_autofree double *sums = g_new0 (double, (size_t) STRIDE *(TDM_BIND_HISTORY_ROWS + 2));

  for (guint i = 0; i < occupants->len; i++)
    {
      const TdmPastBinding *occupant = &g_array_index (occupants, TdmPastBinding, i);

      mark_corner (sums, occupant->from, occupant->base, +1);
      mark_corner (sums, occupant->to, occupant->base, -1);
      mark_corner (sums, occupant->from, occupant->end, -1);
      mark_corner (sums, occupant->to, occupant->end, +1);
    }
  for (size_t row = 0; row < TDM_BIND_HISTORY_ROWS; row++)
    {
      double covered = 0;

      for (size_t column = 0; column < TDM_BIND_HISTORY_COLUMNS; column++)
        {
          TdmBindCell *cell = &grid[row * TDM_BIND_HISTORY_COLUMNS + column];

          covered += sums[row * STRIDE + column];
          sums[(row + 1) * STRIDE + column] += sums[row * STRIDE + column];
          if (covered > LEAST_SHARE)
            *cell = (TdmBindCell){ .share = MIN (cell->share + (float) covered, 1), .usage = usage };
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
  size_t n_slivers = 0;

  *self = (TdmBindHistory){
    .allocation = allocation,
    .from_ticks = trace->instants[life.from],
    .to_ticks = life.to == TDM_NEVER ? trace->duration : trace->instants[life.to],
    .occupants = g_array_new (FALSE, FALSE, sizeof (TdmPastBinding)),
  };
  for (TdmUsage usage = 0; usage < TDM_N_USAGES; usage++)
    by_usage[usage] = g_array_new (FALSE, FALSE, sizeof (TdmPastBinding));
  for (TdmBindingList list = tdm_trace_get_bindings_in (trace, allocation); list.first < list.end;
       list.first++)
    {
      const TdmBinding *binding = &trace->bindings[*list.first];

      if (!tdm_binding_is_counted (binding) || binding->life.from >= MIN (binding->life.to, life.to))
        continue;

      TdmPastBinding occupant = make_occupant (self, trace, *list.first);
      g_array_append_val (by_usage[binding->usage], occupant);
      count++;
      if ((occupant.end - occupant.base) * TDM_BIND_HISTORY_ROWS < 2)
        n_slivers++;
    }

  if (count > MOST_DRAWN_BINDINGS || n_slivers > MOST_DRAWN_SLIVERS)
    self->grid = g_new0 (TdmBindCell, (size_t) TDM_BIND_HISTORY_COLUMNS * TDM_BIND_HISTORY_ROWS);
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
