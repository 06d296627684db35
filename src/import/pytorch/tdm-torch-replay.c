/* SPDX-License-Identifier: MIT */

#include "tdm-torch-replay.h"

#include <glib/gi18n.h>

#include "build/tdm-plain-events.h"
#include "tdm-error.h"
#include "tdm-limits.h"
#include "tdm-torch-rewind.h"
#include "tdm-torch-steps.h"

/* Times further apart than this, about nine years, are not of one run. */
#define LONGEST_MICROSECONDS (UINT64_C (1) << 48)
#define MAX_OPEN_LABELS 64

typedef struct
{
  TdmBuilder *builder;
  TdmTorchHistory history;
  TdmTorchMemory memory;
  TdmTorchStacks stacks;
  uint32_t description;
  uint64_t first_microseconds; /* 0 in a file without times */
  uint64_t ticks;
  bool ends_step;
} Reader;

static void
reader_clear (Reader *self)
{
  tdm_torch_memory_clear (&self->memory);
  tdm_torch_stacks_clear (&self->stacks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static uint64_t
to_ticks (const Reader *self, uint64_t microseconds)
{
  uint64_t since = microseconds - self->first_microseconds;

  return self->first_microseconds != 0 && since < LONGEST_MICROSECONDS ? since * 1000 : 0;
}

static void
begin_event (Reader *self, TdmEventType type)
{
  if (self->ends_step && self->builder->trace->n_events > 0)
    tdm_builder_present (self->builder);
  self->ends_step = false;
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
  TdmTorchStackFacts stack = tdm_torch_stacks_get (&self->stacks, tensor->stack);

  tensor->resource = tdm_builder_create (self->builder, self->description);
  tdm_builder_bind (self->builder, tensor->resource, tensor->range);
  name_tensor (self, tensor->resource, tensor->name != TDM_NONE ? tensor->name : stack.site);
  self->builder->trace->stacks.of_resources[tensor->resource] = stack.number;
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

      trace->stacks.of_allocations[id] = tdm_torch_stacks_get (&self->stacks, segment->stack).number;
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
    }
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
  trace->failures.items[number].stack = tdm_torch_stacks_get (&self->stacks, event->stack).number;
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
  };
  TdmTorchRegion *tensor;
  char name[32];

  switch (event->action)
    {
    case TDM_TORCH_ALLOC:
      if (!tdm_torch_memory_add_tensor (&self->memory, region) || self->memory.out_of_memory)
        return false;
      create_tensor (self, tdm_torch_set_seek (&self->memory.tensors, event->address));
      return true;
    case TDM_TORCH_FREE:
      if (!tdm_torch_memory_take_tensor (&self->memory, event->address, &region))
        return false;
      tdm_builder_destroy (self->builder, region.resource);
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

/* A short rest after the last step belongs to that. */
static void
end_last_step (Reader *self)
{
  TdmVector *ends = &self->builder->trace->presents;
  const TdmQueueEvent *steps = ends->items;

  if (ends->length < 2)
    return;
  if ((self->builder->now - steps[ends->length - 1].instant) * UINT64_C (2)
      < steps[ends->length - 1].instant - steps[ends->length - 2].instant)
    ends->length--;
  tdm_builder_present (self->builder);
}

static bool
play_all (Reader *self)
{
  static const TdmEventType types[TDM_TORCH_OTHER] = {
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

      self->ticks = MAX (self->ticks + 1, event != NULL ? to_ticks (self, event->microseconds) : 0);
      self->ends_step |= event != NULL && event->begins_step;
      if (event == NULL || event->action == TDM_TORCH_OTHER)
        continue;
      begin_event (self, types[event->action]);
      if (event->misfits || !play (self, event))
        tdm_builder_note (self->builder, TDM_NOTICE_EVENT_MISFITS);
      else if (event->size_differs)
        tdm_builder_note (self->builder, TDM_NOTICE_SIZES_DIFFER);
    }
  self->builder->trace->duration = self->ticks;
  end_last_step (self);
  return check (self) && tdm_load_continue (self->builder->load, 0.55);
}

/* The annotations that have started and not yet ended, the outermost first. */
typedef struct
{
  const TdmTorchAnnotation *starts[MAX_OPEN_LABELS];
  uint32_t depth;
} OpenLabels;

/* Ends all but the outermost @depth at @ticks. Returns false when out of memory. */
static bool
end_labels (Reader *self, OpenLabels *open, uint32_t depth, uint64_t ticks)
{
  while (open->depth > depth)
    {
      const TdmTorchAnnotation *start = open->starts[--open->depth];
      TdmSlice slice = { .from = to_ticks (self, start->microseconds), .to = MIN (ticks, self->ticks) };

      if (slice.from < slice.to
          && !tdm_tracks_add (&self->builder->trace->tracks, _ ("Labels"), open->depth, slice,
                              tdm_torch_file_get_text (self->history.file, start->name)))
        return false;
    }
  return true;
}

/* An end ends the innermost label of its name, and all that began inside that. */
static bool
add_annotation (Reader *self, OpenLabels *open, const TdmTorchAnnotation *mark)
{
  if (mark->starts)
    {
      if (open->depth < MAX_OPEN_LABELS)
        open->starts[open->depth++] = mark;
      return true;
    }
  for (uint32_t depth = open->depth; depth-- > 0;)
    if (open->starts[depth]->name == mark->name)
      return end_labels (self, open, depth, to_ticks (self, mark->microseconds));
  return true;
}

static bool
add_labels (Reader *self)
{
  const TdmTorchFile *file = self->history.file;
  TdmPickleList list = tdm_pickle_get_list (&file->pickle, file->annotation_list);
  OpenLabels open = { 0 };

  if (self->first_microseconds == 0)
    return true;
  for (size_t i = 0; i < list.length; i++)
    {
      uint32_t number = tdm_pickle_get (list.items[i], TDM_TORCH_ANNOTATION);

      if (number != TDM_NONE && file->annotations.items[number].device == self->history.device
          && !add_annotation (self, &open, &file->annotations.items[number]))
        return tdm_fail_no_memory (self->builder->load->error);
    }
  return end_labels (self, &open, 0, self->ticks) || tdm_fail_no_memory (self->builder->load->error);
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
      if (self->first_microseconds == 0)
        self->first_microseconds = event->microseconds;
      if (event->action != TDM_TORCH_OTHER)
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
  return ((stacks->of_resources != NULL && stacks->of_allocations != NULL)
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
  if (!tdm_torch_stacks_init (&self->stacks, self->history.file, &trace->stacks)
      || !tdm_torch_find_steps (&self->history, &self->stacks))
    return tdm_fail_no_memory (self->builder->load->error);
  trace->ticks_per_second = self->first_microseconds != 0 ? TDM_NANOSECONDS_PER_SECOND : 0;
  self->description = tdm_builder_describe (self->builder, (TdmDescription){ .type = TDM_RESOURCE_BUFFER });
  play_start (self);
  return play_all (self) && add_labels (self);
}

bool
tdm_torch_replay (TdmTorchHistory history, TdmBuilder *builder, bool *has_overlaps)
{
  g_auto (Reader) reader = { .builder = builder, .history = history };
  bool succeeded = replay (&reader);

  *has_overlaps = reader.memory.has_overlaps;
  return succeeded;
}
