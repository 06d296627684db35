/* SPDX-License-Identifier: MIT */

/* Every lifetime changes some totals when it starts and takes that back when it ends. The changes are
 * put in order by a counting sort on their instant: posted once to count them, and again to place them.
 * Each thread posts its own share of the records, and has its own places in every instant. */

#include "load/tdm-load.h"
#include "tdm-parallel.h"

/* Each costs four bytes an instant. */
#define MAX_SHARES 2
#define EVENTS_PER_SLICE 2048
#define QUEUE_LENGTH 128

typedef struct
{
  const TdmLoad *load;
  size_t n_shares;
  size_t n_slices;
  uint32_t *places[MAX_SHARES]; /* for each instant: how many changes it has, then where its next one goes */
} Posting;

/* Lifetimes end all over the ledger. Changes wait in a queue, so that their cache misses overlap. */
typedef struct
{
  const TdmTrace *trace;
  uint32_t *places;
  TdmChange *changes; /* NULL while counting */
  size_t n_queued;
  TdmChange queue[QUEUE_LENGTH]; /* with an instant for their time */
} Poster;

/* A run of records. */
typedef struct
{
  size_t first;
  size_t end;
} Slice;

static void
flush (Poster *self)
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
post (Poster *self, TdmInstant instant, TdmChange change)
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
post_span (Poster *self, TdmSpan span, TdmChange change)
{
  if (span.from >= span.to)
    return;
  post (self, span.from, change);
  post (self, span.to, negated (change));
}

/* Posts to the allocation's heap, and moves the change along if that later turns unspecified. */
G_ALWAYS_INLINE static inline void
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

G_ALWAYS_INLINE static inline void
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
post_resources (Poster *self, Slice slice)
{
  const TdmTrace *trace = self->trace;

  for (size_t i = slice.first; i < slice.end; i++)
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
post_bindings (Poster *self, Slice slice)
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
      post_span_in (self, &trace->allocations[binding->allocation], tdm_trace_get_held_span (trace, binding),
                    change);
    }
}

static void
post_alias_changes (Poster *self, const TdmVector *vector, Slice slice)
{
  const TdmAliasChange *changes = vector->items;

  for (size_t i = slice.first; i < slice.end; i++)
    post_in (self, &self->trace->allocations[changes[i].allocation], changes[i].instant,
             (TdmChange){ .account = changes[i].usage, .bytes = changes[i].bytes });
}

static void
post_allocations (Poster *self, Slice slice)
{
  const TdmTrace *trace = self->trace;

  for (size_t i = slice.first; i < slice.end; i++)
    {
      const TdmAllocation *allocation = &trace->allocations[i];

      post_span_in (self, allocation, allocation->life,
                    (TdmChange){ .account = TDM_ACCOUNT_REQUESTED,
                                 .count = 1,
                                 .bytes = (int64_t) allocation->range.size });
    }
}

static void
post_mappings (Poster *self, Slice slice)
{
  const TdmTrace *trace = self->trace;

  for (size_t i = slice.first; i < slice.end; i++)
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

static Slice
cut (size_t length, size_t slice, size_t n_slices)
{
  return (Slice){ length * slice / n_slices, length * (slice + 1) / n_slices };
}

/* The same slice of every array is from about the same time, so one finds the other's memory cached. */
static void
post_share (size_t share, void *data)
{
  const Posting *self = data;
  const TdmLoad *load = self->load;
  const TdmTrace *trace = load->trace;
  Poster poster = { trace, self->places[share], trace->ledger.changes };
  Slice slices = cut (self->n_slices, share, self->n_shares);

  if (share == 0)
    post_updated_buffers (&poster);
  for (size_t i = slices.first; i < slices.end && !g_cancellable_is_cancelled (load->cancellable); i++)
    {
      post_bindings (&poster, cut (trace->n_bindings, i, self->n_slices));
      post_resources (&poster, cut (trace->n_resources, i, self->n_slices));
      post_allocations (&poster, cut (trace->n_allocations, i, self->n_slices));
      post_mappings (&poster, cut (trace->n_mappings, i, self->n_slices));
      for (const TdmVector *v = load->alias_changes; v < load->alias_changes + load->n_alias_vectors; v++)
        post_alias_changes (&poster, v, cut (v->length, i, self->n_slices));
    }
  flush (&poster);
}

/* Turns the counts into places, and returns their sum. */
static size_t
assign_places (const Posting *self)
{
  TdmInstant n_instants = self->load->trace->n_instants;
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
post_changes (const TdmLoad *load)
{
  TdmTrace *trace = load->trace;
  TdmLedger *ledger = &trace->ledger;
  Posting posting = { load, MIN (tdm_parallel_width (), MAX_SHARES), trace->n_events / EVENTS_PER_SLICE + 1 };
  g_autofree uint32_t *places = tdm_try_new (uint32_t, posting.n_shares * trace->n_instants);

  if (places == NULL)
    return tdm_fail_no_memory (load->error);
  for (size_t share = 0; share < posting.n_shares; share++)
    posting.places[share] = places + share * trace->n_instants;
  tdm_parallel_run (posting.n_shares, post_share, &posting);
  if (!tdm_load_continue (load, 0.85))
    return false;

  ledger->length = assign_places (&posting);
  ledger->changes = ledger->length < UINT32_MAX ? tdm_try_new (TdmChange, ledger->length + 1) : NULL;
  if (ledger->changes == NULL)
    return tdm_fail_no_memory (load->error);
  tdm_parallel_run (posting.n_shares, post_share, &posting);
  return tdm_load_continue (load, 0.95);
}

bool
tdm_load_post (TdmLoad *self)
{
  if (!post_changes (self))
    return false;
  for (size_t i = 0; i < self->n_alias_vectors; i++)
    tdm_vector_clear (&self->alias_changes[i]);
  return tdm_ledger_seal (&self->trace->ledger) || tdm_fail_no_memory (self->error);
}
