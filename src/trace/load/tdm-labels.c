/* SPDX-License-Identifier: MIT */

/* Direct3D 12 names come late and in a stream of their own, so names, correlations and implicit marks
 * are resolved after the replay, in order of their time less their lag. A label without lag, in a trace
 * without correlations, is about the live resource with its id, if the replay found one. */

#include "load/tdm-load.h"
#include "tdm-limits.h"
#include "tdm-sort.h"

#define PREFETCH_DISTANCE 16
#define GROUP 32

/* What an id means so far. */
typedef struct
{
  uint32_t last_created;
  uint32_t meaning;
} Meaning;

typedef enum
{
  MARKED_ITSELF = 1 << 0,
  MARKED_ITS_HEAP = 1 << 1,
} Marks;

typedef struct
{
  const TdmLoad *load;
  TdmTrace *trace;
  TdmIdMap places; /* in @meanings; only of the ids that some unsettled label mentions */
  Meaning *meanings;
  uint8_t *marks; /* Marks of each resource, if the trace has any */
  uint32_t n_created;
} Resolver;

static bool
is_settled (const Resolver *self, const TdmLabelEvent *label)
{
  return !self->load->has_correlations && self->trace->subjects[label->event] != TDM_NONE;
}

static bool
mention (Resolver *self, uint32_t id)
{
  uint32_t place = self->places.length;

  if (tdm_id_map_get (&self->places, id) != TDM_NONE)
    return true;
  self->meanings[place] = (Meaning){ TDM_NONE, TDM_NONE };
  return tdm_id_map_set (&self->places, id, place, NULL);
}

static Meaning *
meaning_of (const Resolver *self, uint32_t id)
{
  uint32_t place = tdm_id_map_get (&self->places, id);

  return place != TDM_NONE ? &self->meanings[place] : NULL;
}

static uint32_t
driver_id_of (const TdmTrace *trace, uint32_t resource)
{
  return tdm_field_get (tdm_trace_get_create_token (trace, resource), TDM_CREATE_ID);
}

static void
apply_creates_before (Resolver *self, const TdmLabelEvent *label)
{
  const TdmTrace *trace = self->trace;

  for (; self->n_created < label->resources_before && !tdm_load_is_cancelled (self->load, self->n_created);
       self->n_created++)
    {
      uint32_t number = self->n_created;

      if (trace->instants[trace->resources[number].life.from] > label->ticks)
        return;
      if (number + PREFETCH_DISTANCE < trace->n_resources)
        tdm_id_map_prefetch (&self->places, driver_id_of (trace, number + PREFETCH_DISTANCE));

      Meaning *meaning = meaning_of (self, driver_id_of (trace, number));
      if (meaning != NULL)
        *meaning = (Meaning){ number, number };
    }
}

static bool
give_name (TdmTrace *trace, uint32_t number, uint64_t ticks, const TdmUserdata *userdata)
{
  TdmResource *resource = &trace->resources[number];
  uint32_t name =
      tdm_strings_intern (&trace->strings, userdata->text, MIN (userdata->text_length, TDM_MAX_NAME_BYTES));

  if (name == TDM_NONE)
    return false;
  if (resource->name == TDM_NONE)
    resource->name = name;
  if (resource->name == name && !resource->renamed)
    return true;
  resource->renamed = true;
  return tdm_revisions_add (&trace->resource_names, number, ticks, name);
}

static uint32_t
find_subject (Resolver *self, const TdmLabelEvent *label, const TdmUserdata *userdata)
{
  if (is_settled (self, label))
    return self->trace->subjects[label->event];
  apply_creates_before (self, label);

  const Meaning *meaning = meaning_of (self, userdata->id);
  return userdata->kind == TDM_USERDATA_CORRELATION ? meaning->last_created : meaning->meaning;
}

static bool
apply_label (Resolver *self, const TdmLabelEvent *label, const TdmUserdata *userdata)
{
  uint32_t resource = self->trace->subjects[label->event] = find_subject (self, label, userdata);

  if (resource == TDM_NONE)
    return true;
  if (userdata->kind == TDM_USERDATA_CORRELATION)
    meaning_of (self, userdata->correlation_id)->meaning = resource;
  else if (userdata->kind == TDM_USERDATA_IMPLICIT || userdata->kind == TDM_USERDATA_LATE_IMPLICIT)
    self->marks[resource] |= userdata->hides_heap ? MARKED_ITS_HEAP : MARKED_ITSELF;
  else
    return give_name (self->trace, resource, label->ticks, userdata);
  return true;
}

/* Takes a few labels in passes, each of which starts fetching what the next one reads. */
static bool
apply_group (Resolver *self, const TdmLabelEvent *labels, const TdmPair *order, size_t length)
{
  const TdmTrace *trace = self->trace;
  TdmUserdata userdata[GROUP];

  for (size_t i = 0; i < length; i++)
    {
      const TdmLabelEvent *label = &labels[order[i].value];

      __builtin_prefetch (label->token);
      __builtin_prefetch (&trace->resources[MIN (trace->subjects[label->event], trace->n_resources)]);
    }
  for (size_t i = 0; i < length; i++)
    {
      tdm_userdata_decode (labels[order[i].value].token, &userdata[i]);
      tdm_strings_prefetch (&trace->strings, userdata[i].text, userdata[i].text_length);
    }
  for (size_t i = 0; i < length; i++)
    if (!apply_label (self, &labels[order[i].value], &userdata[i]))
      return false;
  return true;
}

static bool
mention_ids (Resolver *self, const TdmLabelEvent *label)
{
  TdmUserdata userdata;

  tdm_userdata_decode (label->token, &userdata);
  return mention (self, userdata.id)
         && (userdata.kind != TDM_USERDATA_CORRELATION || mention (self, userdata.correlation_id));
}

static bool
apply_labels (Resolver *self, const TdmVector *events)
{
  const TdmLabelEvent *labels = events->items;
  tdm_autodiscard TdmPair *order = tdm_try_new (TdmPair, events->length);

  if (order == NULL)
    return false;
  for (uint32_t i = 0; i < events->length; i++)
    {
      if (tdm_load_is_cancelled (self->load, i))
        return true;
      order[i] = (TdmPair){ labels[i].ticks, i };
      if (!is_settled (self, &labels[i]) && !mention_ids (self, &labels[i]))
        return false;
    }
  tdm_sort_pairs (order, events->length);

  for (size_t i = 0; i < events->length && !tdm_load_is_cancelled (self->load, i); i += GROUP)
    if (!apply_group (self, labels, order + i, MIN (GROUP, events->length - i)))
      return false;
  return true;
}

/* The first heap and the first buffer or image bound at one allocation's start are a pair. */
static bool
hide_marked (TdmTrace *trace, const uint8_t *marks)
{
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
      TdmResourceType type = trace->resources[binding->resource].type;

      if (binding->allocation == TDM_NONE
          || binding->address != trace->allocations[binding->allocation].range.base)
        continue;
      if (type == TDM_RESOURCE_HEAP)
        pairs[binding->allocation].heap = binding->resource + 1;
      else if (type == TDM_RESOURCE_BUFFER || type == TDM_RESOURCE_IMAGE)
        pairs[binding->allocation].content = binding->resource + 1;
    }

  for (uint32_t i = 0; i < trace->n_resources; i++)
    trace->resources[i].hidden = marks[i] == MARKED_ITSELF;
  for (uint32_t i = 0; i < trace->n_allocations; i++)
    if (pairs[i].heap != 0 && pairs[i].content != 0 && (marks[pairs[i].content - 1] & MARKED_ITS_HEAP))
      trace->resources[pairs[i].heap - 1].hidden = true;
  return true;
}

bool
tdm_load_resolve_labels (TdmLoad *self)
{
  tdm_autodiscard Meaning *meanings = tdm_try_new (Meaning, 2 * self->labels.length);
  tdm_autodiscard uint8_t *marks = tdm_try_new (uint8_t, self->has_marks ? self->trace->n_resources : 0);
  Resolver resolver = { .load = self, .trace = self->trace, .meanings = meanings, .marks = marks };
  bool resolved = meanings != NULL && marks != NULL && apply_labels (&resolver, &self->labels)
                  && (!self->has_marks || hide_marked (self->trace, marks));

  tdm_id_map_clear (&resolver.places);
  tdm_vector_clear (&self->labels);
  return resolved;
}
