/* SPDX-License-Identifier: MIT */

/* Reads single events back from the tokens. In order that costs one step an event, and a jump a few hundred.
 */

#include "events/tdm-event-fields.h"
#include "read/tdm-reader.h"

typedef struct
{
  TdmMerge merge;
  uint32_t current;
  TdmLane lanes[];
} Cursor;

static void *
new_cursor (const void *data)
{
  const TdmRmvFile *file = data;
  Cursor *self = g_malloc0 (sizeof (Cursor) + file->container.streams->len * sizeof (TdmLane));

  self->merge.lanes = self->lanes;
  self->current = TDM_NONE;
  return self;
}

static void
jump_towards (const TdmRmvFile *file, Cursor *self, uint32_t number)
{
  const TdmLane *lanes =
      file->bookmarks + (size_t) (number / file->bookmark_step) * file->container.streams->len;
  TdmMerge *merge = &self->merge;

  self->current = number - number % file->bookmark_step;
  for (merge->n_lanes = 0;
       merge->n_lanes < file->container.streams->len && lanes[merge->n_lanes].token != NULL; merge->n_lanes++)
    merge->lanes[merge->n_lanes] = lanes[merge->n_lanes];
}

static void
read_event (const void *data, void *cursor, TdmEvent *event)
{
  const TdmRmvFile *file = data;
  Cursor *self = cursor;

  if (event->number < self->current || event->number - self->current > file->bookmark_step / 2)
    jump_towards (file, self, event->number);
  for (; self->current < event->number; self->current++)
    tdm_merge_advance (&self->merge);

  const TdmStream *stream = &g_array_index (file->container.streams, TdmStream, self->lanes->stream);

  event->ticks = self->lanes->latest * TDM_TICKS_PER_UNIT - file->start_ticks;
  event->stream = stream->index;
  event->type = tdm_token_get_event_type (self->lanes->token);
  event->handles[0] = self->lanes->token;
  event->handles[1] = stream;
}

static TdmEffect
get_effect (const void *data, const TdmEvent *event)
{
  const uint8_t *token = tdm_event_get_token (event);
  TdmUserdataKind kind = tdm_field_get (token, TDM_USERDATA_KIND);

  switch (event->type)
    {
    case TDM_EVENT_RESOURCE_BIND:
      return (TdmEffect){ TDM_WAY_USUAL, tdm_token_get_range (token) };
    case TDM_EVENT_PAGE_TABLE_UPDATE:
      return (TdmEffect){ tdm_field_get (token, TDM_PAGES_KIND) == TDM_PAGES_UPDATE
                              ? tdm_field_get (token, TDM_PAGES_UNMAP)
                              : TDM_WAY_OTHER,
                          tdm_token_get_range (token) };
    case TDM_EVENT_CPU_MAP:
      return (TdmEffect){ tdm_field_get (token, TDM_MAP_UNMAP) };
    case TDM_EVENT_RESOURCE_REFERENCE:
      return (TdmEffect){ tdm_field_get (token, TDM_REFERENCE_EVICT) };
    case TDM_EVENT_USERDATA:
      return (TdmEffect){ kind == TDM_USERDATA_NAME
                                  || tdm_token_get_object_mark (token) == TDM_OBJECT_IS_NAMED
                                  || kind == TDM_USERDATA_LATE_NAME
                              ? TDM_WAY_USUAL
                              : TDM_WAY_OPPOSITE };
    default:
      return (TdmEffect){ TDM_WAY_USUAL };
    }
}

static void
file_free (void *data)
{
  TdmRmvFile *file = data;

  tdm_container_clear (&file->container);
  tdm_vector_clear (&file->texts.vector);
  g_free (file->bookmarks);
  g_free (file);
}

const TdmEventSourceKind tdm_rmv_event_source = {
  new_cursor, read_event, get_effect, tdm_token_visit_fields, tdm_token_search_new, tdm_token_search_matches,
  file_free
};
