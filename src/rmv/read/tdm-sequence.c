/* SPDX-License-Identifier: MIT */

#include "read/tdm-sequence.h"

#include "tdm-limits.h"

#define PREFETCH_DISTANCE 24

G_STATIC_ASSERT (sizeof (TdmBatchEvent) == 16 && TDM_MAX_STREAMS <= 1 << 11);
G_STATIC_ASSERT (TDM_CREATE_ID == TDM_DESTROY_ID && TDM_CREATE_ID == TDM_UPDATE_ID);

void
tdm_sequence_init (TdmSequence *self, TdmReader *reader)
{
  const TdmContainer *container = &reader->file->container;

  *self = (TdmSequence){ .file = reader->file,
                         .clock = &reader->builder.clock,
                         .merge = { .lanes = g_new0 (TdmLane, container->streams->len) },
                         .all_events = reader->n_events };
  tdm_merge_start (&self->merge, container);
}

void
tdm_sequence_clear (TdmSequence *self)
{
  g_free (self->merge.lanes);
  tdm_id_map_clear (&self->live);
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

static uint32_t
find_named (const TdmSequence *self, const uint8_t *token)
{
  TdmUserdata userdata;

  return tdm_userdata_decode (token, &userdata) ? tdm_id_map_get (&self->live, userdata.id) : TDM_NONE;
}

static bool
find_resources (TdmSequence *self, TdmBatch *batch)
{
  const uint8_t *tokens = self->file->container.tokens;

  for (TdmBatchEvent *event = batch->events, *end = event + batch->length; event < end; event++)
    {
      if (end - event > PREFETCH_DISTANCE)
        tdm_id_map_prefetch (&self->live, event[PREFETCH_DISTANCE].resource);
      if (event->type == TDM_TOKEN_RESOURCE_CREATE)
        {
          /* Most are bound at once. */
          bool is_bound = event + 1 < end && event[1].type == TDM_TOKEN_RESOURCE_BIND
                          && event[1].resource == event->resource;

          if (!tdm_id_map_set (&self->live, event->resource, self->n_resources++, &event->resource))
            return false;
          if (is_bound)
            (++event)->resource = self->n_resources - 1;
        }
      else if (event->type == TDM_TOKEN_RESOURCE_BIND || event->type == TDM_TOKEN_RESOURCE_UPDATE)
        event->resource = tdm_id_map_get (&self->live, event->resource);
      else if (event->type == TDM_TOKEN_RESOURCE_DESTROY)
        event->resource = tdm_id_map_take (&self->live, event->resource);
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
