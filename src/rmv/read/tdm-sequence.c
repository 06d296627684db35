/* SPDX-License-Identifier: MIT */

#include "read/tdm-sequence.h"

#include "tdm-limits.h"

#define PREFETCH_DISTANCE 24
#define MOST_RECENT_BITS 20

G_STATIC_ASSERT (sizeof (TdmBatchEvent) == 16 && TDM_MAX_STREAMS <= 1 << 11);
G_STATIC_ASSERT (TDM_CREATE_ID == TDM_DESTROY_ID && TDM_CREATE_ID == TDM_UPDATE_ID);

bool
tdm_sequence_init (TdmSequence *self, TdmReader *reader)
{
  const TdmContainer *container = &reader->file->container;

  *self = (TdmSequence){ .file = reader->file,
                         .clock = &reader->builder.clock,
                         .merge = { .lanes = g_new0 (TdmLane, container->streams->len) },
                         .all_events = reader->n_events };
  tdm_merge_start (&self->merge, container);
  self->recent_bits = MIN (g_bit_storage (reader->n_tokens[TDM_TOKEN_RESOURCE_CREATE]), MOST_RECENT_BITS);
  self->recent = tdm_try_new (TdmIdSlot, (size_t) 1 << self->recent_bits);
  return self->recent != NULL;
}

void
tdm_sequence_clear (TdmSequence *self)
{
  g_free (self->merge.lanes);
  g_free (self->recent);
  tdm_id_map_clear (&self->older);
}

/* Of a create, bind, update or destroy. Other tokens give a number without meaning. */
static inline uint32_t
driver_id_of (const uint8_t *token)
{
  uint32_t bound = tdm_field_get (token, TDM_BIND_ID);
  uint32_t other = tdm_field_get (token, TDM_CREATE_ID);

  return tdm_token_type (token) == TDM_TOKEN_RESOURCE_BIND ? bound : other;
}

/* Appends @count events to @batch, each with its driver id in place of its resource. */
static void
merge_events (TdmSequence *self, TdmBatch *batch, uint32_t count)
{
  const uint8_t *tokens = self->file->container.tokens;
  uint64_t start_ticks = self->file->start_ticks;
  TdmClock clock = *self->clock;
  TdmMerge merge = self->merge;
  uint32_t n_page_updates = 0;

  for (TdmBatchEvent *event = batch->events + batch->length, *end = event + count; event < end; event++)
    {
      const uint8_t *token = merge.lanes->token;
      TdmInstant now = tdm_clock_advance (&clock, merge.lanes->latest * TDM_TICKS_PER_UNIT - start_ticks);

      if (tdm_token_type (token) == TDM_TOKEN_PAGE_TABLE_UPDATE)
        n_page_updates++;
      *event = (TdmBatchEvent){ .token = token - tokens,
                                .type = tdm_token_type (token),
                                .stream = merge.lanes->stream,
                                .instant = now,
                                .resource = driver_id_of (token) };
      tdm_merge_advance (&merge);
    }
  self->merge = merge;
  *self->clock = clock;
  self->n_events += count;
  batch->length += count;
  batch->n_page_updates += n_page_updates;
}

/* Adding the high bits spreads ids that are aligned pointers. */
static inline TdmIdSlot *
get_slot (const TdmSequence *self, uint32_t id)
{
  return &self->recent[(id + (id >> self->recent_bits)) & ((1u << self->recent_bits) - 1)];
}

static inline uint32_t
find_live (const TdmSequence *self, uint32_t id)
{
  const TdmIdSlot *slot = get_slot (self, id);

  return slot->key == id && slot->stored != 0 ? slot->stored - 1 : tdm_id_map_get (&self->older, id);
}

static inline uint32_t
take_live (TdmSequence *self, uint32_t id)
{
  TdmIdSlot *slot = get_slot (self, id);
  uint32_t stored = slot->stored;

  if (slot->key != id || stored == 0)
    return id <= self->highest_older ? tdm_id_map_take (&self->older, id) : TDM_NONE;
  slot->stored = 0;
  return stored - 1;
}

static inline bool
add_live (TdmSequence *self, uint32_t id, uint32_t resource)
{
  TdmIdSlot *slot = get_slot (self, id);
  TdmIdSlot old = *slot;

  *slot = (TdmIdSlot){ .key = id, .stored = resource + 1 };
  if (old.stored == 0)
    return true;
  self->highest_older = MAX (self->highest_older, old.key);
  return tdm_id_map_set (&self->older, old.key, old.stored - 1, NULL);
}

static uint32_t
find_named (const TdmSequence *self, const uint8_t *token)
{
  TdmUserdata userdata;

  return tdm_userdata_decode (token, &userdata) ? find_live (self, userdata.id) : TDM_NONE;
}

static bool
find_resources (TdmSequence *self, TdmBatch *batch)
{
  const uint8_t *tokens = self->file->container.tokens;

  for (TdmBatchEvent *event = batch->events, *end = event + batch->length; event < end; event++)
    {
      if (end - event > PREFETCH_DISTANCE)
        __builtin_prefetch (get_slot (self, event[PREFETCH_DISTANCE].resource));
      if (event->type == TDM_TOKEN_RESOURCE_CREATE)
        {
          /* Most are bound at once. */
          bool is_bound = event + 1 < end && event[1].type == TDM_TOKEN_RESOURCE_BIND
                          && event[1].resource == event->resource;
          uint32_t id = event->resource;

          event->resource = take_live (self, id);
          if (!add_live (self, id, self->n_resources++))
            return false;
          if (is_bound)
            (++event)->resource = self->n_resources - 1;
        }
      else if (event->type == TDM_TOKEN_RESOURCE_BIND || event->type == TDM_TOKEN_RESOURCE_UPDATE)
        event->resource = find_live (self, event->resource);
      else if (event->type == TDM_TOKEN_RESOURCE_DESTROY)
        event->resource = take_live (self, event->resource);
      else
        event->resource =
            event->type == TDM_TOKEN_USERDATA ? find_named (self, tokens + event->token) : TDM_NONE;
    }
  return true;
}

bool
tdm_sequence_fill (TdmSequence *self, TdmBatch *batch)
{
  const TdmRmvFile *file = self->file;
  uint32_t end = MIN (self->n_events + TDM_BATCH_EVENTS, self->all_events);
  uint32_t step = file->bookmark_step;

  batch->first = self->n_events;
  batch->length = batch->n_page_updates = 0;
  while (self->n_events < end)
    {
      if (self->n_events % step == 0)
        memcpy (file->bookmarks + (size_t) (self->n_events / step) * file->container.streams->len,
                self->merge.lanes, self->merge.n_lanes * sizeof (TdmLane));
      merge_events (self, batch, MIN (step - self->n_events % step, end - self->n_events));
    }
  return find_resources (self, batch);
}
