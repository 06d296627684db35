/* SPDX-License-Identifier: MIT */

/* Reads single events back from the tokens. In order that costs one step an event, and a jump a few hundred.
 */

#include "container/tdm-token-cache.h"
#include "events/tdm-event-fields.h"
#include "read/tdm-reader.h"

#include <glib/gi18n.h>

typedef struct
{
  TdmMerge merge;
  uint32_t current;
  uint32_t bookmarked; /* the event at the last jump */
  bool is_lost;        /* the tokens from its bookmark to the next */
  TdmLane lanes[];
} Cursor;

/* Stands for each event that the file no longer has. */
static const uint8_t lost[TDM_TOKEN_PADDING] = { TDM_TOKEN_MISC, UINT8_MAX };

static void *
new_cursor (const void *data)
{
  const TdmRmvFile *file = data;
  Cursor *self = g_malloc0 (sizeof (Cursor) + file->container.streams->len * sizeof (TdmLane));

  self->merge.lanes = self->lanes;
  self->current = TDM_NONE;
  return self;
}

/* A stream is read up to its place in the next bookmark, or to its end. */
static bool
restore (TdmTokenCache *cache, const TdmMerge *merge, const TdmLane *next, uint32_t n_streams)
{
  const uint8_t *lasts[TDM_MAX_STREAMS];

  for (uint32_t i = 0; i < merge->n_lanes; i++)
    lasts[merge->lanes[i].stream] = merge->lanes[i].end - 1;
  for (uint32_t i = 0; i < n_streams && next[i].token != NULL; i++)
    lasts[next[i].stream] = next[i].token;
  for (uint32_t i = 0; i < merge->n_lanes; i++)
    if (!tdm_token_cache_restore (cache, merge->lanes[i].token, lasts[merge->lanes[i].stream]))
      return false;
  return true;
}

static void
jump_towards (const TdmRmvFile *file, Cursor *self, uint32_t number)
{
  const TdmLane *lanes =
      file->bookmarks + (size_t) (number / file->bookmark_step) * file->container.streams->len;
  TdmMerge *merge = &self->merge;

  self->current = self->bookmarked = number - number % file->bookmark_step;
  for (merge->n_lanes = 0;
       merge->n_lanes < file->container.streams->len && lanes[merge->n_lanes].token != NULL; merge->n_lanes++)
    merge->lanes[merge->n_lanes] = lanes[merge->n_lanes];
  self->is_lost = file->container.cache != NULL
                  && !restore (file->container.cache, merge, lanes + file->container.streams->len,
                               file->container.streams->len);
}

static void
read_event (const void *data, void *cursor, TdmEvent *event)
{
  const TdmRmvFile *file = data;
  Cursor *self = cursor;

  if (event->number < self->current || event->number - self->bookmarked >= file->bookmark_step)
    jump_towards (file, self, event->number);
  for (; self->current < event->number && !self->is_lost; self->current++)
    tdm_merge_advance (&self->merge);

  const TdmStream *stream = &g_array_index (file->container.streams, TdmStream, self->lanes->stream);

  event->ticks = self->lanes->latest * TDM_TICKS_PER_UNIT - file->start_ticks;
  event->stream = stream->index;
  event->handles[0] = self->is_lost ? lost : self->lanes->token;
  event->type = tdm_token_get_event_type (event->handles[0]);
  event->handles[1] = stream;
}

static TdmEventWay
way_of (bool is_opposite)
{
  return is_opposite ? TDM_WAY_OPPOSITE : TDM_WAY_USUAL;
}

static bool
gives_name (const uint8_t *token)
{
  TdmUserdataKind kind = tdm_field_get (token, TDM_USERDATA_KIND);

  return kind == TDM_USERDATA_NAME || kind == TDM_USERDATA_LATE_NAME
         || tdm_token_get_object_mark (token) == TDM_OBJECT_IS_NAMED;
}

static TdmEffect
get_effect (const void *data, const TdmEvent *event)
{
  const uint8_t *token = tdm_event_get_token (event);

  switch (event->type)
    {
    case TDM_EVENT_RESOURCE_BIND:
      return (TdmEffect){ .way = TDM_WAY_USUAL, .range = tdm_token_get_range (token) };
    case TDM_EVENT_PAGE_TABLE_UPDATE:
      if (tdm_field_get (token, TDM_PAGES_KIND) != TDM_PAGES_UPDATE)
        return (TdmEffect){ .way = TDM_WAY_OTHER, .range = tdm_token_get_range (token) };
      return (TdmEffect){ .way = way_of (tdm_field_get (token, TDM_PAGES_UNMAP)),
                          .range = tdm_token_get_range (token) };
    case TDM_EVENT_CPU_MAP:
      return (TdmEffect){ .way = way_of (tdm_field_get (token, TDM_MAP_UNMAP)) };
    case TDM_EVENT_RESOURCE_REFERENCE:
      return (TdmEffect){ .way = way_of (tdm_field_get (token, TDM_REFERENCE_EVICT)) };
    case TDM_EVENT_USERDATA:
      return (TdmEffect){ .way = way_of (!gives_name (token)) };
    default:
      return (TdmEffect){ .way = TDM_WAY_USUAL };
    }
}

static void
visit_fields (const void *data, const TdmEvent *event, TdmFieldSet set, const TdmFieldVisitor *visitor)
{
  static const TdmWord unknown = { .key = "lost", .title = N_ ("unknown, since the file has changed") };

  if (tdm_event_get_token (event) != lost)
    tdm_token_visit_fields (data, event, set, visitor);
  else if (set == TDM_FIELDS_OWN)
    visitor->func ((TdmWord){ .key = "kind", .title = N_ ("Kind") }, tdm_cell_word (&unknown), visitor->data);
}

static bool
has_lost_events (const void *data)
{
  const TdmRmvFile *file = data;

  return file->container.cache != NULL && tdm_token_cache_has_failed (file->container.cache);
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

const TdmEventSourceKind tdm_rmv_event_source = { .new_cursor = new_cursor,
                                                  .read = read_event,
                                                  .get_effect = get_effect,
                                                  .visit_fields = visit_fields,
                                                  .new_search = tdm_token_search_new,
                                                  .matches = tdm_token_search_matches,
                                                  .free = file_free,
                                                  .has_lost_events = has_lost_events };
