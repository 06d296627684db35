/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "load/tdm-load.h"
#include "load/tdm-page-table.h"
#include "tdm-limits.h"
#include "tdm-parallel.h"
#include "tdm-snapshots.h"

#define PREFETCH_DISTANCE 24
/* A bookmark holds every stream, so with many they lie further apart. */
#define LEAST_BOOKMARK_STEP 256
#define EVENTS_PER_BOOKMARK_LANE 4

typedef struct
{
  TdmLoad *load;
  TdmTrace *trace;
  TdmOrderedMap allocations; /* the live ones, by address */
  bool invisible_is_local;
  uint64_t total_bytes;
  bool out_of_memory;

  /* The current event. */
  const uint8_t *token;
  uint32_t version;  /* of its stream */
  uint32_t resource; /* that had its driver id, or TDM_NONE */
  uint32_t event;
  TdmInstant now;
  uint64_t ticks;
} Replay;

/* While one batch is applied to the records and to the page table, the next one is filled. */
typedef enum
{
  JOB_RECORDS,
  JOB_SEQUENCE,
  JOB_PAGE_TABLE,
  N_JOBS
} Job;

typedef struct
{
  const uint8_t *tokens;
  TdmBatch *current;
  TdmBatch *next;
  bool succeeded[N_JOBS];
  TDM_OWN_CACHE_LINE Replay replay;
  TDM_OWN_CACHE_LINE TdmSequence sequence;
  TDM_OWN_CACHE_LINE TdmPageTable page_table;
} Pipeline;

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
find_allocation (Replay *self, uint64_t address)
{
  uint32_t found = tdm_ordered_map_seek (&self->allocations, address);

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
  TdmRange range = { tdm_field_get (token, TDM_ALLOCATE_ADDRESS),
                     (tdm_field_get (token, TDM_ALLOCATE_PAGES_LESS_ONE) + 1) * TDM_PAGE_BYTES };
  TdmHeap heap = MIN (tdm_field_get (token, TDM_ALLOCATE_HEAP), TDM_HEAP_HOST);
  uint32_t number = find_allocation (self, range.base);

  if (number != TDM_NONE)
    {
      notice (self, TDM_NOTICE_ALLOCATION_OVERLAPS);
      return allocation_subject (number);
    }
  if (self->version >= TDM_VERSION_1_6 && tdm_field_get (token, TDM_ALLOCATE_N_PREFERENCES) == 0)
    heap = TDM_HEAP_UNSPECIFIED;
  number = add_allocation (self, range, heap);
  self->trace->allocations[number].external =
      self->version >= TDM_VERSION_1_8 && tdm_field_get (token, TDM_ALLOCATE_EXTERNAL);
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

  trace->resources[number] = (TdmResource){
    .life = { self->now, TDM_NEVER },
    .token = self->token - trace->container.tokens,
    .type = tdm_field_get (self->token, TDM_CREATE_TYPE),
    .usage = tdm_usage_of_create (self->token),
    .narrow = self->version < TDM_VERSION_1_6,
    .binding = TDM_NONE,
    .name = TDM_NONE,
  };
  if (self->resource != TDM_NONE)
    {
      notice (self, TDM_NOTICE_ID_REUSED);
      end_resource (self, self->resource);
    }
  return number;
}

static uint32_t
find_resource (Replay *self)
{
  if (self->resource == TDM_NONE)
    notice (self, TDM_NOTICE_UNKNOWN_RESOURCE);
  return self->resource;
}

static TdmSubject
apply_destroy (Replay *self)
{
  uint32_t number = find_resource (self);

  if (number != TDM_NONE)
    end_resource (self, number);
  return number;
}

/* Starts a binding now, in place of the resource's last one. */
static inline TdmBinding *
add_binding (Replay *self, uint32_t number, TdmRange range, uint32_t allocation)
{
  TdmTrace *trace = self->trace;
  TdmResource *resource = &trace->resources[number];
  TdmBinding *binding = &trace->bindings[trace->n_bindings];

  if (resource->binding != TDM_NONE)
    {
      TdmSpan *last = &trace->bindings[resource->binding].life;

      if (!resource->rebound)
        revise (self, &trace->resource_bindings, number, trace->instants[last->from], resource->binding);
      revise (self, &trace->resource_bindings, number, self->ticks, trace->n_bindings);
      last->to = self->now;
      resource->rebound = true;
    }
  *binding = (TdmBinding){ .life = { self->now, TDM_NEVER },
                           .address = range.base,
                           .usage = resource->usage,
                           .size = range.size,
                           .resource = number,
                           .allocation = allocation };
  resource->binding = trace->n_bindings++;
  resource->placed |= allocation != TDM_NONE;
  self->total_bytes += range.size;
  return binding;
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
      bool is_sparse = (image_flags & TDM_IMAGE_IS_SPARSE)
                       || (resource->type == TDM_RESOURCE_BUFFER
                           && (tdm_field_get (description, TDM_BUFFER_CREATE_FLAGS) & TDM_BUFFER_IS_SPARSE));

      /* A sparse resource's addresses need no allocation. */
      if (!is_sparse)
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
  uint32_t number = find_resource (self);

  if (number == TDM_NONE)
    return TDM_NONE;

  const TdmResource *resource = &self->trace->resources[number];
  TdmRange range = { tdm_field_get (self->token, TDM_BIND_ADDRESS),
                     tdm_field_get (self->token, TDM_BIND_SIZE) };
  if (!resource->placed || resource->type == TDM_RESOURCE_BUFFER || resource->type == TDM_RESOURCE_HEAP
      || resource->type == TDM_RESOURCE_COMMAND_ALLOCATOR)
    add_binding (self, number, range, place (self, number, range));
  else if ((resource->type == TDM_RESOURCE_PIPELINE || resource->type == TDM_RESOURCE_IMAGE) && range.size > 0
           && !tdm_range_contains (tdm_binding_get_range (&self->trace->bindings[resource->binding]),
                                   range.base))
    notice (self, TDM_NOTICE_FURTHER_BIND);
  return number;
}

static TdmSubject
apply_update (Replay *self)
{
  uint32_t number = find_resource (self);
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
      const TdmBinding *last = &self->trace->bindings[resource->binding];

      add_binding (self, number, tdm_binding_get_range (last), last->allocation)->continued = true;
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
  self->total_bytes += tdm_token_pages_bytes (self->token);
  return allocation_subject (
      find_allocation (self, tdm_field_get (self->token, TDM_PAGES_VIRTUAL) * TDM_PAGE_BYTES));
}

static void
add_recorded_snapshot (Replay *self, const TdmUserdata *userdata)
{
  self->out_of_memory |= !tdm_snapshots_can_grow (self->trace->recorded_snapshots);
  if (self->trace->recorded_snapshots->len == TDM_MAX_READ_SNAPSHOTS)
    return;

  TdmSnapshot snapshot = { tdm_text_from_bytes (userdata->text,
                                                MIN (userdata->text_length, TDM_MAX_SNAPSHOT_NAME_BYTES)),
                           self->trace->start_ticks + self->ticks, self->ticks, true };
  g_array_append_val (self->trace->recorded_snapshots, snapshot);
}

static void
add_failure (Replay *self)
{
  TdmFailure *failure = tdm_vector_push (&self->trace->failures.vector, TdmFailure);

  if (failure != NULL)
    *failure = (TdmFailure){ self->ticks, tdm_field_get (self->token, TDM_FAILURE_SIZE),
                             tdm_field_get (self->token, TDM_FAILURE_HEAP) };
  self->out_of_memory |= failure == NULL;
  notice (self, TDM_NOTICE_FAILED_ALLOCATION);
}

/* Returns the resource that a label is likely about; tdm_load_resolve_labels() has the last word. */
static TdmSubject
apply_userdata (Replay *self)
{
  TdmUserdata userdata;

  if (!tdm_userdata_decode (self->token, &userdata))
    notice (self, TDM_NOTICE_MALFORMED_USERDATA);
  else if (userdata.kind == TDM_USERDATA_SNAPSHOT)
    add_recorded_snapshot (self, &userdata);
  else if (tdm_token_get_event_type (self->token) == TDM_EVENT_FAILED_ALLOCATION)
    add_failure (self);
  else if (userdata.kind == TDM_USERDATA_NAME
           || (userdata.kind >= TDM_USERDATA_CORRELATION && userdata.kind <= TDM_USERDATA_LATE_IMPLICIT))
    {
      TdmVector *labels = &self->load->labels;

      ((TdmLabelEvent *) labels->items)[labels->length++] =
          (TdmLabelEvent){ self->token, self->ticks - MIN (self->ticks, userdata.lag), self->event,
                           self->trace->n_resources };
      self->load->has_correlations |= userdata.kind == TDM_USERDATA_CORRELATION;
      self->load->has_marks |=
          userdata.kind == TDM_USERDATA_IMPLICIT || userdata.kind == TDM_USERDATA_LATE_IMPLICIT;
      return userdata.lag == 0 ? self->resource : TDM_NONE;
    }
  return TDM_NONE;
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
apply_event (Replay *self, TdmTokenType type)
{
  switch (type)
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
      return apply_userdata (self);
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

  /* Each would be granted alone, since none is in use before the last is made. */
  if (!tdm_memory_has_room (trace->n_events * sizeof (TdmSubject)
                            + counts[TDM_TOKEN_VIRTUAL_ALLOCATE] * sizeof (TdmAllocation)
                            + counts[TDM_TOKEN_RESOURCE_CREATE] * sizeof (TdmResource)
                            + counts[TDM_TOKEN_RESOURCE_BIND] * sizeof (TdmBinding)
                            + counts[TDM_TOKEN_PAGE_TABLE_UPDATE] * sizeof (TdmMapping)
                            + MIN (counts[TDM_TOKEN_TIME_DELTA], trace->n_events) * sizeof *trace->instants))
    return false;
  trace->bookmark_step = MAX (EVENTS_PER_BOOKMARK_LANE * n_streams, LEAST_BOOKMARK_STEP);
  trace->bookmarks = tdm_try_new (TdmLane, (trace->n_events / trace->bookmark_step + 1) * n_streams);
  trace->instants = tdm_try_new (uint64_t, (size_t) trace->n_events + 1);
  trace->subjects = tdm_try_new (TdmSubject, trace->n_events);
  trace->allocations =
      tdm_try_new (TdmAllocation, counts[TDM_TOKEN_VIRTUAL_ALLOCATE] + load->n_shareable_images);
  trace->resources = tdm_try_new (TdmResource, counts[TDM_TOKEN_RESOURCE_CREATE]);
  trace->bindings =
      tdm_try_new (TdmBinding, counts[TDM_TOKEN_RESOURCE_BIND] + counts[TDM_TOKEN_RESOURCE_UPDATE]);
  trace->mappings = tdm_try_new (TdmMapping, counts[TDM_TOKEN_PAGE_TABLE_UPDATE] * TDM_MAPPINGS_PER_UPDATE);
  return trace->bookmarks != NULL && trace->instants != NULL && trace->subjects != NULL
         && trace->allocations != NULL && trace->resources != NULL && trace->bindings != NULL
         && trace->mappings != NULL
         && tdm_vector_reserve (&load->labels, counts[TDM_TOKEN_USERDATA], sizeof (TdmLabelEvent));
}

static bool
apply_batch (Replay *self, const TdmBatch *batch)
{
  TdmTrace *trace = self->trace;
  const TdmStream *streams = (const TdmStream *) trace->container.streams->data;

  for (uint32_t i = 0; i < batch->length && !self->out_of_memory; i++)
    {
      const TdmBatchEvent *event = &batch->events[i];
      const TdmBatchEvent *ahead = &batch->events[MIN (i + PREFETCH_DISTANCE, batch->length - 1)];

      __builtin_prefetch (trace->container.tokens + ahead->token);
      __builtin_prefetch (&trace->resources[MIN (ahead->resource, trace->n_resources)]);
      self->token = trace->container.tokens + event->token;
      self->version = streams[event->stream].version;
      self->resource = event->resource;
      self->event = batch->first + i;
      self->now = event->instant;
      self->ticks = trace->instants[event->instant];
      trace->subjects[self->event] = apply_event (self, event->type);
    }
  return !self->out_of_memory;
}

static void
run_job (size_t job, void *data)
{
  Pipeline *self = data;

  if (job == JOB_RECORDS)
    self->succeeded[job] = apply_batch (&self->replay, self->current);
  else if (job == JOB_SEQUENCE)
    self->succeeded[job] = tdm_sequence_fill (&self->sequence, self->next);
  else
    self->succeeded[job] = tdm_page_table_apply (&self->page_table, self->tokens, self->current);
}

static bool
run_pipeline (Pipeline *self, const TdmLoad *load)
{
  if (!tdm_sequence_fill (&self->sequence, self->current))
    return tdm_fail_no_memory (load->error);
  while (self->current->length > 0)
    {
      TdmBatch *applied = self->current;

      tdm_parallel_run (N_JOBS, run_job, self);
      if (!self->succeeded[JOB_RECORDS] || !self->succeeded[JOB_SEQUENCE] || !self->succeeded[JOB_PAGE_TABLE])
        return tdm_fail_no_memory (load->error);
      if (self->replay.total_bytes > TDM_MAX_TOTAL_BYTES)
        return tdm_fail (load->error, TDM_ERROR_LIMIT,
                         _ ("Its allocations, binds and page updates add up to more than %s"),
                         tdm_format_size (&(TdmUnits){ 0 }, TDM_MAX_TOTAL_BYTES).text);
      if (!tdm_load_continue (load, 0.15 + 0.4 * applied->first / load->trace->n_events))
        return false;
      self->current = self->next;
      self->next = applied;
    }
  return true;
}

bool
tdm_load_replay (TdmLoad *self)
{
  TdmTrace *trace = self->trace;
  g_autofree TdmBatch *batches = tdm_try_new (TdmBatch, 2);

  if (batches == NULL || !allocate_records (self))
    return tdm_fail_no_memory (self->error);

  Pipeline pipeline = {
    .tokens = trace->container.tokens,
    .current = &batches[0],
    .next = &batches[1],
    .replay = { self, trace, .invisible_is_local = tdm_system_is_invisible_local (&trace->container.system) },
    .page_table = { trace->mappings },
  };
  tdm_sequence_init (&pipeline.sequence, trace);

  bool replayed = run_pipeline (&pipeline, self);
  trace->n_instants = pipeline.sequence.now + 1;
  trace->n_mappings = pipeline.page_table.n_mappings;
  restore_first_usages (trace);
  tdm_sequence_clear (&pipeline.sequence);
  tdm_page_table_clear (&pipeline.page_table);
  tdm_ordered_map_clear (&pipeline.replay.allocations);
  return replayed;
}
