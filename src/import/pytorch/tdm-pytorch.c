/* SPDX-License-Identifier: MIT */

#include "tdm-pytorch.h"

#include <glib/gi18n.h>

#include "tdm-limits.h"
#include "tdm-torch-page.h"
#include "tdm-torch-replay.h"
#include "tdm-torch-rewind.h"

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
  [TDM_NOUN_NEWLY_BOUND] = N_ ("Newly allocated"),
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
};

static const TdmProfile profile = {
  .features =
      TDM_HAS_TIME | TDM_HAS_CACHING_ALLOCATOR | TDM_HAS_TRAINING_STEPS | TDM_HAS_SITE_NAMES | TDM_HAS_ROLES,
  .nouns = nouns,
};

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
    if (tdm_torch_file_get_history (file, device).refs.length > 0)
      devices |= UINT64_C (1) << device;
  return devices != 0 ? devices : 1;
}

static uint32_t
find_busiest_device (TdmTorchFile *file, uint64_t devices)
{
  uint32_t best = (uint32_t) __builtin_ctzll (devices);
  uint64_t highest = 0;

  if (__builtin_popcountll (devices) == 1)
    return best;
  for (uint32_t device = best; device < TDM_MAX_DEVICES; device++)
    if (devices >> device & 1)
      {
        g_auto (TdmTorchMemory) memory = { 0 };
        TdmTorchHistory history = tdm_torch_file_get_history (file, device);
        uint64_t peak = tdm_torch_rewind (&history, &memory, true);

        if (peak > highest)
          {
            best = device;
            highest = peak;
          }
      }
  return best;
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
  g_auto (TdmBuilder) builder = { 0 };
  bool has_overlaps;

  tdm_builder_init (&builder, load);

  TdmTrace *trace = builder.trace;

  trace->origin = (TdmFileFacts){
    .format = &format,
    .n_streams = 1,
    .weight = snapshot->size,
    .devices = snapshot->devices,
    .device = device,
    .digest = g_steal_pointer (&snapshot->digests[device]),
  };
  trace->stated_profile = profile;
  if (has_expandable_segments (&snapshot->file))
    trace->stated_profile.features |= TDM_HAS_EXPANDABLE_ALLOCATIONS;
  if (!tdm_torch_replay (tdm_torch_file_get_history (&snapshot->file, device), &builder, &has_overlaps))
    return NULL;
  if (snapshot->is_cut)
    tdm_builder_add_damage (&builder, TDM_DAMAGE_CUT_CHUNK);
  if (!snapshot->is_consistent || has_overlaps)
    tdm_builder_add_damage (&builder, TDM_DAMAGE_INCONSISTENT);
  if (is_last)
    tdm_torch_file_clear (&snapshot->file);
  if (trace->stacks.stacks.length == 0)
    tdm_stacks_clear (&trace->stacks);
  return tdm_builder_finish (&builder);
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

static TdmTrace *
read_page (TdmSource *source, const TdmLoad *load)
{
  g_autoptr (TdmSource) owned = source;

  return tdm_torch_page_unwrap (source, load) ? read_snapshot (g_steal_pointer (&owned), load) : NULL;
}

const TdmFormat tdm_pytorch_page_format = {
  .title = N_ ("Pages of PyTorch’s memory_viz"),
  .suffixes = { "html" },
  .recognizes = tdm_torch_page_recognizes,
  .read = read_page,
};
