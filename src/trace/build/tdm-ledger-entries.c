/* SPDX-License-Identifier: MIT */

/* Every lifetime changes some totals when it starts and takes that back when it ends. The changes are
 * put in order by a counting sort on their instant: entered once to count them, and again to place them.
 * Each thread enters its own share of the records, and has its own places in every instant. */

#include "build/tdm-stages.h"
#include "index/tdm-contest.h"
#include "tdm-parallel.h"

/* Each costs four bytes an instant. */
#define MAX_SHARES 2
#define EVENTS_PER_SLICE 2048
#define QUEUE_LENGTH 128

typedef struct
{
  const TdmBuilder *builder;
  size_t n_shares;
  size_t n_slices;
  uint32_t *places[MAX_SHARES]; /* for each instant: how many changes it has, then where its next one goes */
} Filling;

/* Lifetimes end all over the ledger. Changes wait in a queue, so that their cache misses overlap. */
typedef struct
{
  const TdmTrace *trace;
  uint32_t *places;
  TdmChange *changes; /* NULL while counting */
  size_t n_queued;
  TdmChange queue[QUEUE_LENGTH]; /* with an instant for their time */
} Clerk;

/* A run of records. */
typedef struct
{
  size_t first;
  size_t end;
} Slice;

static void
flush (Clerk *self)
{
  uint32_t places[QUEUE_LENGTH];

  for (size_t i = 0; i < self->n_queued; i++)
    {
      places[i] = self->places[self->queue[i].ticks]++;
      self->queue[i].ticks = self->trace->instants[self->queue[i].ticks];
      __builtin_prefetch (&self->changes[places[i]]);
    }
  for (size_t i = 0; i < self->n_queued; i++)
    self->changes[places[i]] = self->queue[i];
  self->n_queued = 0;
}

G_ALWAYS_INLINE static inline void
enter (Clerk *self, TdmInstant instant, TdmChange change)
{
  if (instant == TDM_NEVER)
    return;
  if (self->changes == NULL)
    {
      self->places[instant]++;
      return;
    }
  __builtin_prefetch (&self->places[instant]);
  __builtin_prefetch (&self->trace->instants[instant]);
  change.ticks = instant;
  self->queue[self->n_queued++] = change;
  if (self->n_queued == QUEUE_LENGTH)
    flush (self);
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

G_ALWAYS_INLINE static inline void
enter_span (Clerk *self, TdmSpan span, TdmChange change)
{
  if (span.from >= span.to)
    return;
  enter (self, span.from, change);
  enter (self, span.to, negated (change));
}

/* Enters it under the allocation's heap, and moves the change along if that later turns unspecified. */
G_ALWAYS_INLINE static inline void
enter_in (Clerk *self, const TdmAllocation *allocation, TdmInstant instant, TdmChange change)
{
  change.heap = tdm_allocation_get_heap (allocation, instant);
  enter (self, instant, change);
  if (allocation->unspecified_from == TDM_NEVER || instant >= allocation->unspecified_from)
    return;
  enter (self, allocation->unspecified_from, negated (change));
  change.heap = TDM_HEAP_UNSPECIFIED;
  enter (self, allocation->unspecified_from, change);
}

G_ALWAYS_INLINE static inline void
enter_span_in (Clerk *self, const TdmAllocation *allocation, TdmSpan span, TdmChange change)
{
  if (span.from >= span.to)
    return;
  enter_in (self, allocation, span.from, change);
  enter_in (self, allocation, span.to, negated (change));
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
enter_resources (Clerk *self, Slice slice)
{
  const TdmTrace *trace = self->trace;

  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmResource *resource = &trace->resources[i];

      if (!resource->hidden && !resource->updated && !is_counted_by_binding (trace, resource))
        enter_span (self, resource->life, (TdmChange){ .account = resource->usage, .count = 1 });
    }
}

/* An updated buffer is counted under each usage for as long as it has it. */
static void
enter_updated_buffers (Clerk *self)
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

            enter_span (self, (TdmSpan){ from, at }, change);
            change.account = tdm_usage_of_buffer (updates[i].value);
            from = at;
          }
      enter_span (self, (TdmSpan){ from, resource->life.to }, change);
    }
}

static void
enter_bindings (Clerk *self, Slice slice)
{
  const TdmTrace *trace = self->trace;

  for (size_t i = slice.first; i < slice.end; i++)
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
      enter_span_in (self, &trace->allocations[binding->allocation], tdm_trace_get_held_span (trace, binding),
                     change);
    }
}

static void
enter_alias_changes (Clerk *self, const TdmVector *vector, Slice slice)
{
  const TdmAliasChange *changes = vector->items;

  for (size_t i = slice.first; i < slice.end; i++)
    enter_in (self, &self->trace->allocations[changes[i].allocation], changes[i].instant,
              (TdmChange){ .account = changes[i].tag, .bytes = changes[i].bytes });
}

static void
enter_allocations (Clerk *self, Slice slice)
{
  const TdmTrace *trace = self->trace;

  for (uint32_t i = slice.first; i < slice.end; i++)
    {
      const TdmAllocation *allocation = &trace->allocations[i];

      if (allocation->life.from >= allocation->life.to)
        continue;
      enter_in (self, allocation, allocation->life.from,
                (TdmChange){ .account = TDM_ACCOUNT_REQUESTED,
                             .count = 1,
                             .bytes = (int64_t) tdm_trace_get_allocation_size (trace, i, false) });
      enter_in (self, allocation, allocation->life.to,
                (TdmChange){ .account = TDM_ACCOUNT_REQUESTED,
                             .count = -1,
                             .bytes = -(int64_t) tdm_trace_get_allocation_size (trace, i, true) });
    }
}

static void
enter_resizes (Clerk *self, Slice slice)
{
  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmResize *resize = &self->trace->resizes.items[i];

      enter_in (self, &self->trace->allocations[resize->allocation], resize->instant,
                (TdmChange){ .account = TDM_ACCOUNT_REQUESTED, .bytes = resize->growth });
    }
}

static void
enter_mappings (Clerk *self, Slice slice)
{
  const TdmTrace *trace = self->trace;

  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmMapping *mapping = &trace->mappings[i];
      uint64_t bytes[TDM_N_HEAPS] = { 0 };

      tdm_heaps_split (&trace->heaps, (TdmRange){ mapping->physical, mapping->range.size }, bytes);
      for (TdmHeap heap = 0; heap < TDM_N_HEAPS; heap++)
        if (bytes[heap] > 0)
          enter_span (
              self, mapping->life,
              (TdmChange){ .account = TDM_ACCOUNT_COMMITTED, .heap = heap, .bytes = (int64_t) bytes[heap] });
    }
}

static Slice
cut (size_t length, size_t slice, size_t n_slices)
{
  return (Slice){ length * slice / n_slices, length * (slice + 1) / n_slices };
}

/* The same slice of every array is from about the same time, so one finds the other's memory cached. */
static void
enter_share (size_t share, void *data)
{
  const Filling *self = data;
  const TdmBuilder *builder = self->builder;
  const TdmTrace *trace = builder->trace;
  Clerk clerk = { trace, self->places[share], trace->ledger.changes };
  Slice slices = cut (self->n_slices, share, self->n_shares);

  if (share == 0)
    enter_updated_buffers (&clerk);
  for (size_t i = slices.first; i < slices.end && !g_cancellable_is_cancelled (builder->load->cancellable);
       i++)
    {
      enter_bindings (&clerk, cut (trace->n_bindings, i, self->n_slices));
      enter_resources (&clerk, cut (trace->n_resources, i, self->n_slices));
      enter_allocations (&clerk, cut (trace->n_allocations, i, self->n_slices));
      enter_resizes (&clerk, cut (trace->resizes.length, i, self->n_slices));
      enter_mappings (&clerk, cut (trace->n_mappings, i, self->n_slices));
      for (const TdmVector *v = builder->alias_changes; v < builder->alias_changes + builder->n_alias_vectors;
           v++)
        enter_alias_changes (&clerk, v, cut (v->length, i, self->n_slices));
    }
  flush (&clerk);
}

/* Turns the counts into places, and returns their sum. */
static size_t
assign_places (const Filling *self)
{
  TdmInstant n_instants = self->builder->trace->n_instants;
  size_t length = 0;

  for (TdmInstant instant = 0; instant < n_instants; instant++)
    for (size_t share = 0; share < self->n_shares; share++)
      {
        uint32_t count = self->places[share][instant];

        self->places[share][instant] = (uint32_t) length;
        length += count;
      }
  return length;
}

static bool
enter_changes (const TdmBuilder *builder)
{
  TdmTrace *trace = builder->trace;
  TdmLedger *ledger = &trace->ledger;
  Filling filling = { builder, MIN (tdm_parallel_width (), MAX_SHARES),
                      trace->n_events / EVENTS_PER_SLICE + 1 };
  g_autofree uint32_t *places = tdm_try_new (uint32_t, filling.n_shares * trace->n_instants);

  if (places == NULL)
    return tdm_fail_no_memory (builder->load->error);
  for (size_t share = 0; share < filling.n_shares; share++)
    filling.places[share] = places + share * trace->n_instants;
  tdm_parallel_run (filling.n_shares, enter_share, &filling);
  if (!tdm_load_continue (builder->load, 0.85))
    return false;

  ledger->length = assign_places (&filling);
  ledger->changes = ledger->length < UINT32_MAX ? tdm_try_new (TdmChange, ledger->length + 1) : NULL;
  if (ledger->changes == NULL)
    return tdm_fail_no_memory (builder->load->error);
  tdm_parallel_run (filling.n_shares, enter_share, &filling);
  return tdm_load_continue (builder->load, 0.95);
}

bool
tdm_builder_fill_ledger (TdmBuilder *self)
{
  if (!enter_changes (self))
    return false;
  for (size_t i = 0; i < self->n_alias_vectors; i++)
    tdm_vector_clear (&self->alias_changes[i]);
  return tdm_ledger_seal (&self->trace->ledger) || tdm_fail_no_memory (self->load->error);
}
