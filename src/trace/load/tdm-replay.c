/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "load/tdm-load.h"
#include "load/tdm-page-table.h"
#include "tdm-limits.h"
#include "tdm-snapshots.h"

#define EVENTS_PER_BOOKMARK_LANE 64
#define EVENTS_BETWEEN_CHECKS (1u << 16)
#define MAX_RECORDED_NAME_BYTES 1024

typedef struct
{
  TdmLoad *load;
  TdmTrace *trace;
  TdmIdMap resources;        /* the live ones, by driver id */
  TdmOrderedMap allocations; /* the live ones, by address */
  TdmOrderedMap mappings;
  bool invisible_is_local;
  uint64_t total_bytes;
  bool out_of_memory;

  /* The current event. */
  const uint8_t *token;
  const TdmLane *lane;
  uint32_t event;
  TdmInstant now;
  uint64_t ticks;
} Replay;

static void
notice (Replay *self, TdmNoticeKind kind)
{
  uint32_t *event = tdm_vector_push (&self->trace->notices[kind], uint32_t);

  if (event != NULL)
    *event = self->event;
  self->out_of_memory |= event == NULL;
}

static void
revise (Replay *self, TdmRevisions *revisions, uint32_t object, uint64_t ticks, uint32_t value)
{
  self->out_of_memory |= !tdm_revisions_add (revisions, object, ticks, value);
}

static TdmSubject
allocation_subject (uint32_t allocation)
{
  return allocation | TDM_SUBJECT_ALLOCATION;
}

static uint32_t
find_allocation (const Replay *self, uint64_t address)
{
  uint32_t found = tdm_ordered_map_floor (&self->allocations, address);

  return found != TDM_NONE && tdm_range_contains (self->trace->allocations[found].range, address) ? found
                                                                                                  : TDM_NONE;
}

static uint32_t
add_allocation (Replay *self, TdmRange range, TdmHeap heap)
{
  uint32_t number = self->trace->n_allocations++;

  self->trace->allocations[number] = (TdmAllocation){
    .life = { self->now, TDM_NEVER },
    .range = range,
    .created_event = self->event,
    .freed_event = TDM_NONE,
    .unspecified_from = TDM_NEVER,
    .heap = heap == TDM_HEAP_INVISIBLE && self->invisible_is_local ? TDM_HEAP_LOCAL : heap,
  };
  self->total_bytes += range.size;
  self->out_of_memory |= !tdm_ordered_map_set (&self->allocations, range.base, number);
  return number;
}

static void
end_allocation (Replay *self, uint32_t number)
{
  TdmAllocation *allocation = &self->trace->allocations[number];

  if (allocation->life.to != TDM_NEVER)
    return;
  allocation->life.to = self->now;
  allocation->freed_event = self->event;
  tdm_ordered_map_remove (&self->allocations, allocation->range.base);
}

static TdmSubject
apply_allocate (Replay *self)
{
  const uint8_t *token = self->token;
  uint32_t version = g_array_index (self->trace->container.streams, TdmStream, self->lane->stream).version;
  TdmRange range = { tdm_field_get (token, TDM_ALLOCATE_ADDRESS),
                     (tdm_field_get (token, TDM_ALLOCATE_PAGES_LESS_ONE) + 1) * TDM_PAGE_BYTES };
  TdmHeap heap = MIN (tdm_field_get (token, TDM_ALLOCATE_HEAP), TDM_HEAP_HOST);
  uint32_t number = find_allocation (self, range.base);

  if (number != TDM_NONE)
    {
      notice (self, TDM_NOTICE_ALLOCATION_OVERLAPS);
      return allocation_subject (number);
    }
  if (version >= TDM_VERSION_1_6 && tdm_field_get (token, TDM_ALLOCATE_N_PREFERENCES) == 0)
    heap = TDM_HEAP_UNSPECIFIED;
  number = add_allocation (self, range, heap);
  self->trace->allocations[number].external =
      version >= TDM_VERSION_1_8 && tdm_field_get (token, TDM_ALLOCATE_EXTERNAL);
  return allocation_subject (number);
}

static TdmSubject
apply_free (Replay *self)
{
  uint32_t number = find_allocation (self, tdm_field_get (self->token, TDM_FREE_ADDRESS));

  if (number == TDM_NONE)
    notice (self, TDM_NOTICE_FREE_OF_NOTHING);
  else
    end_allocation (self, number);
  return allocation_subject (number);
}

/* A CPU map or a residency change. */
static TdmSubject
apply_allocation_flag (Replay *self, TdmRevisions *revisions, TdmField address, bool value)
{
  uint32_t number = find_allocation (self, tdm_field_get (self->token, address));

  if (number == TDM_NONE)
    notice (self, TDM_NOTICE_UNKNOWN_ADDRESS);
  else
    revise (self, revisions, number, self->ticks, value);
  return allocation_subject (number);
}

static inline void
end_resource (Replay *self, uint32_t number)
{
  TdmResource *resource = &self->trace->resources[number];

  resource->life.to = self->now;
  /* Reading the record is a cache miss, which most traces can do without. */
  if (self->load->n_shareable_images > 0 && resource->owns_allocation)
    end_allocation (self, self->trace->bindings[resource->binding].allocation);
}

static TdmSubject
apply_create (Replay *self)
{
  TdmTrace *trace = self->trace;
  uint32_t number = trace->n_resources++;
  uint32_t previous = TDM_NONE;

  trace->resources[number] = (TdmResource){
    .life = { self->now, TDM_NEVER },
    .token = self->token - trace->container.tokens,
    .type = tdm_field_get (self->token, TDM_CREATE_TYPE),
    .usage = tdm_usage_of_create (self->token),
    .narrow = self->lane->narrow,
    .binding = TDM_NONE,
    .name = TDM_NONE,
  };
  self->out_of_memory |=
      !tdm_id_map_set (&self->resources, tdm_field_get (self->token, TDM_CREATE_ID), number, &previous);
  if (previous != TDM_NONE)
    {
      notice (self, TDM_NOTICE_ID_REUSED);
      end_resource (self, previous);
    }
  return number;
}

static TdmSubject
apply_destroy (Replay *self)
{
  uint32_t number = tdm_id_map_take (&self->resources, tdm_field_get (self->token, TDM_DESTROY_ID));

  if (number == TDM_NONE)
    notice (self, TDM_NOTICE_UNKNOWN_RESOURCE);
  else
    end_resource (self, number);
  return number;
}

static uint32_t
find_resource (Replay *self, TdmField id)
{
  uint32_t number = tdm_id_map_get (&self->resources, tdm_field_get (self->token, id));

  if (number == TDM_NONE)
    notice (self, TDM_NOTICE_UNKNOWN_RESOURCE);
  return number;
}

/* Starts @binding now, in place of its resource's last one. */
static void
add_binding (Replay *self, TdmBinding binding)
{
  TdmTrace *trace = self->trace;
  TdmResource *resource = &trace->resources[binding.resource];

  if (resource->binding != TDM_NONE)
    {
      TdmSpan *last = &trace->bindings[resource->binding].life;

      if (!resource->rebound)
        revise (self, &trace->resource_bindings, binding.resource, trace->instants[last->from],
                resource->binding);
      revise (self, &trace->resource_bindings, binding.resource, self->ticks, trace->n_bindings);
      last->to = self->now;
      resource->rebound = true;
    }
  binding.life = (TdmSpan){ self->now, TDM_NEVER };
  resource->binding = trace->n_bindings++;
  resource->placed |= binding.allocation != TDM_NONE;
  trace->bindings[resource->binding] = binding;
  self->total_bytes += binding.size;
}

/* The allocation that a bind lands in, or TDM_NONE. */
static uint32_t
place (Replay *self, uint32_t number, TdmRange range)
{
  TdmTrace *trace = self->trace;
  TdmResource *resource = &trace->resources[number];
  const uint8_t *description = tdm_trace_get_create_token (trace, number) + TDM_CREATE_BYTES;
  uint64_t image_flags =
      resource->type == TDM_RESOURCE_IMAGE ? tdm_field_get (description, TDM_IMAGE_CREATE_FLAGS) : 0;
  uint32_t found = find_allocation (self, range.base);

  if (found == TDM_NONE && (image_flags & TDM_IMAGE_IS_SHAREABLE) && range.base != 0 && range.size != 0)
    {
      found =
          add_allocation (self, (TdmRange){ range.base, (range.size + TDM_PAGE_BYTES - 1) & -TDM_PAGE_BYTES },
                          TDM_HEAP_LOCAL);
      trace->allocations[found].for_shared_image = resource->owns_allocation = true;
    }
  if (found == TDM_NONE)
    {
      notice (self, TDM_NOTICE_BIND_OUTSIDE);
      return TDM_NONE;
    }

  TdmAllocation *allocation = &trace->allocations[found];
  if (tdm_range_end (range) > tdm_range_end (allocation->range))
    notice (self, TDM_NOTICE_BIND_PAST_END);
  if (image_flags & TDM_IMAGE_IS_SPARSE)
    allocation->unspecified_from = MIN (allocation->unspecified_from, self->now);
  return found;
}

static TdmSubject
apply_bind (Replay *self)
{
  uint32_t number = find_resource (self, TDM_BIND_ID);

  if (number == TDM_NONE)
    return TDM_NONE;

  const TdmResource *resource = &self->trace->resources[number];
  TdmRange range = { tdm_field_get (self->token, TDM_BIND_ADDRESS),
                     tdm_field_get (self->token, TDM_BIND_SIZE) };
  if (!resource->placed || resource->type == TDM_RESOURCE_BUFFER || resource->type == TDM_RESOURCE_HEAP
      || resource->type == TDM_RESOURCE_COMMAND_ALLOCATOR)
    add_binding (self, (TdmBinding){ .address = range.base,
                                     .size = range.size,
                                     .usage = resource->usage,
                                     .resource = number,
                                     .allocation = place (self, number, range) });
  return number;
}

static TdmSubject
apply_update (Replay *self)
{
  uint32_t number = find_resource (self, TDM_UPDATE_ID);
  uint32_t flags = tdm_field_get (self->token, TDM_UPDATE_AFTER);

  if (number == TDM_NONE || self->trace->resources[number].type != TDM_RESOURCE_BUFFER)
    return number;

  TdmResource *resource = &self->trace->resources[number];
  revise (self, &self->trace->buffer_usage_flags, number, self->ticks, flags);
  resource->updated = true;
  if (resource->usage == tdm_usage_of_buffer (flags))
    return number;

  /* The record follows the updates for now; restore_first_usages() puts it back. */
  resource->usage = tdm_usage_of_buffer (flags);
  if (resource->binding != TDM_NONE)
    {
      TdmBinding binding = self->trace->bindings[resource->binding];

      binding.usage = resource->usage;
      binding.continued = true;
      add_binding (self, binding);
    }
  return number;
}

static void
restore_first_usages (TdmTrace *trace)
{
  const TdmRevision *updates = trace->buffer_usage_flags.items;

  for (size_t i = 0; i < trace->buffer_usage_flags.length; i++)
    trace->resources[updates[i].object].usage =
        tdm_usage_of_create (tdm_trace_get_create_token (trace, updates[i].object));
}

static TdmSubject
apply_pages (Replay *self)
{
  if (tdm_field_get (self->token, TDM_PAGES_KIND) == TDM_PAGES_UPDATE)
    self->out_of_memory |=
        !tdm_page_table_update (&self->mappings, self->trace, self->token, self->event, self->now);
  return allocation_subject (
      find_allocation (self, tdm_field_get (self->token, TDM_PAGES_VIRTUAL) * TDM_PAGE_BYTES));
}

static void
add_recorded_snapshot (Replay *self, const TdmUserdata *userdata)
{
  if (self->trace->recorded_snapshots->len == TDM_MAX_READ_SNAPSHOTS)
    return;

  TdmSnapshot snapshot = { tdm_text_from_bytes (userdata->text,
                                                MIN (userdata->text_length, MAX_RECORDED_NAME_BYTES)),
                           self->trace->start_ticks + self->ticks, self->ticks, true };
  g_array_append_val (self->trace->recorded_snapshots, snapshot);
}

static void
apply_userdata (Replay *self)
{
  TdmUserdata userdata;

  if (!tdm_userdata_decode (self->token, &userdata))
    notice (self, TDM_NOTICE_MALFORMED_USERDATA);
  else if (userdata.kind == TDM_USERDATA_SNAPSHOT)
    add_recorded_snapshot (self, &userdata);
  else if (userdata.kind == TDM_USERDATA_NAME
           || (userdata.kind >= TDM_USERDATA_CORRELATION && userdata.kind <= TDM_USERDATA_LATE_IMPLICIT))
    {
      TdmVector *labels = &self->load->labels;

      ((TdmLabelEvent *) labels->items)[labels->length++] =
          (TdmLabelEvent){ self->token, self->ticks - MIN (self->ticks, userdata.lag), self->event,
                           self->trace->n_resources };
      self->load->has_marks |=
          userdata.kind == TDM_USERDATA_IMPLICIT || userdata.kind == TDM_USERDATA_LATE_IMPLICIT;
    }
}

static void
apply_misc (Replay *self)
{
  TdmMiscKind kind = tdm_field_get (self->token, TDM_MISC_KIND);

  if (kind > TDM_MISC_PRESENT)
    return;

  TdmBeat *beat =
      tdm_vector_push (kind == TDM_MISC_PRESENT ? &self->trace->presents : &self->trace->submits, TdmBeat);
  if (beat != NULL)
    *beat = (TdmBeat){ self->now, self->event };
  self->out_of_memory |= beat == NULL;
}

static inline TdmSubject
apply_event (Replay *self)
{
  switch (tdm_token_type (self->token))
    {
    case TDM_TOKEN_RESOURCE_CREATE:
      return apply_create (self);
    case TDM_TOKEN_RESOURCE_BIND:
      return apply_bind (self);
    case TDM_TOKEN_RESOURCE_DESTROY:
      return apply_destroy (self);
    case TDM_TOKEN_RESOURCE_UPDATE:
      return apply_update (self);
    case TDM_TOKEN_VIRTUAL_ALLOCATE:
      return apply_allocate (self);
    case TDM_TOKEN_VIRTUAL_FREE:
      return apply_free (self);
    case TDM_TOKEN_PAGE_TABLE_UPDATE:
      return apply_pages (self);
    case TDM_TOKEN_CPU_MAP:
      return apply_allocation_flag (self, &self->trace->cpu_mapped, TDM_MAP_ADDRESS,
                                    !tdm_field_get (self->token, TDM_MAP_UNMAP));
    case TDM_TOKEN_RESOURCE_REFERENCE:
      return apply_allocation_flag (self, &self->trace->evicted, TDM_REFERENCE_ADDRESS,
                                    tdm_field_get (self->token, TDM_REFERENCE_EVICT));
    case TDM_TOKEN_USERDATA:
      apply_userdata (self);
      return TDM_NONE;
    case TDM_TOKEN_MISC:
      apply_misc (self);
      return TDM_NONE;
    default:
      return TDM_NONE;
    }
}

/* The scan's counts bound every array, so nothing grows or moves during the replay. */
static bool
allocate_records (TdmLoad *load)
{
  TdmTrace *trace = load->trace;
  const uint64_t *counts = load->n_tokens;
  size_t n_streams = trace->container.streams->len;

  trace->bookmark_step = EVENTS_PER_BOOKMARK_LANE * MAX (n_streams, 4);
  trace->bookmarks = tdm_try_new (TdmLane, (trace->n_events / trace->bookmark_step + 1) * n_streams);
  trace->instants = tdm_try_new (uint64_t, (size_t) trace->n_events + 1);
  trace->subjects = tdm_try_new (TdmSubject, trace->n_events);
  trace->allocations =
      tdm_try_new (TdmAllocation, counts[TDM_TOKEN_VIRTUAL_ALLOCATE] + load->n_shareable_images);
  trace->resources = tdm_try_new (TdmResource, counts[TDM_TOKEN_RESOURCE_CREATE]);
  trace->bindings =
      tdm_try_new (TdmBinding, counts[TDM_TOKEN_RESOURCE_BIND] + counts[TDM_TOKEN_RESOURCE_UPDATE]);
  trace->mappings = tdm_try_new (TdmMapping, counts[TDM_TOKEN_PAGE_TABLE_UPDATE] * TDM_MAPPINGS_PER_UPDATE);
  trace->n_instants = 1;
  return trace->bookmarks != NULL && trace->instants != NULL && trace->subjects != NULL
         && trace->allocations != NULL && trace->resources != NULL && trace->bindings != NULL
         && trace->mappings != NULL
         && tdm_vector_reserve (&load->labels, counts[TDM_TOKEN_USERDATA], sizeof (TdmLabelEvent));
}

/* Applies the events up to the next bookmark. */
static void
replay_step (Replay *self, TdmMerge *merge)
{
  TdmTrace *trace = self->trace;
  uint32_t end = MIN (self->event + trace->bookmark_step, trace->n_events);
  size_t bookmark = self->event / trace->bookmark_step;

  memcpy (trace->bookmarks + bookmark * trace->container.streams->len, merge->lanes,
          merge->n_lanes * sizeof (TdmLane));
  for (; self->event < end && !self->out_of_memory; self->event++)
    {
      uint64_t ticks = self->lane->latest * TDM_TICKS_PER_UNIT - trace->start_ticks;

      self->now += ticks != self->ticks;
      self->ticks = trace->instants[self->now] = ticks;
      self->token = self->lane->token;
      trace->subjects[self->event] = apply_event (self);
      tdm_merge_advance (merge);
    }
  trace->n_instants = self->now + 1;
}

static bool
replay_all (Replay *self, TdmMerge *merge)
{
  for (uint32_t checked = 0; self->event < self->trace->n_events;)
    {
      replay_step (self, merge);
      if (self->out_of_memory)
        return tdm_fail_no_memory (self->load->error);
      if (self->total_bytes > TDM_MAX_TOTAL_BYTES)
        return tdm_fail (self->load->error, TDM_ERROR_LIMIT,
                         _ ("Its allocations and binds add up to more than %s"),
                         tdm_format_size (&(TdmUnits){ 0 }, TDM_MAX_TOTAL_BYTES).text);
      if (self->event - checked < EVENTS_BETWEEN_CHECKS)
        continue;
      checked = self->event;
      if (!tdm_load_continue (self->load, 0.15 + 0.4 * checked / self->trace->n_events))
        return false;
    }
  return true;
}

bool
tdm_load_replay (TdmLoad *self)
{
  TdmTrace *trace = self->trace;
  g_autofree TdmLane *lanes = g_new0 (TdmLane, trace->container.streams->len);
  TdmMerge merge = { lanes };
  Replay replay = { .load = self,
                    .trace = trace,
                    .lane = lanes,
                    .invisible_is_local = tdm_system_is_invisible_local (&trace->container.system) };

  if (!allocate_records (self))
    return tdm_fail_no_memory (self->error);
  tdm_merge_start (&merge, &trace->container);

  bool replayed = replay_all (&replay, &merge);
  restore_first_usages (trace);
  tdm_id_map_clear (&replay.resources);
  tdm_ordered_map_clear (&replay.allocations);
  tdm_ordered_map_clear (&replay.mappings);
  return replayed;
}
