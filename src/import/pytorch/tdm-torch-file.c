/* SPDX-License-Identifier: MIT */

#include "tdm-torch-file.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#include "tdm-error.h"
#include "tdm-limits.h"

#define ADDRESS_MASK ((UINT64_C (1) << TDM_TORCH_ADDRESS_BITS) - 1)
#define SMALL_SEGMENT_BYTES (UINT64_C (2) << 20)
/* Of a stack's innermost frames, C++ ones among them. */
#define MAX_FRAMES 1024
/* A segment that is filled a key at a time is checked again after each. */
#define MAX_CHECKS_PER_BLOCK 16

/* clang-format off */
#define KEYS(KEY) \
  KEY (action) KEY (addr) KEY (size) KEY (stream) KEY (frames) KEY (time_us) KEY (user_metadata) \
  KEY (device_free) KEY (pool_id) KEY (filename) KEY (name) KEY (line) KEY (device) KEY (address) \
  KEY (total_size) KEY (segment_type) KEY (blocks) KEY (is_expandable) KEY (segment_pool_id) \
  KEY (requested_size) KEY (state) KEY (history) KEY (real_size) KEY (stage) KEY (segments) \
  KEY (device_traces) KEY (external_annotations) KEY (allocator_settings) KEY (trace_alloc_overflowed) \
  KEY (host_segments) KEY (host_traces) KEY (expandable_segments) KEY (allocated_size) KEY (active_size)
#define AS_CONSTANT(key) KEY_##key,
#define AS_TEXT(key) #key,

typedef enum { KEYS (AS_CONSTANT) N_KEYS } Key;

/* The pickle's first texts: the keys, then the actions in the order of TdmTorchAction. */
static const char *const words[] = {
  KEYS (AS_TEXT)
  "alloc", "free_completed", "segment_alloc", "segment_free", "segment_map", "segment_unmap", "oom",
  "snapshot", "annotate", "free_requested",
};
/* clang-format on */

G_STATIC_ASSERT (N_KEYS <= TDM_PICKLE_MAX_KEYS && G_N_ELEMENTS (words) == N_KEYS + TDM_TORCH_OTHER);

static bool
has (const TdmPickleFields *fields, Key key)
{
  return (fields->present >> key & 1) != 0;
}

static uint64_t
get_number (const TdmPickleFields *fields, Key key)
{
  return has (fields, key) ? fields->values[key].number : 0;
}

static TdmPickleRef
get_ref (const TdmPickleFields *fields, Key key)
{
  return has (fields, key) ? fields->values[key].ref : TDM_PICKLE_NOTHING;
}

/* Whether the key has a number that is not negative. */
static bool
has_size (const TdmPickleFields *fields, Key key)
{
  return tdm_pickle_get (get_ref (fields, key), TDM_PICKLE_NUMBER) != TDM_NONE
         && get_number (fields, key) <= INT64_MAX;
}

static bool
has_address (const TdmPickleFields *fields, Key key)
{
  return tdm_pickle_get (get_ref (fields, key), TDM_PICKLE_NUMBER) != TDM_NONE;
}

/* An empty one counts as none. */
static uint32_t
get_text (const TdmTorchFile *self, const TdmPickleFields *fields, Key key)
{
  uint32_t text = tdm_pickle_get (get_ref (fields, key), TDM_PICKLE_TEXT);

  return *tdm_torch_file_get_text (self, text) != '\0' ? text : TDM_NONE;
}

static const char *
get_string (const TdmTorchFile *self, const TdmPickleFields *fields, Key key)
{
  return tdm_torch_file_get_text (self, get_text (self, fields, key));
}

static uint32_t
get_stack (const TdmPickleFields *fields)
{
  return tdm_pickle_get (get_ref (fields, KEY_frames), TDM_PICKLE_FOLDED_LIST);
}

static inline TdmPickleRef
add (TdmTorchFile *self, uint32_t kind, TdmVector *records, const void *record, size_t size)
{
  void *place = records->length >> TDM_PICKLE_NUMBER_BITS == 0 ? tdm_vector_grow (records, size) : NULL;

  self->pickle.out_of_memory |= place == NULL;
  if (place != NULL)
    memcpy (place, record, size);
  return TDM_PICKLE_REF (kind, records->length - 1);
}

static bool
is_in_private_pool (const TdmTorchFile *self, const TdmPickleFields *fields, Key pool_key)
{
  const char *pool = get_string (self, fields, pool_key);

  return *pool != '\0' && !g_str_equal (pool, "0, 0");
}

/* In PyTorch's own words, as in "large, stream 0, pool 1, 0". */
static uint32_t
name_segment (TdmTorchFile *self, const TdmPickleFields *fields, const char *type, Key pool_key)
{
  const char *pool = get_string (self, fields, pool_key);
  bool is_private = is_in_private_pool (self, fields, pool_key);
  char name[128];

  g_snprintf (name, sizeof name, "%.16s, stream %" PRIu64 "%s%.48s", type, get_number (fields, KEY_stream),
              is_private ? ", pool " : "", is_private ? pool : "");
  return tdm_strings_intern (&self->pickle.texts, name, strlen (name));
}

static const char *
guess_segment_type (TdmTorchAction action, uint64_t size)
{
  if (action == TDM_TORCH_SEGMENT_MAP || action == TDM_TORCH_SEGMENT_UNMAP)
    return "expandable";
  return size == SMALL_SEGMENT_BYTES ? "small" : "large";
}

static TdmPickleRef
add_event (TdmTorchFile *self, const TdmPickleFields *fields)
{
  uint32_t word = tdm_pickle_get (get_ref (fields, KEY_action), TDM_PICKLE_TEXT) - N_KEYS;
  TdmTorchAction action = MIN (word, TDM_TORCH_OTHER);
  TdmTorchEvent event = {
    .address = get_number (fields, action == TDM_TORCH_OOM ? KEY_device_free : KEY_addr) & ADDRESS_MASK,
    .action = action,
    .size = get_number (fields, KEY_size),
    .microseconds = get_number (fields, KEY_time_us),
    .stack = get_stack (fields),
    .name = get_text (self, fields, KEY_user_metadata),
  };

  if (action <= TDM_TORCH_SEGMENT_UNMAP)
    event.is_malformed = !has_address (fields, KEY_addr) || !has_size (fields, KEY_size);
  if (action >= TDM_TORCH_SEGMENT_ALLOC && action <= TDM_TORCH_SEGMENT_UNMAP)
    {
      event.name = name_segment (self, fields, guess_segment_type (action, event.size), KEY_pool_id);
      event.is_private = is_in_private_pool (self, fields, KEY_pool_id);
    }
  self->has_event_stacks |= action == TDM_TORCH_ALLOC && event.stack != TDM_NONE;
  self->has_free_requests |= action == TDM_TORCH_FREE_REQUEST;
  return add (self, TDM_TORCH_EVENT, &self->events.vector, &event, sizeof event);
}

static TdmPickleRef
add_frame (TdmTorchFile *self, const TdmPickleFields *fields)
{
  TdmTorchFrame frame = {
    .file = get_text (self, fields, KEY_filename),
    .function = get_text (self, fields, KEY_name),
    .line = (uint32_t) MIN (get_number (fields, KEY_line), INT32_MAX),
  };
  uint32_t number = tdm_key_set_try_add (&self->frame_keys, tdm_hash_bytes (&frame, sizeof frame));

  self->pickle.out_of_memory |= number == TDM_NONE;
  return number == self->frames.length
             ? add (self, TDM_TORCH_FRAME, &self->frames.vector, &frame, sizeof frame)
             : TDM_PICKLE_REF (TDM_TORCH_FRAME, number);
}

/* An entry of an old block's history is read as a block too. */
static TdmPickleRef
add_block (TdmTorchFile *self, const TdmPickleFields *fields)
{
  TdmPickleList history = tdm_pickle_get_list (&self->pickle, get_ref (fields, KEY_history));
  uint32_t first = history.length > 0 ? tdm_pickle_get (history.items[0], TDM_TORCH_BLOCK) : TDM_NONE;
  const char *state = get_string (self, fields, KEY_state);
  Key request_key = has (fields, KEY_requested_size) ? KEY_requested_size : KEY_real_size;
  TdmTorchBlock block = {
    .range = { .base = get_number (fields, KEY_address) & ADDRESS_MASK,
               .size = get_number (fields, KEY_size) },
    .requested = get_number (fields, has (fields, request_key) ? request_key : KEY_size),
    .stack = get_stack (fields),
    .name = get_text (self, fields, KEY_user_metadata),
    .is_active = !g_str_equal (state, "inactive"),
    .is_allocated = g_str_equal (state, "active_allocated"),
    .states_request = has (fields, request_key),
  };

  if (first != TDM_NONE && block.stack == TDM_NONE)
    block.stack = self->blocks.items[first].stack;
  if (first != TDM_NONE && !block.states_request)
    block.requested = self->blocks.items[first].requested;
  /* An inactive block keeps a stale request. */
  block.is_malformed =
      block.range.size == 0 || !has_size (fields, KEY_size)
      || (block.is_active && (!g_str_has_prefix (state, "active") || block.requested > block.range.size));
  return add (self, TDM_TORCH_BLOCK, &self->blocks.vector, &block, sizeof block);
}

static bool
sum_agrees (const TdmPickleFields *fields, Key key, uint64_t sum)
{
  return !has (fields, key) || get_number (fields, key) == sum;
}

/* Whether its blocks fill the segment in order, and give the sums that it states. */
static bool
segment_adds_up (TdmTorchFile *self, const TdmTorchSegment *segment, const TdmPickleFields *fields)
{
  TdmPickleList list = tdm_pickle_get_list (&self->pickle, segment->blocks);
  uint64_t filled = 0;
  uint64_t active = 0;
  uint64_t allocated = 0;
  uint64_t requested = 0;

  /* A file that gives one list to many segments would have it walked again and again. */
  self->n_checked_blocks += list.length;
  if (self->n_checked_blocks > MAX_CHECKS_PER_BLOCK * self->blocks.length + self->segments.length)
    return false;
  for (size_t i = 0; i < list.length; i++)
    {
      uint32_t number = tdm_pickle_get (list.items[i], TDM_TORCH_BLOCK);
      const TdmTorchBlock *block = number != TDM_NONE ? &self->blocks.items[number] : NULL;

      if (block == NULL || block->is_malformed || block->range.size > segment->range.size - filled
          || (block->range.base != 0 && block->range.base != segment->range.base + filled))
        return false;
      filled += block->range.size;
      active += block->is_active ? block->range.size : 0;
      allocated += block->is_allocated ? block->range.size : 0;
      requested += block->is_active ? block->requested : 0;
    }
  return filled == segment->range.size && sum_agrees (fields, KEY_active_size, active)
         && sum_agrees (fields, KEY_allocated_size, allocated)
         && sum_agrees (fields, KEY_requested_size, requested);
}

static TdmPickleRef
add_segment (TdmTorchFile *self, const TdmPickleFields *fields)
{
  TdmTorchSegment segment = {
    .range = { .base = get_number (fields, KEY_address) & ADDRESS_MASK,
               .size = get_number (fields, KEY_total_size) },
    .device = get_number (fields, KEY_device),
    .blocks = get_ref (fields, KEY_blocks),
    .stack = get_stack (fields),
    .name = name_segment (self, fields, get_string (self, fields, KEY_segment_type), KEY_segment_pool_id),
    .is_expandable = get_number (fields, KEY_is_expandable) != 0,
    .is_private = is_in_private_pool (self, fields, KEY_segment_pool_id),
  };

  segment.is_inconsistent = !has_address (fields, KEY_address) || segment.device >= TDM_MAX_DEVICES
                            || !segment_adds_up (self, &segment, fields);
  return add (self, TDM_TORCH_SEGMENT, &self->segments.vector, &segment, sizeof segment);
}

static TdmPickleRef
add_annotation (TdmTorchFile *self, const TdmPickleFields *fields)
{
  TdmTorchAnnotation annotation = {
    .microseconds = get_number (fields, KEY_time_us),
    .device = get_number (fields, KEY_device),
    .name = get_text (self, fields, KEY_name),
    .starts = g_str_equal (get_string (self, fields, KEY_stage), "START"),
  };

  return add (self, TDM_TORCH_ANNOTATION, &self->annotations.vector, &annotation, sizeof annotation);
}

/* The allocator's settings need no record: their number is a set of these. */
enum
{
  SETTING_OVERFLOWED = 1 << 0,
  SETTING_EXPANDABLE = 1 << 1,
};

static TdmPickleRef
fold_settings (const TdmPickleFields *fields)
{
  uint32_t settings = 0;

  if (get_number (fields, KEY_trace_alloc_overflowed) != 0)
    settings |= SETTING_OVERFLOWED;
  if (get_number (fields, KEY_expandable_segments) != 0)
    settings |= SETTING_EXPANDABLE;
  return TDM_PICKLE_REF (TDM_TORCH_SETTINGS, settings);
}

static TdmPickleRef
take_root (TdmTorchFile *self, const TdmPickleFields *fields)
{
  uint32_t settings = tdm_pickle_get (get_ref (fields, KEY_allocator_settings), TDM_TORCH_SETTINGS);

  self->segment_list = get_ref (fields, KEY_segments);
  self->device_lists = get_ref (fields, KEY_device_traces);
  self->annotation_list = get_ref (fields, KEY_external_annotations);
  self->has_host_memory = tdm_pickle_get_list (&self->pickle, get_ref (fields, KEY_host_segments)).length > 0;
  self->has_other_events = has (fields, KEY_host_traces);
  if (settings != TDM_NONE)
    {
      self->has_overflowed = (settings & SETTING_OVERFLOWED) != 0;
      self->asks_for_expandable = (settings & SETTING_EXPANDABLE) != 0;
    }
  return TDM_PICKLE_REF (TDM_TORCH_ROOT, 0);
}

/* A dictionary is known by its keys. */
static TdmPickleRef
fold_dict (TdmPickle *pickle, const TdmPickleFields *fields)
{
  TdmTorchFile *self = (TdmTorchFile *) pickle;

  if (has (fields, KEY_action))
    return add_event (self, fields);
  if (has (fields, KEY_filename))
    return add_frame (self, fields);
  if (has (fields, KEY_total_size))
    return add_segment (self, fields);
  if (has (fields, KEY_state) || has (fields, KEY_real_size))
    return add_block (self, fields);
  if (has (fields, KEY_stage))
    return add_annotation (self, fields);
  if (has (fields, KEY_segments))
    return take_root (self, fields);
  return fold_settings (fields);
}

/* Each event has a list of frames of its own, and few of them differ. */
static uint32_t
fold_frames (TdmPickle *pickle, uint32_t before, const TdmPickleValue *items, size_t length)
{
  TdmTorchFile *self = (TdmTorchFile *) pickle;
  TdmTorchStack start = before != TDM_NONE ? self->stacks.items[before] : (TdmTorchStack){ 0 };
  TdmTorchStack stack = { .first = (uint32_t) self->stack_frames.length, .depth = start.depth };

  pickle->out_of_memory |= self->stack_frames.length > INT32_MAX
                           || !tdm_vector_reserve (&self->stack_frames.vector, MAX_FRAMES, sizeof (uint32_t));
  if (pickle->out_of_memory)
    return 0;

  uint32_t *frames = memcpy (self->stack_frames.items + stack.first, self->stack_frames.items + start.first,
                             start.depth * sizeof *frames);

  for (size_t i = 0; i < length && stack.depth < MAX_FRAMES; i++)
    {
      uint32_t frame = tdm_pickle_get (items[i].ref, TDM_TORCH_FRAME);

      if (frame != TDM_NONE)
        frames[stack.depth++] = frame;
    }

  uint32_t number =
      tdm_key_set_try_add (&self->stack_keys, tdm_hash_bytes (frames, stack.depth * sizeof *frames));

  pickle->out_of_memory |= number == TDM_NONE;
  if (number == self->stacks.length)
    {
      self->stack_frames.length += stack.depth;
      add (self, 0, &self->stacks.vector, &stack, sizeof stack);
    }
  return number;
}

bool
tdm_torch_file_read (TdmTorchFile *self, const TdmSource *source, const TdmLoad *load)
{
  self->pickle = (TdmPickle){
    .n_keys = N_KEYS,
    .fold_dict = fold_dict,
    .folded_kind = TDM_TORCH_FRAME,
    .fold_list = fold_frames,
  };
  for (size_t i = 0; i < G_N_ELEMENTS (words); i++)
    if (tdm_strings_intern (&self->pickle.texts, words[i], strlen (words[i])) == TDM_NONE)
      return tdm_fail_no_memory (load->error);
  if (!tdm_pickle_read (&self->pickle, source, load))
    return false;

  TdmPickleList list = tdm_pickle_get_list (&self->pickle, self->pickle.root);

  tdm_key_set_clear (&self->frame_keys);
  tdm_key_set_clear (&self->stack_keys);
  if (list.length > 0 && tdm_pickle_get (list.items[0], TDM_TORCH_SEGMENT) != TDM_NONE)
    self->segment_list = self->pickle.root;
  else if (self->pickle.root != TDM_PICKLE_REF (TDM_TORCH_ROOT, 0))
    return tdm_fail (load->error, TDM_ERROR_UNREADABLE,
                     _ ("It is a pickle, but not a PyTorch memory snapshot"));
  return true;
}

static bool
are_sound_events (const TdmTorchFile *self, TdmPickleRef list)
{
  TdmPickleList events = tdm_pickle_get_list (&self->pickle, list);

  for (size_t i = 0; i < events.length; i++)
    {
      uint32_t number = tdm_pickle_get (events.items[i], TDM_TORCH_EVENT);

      if (number == TDM_NONE || self->events.items[number].is_malformed)
        return false;
    }
  return tdm_pickle_is_list (list);
}

bool
tdm_torch_file_is_consistent (const TdmTorchFile *self)
{
  TdmPickleList segments = tdm_pickle_get_list (&self->pickle, self->segment_list);
  TdmPickleList devices = tdm_pickle_get_list (&self->pickle, self->device_lists);
  bool has_stray_events = self->events.length > 0 && devices.length == 0 && !self->has_other_events;

  if (!tdm_pickle_is_list (self->segment_list) || has_stray_events)
    return false;
  for (size_t i = 0; i < segments.length; i++)
    {
      uint32_t number = tdm_pickle_get (segments.items[i], TDM_TORCH_SEGMENT);

      if (number == TDM_NONE || self->segments.items[number].is_inconsistent)
        return false;
    }
  for (size_t i = 0; i < MIN (devices.length, TDM_MAX_DEVICES); i++)
    if (!are_sound_events (self, devices.items[i]))
      return false;
  return true;
}

TdmTorchHistory
tdm_torch_file_get_history (TdmTorchFile *self, uint32_t device)
{
  TdmPickleList lists = tdm_pickle_get_list (&self->pickle, self->device_lists);

  return (TdmTorchHistory){
    .file = self,
    .device = device,
    .refs =
        tdm_pickle_get_list (&self->pickle, device < lists.length ? lists.items[device] : TDM_PICKLE_NOTHING),
  };
}

void
tdm_torch_file_clear (TdmTorchFile *self)
{
  TdmVector *vectors[] = { &self->events.vector,     &self->frames.vector, &self->stack_frames.vector,
                           &self->stacks.vector,     &self->blocks.vector, &self->segments.vector,
                           &self->annotations.vector };

  for (size_t i = 0; i < G_N_ELEMENTS (vectors); i++)
    tdm_vector_clear (vectors[i]);
  tdm_key_set_clear (&self->frame_keys);
  tdm_key_set_clear (&self->stack_keys);
  tdm_pickle_clear (&self->pickle);
}
