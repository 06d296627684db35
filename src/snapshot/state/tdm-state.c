/* SPDX-License-Identifier: MIT */

#include "tdm-state.h"

#include <glib/gi18n.h>

#include "tdm-occupancy.h"
#include "tdm-residency.h"
#include "tdm-sort.h"

#define PREFETCH_DISTANCE 16

const TdmWord tdm_commit_words[TDM_N_COMMIT_TYPES] = {
  { .key = "committed", .title = N_ ("Committed") },
  { .key = "placed", .title = N_ ("Placed") },
  { .key = "virtual", .title = N_ ("Virtual") },
};

const TdmWord tdm_fate_words[TDM_FATE_ANY] = {
  { .key = "created", .title = N_ ("Created") },
  { .key = "destroyed", .title = N_ ("Destroyed") },
  { .key = "kept", .title = N_ ("Kept") },
  { .key = "transient", .title = N_ ("Transient") },
};

static void
list_allocations (TdmState *self, const GArray *live)
{
  const TdmTrace *trace = self->trace;
  g_autofree TdmPair *order = g_new (TdmPair, live->len + 1);

  for (guint i = 0; i < live->len; i++)
    order[i] = (TdmPair){
      .key = tdm_trace_get_allocation_range (trace, g_array_index (live, uint32_t, i), self->time.ticks).base,
      .value = g_array_index (live, uint32_t, i)
    };
  tdm_sort_pairs (order, live->len);

  self->n_allocations = live->len;
  self->allocations = g_new (TdmLiveAllocation, live->len + 1);
  tdm_need_memory (tdm_id_map_reserve (&self->allocation_rows, live->len + 1));
  for (uint32_t row = 0; row < live->len; row++)
    {
      const TdmAllocation *allocation = &trace->allocations[order[row].value];

      self->allocations[row] = (TdmLiveAllocation){
        .id = order[row].value,
        .name = TDM_NONE,
        .heap = tdm_allocation_get_heap (allocation, self->time.instant),
        .range = tdm_trace_get_allocation_range (trace, order[row].value, self->time.ticks),
      };
      tdm_id_map_set (&self->allocation_rows, order[row].value, row, NULL);
    }
}

static TdmLiveResource
look_up_resource (const TdmState *self, uint32_t id)
{
  const TdmTrace *trace = self->trace;
  TdmInstant end = trace->resources[id].life.to;
  TdmTime time = end > self->time.instant
                     ? self->time
                     : (TdmTime){ .ticks = trace->instants[end] - 1, .instant = end - 1 };
  TdmLiveResource resource = {
    .id = id,
    .binding = tdm_trace_get_resource_binding (trace, id, time),
    .name = tdm_trace_get_resource_name (trace, id, time.ticks),
    .allocation = TDM_NONE,
    .description = trace->resources[id].description,
    .usage = tdm_trace_get_resource_usage (trace, id, time.ticks),
    .activity = tdm_uses_get_activity (&trace->uses, id, time.instant),
  };

  if (resource.binding == TDM_NONE)
    return resource;

  const TdmBinding *binding = &trace->bindings[resource.binding];
  resource.range = tdm_binding_get_range (binding);
  if (binding->allocation != TDM_NONE)
    {
      resource.allocation = tdm_state_find_allocation (self, binding->allocation);
      resource.orphaned = resource.allocation == TDM_NONE;
    }
  return resource;
}

static void
list_resources (TdmState *self, const GArray *live, const GArray *objects)
{
  const TdmTrace *trace = self->trace;
  const uint32_t *ids = (const uint32_t *) live->data;

  self->resources = tdm_try_new (TdmLiveResource, (size_t) live->len + objects->len + 1);
  tdm_need_memory (self->resources != NULL);
  for (guint i = 0; i < live->len; i++)
    {
      uint32_t binding_ahead = trace->resources[ids[MIN (i + PREFETCH_DISTANCE, live->len - 1)]].binding;

      __builtin_prefetch (&trace->resources[ids[MIN (i + 2 * PREFETCH_DISTANCE, live->len - 1)]]);
      if (binding_ahead != TDM_NONE)
        __builtin_prefetch (&trace->bindings[binding_ahead]);
      if (!trace->resources[ids[i]].hidden)
        self->resources[self->n_resources++] = look_up_resource (self, ids[i]);
    }
  for (; self->n_objects < objects->len; self->n_objects++)
    self->resources[self->n_resources + self->n_objects] =
        look_up_resource (self, trace->n_resources + g_array_index (objects, uint32_t, self->n_objects));
}

static bool
is_member (const TdmLiveResource *resource)
{
  /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it takes unlisted rows for listed */
  return resource->allocation != TDM_NONE && !tdm_usage_is_heap (resource->usage);
}

static void
list_members (TdmState *self)
{
  uint32_t n_members = 0;

  for (uint32_t row = 0; row < self->n_resources; row++)
    if (is_member (&self->resources[row]))
      self->allocations[self->resources[row].allocation].n_members++;
  for (uint32_t row = 0; row < self->n_allocations; row++)
    {
      self->allocations[row].first_member = n_members;
      n_members += self->allocations[row].n_members;
      self->allocations[row].n_members = 0;
    }

  g_autofree TdmPair *order = g_new0 (TdmPair, n_members + 1);
  for (uint32_t row = 0; row < self->n_resources; row++)
    if (is_member (&self->resources[row]))
      {
        TdmLiveAllocation *allocation = &self->allocations[self->resources[row].allocation];

        order[allocation->first_member + allocation->n_members++] =
            (TdmPair){ .key = self->resources[row].range.base, .value = row };
      }
  for (uint32_t row = 0; row < self->n_allocations; row++)
    tdm_sort_pairs (order + self->allocations[row].first_member, self->allocations[row].n_members);

  self->members = g_new (uint32_t, n_members + 1);
  for (uint32_t i = 0; i < n_members; i++)
    self->members[i] = order[i].value;
}

/* Its own name, else that of its only heap resource, else that of its only resource if bound at its start. */
static void
name_allocations (TdmState *self)
{
  g_autofree uint32_t *n_heaps = g_new0 (uint32_t, self->n_allocations + 1);

  for (uint32_t row = 0; row < self->n_resources; row++)
    {
      const TdmLiveResource *resource = &self->resources[row];

      if (tdm_usage_is_heap (resource->usage) && resource->allocation != TDM_NONE)
        self->allocations[resource->allocation].name =
            ++n_heaps[resource->allocation] == 1 ? resource->name : TDM_NONE;
    }
  for (uint32_t row = 0; row < self->n_allocations; row++)
    {
      TdmLiveAllocation *allocation = &self->allocations[row];

      allocation->name =
          tdm_revisions_get (&self->trace->allocation_names, allocation->id, 0, allocation->name);
      if (allocation->name == TDM_NONE && allocation->n_members == 1
          && tdm_state_get_member (self, allocation, 0)->range.base == allocation->range.base)
        allocation->name = tdm_state_get_member (self, allocation, 0)->name;
    }
}

/* The records that live at some instant from @first to @last, and have that @fate. */
static GArray *
find_lives (const TdmSpanIndex *index, TdmInstant first, TdmInstant last, TdmFate fate)
{
  if (first == last && fate == TDM_FATE_ANY)
    return tdm_span_index_find (index, first);

  GArray *found = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t i = 0; i < index->length; i++)
    {
      TdmSpan life = *(const TdmSpan *) (index->records + i * index->record_size);
      bool is_created = life.from > first;
      bool is_destroyed = life.to <= last;
      const bool fates[] = {
        [TDM_FATE_CREATED] = is_created,
        [TDM_FATE_DESTROYED] = is_destroyed,
        [TDM_FATE_KEPT] = is_created && !is_destroyed,
        [TDM_FATE_TRANSIENT] = is_created && is_destroyed,
        [TDM_FATE_ANY] = true,
      };

      if (life.from > last)
        break;
      if (life.to > MAX (first, life.from) && fates[fate])
        g_array_append_val (found, i);
    }
  return found;
}

static TdmState *
list_lives (const TdmTrace *trace, TdmInstant first, TdmTime time, TdmFate fate)
{
  TdmState *self = g_atomic_rc_box_new0 (TdmState);
  g_autoptr (GArray) allocations = find_lives (&trace->live_allocations, first, time.instant, TDM_FATE_ANY);
  g_autoptr (GArray) resources = find_lives (&trace->live_resources, first, time.instant, fate);
  g_autoptr (GArray) objects = find_lives (&trace->live_objects, first, time.instant, fate);

  self->trace = tdm_trace_ref (trace);
  self->time = time;
  self->totals = tdm_ledger_get_totals_at (&trace->ledger, time.ticks);
  list_allocations (self, allocations);
  list_resources (self, resources, objects);
  return self;
}

TdmState *
tdm_state_new (const TdmTrace *trace, uint64_t ticks)
{
  TdmTime time = tdm_trace_get_time (trace, ticks);
  TdmState *self = list_lives (trace, time.instant, time, TDM_FATE_ANY);

  list_members (self);
  name_allocations (self);
  tdm_state_count_bytes (self);
  return self;
}

TdmState *
tdm_state_new_over (const TdmTrace *trace, uint64_t from, uint64_t to, TdmFate fate)
{
  TdmState *self =
      list_lives (trace, tdm_trace_get_time (trace, from).instant, tdm_trace_get_time (trace, to), fate);

  self->is_range = true;
  return self;
}

TdmState *
tdm_state_ref (const TdmState *self)
{
  return g_atomic_rc_box_acquire ((TdmState *) self);
}

static void
state_clear (void *data)
{
  TdmState *self = data;

  g_clear_pointer (&self->residency, tdm_residency_free);
  tdm_id_map_clear (&self->allocation_rows);
  g_free (self->members);
  g_free (self->allocations);
  g_free (self->resources);
  tdm_trace_unref (self->trace);
}

void
tdm_state_unref (TdmState *self)
{
  g_atomic_rc_box_release_full (self, state_clear);
}

uint32_t
tdm_state_find_resource (const TdmState *self, uint32_t id)
{
  uint32_t length = tdm_state_count_rows (self);
  uint32_t row = TDM_BISECT (i, length, self->resources[i].id < id);

  return row < length && self->resources[row].id == id ? row : TDM_NONE;
}

uint32_t
tdm_state_find_allocation (const TdmState *self, uint32_t id)
{
  return tdm_id_map_get (&self->allocation_rows, id);
}

TdmCommitType
tdm_state_get_commit_type (const TdmState *self, const TdmLiveResource *resource)
{
  const TdmDescription *description = tdm_trace_get_description (self->trace, resource->id);

  if (description->type == TDM_RESOURCE_IMAGE && description->is_sparse)
    return TDM_COMMIT_VIRTUAL;
  return is_member (resource) && self->allocations[resource->allocation].n_members == 1 ? TDM_COMMIT_COMMITTED
                                                                                        : TDM_COMMIT_PLACED;
}

bool
tdm_state_is_cpu_mapped (const TdmState *self, const TdmLiveAllocation *allocation)
{
  return tdm_revisions_get (&self->trace->cpu_mapped, allocation->id, self->time.ticks, false);
}

bool
tdm_state_is_evicted (const TdmState *self, const TdmLiveAllocation *allocation)
{
  return tdm_revisions_get (&self->trace->evicted, allocation->id, self->time.ticks, false);
}

unsigned
tdm_live_allocation_get_fragmentation (const TdmLiveAllocation *self)
{
  uint64_t unbound = self->range.size - self->bound;

  return unbound > 0 ? (unsigned) ((unbound - self->largest_gap) * 100 / unbound) : 0;
}
