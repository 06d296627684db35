/* SPDX-License-Identifier: MIT */

#include "tdm-pytorch.h"

#include <glib/gi18n.h>

#include "build/tdm-load.h"
#include "build/tdm-plain-events.h"
#include "tdm-error.h"
#include "tdm-limits.h"
#include "tdm-torch-rewind.h"
#include "tdm-torch-steps.h"

#define NANOSECONDS 1000000000u
/* Times further apart than this, about nine years, are not of one run. */
#define LONGEST_MICROSECONDS (UINT64_C (1) << 48)
#define MAX_OPEN_LABELS 64

static const char *const nouns[TDM_N_NOUNS] = {
  [TDM_NOUN_RESOURCE] = N_ ("Tensor"),
  [TDM_NOUN_RESOURCES] = N_ ("Tensors"),
  [TDM_NOUN_ALL_RESOURCES] = N_ ("All tensors"),
  [TDM_NOUN_RESOURCE_COUNT] = N_ ("Number of tensors"),
  [TDM_NOUN_BUFFER] = N_ ("Tensor"),
  [TDM_NOUN_LOCAL_HEAP] = N_ ("Reserved"),
  [TDM_NOUN_ALLOCATION] = N_ ("Segment"),
  [TDM_NOUN_ALLOCATIONS] = N_ ("Segments"),
  [TDM_NOUN_ALL_ALLOCATIONS] = N_ ("All segments"),
  [TDM_NOUN_ALLOCATION_AGE] = N_ ("Segment age"),
  [TDM_NOUN_VIRTUAL] = N_ ("Reserved"),
  [TDM_NOUN_VIRTUAL_MEMORY] = N_ ("Reserved memory"),
  [TDM_NOUN_PEAK_VIRTUAL_MEMORY] = N_ ("Peak reserved memory"),
  [TDM_NOUN_BOUND] = N_ ("Allocated"),
  [TDM_NOUN_BOUND_MEMORY] = N_ ("Allocated memory"),
  [TDM_NOUN_BOUND_MEMORY_GROWTH] = N_ ("Growth of allocated memory"),
  [TDM_NOUN_UNBOUND] = N_ ("Unallocated"),
  [TDM_NOUN_COUNTED] = N_ ("Memory"),
  [TDM_NOUN_LARGEST_GAP] = N_ ("Largest free block"),
  [TDM_NOUN_FRAME] = N_ ("Step"),
  [TDM_NOUN_FRAMES] = N_ ("Steps"),
  [TDM_NOUN_CREATE_RESOURCE] = N_ ("Allocate tensor"),
  [TDM_NOUN_DESTROY_RESOURCE] = N_ ("Free tensor"),
  [TDM_NOUN_ALLOCATE] = N_ ("Reserve memory"),
  [TDM_NOUN_FREE] = N_ ("Release memory"),
  [TDM_NOUN_UNNAMED_GROUP] = N_ ("No line of the script"),
};

static const TdmProfile profile = {
  .features = TDM_HAS_TIME | TDM_HAS_CACHING_ALLOCATOR | TDM_HAS_TRAINING_STEPS | TDM_HAS_SITE_NAMES,
  .nouns = nouns,
};

typedef struct
{
  TdmBuilder builder;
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
  tdm_builder_clear (&self->builder);
  tdm_torch_memory_clear (&self->memory);
  tdm_torch_stacks_clear (&self->stacks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static uint64_t
list_devices (TdmTorchFile *file)
{
  TdmPickleList segments = tdm_pickle_get_list (&file->pickle, file->segment_list);
  uint64_t devices = 0;

  for (size_t i = 0; i < segments.length; i++)
    {
      uint32_t number = tdm_pickle_get (segments.items[i], TDM_TORCH_SEGMENT);

      if (number != TDM_NONE && file->segments.items[number].device < TDM_MAX_DEVICES)
        devices |= UINT64_C (1) << file->segments.items[number].device;
    }
  for (uint32_t device = 0; device < TDM_MAX_DEVICES; device++)
    devices |= (uint64_t) (tdm_torch_file_get_history (file, device).refs.length > 0) << device;
  return devices != 0 ? devices : 1;
}

static uint32_t
find_busiest_device (TdmTorchFile *file, uint64_t devices)
{
  uint32_t best = (uint32_t) __builtin_ctzll (devices);
  uint64_t highest = 0;

  for (uint32_t device = best; (devices & (devices - 1)) != 0 && device < TDM_MAX_DEVICES; device++)
    if (devices >> device & 1)
      {
        g_auto (TdmTorchMemory) memory = { 0 };
        TdmTorchHistory history = tdm_torch_file_get_history (file, device);
        uint64_t peak = tdm_torch_rewind (&history, &memory, true);

        best = peak > highest ? device : best;
        highest = MAX (highest, peak);
      }
  return best;
}

static uint64_t
to_ticks (const Reader *self, uint64_t microseconds)
{
  uint64_t since = microseconds - self->first_microseconds;

  return self->first_microseconds != 0 && since < LONGEST_MICROSECONDS ? since * 1000 : 0;
}

static void
begin_event (Reader *self, TdmEventType type)
{
  if (self->ends_step && self->builder.trace->n_events > 0)
    tdm_builder_present (&self->builder);
  self->ends_step = false;
  tdm_plain_events_begin (&self->builder, self->ticks, type);
}

static void
name_tensor (Reader *self, uint32_t resource, uint32_t name)
{
  const char *text = tdm_torch_file_get_text (self->history.file, name);

  if (name != TDM_NONE)
    tdm_builder_name (&self->builder, resource, self->ticks, text, strlen (text));
}

static void
create_tensor (Reader *self, TdmTorchThing *tensor)
{
  TdmTorchStackFacts stack = tdm_torch_stacks_get (&self->stacks, tensor->stack);

  tensor->resource = tdm_builder_create (&self->builder, self->description);
  tdm_builder_bind (&self->builder, tensor->resource, tensor->range);
  name_tensor (self, tensor->resource, tensor->name != TDM_NONE ? tensor->name : stack.site);
  self->builder.trace->stacks.of_resources[tensor->resource] = stack.number;
}

/* After a change to the segments, which made the allocations from @first on, if any. */
static void
describe_segments (Reader *self, uint32_t first)
{
  TdmTrace *trace = self->builder.trace;

  for (uint32_t id = first; id < trace->n_allocations && !self->memory.out_of_memory; id++)
    {
      const TdmTorchThing *segment =
          tdm_torch_set_seek (&self->memory.segments, trace->allocations[id].range.base);

      trace->stacks.of_allocations[id] = tdm_torch_stacks_get (&self->stacks, segment->stack).number;
      tdm_builder_name_allocation (&self->builder, id,
                                   tdm_torch_file_get_text (self->history.file, segment->name));
    }
}

static void
note (Reader *self, bool applies, TdmNoticeKind kind)
{
  if (!applies)
    return;
  begin_event (self, TDM_EVENT_PROCESS_EVENT);
  tdm_builder_note (&self->builder, kind);
}

/* From the highest address down, as the sets are walked. */
static void
tell_start (Reader *self)
{
  TdmTorchThing *thing;

  for (uint64_t below = UINT64_MAX;
       below > 0 && (thing = tdm_torch_set_seek (&self->memory.segments, below - 1)) != NULL;
       below = thing->range.base)
    {
      begin_event (self, TDM_EVENT_VIRTUAL_ALLOCATE);
      tdm_builder_allocate (&self->builder, thing->range, TDM_HEAP_LOCAL, false);
    }
  describe_segments (self, 0);
  for (uint64_t below = UINT64_MAX;
       below > 0 && (thing = tdm_torch_set_seek (&self->memory.tensors, below - 1)) != NULL;
       below = thing->range.base)
    {
      begin_event (self, TDM_EVENT_RESOURCE_CREATE);
      create_tensor (self, thing);
    }
  note (self, self->history.file->has_overflowed, TDM_NOTICE_EVENTS_DROPPED);
  note (self, self->history.file->has_host_memory, TDM_NOTICE_HOST_MEMORY_SKIPPED);
  self->memory.builder = &self->builder;
}

static bool
play_segment (Reader *self, const TdmTorchEvent *event, TdmTorchThing segment)
{
  uint32_t first = self->builder.trace->n_allocations;
  bool fits = event->action == TDM_TORCH_SEGMENT_FREE
                  ? tdm_torch_memory_take_segment (&self->memory, event->address, &segment)
              : event->action == TDM_TORCH_SEGMENT_UNMAP
                  ? tdm_torch_memory_unmap (&self->memory, segment.range)
                  : tdm_torch_memory_add_segment (&self->memory, segment, segment.is_expandable);

  if (fits && (event->action == TDM_TORCH_SEGMENT_MAP || event->action == TDM_TORCH_SEGMENT_UNMAP))
    tdm_plain_events_set_part (&self->builder, segment.range);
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
  TdmTrace *trace = self->builder.trace;
  size_t number = trace->failures.length;

  tdm_builder_fail (&self->builder, MIN (event->size, TDM_MAX_TOTAL_BYTES), TDM_HEAP_LOCAL);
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
  TdmTorchThing thing = { { event->address, event->size },
                          event->stack,
                          event->name,
                          .is_expandable = event->action == TDM_TORCH_SEGMENT_MAP };
  TdmTorchThing *tensor;
  char name[32];

  switch (event->action)
    {
    case TDM_TORCH_ALLOC:
      if (!tdm_torch_memory_add_tensor (&self->memory, thing) || self->memory.out_of_memory)
        return false;
      create_tensor (self, tdm_torch_set_seek (&self->memory.tensors, event->address));
      return true;
    case TDM_TORCH_FREE:
      if (!tdm_torch_memory_take_tensor (&self->memory, event->address, &thing))
        return false;
      tdm_builder_destroy (&self->builder, thing.resource);
      return true;
    case TDM_TORCH_ANNOTATE:
      tensor = tdm_torch_set_seek (&self->memory.tensors, event->address);
      if (tensor == NULL || !tdm_range_contains (tensor->range, event->address))
        return false;
      tdm_builder_set_subject (&self->builder, self->builder.event, tensor->resource);
      name_tensor (self, tensor->resource, event->name);
      return true;
    case TDM_TORCH_OOM:
      play_refusal (self, event);
      return true;
    case TDM_TORCH_SNAPSHOT:
      tdm_builder_snapshot (&self->builder, name,
                            (size_t) g_snprintf (name, sizeof name, "snapshot %u",
                                                 self->builder.trace->recorded_snapshots->len + 1));
      return true;
    default:
      return play_segment (self, event, thing);
    }
}

static bool
check (Reader *self)
{
  GError **error = self->builder.load->error;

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
  TdmVector *ends = &self->builder.trace->presents;
  const TdmBeat *beats = ends->items;

  if (ends->length < 2)
    return;
  if ((self->builder.now - beats[ends->length - 1].instant) * UINT64_C (2)
      < beats[ends->length - 1].instant - beats[ends->length - 2].instant)
    ends->length--;
  tdm_builder_present (&self->builder);
}

static bool
play_all (Reader *self)
{
  static const TdmEventType types[TDM_TORCH_OTHER] = {
    TDM_EVENT_RESOURCE_CREATE,   TDM_EVENT_RESOURCE_DESTROY, TDM_EVENT_VIRTUAL_ALLOCATE,
    TDM_EVENT_VIRTUAL_FREE,      TDM_EVENT_VIRTUAL_ALLOCATE, TDM_EVENT_VIRTUAL_FREE,
    TDM_EVENT_FAILED_ALLOCATION, TDM_EVENT_USERDATA,         TDM_EVENT_USERDATA
  };

  for (size_t i = 0; i < self->history.refs.length && !self->memory.out_of_memory
                     && !self->builder.out_of_memory && !tdm_load_is_cancelled (self->builder.load, i);
       i++)
    {
      const TdmTorchEvent *event = tdm_torch_history_get (&self->history, i);

      self->ticks = MAX (self->ticks + 1, event != NULL ? to_ticks (self, event->microseconds) : 0);
      self->ends_step |= event != NULL && event->begins_step;
      if (event == NULL || event->action == TDM_TORCH_OTHER)
        continue;
      begin_event (self, types[event->action]);
      if (event->misfits || !play (self, event))
        tdm_builder_note (&self->builder, TDM_NOTICE_EVENT_MISFITS);
      else if (event->size_differs)
        tdm_builder_note (&self->builder, TDM_NOTICE_SIZES_DIFFER);
    }
  self->builder.trace->duration = self->ticks;
  end_last_step (self);
  return check (self) && tdm_load_continue (self->builder.load, 0.55);
}

static bool
add_labels (Reader *self)
{
  const TdmTorchFile *file = self->history.file;
  TdmPickleList list = tdm_pickle_get_list (&file->pickle, file->annotation_list);
  const TdmTorchAnnotation *open[MAX_OPEN_LABELS];
  uint32_t n_open = 0;
  bool has_room = true;

  for (size_t i = 0; self->first_microseconds != 0 && i <= list.length && has_room; i++)
    {
      uint32_t number = i < list.length ? tdm_pickle_get (list.items[i], TDM_TORCH_ANNOTATION) : TDM_NONE;
      const TdmTorchAnnotation *mark = number != TDM_NONE ? &file->annotations.items[number] : NULL;
      uint32_t depth = mark != NULL ? n_open : 1;

      if (i < list.length && (mark == NULL || mark->device != self->history.device))
        continue;
      if (mark != NULL && mark->starts && n_open < MAX_OPEN_LABELS)
        open[n_open++] = mark;
      while (mark != NULL && depth > 0 && (mark->starts || open[depth - 1]->name != mark->name))
        depth--;
      /* An end ends all that began inside it, and the list's end all that is left. */
      for (; depth > 0 && n_open >= depth; n_open--)
        {
          TdmSlice slice = { to_ticks (self, open[n_open - 1]->microseconds),
                             mark != NULL ? MIN (to_ticks (self, mark->microseconds), self->ticks)
                                          : self->ticks };

          if (slice.from < slice.to)
            has_room &= tdm_tracks_add (&self->builder.trace->tracks, _ ("Labels"), n_open - 1, slice,
                                        tdm_torch_file_get_text (file, open[n_open - 1]->name));
        }
    }
  return has_room || tdm_fail_no_memory (self->builder.load->error);
}

static bool
make_room (Reader *self)
{
  TdmCapacity capacity = { .allocations = self->memory.segments.n_live, self->memory.tensors.n_live };
  /* Two are for the notices about the whole file. */
  uint64_t n_events = 2 + capacity.allocations + capacity.resources;
  TdmStacks *stacks = &self->builder.trace->stacks;

  for (size_t i = 0; i < self->history.refs.length; i++)
    {
      const TdmTorchEvent *event = tdm_torch_history_get (&self->history, i);

      if (event == NULL)
        continue;
      self->first_microseconds =
          self->first_microseconds != 0 ? self->first_microseconds : event->microseconds;
      n_events += event->action != TDM_TORCH_OTHER;
      capacity.resources += event->action == TDM_TORCH_ALLOC;
      capacity.allocations +=
          event->action >= TDM_TORCH_SEGMENT_ALLOC && event->action <= TDM_TORCH_SEGMENT_UNMAP;
    }
  if (n_events > TDM_MAX_PICKLE_VALUES)
    return tdm_fail (self->builder.load->error, TDM_ERROR_LIMIT, _ ("It is a pickle of more than %s values"),
                     tdm_format_count (TDM_MAX_PICKLE_VALUES).text);
  /* Going forwards undoes the undoing, and so moves as many tensors again. */
  self->memory.most_moves = 2 * self->memory.n_moves;
  self->memory.n_moves = 0;
  capacity.events = capacity.likely_instants = (uint32_t) n_events;
  capacity.bindings = capacity.resources + self->memory.most_moves;
  stacks->of_resources = tdm_try_new (uint32_t, capacity.resources);
  stacks->of_allocations = tdm_try_new (uint32_t, capacity.allocations);
  return ((stacks->of_resources != NULL && stacks->of_allocations != NULL)
          || tdm_fail_no_memory (self->builder.load->error))
         && tdm_builder_reserve (&self->builder, capacity)
         && tdm_plain_events_attach (&self->builder, capacity.events);
}

/* Older files have no settings, but their segments and events tell. */
static bool
has_expandable_segments (const TdmTorchFile *file)
{
  for (size_t i = 0; i < file->segments.length; i++)
    if (file->segments.items[i].is_expandable)
      return true;
  for (size_t i = 0; i < file->events.length; i++)
    if (file->events.items[i].action == TDM_TORCH_SEGMENT_MAP)
      return true;
  return file->asks_for_expandable;
}

static bool
read_device (Reader *self)
{
  TdmTrace *trace = self->builder.trace;

  self->memory.most_moves = tdm_token_limit (self->history.refs.length);
  tdm_torch_rewind (&self->history, &self->memory, false);
  if (!check (self) || !make_room (self))
    return false;
  if (!tdm_torch_stacks_init (&self->stacks, self->history.file, &trace->stacks)
      || !tdm_torch_find_steps (&self->history, &self->stacks))
    return tdm_fail_no_memory (self->builder.load->error);
  trace->ticks_per_second = self->first_microseconds != 0 ? NANOSECONDS : 0;
  self->description = tdm_builder_describe (&self->builder, (TdmDescription){ .type = TDM_RESOURCE_BUFFER });
  tell_start (self);
  return play_all (self) && add_labels (self);
}

/* What is known of the file as a whole. */
typedef struct
{
  TdmTorchFile file;
  uint64_t size;
  bool is_cut; /* its compression ended before its checksum */
  bool is_consistent;
  uint64_t devices;
  char *digests[TDM_MAX_DEVICES]; /* of the devices that are to be read */
} Snapshot;

static void
snapshot_clear (Snapshot *self)
{
  tdm_torch_file_clear (&self->file);
  for (size_t i = 0; i < G_N_ELEMENTS (self->digests); i++)
    g_free (self->digests[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Snapshot, snapshot_clear)

/* The last device's trace is finished without the file, which takes as much memory again. */
static TdmTrace *
build_trace (Snapshot *snapshot, uint32_t device, bool is_last, const TdmLoad *load)
{
  static const TdmWord format = { .key = "pytorch", .title = N_ ("PyTorch memory snapshot") };
  g_auto (Reader) reader = { .history = tdm_torch_file_get_history (&snapshot->file, device) };

  tdm_builder_init (&reader.builder, load);

  TdmTrace *trace = reader.builder.trace;

  trace->origin = (TdmFileFacts){
    .format = &format,
    .n_streams = 1,
    .weight = snapshot->size,
    .dialect = TDM_DIALECT_TENSORS,
    .devices = snapshot->devices,
    .device = device,
    .digest = g_steal_pointer (&snapshot->digests[device]),
  };
  trace->stated_profile = profile;
  if (has_expandable_segments (&snapshot->file))
    trace->stated_profile.features |= TDM_HAS_EXPANDABLE_ALLOCATIONS;
  if (!read_device (&reader))
    return NULL;
  if (snapshot->is_cut)
    tdm_builder_add_damage (&reader.builder, TDM_DAMAGE_CUT_CHUNK);
  if (!snapshot->is_consistent || reader.memory.has_overlaps)
    tdm_builder_add_damage (&reader.builder, TDM_DAMAGE_INCONSISTENT);
  if (is_last)
    tdm_torch_file_clear (&snapshot->file);
  if (trace->stacks.stacks.length == 0)
    tdm_stacks_clear (&trace->stacks);
  return tdm_builder_finish (&reader.builder);
}

static TdmTrace *
read_snapshot (TdmSource *source, const TdmLoad *load)
{
  g_autoptr (TdmSource) owned = source;
  g_auto (Snapshot) snapshot = { .size = source->size, .is_cut = source->cut };

  if (!tdm_torch_file_read (&snapshot.file, source, load))
    return NULL;
  snapshot.is_consistent = tdm_torch_file_is_consistent (&snapshot.file);
  snapshot.devices = list_devices (&snapshot.file);
  if (!tdm_load_check_device (load, snapshot.devices))
    return NULL;

  uint32_t chosen = load->device != TDM_ANY_DEVICE ? load->device - 1
                                                   : find_busiest_device (&snapshot.file, snapshot.devices);

  for (uint32_t device = 0; device < TDM_MAX_DEVICES; device++)
    if (device == chosen || (load->other_devices != NULL && (snapshot.devices >> device & 1)))
      snapshot.digests[device] = tdm_source_digest (source, device);
  g_clear_pointer (&owned, tdm_source_free);

  for (uint32_t device = 0; device < TDM_MAX_DEVICES; device++)
    if (device != chosen && snapshot.digests[device] != NULL)
      {
        TdmTrace *other = build_trace (&snapshot, device, false, load);

        if (other == NULL)
          return NULL;
        g_ptr_array_add (load->other_devices, other);
      }
  return build_trace (&snapshot, chosen, true, load);
}

const TdmFormat tdm_pytorch_format = {
  .title = N_ ("PyTorch memory snapshots"),
  .suffixes = { "pickle", "pkl" },
  .recognizes = tdm_pickle_recognizes,
  .read = read_snapshot,
};
