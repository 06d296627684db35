/* SPDX-License-Identifier: MIT */

#include "tdm-tenancy.h"

#define MOST_DRAWN_TENANTS 2000
#define STRIDE (TDM_TENANCY_COLUMNS + 1)

static TdmTenant
make_tenant (const TdmTenancy *self, const TdmTrace *trace, uint32_t number)
{
  const TdmBinding *binding = &trace->bindings[number];
  TdmRange whole = trace->allocations[self->allocation].range;
  TdmRange held = tdm_trace_get_held_range (trace, binding);
  TdmSpan span = tdm_trace_get_held_span (trace, binding);
  double life = (double) MAX (self->to_ticks - self->from_ticks, 1);

  return (TdmTenant){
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
paint_usage (uint8_t *grid, const GArray *tenants, TdmUsage usage)
{
  g_autofree int32_t *sums = g_new0 (int32_t, (size_t) STRIDE * (TDM_TENANCY_ROWS + 1));

  for (guint i = 0; i < tenants->len; i++)
    {
      const TdmTenant *tenant = &g_array_index (tenants, TdmTenant, i);
      size_t left = cell_of (tenant->from, TDM_TENANCY_COLUMNS);
      size_t right = cell_of (tenant->to, TDM_TENANCY_COLUMNS) + 1;
      size_t top = cell_of (tenant->base, TDM_TENANCY_ROWS) * STRIDE;
      size_t bottom = (cell_of (tenant->end, TDM_TENANCY_ROWS) + 1) * STRIDE;

      sums[top + left]++;
      sums[top + right]--;
      sums[bottom + left]--;
      sums[bottom + right]++;
    }
  for (size_t row = 0; row < TDM_TENANCY_ROWS; row++)
    {
      int32_t covering = 0;

      for (size_t column = 0; column < TDM_TENANCY_COLUMNS; column++)
        {
          covering += sums[row * STRIDE + column];
          sums[(row + 1) * STRIDE + column] += sums[row * STRIDE + column];
          if (covering > 0)
            grid[row * TDM_TENANCY_COLUMNS + column] = usage;
        }
    }
}

TdmTenancy *
tdm_tenancy_new (const TdmTrace *trace, uint32_t allocation)
{
  TdmSpan life = trace->allocations[allocation].life;
  TdmTenancy *self = g_new (TdmTenancy, 1);
  GArray *by_usage[TDM_N_USAGES];
  size_t count = 0;

  *self = (TdmTenancy){ allocation, trace->instants[life.from],
                        life.to == TDM_NEVER ? trace->duration : trace->instants[life.to],
                        g_array_new (FALSE, FALSE, sizeof (TdmTenant)) };
  for (TdmUsage usage = 0; usage < TDM_N_USAGES; usage++)
    by_usage[usage] = g_array_new (FALSE, FALSE, sizeof (TdmTenant));
  for (uint32_t i = 0; i < trace->n_bindings; i++)
    {
      const TdmBinding *binding = &trace->bindings[i];

      if (binding->allocation != allocation || binding->hidden || binding->usage == TDM_USAGE_HEAP
          || binding->life.from >= MIN (binding->life.to, life.to))
        continue;

      TdmTenant tenant = make_tenant (self, trace, i);
      g_array_append_val (by_usage[binding->usage], tenant);
      count++;
    }

  if (count > MOST_DRAWN_TENANTS)
    self->grid = memset (g_new (uint8_t, (size_t) TDM_TENANCY_COLUMNS * TDM_TENANCY_ROWS), TDM_USAGE_HEAP,
                         (size_t) TDM_TENANCY_COLUMNS * TDM_TENANCY_ROWS);
  for (TdmUsage usage = TDM_N_USAGES; usage-- > 0;)
    {
      if (self->grid != NULL && by_usage[usage]->len > 0)
        paint_usage (self->grid, by_usage[usage], usage);
      g_array_append_vals (self->tenants, by_usage[usage]->data, by_usage[usage]->len);
      g_array_unref (by_usage[usage]);
    }
  return self;
}

void
tdm_tenancy_free (TdmTenancy *self)
{
  g_array_unref (self->tenants);
  g_free (self->grid);
  g_free (self);
}

const TdmTenant *
tdm_tenancy_find (const TdmTenancy *self, double time, double address, double time_reach,
                  double address_reach)
{
  for (guint i = self->tenants->len; i-- > 0;)
    {
      const TdmTenant *tenant = &g_array_index (self->tenants, TdmTenant, i);

      if (time + time_reach >= (double) tenant->from && time - time_reach <= (double) tenant->to
          && address + address_reach >= (double) tenant->base
          && address - address_reach <= (double) tenant->end)
        return tenant;
    }
  return NULL;
}
