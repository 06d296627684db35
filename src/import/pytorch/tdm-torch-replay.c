/* SPDX-License-Identifier: MIT */

#include "tdm-torch-replay.h"

#include <glib/gi18n.h>

#include "build/tdm-plain-events.h"
#include "tdm-error.h"
#include "tdm-limits.h"
#include "tdm-torch-labels.h"
#include "tdm-torch-rewind.h"
#include "tdm-torch-training.h"

typedef struct
{
  TdmBuilder *builder;
  TdmTorchHistory history;
  TdmTorchMemory memory;
  TdmTorchStacks stacks;
  TdmTorchTraining training;
  TdmTorchTensor next_tensor; /* what has happened since the last one */
  GArray *step_times;         /* uint64_t microseconds at which annotations end a step */
  guint n_passed_times;
  GArray *step_ends; /* TdmQueueEvent, for those times */
  bool is_flushing;
  uint32_t description;
  uint64_t ticks;
} Reader;

static void
reader_clear (Reader *self)
{
  tdm_torch_memory_clear (&self->memory);
  tdm_torch_stacks_clear (&self->stacks);
  g_free (self->training.tensors);
  g_clear_pointer (&self->step_times, g_array_unref);
  g_clear_pointer (&self->step_ends, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static void
begin_event (Reader *self, TdmEventType type)
{
  tdm_plain_events_begin (self->builder, self->ticks, type);
}

static void
name_tensor (Reader *self, uint32_t resource, uint32_t name)
{
  const char *text = tdm_torch_file_get_text (self->history.file, name);

  if (name != TDM_NONE)
    tdm_builder_name (self->builder, resource, self->ticks, text, strlen (text));
}

static void
create_tensor (Reader *self, TdmTorchRegion *tensor)
{
  TdmTorchTensor facts = self->next_tensor;

  tensor->resource = tdm_builder_create (self->builder, self->description);
  tdm_builder_bind (self->builder, tensor->resource, tensor->range);
  name_tensor (self, tensor->resource, tensor->name);
  self->builder->trace->stacks.of_resources[tensor->resource] =
      tdm_torch_stacks_use (&self->stacks, tensor->stack);

  facts.stack = tensor->stack;
  /* An earlier tensor can lack a stack in any phase. */
  if (tensor->stack != TDM_NONE || self->memory.builder != NULL)
    facts.phase = tdm_torch_stacks_get (&self->stacks, tensor->stack)->phase;
  facts.follows_script |= facts.phase == TDM_TORCH_PHASE_SCRIPT;
  self->training.tensors[tensor->resource] = facts;
  self->next_tensor = (TdmTorchTensor){ 0 };
}

static void
destroy_tensor (Reader *self, const TdmTorchRegion *tensor, uint32_t stack)
{
  const TdmTorchStackFacts *freed = tdm_torch_stacks_get (&self->stacks, stack);
  bool is_own_stack = stack != tensor->stack;

  tdm_builder_destroy (self->builder, tensor->resource);
  self->training.tensors[tensor->resource].freed_in = freed->phase;
  self->training.frees_have_stacks |=
      is_own_stack && tensor->stack != TDM_NONE && (freed->traits & TDM_TORCH_IN_PYTHON);
  self->next_tensor.follows_free = true;
  self->next_tensor.follows_script |=
      is_own_stack && tensor->stack != TDM_NONE && freed->phase == TDM_TORCH_PHASE_SCRIPT;
}

static void
begin_wait (Reader *self, const TdmTorchRegion *tensor)
{
  self->memory.out_of_memory |=
      !tdm_revisions_add (&self->builder->trace->cache.waiting, tensor->resource, self->ticks, true);
}

/* Nearly every free is completed by the very next event. */
static void
play_free_request (Reader *self, const TdmTorchEvent *event, size_t place)
{
  const TdmTorchEvent *next =
      place + 1 < self->history.refs.length ? tdm_torch_history_get (&self->history, place + 1) : NULL;

  if (next != NULL && next->action == TDM_TORCH_FREE && next->address == event->address)
    return;

  const TdmTorchRegion *tensor = tdm_torch_set_find (&self->memory.tensors, event->address);

  if (tensor != NULL)
    begin_wait (self, tensor);
}

/* Segments that are freed one right after the other are one flush. */
static void
add_to_flush (Reader *self, const TdmTorchEvent *event)
{
  TdmCache *cache = &self->builder->trace->cache;

  self->memory.out_of_memory |= !tdm_vector_reserve (&cache->flushes.vector, 1, sizeof (TdmFlush));
  if (self->memory.out_of_memory)
    return;
  if (!self->is_flushing)
    cache->flushes.items[cache->flushes.length++] = (TdmFlush){
      .ticks = self->ticks,
      .stack = tdm_torch_stacks_use (&self->stacks, event->stack),
      .was_asked_for = (tdm_torch_stacks_get (&self->stacks, event->stack)->traits & TDM_TORCH_IN_FLUSH) != 0,
    };
  cache->flushes.items[cache->flushes.length - 1].size += event->size;
  self->is_flushing = true;
}

/* After a change to the segments, which made the allocations from @first on, if any. */
static void
describe_segments (Reader *self, uint32_t first)
{
  TdmTrace *trace = self->builder->trace;

  for (uint32_t id = first; id < trace->n_allocations && !self->memory.out_of_memory; id++)
    {
      const TdmTorchRegion *segment =
          tdm_torch_set_seek (&self->memory.segments, trace->allocations[id].range.base);

      trace->stacks.of_allocations[id] = tdm_torch_stacks_use (&self->stacks, segment->stack);
      trace->allocations[id].is_private = segment->is_private;
      tdm_builder_name_allocation (self->builder, id,
                                   tdm_torch_file_get_text (self->history.file, segment->name));
    }
}

static void
note (Reader *self, bool applies, TdmNoticeKind kind)
{
  if (!applies)
    return;
  begin_event (self, TDM_EVENT_PROCESS_EVENT);
  tdm_builder_note (self->builder, kind);
}

/* From the highest address down, as the sets are walked. */
static void
play_start (Reader *self)
{
  TdmTorchRegion *region;

  for (uint64_t below = UINT64_MAX;
       below > 0 && (region = tdm_torch_set_seek (&self->memory.segments, below - 1)) != NULL;
       below = region->range.base)
    {
      begin_event (self, TDM_EVENT_VIRTUAL_ALLOCATE);
      tdm_builder_allocate (self->builder, region->range, TDM_HEAP_LOCAL, false);
    }
  describe_segments (self, 0);
  for (uint64_t below = UINT64_MAX;
       below > 0 && (region = tdm_torch_set_seek (&self->memory.tensors, below - 1)) != NULL;
       below = region->range.base)
    {
      begin_event (self, TDM_EVENT_RESOURCE_CREATE);
      create_tensor (self, region);
      if (region->is_waiting)
        begin_wait (self, region);
    }
  self->training.n_earlier = self->builder->trace->n_resources;
  note (self, self->history.file->has_overflowed, TDM_NOTICE_EVENTS_DROPPED);
  note (self, self->history.file->has_host_memory, TDM_NOTICE_HOST_MEMORY_SKIPPED);
  self->memory.builder = self->builder;
}

static bool
play_segment (Reader *self, const TdmTorchEvent *event, TdmTorchRegion segment)
{
  uint32_t first = self->builder->trace->n_allocations;
  bool fits;

  if (event->action == TDM_TORCH_SEGMENT_FREE)
    fits = tdm_torch_memory_take_segment (&self->memory, event->address, &segment);
  else if (event->action == TDM_TORCH_SEGMENT_UNMAP)
    fits = tdm_torch_memory_unmap (&self->memory, segment.range);
  else
    fits = tdm_torch_memory_add_segment (&self->memory, segment, segment.is_expandable);
  if (fits && (event->action == TDM_TORCH_SEGMENT_MAP || event->action == TDM_TORCH_SEGMENT_UNMAP))
    tdm_plain_events_set_part (self->builder, segment.range);
  if (fits && (event->action == TDM_TORCH_SEGMENT_FREE || event->action == TDM_TORCH_SEGMENT_UNMAP))
    add_to_flush (self, event);
  describe_segments (self, first);
  return fits;
}

/* The segment that PyTorch asks the driver for when no cached block serves a request. */
static uint64_t
get_segment_size (uint64_t request)
{
  const uint64_t mebibyte = UINT64_C (1) << 20;
  const uint64_t granule = 2 * mebibyte;

  if (request <= mebibyte)
    return granule;
  if (request < 10 * mebibyte)
    return 20 * mebibyte;
  return (request + granule - 1) / granule * granule;
}

static void
play_refusal (Reader *self, const TdmTorchEvent *event)
{
  TdmTrace *trace = self->builder->trace;
  size_t number = trace->failures.length;

  tdm_builder_fail (self->builder, MIN (event->size, TDM_MAX_TOTAL_BYTES), TDM_HEAP_LOCAL);
  if (number == trace->failures.length)
    return;
  trace->failures.items[number].stack = tdm_torch_stacks_use (&self->stacks, event->stack);
  trace->failures.items[number].needed = get_segment_size (trace->failures.items[number].size);
  trace->failures.items[number].device_free = event->address;
}

/* Returns whether it fits. */
static bool
play (Reader *self, const TdmTorchEvent *event)
{
  TdmTorchRegion region = {
    .range = { .base = event->address, .size = event->size },
    .stack = event->stack,
    .name = event->name,
    .is_expandable = event->action == TDM_TORCH_SEGMENT_MAP,
    .is_private = event->is_private,
  };
  TdmTorchRegion *tensor;
  char name[32];

  switch (event->action)
    {
    case TDM_TORCH_ALLOC:
      self->is_flushing = false;
      if (!tdm_torch_memory_add_tensor (&self->memory, region) || self->memory.out_of_memory)
        return false;
      create_tensor (self, tdm_torch_set_seek (&self->memory.tensors, event->address));
      return true;
    case TDM_TORCH_FREE:
      if (!tdm_torch_memory_take_tensor (&self->memory, event->address, &region))
        return false;
      destroy_tensor (self, &region, event->stack);
      return true;
    case TDM_TORCH_ANNOTATE:
      tensor = tdm_torch_set_seek (&self->memory.tensors, event->address);
      if (tensor == NULL || !tdm_range_contains (tensor->range, event->address))
        return false;
      tdm_builder_set_subject (self->builder, self->builder->event, tensor->resource);
      name_tensor (self, tensor->resource, event->name);
      return true;
    case TDM_TORCH_OOM:
      play_refusal (self, event);
      return true;
    case TDM_TORCH_SNAPSHOT:
      tdm_builder_snapshot (self->builder, name,
                            (size_t) g_snprintf (name, sizeof name, "snapshot %u",
                                                 self->builder->trace->recorded_snapshots->len + 1));
      return true;
    default:
      return play_segment (self, event, region);
    }
}

static bool
check (Reader *self)
{
  GError **error = self->builder->load->error;

  if (self->memory.n_moves > self->memory.most_moves)
    return tdm_fail (error, TDM_ERROR_LIMIT,
                     _ ("Its expandable segments split and merge far more often than it has events"));
  return (!self->memory.out_of_memory && !self->history.file->pickle.out_of_memory)
         || tdm_fail_no_memory (error);
}

/* Ends a step with the latest event, if an annotation did so before that time. */
static void
pass_time (Reader *self, uint64_t microseconds)
{
  guint n_before = self->n_passed_times;

  while (self->n_passed_times < self->step_times->len
         && g_array_index (self->step_times, uint64_t, self->n_passed_times) < microseconds)
    self->n_passed_times++;
  if (self->n_passed_times > n_before && self->builder->trace->n_events > 0)
    g_array_append_vals (self->step_ends,
                         &(TdmQueueEvent){ .instant = self->builder->now, .event = self->builder->event }, 1);
}

static bool
play_all (Reader *self)
{
  static const TdmEventType types[TDM_TORCH_FREE_REQUEST] = {
    [TDM_TORCH_ALLOC] = TDM_EVENT_RESOURCE_CREATE,
    [TDM_TORCH_FREE] = TDM_EVENT_RESOURCE_DESTROY,
    [TDM_TORCH_SEGMENT_ALLOC] = TDM_EVENT_VIRTUAL_ALLOCATE,
    [TDM_TORCH_SEGMENT_FREE] = TDM_EVENT_VIRTUAL_FREE,
    [TDM_TORCH_SEGMENT_MAP] = TDM_EVENT_VIRTUAL_ALLOCATE,
    [TDM_TORCH_SEGMENT_UNMAP] = TDM_EVENT_VIRTUAL_FREE,
    [TDM_TORCH_OOM] = TDM_EVENT_FAILED_ALLOCATION,
    [TDM_TORCH_SNAPSHOT] = TDM_EVENT_USERDATA,
    [TDM_TORCH_ANNOTATE] = TDM_EVENT_USERDATA,
  };

  for (size_t i = 0; i < self->history.refs.length && !self->memory.out_of_memory
                     && !self->builder->out_of_memory && !tdm_load_is_cancelled (self->builder->load, i);
       i++)
    {
      const TdmTorchEvent *event = tdm_torch_history_get (&self->history, i);

      self->ticks =
          MAX (self->ticks + 1,
               event != NULL ? tdm_torch_history_get_ticks (&self->history, event->microseconds) : 0);
      if (event != NULL && event->action == TDM_TORCH_FREE_REQUEST)
        play_free_request (self, event, i);
      if (event == NULL || event->action >= TDM_TORCH_FREE_REQUEST)
        continue;
      pass_time (self, event->microseconds);
      begin_event (self, types[event->action]);
      if (event->misfits || !play (self, event))
        tdm_builder_note (self->builder, TDM_NOTICE_EVENT_MISFITS);
      else if (event->size_differs)
        tdm_builder_note (self->builder, TDM_NOTICE_SIZES_DIFFER);
    }
  self->builder->trace->duration = self->ticks;
  pass_time (self, UINT64_MAX);
  return check (self) && tdm_load_continue (self->builder->load, 0.55);
}

static bool
make_room (Reader *self)
{
  TdmCapacity capacity = { .allocations = self->memory.segments.n_live,
                           .resources = self->memory.tensors.n_live };
  /* Two are for the notices about the whole file. */
  uint64_t n_events = 2 + capacity.allocations + capacity.resources;
  TdmStacks *stacks = &self->builder->trace->stacks;

  for (size_t i = 0; i < self->history.refs.length; i++)
    {
      const TdmTorchEvent *event = tdm_torch_history_get (&self->history, i);

      if (event == NULL)
        continue;
      if (self->history.first_microseconds == 0)
        self->history.first_microseconds = event->microseconds;
      if (event->action < TDM_TORCH_FREE_REQUEST)
        n_events++;
      if (event->action == TDM_TORCH_ALLOC)
        capacity.resources++;
      else if (event->action >= TDM_TORCH_SEGMENT_ALLOC && event->action <= TDM_TORCH_SEGMENT_UNMAP)
        capacity.allocations++;
    }
  if (n_events > TDM_MAX_PICKLE_VALUES)
    return tdm_fail (self->builder->load->error, TDM_ERROR_LIMIT, _ ("It is a pickle of more than %s values"),
                     tdm_format_count (TDM_MAX_PICKLE_VALUES).text);
  /* Going forwards undoes the undoing, and so moves as many tensors again. */
  self->memory.most_moves = 2 * self->memory.n_moves;
  self->memory.n_moves = 0;
  capacity.events = capacity.likely_instants = (uint32_t) n_events;
  capacity.bindings = capacity.resources + self->memory.most_moves;
  stacks->of_resources = tdm_try_new (uint32_t, capacity.resources);
  stacks->of_allocations = tdm_try_new (uint32_t, capacity.allocations);
  self->training.tensors = tdm_try_new (TdmTorchTensor, capacity.resources);
  return ((self->training.tensors != NULL && stacks->of_resources != NULL && stacks->of_allocations != NULL)
          || tdm_fail_no_memory (self->builder->load->error))
         && tdm_builder_reserve (self->builder, capacity)
         && tdm_plain_events_attach (self->builder, capacity.events);
}

static bool
replay (Reader *self)
{
  TdmTrace *trace = self->builder->trace;

  self->memory.most_moves = tdm_token_limit (self->history.refs.length);
  tdm_torch_rewind (&self->history, &self->memory, false);
  if (!check (self) || !make_room (self))
    return false;
  if (!tdm_torch_stacks_init (&self->stacks, self->history.file, &trace->stacks))
    return tdm_fail_no_memory (self->builder->load->error);
  trace->ticks_per_second = self->history.first_microseconds != 0 ? TDM_NANOSECONDS_PER_SECOND : 0;
  self->description = tdm_builder_describe (self->builder, (TdmDescription){ .type = TDM_RESOURCE_BUFFER });
  self->training.trace = trace;
  self->training.stacks = &self->stacks;
  self->step_times = tdm_torch_list_step_ends (&self->history);
  self->step_ends = g_array_new (FALSE, FALSE, sizeof (TdmQueueEvent));
  play_start (self);
  if (!play_all (self) || !tdm_builder_check (self->builder))
    return false;
  return (tdm_torch_add_labels (&self->history, trace) && tdm_torch_find_roles (&self->training)
          && tdm_torch_find_steps (&self->training, self->step_ends)
          && tdm_revisions_seal (&trace->cache.waiting))
         || tdm_fail_no_memory (self->builder->load->error);
}

bool
tdm_torch_replay (TdmTorchHistory history, TdmBuilder *builder, bool *has_overlaps)
{
  g_auto (Reader) reader = { .builder = builder, .history = history };
  bool succeeded = replay (&reader);

  *has_overlaps = reader.memory.has_overlaps;
  return succeeded;
}
