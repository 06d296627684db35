/* SPDX-License-Identifier: MIT */

/* Direct3D 12 names come late and in a stream of their own, so names, correlations and implicit marks
 * are resolved after the replay, in order of their time less their lag. A naming without lag, in a trace
 * without correlations, is about the live resource with its id, if the replay found one. */

#include "read/tdm-reader.h"
#include "tdm-limits.h"
#include "tdm-sort.h"

#define PREFETCH_DISTANCE 16
#define GROUP 32

/* What an id means so far. */
typedef struct
{
  uint32_t last_created;
  uint32_t resource; /* that a name with this id is for */
} IdState;

typedef enum
{
  MARKED_ITSELF = 1 << 0,
  MARKED_ITS_HEAP = 1 << 1,
} Marks;

typedef struct
{
  TdmReader *reader;
  const TdmTrace *trace;
  TdmIdMap places; /* in @ids; only of the ids that a naming without a subject has */
  IdState *ids;
  uint8_t *marks; /* Marks of each resource, if the trace has any */
  uint32_t n_created;
} Resolver;

static const uint8_t *
get_token (const Resolver *self, const TdmNaming *naming)
{
  return (const uint8_t *) self->reader->naming_tokens.items + naming->token;
}

static bool
has_subject (const Resolver *self, const TdmNaming *naming)
{
  return !self->reader->has_correlations && self->trace->subjects[naming->event] != TDM_NONE;
}

static bool
add_id (Resolver *self, uint32_t id)
{
  uint32_t place = self->places.length;

  if (tdm_id_map_get (&self->places, id) != TDM_NONE)
    return true;
  self->ids[place] = (IdState){ .last_created = TDM_NONE, .resource = TDM_NONE };
  return tdm_id_map_set (&self->places, id, place, NULL);
}

static IdState *
find_id (const Resolver *self, uint32_t id)
{
  uint32_t place = tdm_id_map_get (&self->places, id);

  return place != TDM_NONE ? &self->ids[place] : NULL;
}

static void
apply_creates_before (Resolver *self, const TdmNaming *naming)
{
  const TdmTrace *trace = self->trace;

  for (; self->n_created < naming->resources_before
         && !tdm_load_is_cancelled (self->reader->load, self->n_created);
       self->n_created++)
    {
      uint32_t number = self->n_created;

      if (trace->instants[trace->resources[number].life.from] > naming->ticks)
        return;
      if (number + PREFETCH_DISTANCE < trace->n_resources)
        tdm_id_map_prefetch (&self->places, self->reader->driver_ids[number + PREFETCH_DISTANCE]);

      IdState *state = find_id (self, self->reader->driver_ids[number]);
      if (state != NULL)
        *state = (IdState){ .last_created = number, .resource = number };
    }
}

static uint32_t
find_subject (Resolver *self, const TdmNaming *naming, const TdmUserdata *userdata)
{
  if (has_subject (self, naming))
    return self->trace->subjects[naming->event];
  apply_creates_before (self, naming);

  const IdState *state = find_id (self, userdata->id);
  return userdata->kind == TDM_USERDATA_CORRELATION ? state->last_created : state->resource;
}

static void
apply_naming (Resolver *self, const TdmNaming *naming, const TdmUserdata *userdata)
{
  uint32_t resource = find_subject (self, naming, userdata);

  tdm_builder_set_subject (&self->reader->builder, naming->event, resource);

  if (resource == TDM_NONE)
    return;
  if (userdata->kind == TDM_USERDATA_CORRELATION)
    find_id (self, userdata->correlation_id)->resource = resource;
  else if (userdata->kind == TDM_USERDATA_IMPLICIT || userdata->kind == TDM_USERDATA_LATE_IMPLICIT)
    self->marks[resource] |= userdata->hides_heap ? MARKED_ITS_HEAP : MARKED_ITSELF;
  else
    tdm_builder_name (&self->reader->builder, resource, naming->ticks, userdata->text, userdata->text_length);
}

/* Takes a few namings in passes, each of which starts fetching what the next one reads. */
static void
apply_group (Resolver *self, const TdmNaming *namings, const TdmPair *order, size_t length)
{
  const TdmTrace *trace = self->trace;
  TdmUserdata userdata[GROUP];

  for (size_t i = 0; i < length; i++)
    {
      const TdmNaming *naming = &namings[order[i].value];

      __builtin_prefetch (&trace->resources[MIN (trace->subjects[naming->event], trace->n_resources)]);
    }
  for (size_t i = 0; i < length; i++)
    {
      tdm_userdata_decode (get_token (self, &namings[order[i].value]), &userdata[i]);
      tdm_strings_prefetch (&trace->strings, userdata[i].text, userdata[i].text_length);
    }
  for (size_t i = 0; i < length; i++)
    apply_naming (self, &namings[order[i].value], &userdata[i]);
}

static bool
add_ids (Resolver *self, const TdmNaming *naming)
{
  TdmUserdata userdata;

  tdm_userdata_decode (get_token (self, naming), &userdata);
  return add_id (self, userdata.id)
         && (userdata.kind != TDM_USERDATA_CORRELATION || add_id (self, userdata.correlation_id));
}

static bool
apply_namings (Resolver *self, const TdmVector *events)
{
  const TdmNaming *namings = events->items;
  tdm_autodiscard TdmPair *order = tdm_try_new (TdmPair, events->length);

  if (order == NULL)
    return false;
  for (uint32_t i = 0; i < events->length; i++)
    {
      if (tdm_load_is_cancelled (self->reader->load, i))
        return true;
      order[i] = (TdmPair){ .key = namings[i].ticks, .value = i };
      if (!has_subject (self, &namings[i]) && !add_ids (self, &namings[i]))
        return false;
    }
  tdm_sort_pairs (order, events->length);

  for (size_t i = 0; i < events->length && !tdm_load_is_cancelled (self->reader->load, i); i += GROUP)
    apply_group (self, namings, order + i, MIN (GROUP, events->length - i));
  return true;
}

/* The first heap and the first buffer or image bound at one allocation's start are a pair. */
static bool
hide_marked (TdmBuilder *builder, const uint8_t *marks)
{
  const TdmTrace *trace = builder->trace;
  typedef struct
  {
    uint32_t heap; /* both plus one */
    uint32_t content;
  } Pair;
  tdm_autodiscard Pair *pairs = tdm_try_new (Pair, trace->n_allocations);

  if (pairs == NULL)
    return false;
  for (uint32_t i = trace->n_bindings; i-- > 0;)
    {
      const TdmBinding *binding = &trace->bindings[i];
      TdmResourceType type = tdm_trace_get_description (trace, binding->resource)->type;

      if (binding->allocation == TDM_NONE
          || binding->address != trace->allocations[binding->allocation].range.base)
        continue;
      if (type == TDM_RESOURCE_HEAP)
        pairs[binding->allocation].heap = binding->resource + 1;
      else if (type == TDM_RESOURCE_BUFFER || type == TDM_RESOURCE_IMAGE)
        pairs[binding->allocation].content = binding->resource + 1;
    }

  for (uint32_t i = 0; i < trace->n_resources; i++)
    if (marks[i] == MARKED_ITSELF)
      tdm_builder_hide (builder, i);
  for (uint32_t i = 0; i < trace->n_allocations; i++)
    if (pairs[i].heap != 0 && pairs[i].content != 0 && (marks[pairs[i].content - 1] & MARKED_ITS_HEAP))
      tdm_builder_hide (builder, pairs[i].heap - 1);
  return true;
}

bool
tdm_reader_resolve_names (void *reader)
{
  TdmReader *self = reader;
  tdm_autodiscard IdState *ids = tdm_try_new (IdState, 2 * self->namings.length);
  tdm_autodiscard uint8_t *marks =
      tdm_try_new (uint8_t, self->has_marks ? self->builder.trace->n_resources : 0);
  Resolver resolver = { .reader = self, .trace = self->builder.trace, .ids = ids, .marks = marks };
  bool resolved = ids != NULL && marks != NULL && apply_namings (&resolver, &self->namings)
                  && (!self->has_marks || hide_marked (&self->builder, marks));

  tdm_id_map_clear (&resolver.places);
  tdm_vector_clear (&self->namings);
  tdm_vector_clear (&self->naming_tokens);
  return resolved;
}
