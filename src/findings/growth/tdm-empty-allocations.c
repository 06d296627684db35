/* SPDX-License-Identifier: MIT */

#include "growth/tdm-empty-allocations.h"

/* For each allocation, the instant from which nothing is bound in it any more. */
static TdmInstant *
find_emptyings (const TdmTrace *trace, TdmInstant last)
{
  TdmInstant *emptied = g_new (TdmInstant, trace->n_allocations + 1);

  for (uint32_t id = 0; id < trace->n_allocations; id++)
    emptied[id] = trace->allocations[id].life.from;
  for (uint32_t i = 0; i < trace->n_bindings && trace->bindings[i].life.from <= last; i++)
    {
      const TdmBinding *binding = &trace->bindings[i];

      if (tdm_binding_is_placed (binding))
        emptied[binding->allocation] = MAX (emptied[binding->allocation], binding->life.to);
    }
  return emptied;
}

/* Memory that is freed in the round in which its last resource ends was never idle. */
static bool
stays_empty (const TdmAllocation *allocation, TdmInstant emptied, const TdmRounds *rounds)
{
  return allocation->life.to == TDM_NEVER
         || tdm_rounds_find (rounds, emptied) < tdm_rounds_find (rounds, allocation->life.to);
}

static TdmEmptyAllocations *
empty_allocations_new (void)
{
  TdmEmptyAllocations *self = g_new (TdmEmptyAllocations, 1);

  self->since_made = g_array_new (FALSE, FALSE, sizeof (TdmLifetime));
  self->since_emptied = g_array_new (FALSE, FALSE, sizeof (TdmLifetime));
  return self;
}

static void
empty_allocations_free (void *data)
{
  TdmEmptyAllocations *self = data;

  g_array_unref (self->since_made);
  g_array_unref (self->since_emptied);
  g_free (self);
}

static int
compare_starts (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmLifetime *) a)->span.from, ((const TdmLifetime *) b)->span.from);
}

GPtrArray *
tdm_list_empty_allocations (const TdmTrace *trace, const TdmRounds *rounds, TdmInstant last)
{
  GPtrArray *sets = g_ptr_array_new_with_free_func (empty_allocations_free);
  g_autofree TdmInstant *emptied = find_emptyings (trace, last);
  g_auto (TdmKeySet) keys = { 0 };

  for (uint32_t id = 0; id < trace->n_allocations; id++)
    {
      const TdmAllocation *allocation = &trace->allocations[id];

      if (emptied[id] > last || allocation->heap == TDM_HEAP_UNSPECIFIED
          || !stays_empty (allocation, emptied[id], rounds))
        continue;

      uint32_t site = tdm_stacks_get_site (&trace->stacks, tdm_stacks_get_of_allocation (&trace->stacks, id));
      uint32_t number = tdm_key_set_add (&keys, tdm_key_join (allocation->heap, site));
      TdmLifetime lifetime = { .span = allocation->life,
                               .size = tdm_trace_get_allocation_size (trace, id, true),
                               .id = id };

      if (number == sets->len)
        g_ptr_array_add (sets, empty_allocations_new ());

      TdmEmptyAllocations *set = sets->pdata[number];

      g_array_append_val (set->since_made, lifetime);
      lifetime.span.from = emptied[id];
      g_array_append_val (set->since_emptied, lifetime);
    }
  for (guint i = 0; i < sets->len; i++)
    g_array_sort (((TdmEmptyAllocations *) sets->pdata[i])->since_emptied, compare_starts);
  return sets;
}
