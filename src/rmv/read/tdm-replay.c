/* SPDX-License-Identifier: MIT */

/* Turns tokens into calls of the builder. */

#include "container/tdm-token-cache.h"
#include "read/tdm-reader.h"
#include "read/tdm-sequence.h"

#define PREFETCH_DISTANCE 24
/* A bookmark holds every stream, so with many they lie further apart. */
#define LEAST_BOOKMARK_STEP 256
#define EVENTS_PER_BOOKMARK_LANE 4
#define LOG2_KNOWN_DESCRIPTIONS 10

/* The bits of a token that a description was made from. */
typedef struct
{
  uint64_t bits[2];
  uint32_t kind; /* never 0 */
  uint32_t number;
} KnownDescription;

typedef struct
{
  TdmReader *reader;
  TdmBuilder *builder;
  KnownDescription known[1 << LOG2_KNOWN_DESCRIPTIONS];
  struct
  {
    uint32_t type;
    uint32_t number; /* plus one */
  } last_object;
} Replay;

/* While one batch is applied to the records and to the page table, the next one is filled. */
typedef enum
{
  PART_RECORDS,
  PART_SEQUENCE,
  PART_PAGE_TABLE,
  PART_RELEASE,
  N_PARTS
} Part;

typedef struct
{
  const uint8_t *tokens;
  TdmBatch *current;
  TdmBatch *next;
  bool ran_out[N_PARTS];
  TDM_OWN_CACHE_LINE Replay replay;
  TDM_OWN_CACHE_LINE TdmSequence sequence;
} Pipeline;

TdmDescription
tdm_token_decode_description (const uint8_t *token, bool narrow)
{
  const uint8_t *bytes = token + TDM_CREATE_BYTES;
  TdmDescription self = { .type = tdm_field_get (token, TDM_CREATE_TYPE) };

  if (self.type == TDM_RESOURCE_BUFFER)
    {
      self.usage_flags = tdm_field_get (bytes, TDM_BUFFER_USAGE_FLAGS);
      self.is_sparse = tdm_field_get (bytes, TDM_BUFFER_CREATE_FLAGS) & TDM_BUFFER_IS_SPARSE;
    }
  if (self.type != TDM_RESOURCE_IMAGE)
    return self;
  self.usage_flags = tdm_field_get (bytes, TDM_IMAGE_USAGE_FLAGS);
  self.is_sparse = tdm_field_get (bytes, TDM_IMAGE_CREATE_FLAGS) & TDM_IMAGE_IS_SPARSE;
  self.is_shareable = tdm_field_get (bytes, TDM_IMAGE_CREATE_FLAGS) & TDM_IMAGE_IS_SHAREABLE;
  self.width = tdm_field_get (bytes, tdm_image_field (TDM_IMAGE_WIDTH_LESS_ONE, narrow)) + 1;
  self.height = tdm_field_get (bytes, tdm_image_field (TDM_IMAGE_HEIGHT_LESS_ONE, narrow)) + 1;
  self.depth = tdm_field_get (bytes, tdm_image_field (TDM_IMAGE_DEPTH_LESS_ONE, narrow)) + 1;
  self.slices = tdm_field_get (bytes, tdm_image_field (TDM_IMAGE_SLICES_LESS_ONE, narrow)) + 1;
  self.format = tdm_field_get (bytes, tdm_image_field (TDM_IMAGE_FORMAT, narrow));
  self.format_name =
      tdm_image_format_spell (self.format, tdm_field_get (bytes, tdm_image_field (TDM_IMAGE_SWIZZLE, narrow)),
                              self.usage_flags & TDM_IMAGE_FOR_DEPTH);
  self.mip_levels = tdm_field_get (bytes, tdm_image_field (TDM_IMAGE_MIP_LEVELS, narrow));
  self.samples = 1u << tdm_field_get (bytes, tdm_image_field (TDM_IMAGE_LOG2_SAMPLES, narrow));
  return self;
}

static const char *
get_vulkan_type (TdmResourceType type)
{
  static const char *const names[TDM_N_RESOURCE_TYPES] = { [TDM_RESOURCE_IMAGE] = "VkImage",
                                                           [TDM_RESOURCE_BUFFER] = "VkBuffer",
                                                           [TDM_RESOURCE_GPU_EVENT] = "VkEvent",
                                                           [TDM_RESOURCE_QUERY_HEAP] = "VkQueryPool",
                                                           [TDM_RESOURCE_TIMESTAMP] = "VkQueryPool",
                                                           [TDM_RESOURCE_HEAP] = "VkDeviceMemory",
                                                           [TDM_RESOURCE_PIPELINE] = "VkPipeline",
                                                           [TDM_RESOURCE_DESCRIPTOR_HEAP] = "VkBuffer",
                                                           [TDM_RESOURCE_DESCRIPTOR_POOL] =
                                                               "VkDescriptorPool",
                                                           [TDM_RESOURCE_COMMAND_ALLOCATOR] =
                                                               "VkCommandPool" };

  return g_intern_static_string (names[type]);
}

/* Which of a description's first bits tdm_token_decode_description() reads. */
static const uint64_t described_bits[TDM_N_RESOURCE_TYPES][2] = {
  [TDM_RESOURCE_IMAGE] = { UINT64_MAX, UINT64_MAX },
  [TDM_RESOURCE_BUFFER] = { 0xffffff, 0 },
};

/* Programs repeat a few descriptions, so the bits are looked up before they are taken apart. */
static inline uint32_t
describe (Replay *self, const uint8_t *token, bool narrow)
{
  TdmResourceType type = tdm_field_get (token, TDM_CREATE_TYPE);
  const uint8_t *bytes = token + TDM_CREATE_BYTES;
  bool is_recorded = self->builder->trace->system.recording_version > 0;
  bool is_drivers = is_recorded && tdm_field_get (token, TDM_CREATE_OWNER) == TDM_OWNED_BY_DRIVER;
  KnownDescription key = {
    .bits = { tdm_field_get (bytes, TDM_FIELD (0, 64)) & described_bits[type][0],
              tdm_field_get (bytes, TDM_FIELD (64, 56)) & described_bits[type][1] },
    .kind = 1 + type + (narrow ? TDM_N_RESOURCE_TYPES : 0) + (is_drivers ? 2 * TDM_N_RESOURCE_TYPES : 0),
  };
  KnownDescription *known =
      &self->known[(key.bits[0] + key.bits[1] * 31 + key.kind) * UINT64_C (0x9e3779b97f4a7c15)
                   >> (64 - LOG2_KNOWN_DESCRIPTIONS)];

  if (known->bits[0] != key.bits[0] || known->bits[1] != key.bits[1] || known->kind != key.kind)
    {
      TdmDescription description = tdm_token_decode_description (token, narrow);

      description.object = is_recorded && !is_drivers ? get_vulkan_type (type) : NULL;
      description.is_drivers = is_drivers;
      key.number = tdm_builder_describe (self->builder, description);
      *known = key;
    }
  return known->number;
}

static uint32_t
describe_by_use (Replay *self, const uint8_t *token, uint32_t number)
{
  TdmDescription description = self->builder->trace->descriptions.items[number];

  if (description.type != TDM_RESOURCE_IMAGE
      || tdm_field_get (token + TDM_CREATE_BYTES, TDM_IMAGE_PRESENTABLE)
      || tdm_id_map_get (&self->reader->targets, tdm_field_get (token, TDM_CREATE_ID)) != TDM_NONE)
    return number;
  description.usage_flags &= ~TDM_IMAGE_FOR_COLOR;
  return tdm_builder_describe (self->builder, description);
}

/* @previous is the live resource that has the same id, or TDM_NONE. */
static inline void
apply_create (Replay *self, const uint8_t *token, uint32_t version, uint32_t previous)
{
  if (previous != TDM_NONE)
    {
      tdm_builder_note (self->builder, TDM_NOTICE_ID_REUSED);
      tdm_builder_destroy (self->builder, previous);
    }

  uint32_t description = describe (self, token, version < TDM_VERSION_1_6);
  uint32_t number = tdm_builder_create (
      self->builder, self->reader->knows_targets ? describe_by_use (self, token, description) : description);

  if (self->reader->driver_ids != NULL)
    self->reader->driver_ids[number] = tdm_field_get (token, TDM_CREATE_ID);
}

void
tdm_reader_apply_allocate (TdmBuilder *builder, const uint8_t *token, uint32_t version)
{
  tdm_builder_allocate (builder, tdm_token_get_allocated_range (token), tdm_token_get_heap (token, version),
                        version >= TDM_VERSION_1_8 && tdm_field_get (token, TDM_ALLOCATE_EXTERNAL));
}

static void
apply_object_mark (Replay *self, const uint8_t *token, TdmObjectMark mark)
{
  TdmBuilder *builder = self->builder;
  const TdmTrace *trace = builder->trace;
  uint32_t number = tdm_field_get (token, TDM_MARK_NUMBER);

  if (mark == TDM_OBJECT_BEGINS)
    {
      if (self->last_object.number == 0 || self->last_object.type != number)
        self->last_object.number =
            tdm_builder_describe (builder, (TdmDescription){ .object = g_intern_static_string (
                                                                 tdm_object_type_get_name (number)),
                                                             .type = TDM_RESOURCE_INTERNAL,
                                                             .is_object = true })
            + 1;
      self->last_object.type = number;
      tdm_builder_create_object (builder, self->last_object.number - 1);
      return;
    }

  uint32_t id = self->reader->n_tokens[TDM_TOKEN_RESOURCE_CREATE] + number;
  size_t length;
  const char *name = tdm_token_get_object_name (token, &length);

  if (number >= trace->n_objects || trace->resources[id].life.to != TDM_NEVER)
    tdm_builder_note (builder, TDM_NOTICE_UNKNOWN_RESOURCE);
  else if (mark == TDM_OBJECT_ENDS)
    tdm_builder_destroy (builder, id);
  else
    {
      tdm_builder_set_subject (builder, builder->event, id);
      tdm_builder_name (builder, id, trace->instants[builder->now], name, length);
    }
}

static void
apply_failure (TdmReader *reader, const uint8_t *token)
{
  size_t number = reader->n_failures++;
  TdmHeap heap = tdm_field_get (token, TDM_FAILURE_HEAP);

  /* Release 0.1.0 went by the memory type, and so could name a heap that the GPU does not have. */
  if (!tdm_heaps_has (&reader->builder.trace->heaps, heap))
    heap = TDM_HEAP_LOCAL;
  if (number >= reader->ran_out.length || reader->ran_out.items[number])
    tdm_builder_fail (&reader->builder, tdm_field_get (token, TDM_FAILURE_SIZE), heap);
}

/* @resource is what a naming is likely about; tdm_reader_resolve_names() has the last word. */
static void
apply_userdata (TdmReader *reader, const uint8_t *token, uint32_t resource)
{
  TdmBuilder *builder = &reader->builder;
  TdmUserdata userdata;

  if (!tdm_userdata_decode (token, &userdata))
    tdm_builder_note (builder, TDM_NOTICE_MALFORMED_USERDATA);
  else if (userdata.kind == TDM_USERDATA_SNAPSHOT)
    tdm_builder_snapshot (builder, userdata.text, userdata.text_length);
  else if (tdm_token_is_failure (token))
    apply_failure (reader, token);
  else if (userdata.kind == TDM_USERDATA_NAME
           || (userdata.kind >= TDM_USERDATA_CORRELATION && userdata.kind <= TDM_USERDATA_LATE_IMPLICIT))
    {
      uint64_t ticks = builder->trace->instants[builder->now];
      size_t length = tdm_token_length (token, false);

      ((TdmNaming *) reader->namings.items)[reader->namings.length++] =
          (TdmNaming){ .token = reader->naming_tokens.length,
                       .ticks = ticks - MIN (ticks, userdata.lag),
                       .event = builder->event,
                       .resources_before = builder->trace->n_resources };
      memcpy ((uint8_t *) reader->naming_tokens.items + reader->naming_tokens.length, token, length);
      reader->naming_tokens.length += length;
      reader->has_correlations |= userdata.kind == TDM_USERDATA_CORRELATION;
      reader->has_marks |=
          userdata.kind == TDM_USERDATA_IMPLICIT || userdata.kind == TDM_USERDATA_LATE_IMPLICIT;
      tdm_builder_set_subject (builder, builder->event, userdata.lag == 0 ? resource : TDM_NONE);
    }
}

static void
apply_misc (TdmBuilder *builder, TdmMiscKind kind)
{
  static const TdmQueueKind queues[] = { TDM_QUEUE_GRAPHICS, TDM_QUEUE_COMPUTE, TDM_QUEUE_COPY };

  if (kind == TDM_MISC_PRESENT)
    tdm_builder_present (builder);
  else if (kind < TDM_MISC_PRESENT)
    tdm_builder_submit (builder, queues[kind]);
}

static inline void
apply_event (Replay *self, const TdmBatchEvent *event, const uint8_t *token, uint32_t version)
{
  TdmBuilder *builder = self->builder;

  switch (event->type)
    {
    case TDM_TOKEN_RESOURCE_CREATE:
      apply_create (self, token, version, event->resource);
      break;
    case TDM_TOKEN_RESOURCE_BIND:
      tdm_builder_bind (builder, event->resource, tdm_token_get_range (token));
      break;
    case TDM_TOKEN_RESOURCE_DESTROY:
      tdm_builder_destroy (builder, event->resource);
      break;
    case TDM_TOKEN_RESOURCE_UPDATE:
      tdm_builder_update_buffer (builder, event->resource, tdm_field_get (token, TDM_UPDATE_AFTER));
      break;
    case TDM_TOKEN_VIRTUAL_ALLOCATE:
      tdm_reader_apply_allocate (builder, token, version);
      break;
    case TDM_TOKEN_VIRTUAL_FREE:
      tdm_builder_free (builder, tdm_field_get (token, TDM_FREE_ADDRESS));
      break;
    case TDM_TOKEN_PAGE_TABLE_UPDATE:
      tdm_builder_touch_pages (builder, tdm_token_get_range (token));
      break;
    case TDM_TOKEN_CPU_MAP:
      tdm_builder_set_cpu_mapped (builder, tdm_field_get (token, TDM_MAP_ADDRESS),
                                  !tdm_field_get (token, TDM_MAP_UNMAP));
      break;
    case TDM_TOKEN_RESOURCE_REFERENCE:
      tdm_builder_set_evicted (builder, tdm_field_get (token, TDM_REFERENCE_ADDRESS),
                               tdm_field_get (token, TDM_REFERENCE_EVICT));
      break;
    case TDM_TOKEN_USERDATA:
      if (tdm_token_get_object_mark (token) != TDM_OBJECT_MARK_NONE)
        apply_object_mark (self, token, tdm_token_get_object_mark (token));
      else
        apply_userdata (self->reader, token, event->resource);
      break;
    case TDM_TOKEN_MISC:
      apply_misc (builder, tdm_field_get (token, TDM_MISC_KIND));
      break;
    default:
      break;
    }
}

static void
apply_batch (Replay *self, const TdmBatch *batch)
{
  const TdmContainer *container = &self->reader->file->container;
  const TdmStream *streams = (const TdmStream *) container->streams->data;
  const TdmTrace *trace = self->builder->trace;

  for (uint32_t i = 0; i < batch->length; i++)
    {
      const TdmBatchEvent *event = &batch->events[i];
      const TdmBatchEvent *ahead = &batch->events[MIN (i + PREFETCH_DISTANCE, batch->length - 1)];

      __builtin_prefetch (container->tokens + ahead->token);
      __builtin_prefetch (&trace->resources[MIN (ahead->resource, trace->n_resources)]);
      tdm_builder_begin_event (self->builder, event->instant);
      apply_event (self, event, container->tokens + event->token, streams[event->stream].version);
    }
}

static bool
apply_pages (TdmPageTable *table, const uint8_t *tokens, const TdmBatch *batch)
{
  for (uint32_t i = 0, left = batch->n_page_updates; left > 0; i++)
    {
      const uint8_t *token = tokens + batch->events[i].token;

      if (batch->events[i].type != TDM_TOKEN_PAGE_TABLE_UPDATE)
        continue;
      left--;

      TdmMapping mapping = { .life = { .from = batch->events[i].instant },
                             .range = tdm_token_get_range (token),
                             .physical = tdm_field_get (token, TDM_PAGES_PHYSICAL) * TDM_PAGE_BYTES,
                             .event = batch->first + i,
                             .process_id = tdm_field_get (token, TDM_PAGES_PID) };

      if (tdm_field_get (token, TDM_PAGES_KIND) == TDM_PAGES_UPDATE
          && !tdm_page_table_update (table, mapping, tdm_field_get (token, TDM_PAGES_UNMAP)))
        return false;
    }
  return true;
}

/* Those before the last bookmark, but not a recording's, which its journal is yet to be tied to. */
static void
release_tokens (const TdmRmvFile *file, uint32_t event)
{
  const TdmContainer *container = &file->container;

  if (container->cache == NULL || container->journal_length > 0 || event == 0)
    return;

  const TdmLane *lanes = file->bookmarks + (size_t) (event / file->bookmark_step) * container->streams->len;

  for (guint i = 0; i < container->streams->len && lanes[i].token != NULL; i++)
    tdm_token_cache_release (container->cache, lanes[i].stream, lanes[i].token);
}

static void
run_part (size_t part, void *data)
{
  Pipeline *self = data;

  if (part == PART_RECORDS)
    apply_batch (&self->replay, self->current);
  else if (part == PART_SEQUENCE)
    self->ran_out[part] = !tdm_sequence_fill (&self->sequence, self->next);
  else if (part == PART_RELEASE)
    release_tokens (self->replay.reader->file, self->current->first);
  else
    self->ran_out[part] = !apply_pages (&self->replay.builder->page_table, self->tokens, self->current);
}

static bool
run_pipeline (Pipeline *self, TdmReader *reader)
{
  if (!tdm_sequence_fill (&self->sequence, self->current))
    return tdm_fail_no_memory (reader->load->error);
  while (self->current->length > 0)
    {
      TdmBatch *applied = self->current;

      tdm_parallel_run (N_PARTS, run_part, self);
      if (self->ran_out[PART_SEQUENCE] || self->ran_out[PART_PAGE_TABLE])
        return tdm_fail_no_memory (reader->load->error);
      if (!tdm_builder_check (&reader->builder)
          || !tdm_load_continue (reader->load, 0.15 + 0.4 * applied->first / reader->n_events))
        return false;
      self->current = self->next;
      self->next = applied;
    }
  return true;
}

/* The scan's counts bound every array. */
static bool
reserve (TdmReader *self)
{
  const uint64_t *counts = self->n_tokens;
  TdmRmvFile *file = self->file;
  size_t n_streams = file->container.streams->len;
  bool needs_ids = counts[TDM_TOKEN_USERDATA] > 0 || file->container.journal_length > 0;

  if (!tdm_builder_reserve (
          &self->builder,
          (TdmCapacity){ .events = self->n_events,
                         .likely_instants = MIN (counts[TDM_TOKEN_TIME_DELTA], self->n_events),
                         .allocations = counts[TDM_TOKEN_VIRTUAL_ALLOCATE] + self->n_shareable_images,
                         .resources = counts[TDM_TOKEN_RESOURCE_CREATE],
                         .bindings = counts[TDM_TOKEN_RESOURCE_BIND] + counts[TDM_TOKEN_RESOURCE_UPDATE],
                         .page_updates = counts[TDM_TOKEN_PAGE_TABLE_UPDATE],
                         .objects = self->n_objects }))
    return false;
  file->bookmark_step = MAX (EVENTS_PER_BOOKMARK_LANE * n_streams, LEAST_BOOKMARK_STEP);
  file->bookmarks = tdm_try_new (TdmLane, (self->n_events / file->bookmark_step + 2) * n_streams);
  self->driver_ids = needs_ids ? tdm_try_new (uint32_t, counts[TDM_TOKEN_RESOURCE_CREATE]) : NULL;
  return (file->bookmarks != NULL && (self->driver_ids != NULL || !needs_ids)
          && tdm_vector_reserve (&self->naming_tokens, self->userdata_bytes + TDM_TOKEN_PADDING, 1)
          && tdm_vector_reserve (&self->namings, counts[TDM_TOKEN_USERDATA], sizeof (TdmNaming)))
         || tdm_fail_no_memory (self->load->error);
}

bool
tdm_reader_replay (TdmReader *self)
{
  g_autofree TdmBatch *batches = tdm_try_new (TdmBatch, 2);

  if (batches == NULL)
    return tdm_fail_no_memory (self->load->error);
  if (!reserve (self))
    return false;

  Pipeline pipeline = { .tokens = self->file->container.tokens,
                        .current = &batches[0],
                        .next = &batches[1],
                        .replay = { .reader = self, .builder = &self->builder } };

  bool replayed = tdm_sequence_init (&pipeline.sequence, self) ? run_pipeline (&pipeline, self)
                                                               : tdm_fail_no_memory (self->load->error);

  tdm_sequence_clear (&pipeline.sequence);
  return replayed;
}
