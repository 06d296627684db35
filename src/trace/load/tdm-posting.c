/* SPDX-License-Identifier: MIT */

/* Every lifetime changes some totals when it starts and takes that back when it ends. The changes are
 * put in order by a counting sort on their instant: posted once to count them, and again to place them. */

#include "load/tdm-load.h"

typedef struct
{
  const TdmTrace *trace;
  uint32_t *places;   /* for each instant: how many changes it has, and then where its next one goes */
  TdmChange *changes; /* NULL while counting */
  uint64_t length;
} Poster;

static inline void
post (Poster *self, TdmInstant instant, TdmChange change)
{
  if (instant == TDM_NEVER)
    return;

  uint32_t place = self->places[instant]++;
  if (self->changes != NULL)
    self->changes[place] = change;
}

static inline TdmChange
negated (TdmChange change)
{
  return (TdmChange){ .account = change.account,
                      .heap = change.heap,
                      .count = -change.count,
                      .placed = -change.placed,
                      .bytes = -change.bytes };
}

static inline void
post_span (Poster *self, TdmSpan span, TdmChange change)
{
  if (span.from >= span.to)
    return;
  post (self, span.from, change);
  post (self, span.to, negated (change));
}

/* Posts to the allocation's heap, and moves the change along if that later turns unspecified. */
static inline void
post_in (Poster *self, const TdmAllocation *allocation, TdmInstant instant, TdmChange change)
{
  change.heap = tdm_allocation_get_heap (allocation, instant);
  post (self, instant, change);
  if (allocation->unspecified_from == TDM_NEVER || instant >= allocation->unspecified_from)
    return;
  post (self, allocation->unspecified_from, negated (change));
  change.heap = TDM_HEAP_UNSPECIFIED;
  post (self, allocation->unspecified_from, change);
}

static inline void
post_span_in (Poster *self, const TdmAllocation *allocation, TdmSpan span, TdmChange change)
{
  if (span.from >= span.to)
    return;
  post_in (self, allocation, span.from, change);
  post_in (self, allocation, span.to, negated (change));
}

/* Most resources live exactly as long as their one binding holds, and can share its two changes. */
static inline bool
is_counted_by_binding (const TdmTrace *trace, const TdmResource *resource)
{
  if (resource->binding == TDM_NONE || resource->rebound || resource->updated
      || resource->usage == TDM_USAGE_HEAP)
    return false;

  TdmSpan held = tdm_trace_get_held_span (trace, &trace->bindings[resource->binding]);
  return held.from == resource->life.from && held.to == resource->life.to;
}

static void
post_resources (Poster *self)
{
  const TdmTrace *trace = self->trace;

  for (uint32_t i = 0; i < trace->n_resources; i++)
    {
      const TdmResource *resource = &trace->resources[i];

      if (!resource->hidden && !resource->updated && !is_counted_by_binding (trace, resource))
        post_span (self, resource->life, (TdmChange){ .account = resource->usage, .count = 1 });
    }
}

/* An updated buffer is counted under each usage for as long as it has it. */
static void
post_updated_buffers (Poster *self)
{
  const TdmTrace *trace = self->trace;
  const TdmRevision *updates = trace->buffer_usage_flags.items;

  for (size_t i = 0; i < trace->buffer_usage_flags.length;)
    {
      uint32_t number = updates[i].object;
      const TdmResource *resource = &trace->resources[number];
      TdmChange change = { .account = resource->usage, .count = !resource->hidden };
      TdmInstant from = resource->life.from;

      for (; i < trace->buffer_usage_flags.length && updates[i].object == number; i++)
        if (tdm_usage_of_buffer (updates[i].value) != change.account)
          {
            TdmInstant at = tdm_trace_get_time (trace, updates[i].ticks).instant;

            post_span (self, (TdmSpan){ from, at }, change);
            change.account = tdm_usage_of_buffer (updates[i].value);
            from = at;
          }
      post_span (self, (TdmSpan){ from, resource->life.to }, change);
    }
}

static void
post_bindings (Poster *self)
{
  const TdmTrace *trace = self->trace;

  for (uint32_t i = 0; i < trace->n_bindings; i++)
    {
      const TdmBinding *binding = &trace->bindings[i];

      if (binding->allocation == TDM_NONE || binding->hidden || binding->usage == TDM_USAGE_HEAP)
        continue;

      TdmChange change = {
        .account = binding->usage,
        .count = is_counted_by_binding (trace, &trace->resources[binding->resource]),
        .placed = 1,
        .bytes = binding->contested ? 0 : (int64_t) tdm_trace_get_held_range (trace, binding).size,
      };
      post_span_in (self, &trace->allocations[binding->allocation], tdm_trace_get_held_span (trace, binding),
                    change);
    }
}

static void
post_alias_changes (Poster *self, const TdmVector *vector)
{
  const TdmAliasChange *changes = vector->items;

  for (size_t i = 0; i < vector->length; i++)
    post_in (self, &self->trace->allocations[changes[i].allocation], changes[i].instant,
             (TdmChange){ .account = changes[i].usage, .bytes = changes[i].bytes });
}

static void
post_memory (Poster *self)
{
  const TdmTrace *trace = self->trace;

  for (uint32_t i = 0; i < trace->n_allocations; i++)
    {
      const TdmAllocation *allocation = &trace->allocations[i];

      post_span_in (self, allocation, allocation->life,
                    (TdmChange){ .account = TDM_ACCOUNT_REQUESTED,
                                 .count = 1,
                                 .bytes = (int64_t) allocation->range.size });
    }
  for (uint32_t i = 0; i < trace->n_mappings; i++)
    {
      const TdmMapping *mapping = &trace->mappings[i];
      uint64_t bytes[TDM_N_HEAPS] = { 0 };

      tdm_system_split_by_heap (&trace->container.system,
                                (TdmRange){ mapping->physical, mapping->range.size }, bytes);
      for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
        if (bytes[heap] > 0)
          post_span (
              self, mapping->life,
              (TdmChange){ .account = TDM_ACCOUNT_COMMITTED, .heap = heap, .bytes = (int64_t) bytes[heap] });
    }
}

static void
post_all (Poster *self, const TdmLoad *load)
{
  post_resources (self);
  post_updated_buffers (self);
  post_bindings (self);
  for (size_t i = 0; i < load->n_alias_vectors; i++)
    post_alias_changes (self, &load->alias_changes[i]);
  post_memory (self);
}

bool
tdm_load_post (TdmLoad *self)
{
  TdmTrace *trace = self->trace;
  TdmLedger *ledger = &trace->ledger;
  g_autofree uint32_t *places = tdm_try_new (uint32_t, trace->n_instants);
  Poster poster = { trace, places };

  if (places == NULL)
    return tdm_fail_no_memory (self->error);
  post_all (&poster, self);
  for (TdmInstant instant = 0; instant < trace->n_instants; instant++)
    {
      uint32_t count = places[instant];

      places[instant] = (uint32_t) ledger->length;
      ledger->length += count;
    }

  poster.changes = ledger->changes =
      ledger->length < UINT32_MAX ? tdm_try_new (TdmChange, ledger->length + 1) : NULL;
  if (ledger->changes == NULL)
    return tdm_fail_no_memory (self->error);
  if (!tdm_load_continue (self, 0.85))
    return false;
  post_all (&poster, self);

  size_t place = 0;
  for (TdmInstant instant = 0; instant < trace->n_instants; instant++)
    for (; place < places[instant]; place++)
      ledger->changes[place].ticks = trace->instants[instant];
  g_clear_pointer (&places, g_free);
  for (size_t i = 0; i < self->n_alias_vectors; i++)
    tdm_vector_clear (&self->alias_changes[i]);
  return tdm_ledger_seal (ledger) || tdm_fail_no_memory (self->error);
}
