/* SPDX-License-Identifier: MIT */

#include "tdm-event-table.h"

#define EVENTS_BETWEEN_CHECKS 65536

/* Follows one resource or allocation through the events. */
typedef struct
{
  const TdmTrace *trace;
  TdmSubject subject;
  uint8_t *tenants; /* of an allocation: whether each resource was ever bound in it */
  bool alive;       /* of a resource: between its create and its destroy */
} Tracker;

static bool
touches_pages (const TdmEvent *event, TdmRange range)
{
  TdmRange pages = { tdm_field_get (event->token, TDM_PAGES_VIRTUAL) * TDM_PAGE_BYTES,
                     tdm_token_pages_bytes (event->token) };

  return tdm_token_type (event->token) == TDM_TOKEN_PAGE_TABLE_UPDATE
         && tdm_range_intersect (pages, range).size > 0;
}

static bool
concerns_allocation (const Tracker *self, const TdmEvent *event)
{
  const TdmAllocation *allocation = &self->trace->allocations[tdm_subject_get_allocation (self->subject)];

  if (tdm_subject_is_resource (event->subject))
    return self->tenants[event->subject];
  return event->subject == self->subject
         || (event->number >= allocation->created_event && event->number <= allocation->freed_event
             && touches_pages (event, allocation->range));
}

static bool
concerns_resource (Tracker *self, const TdmEvent *event)
{
  const TdmTrace *trace = self->trace;
  const TdmResource *resource = &trace->resources[self->subject];
  TdmTokenType type = tdm_token_type (event->token);

  if (event->subject == self->subject
      && (type == TDM_TOKEN_RESOURCE_CREATE || type == TDM_TOKEN_RESOURCE_DESTROY))
    self->alive = type == TDM_TOKEN_RESOURCE_CREATE;
  if (tdm_subject_is_resource (event->subject) || !self->alive || type == TDM_TOKEN_MISC
      || type == TDM_TOKEN_USERDATA
      || (resource->life.to != TDM_NEVER && event->ticks > trace->instants[resource->life.to]))
    return event->subject == self->subject;

  /* Before its bind, the memory that it is about to get is what matters. */
  uint32_t number = resource->rebound
                        ? tdm_revisions_get (&trace->resource_bindings, self->subject, event->ticks, TDM_NONE)
                        : resource->binding;
  const TdmBinding *binding = number != TDM_NONE ? &trace->bindings[number] : NULL;
  if (binding == NULL || binding->allocation == TDM_NONE)
    return false;
  if (type == TDM_TOKEN_PAGE_TABLE_UPDATE)
    return touches_pages (event, tdm_binding_get_range (binding));
  return tdm_subject_get_allocation (event->subject) == binding->allocation;
}

static uint8_t *
find_tenants (const TdmTrace *trace, uint32_t allocation)
{
  uint8_t *tenants = g_new0 (uint8_t, trace->n_resources + 1);

  for (uint32_t i = 0; i < trace->n_bindings; i++)
    if (trace->bindings[i].allocation == allocation)
      tenants[trace->bindings[i].resource] = true;
  return tenants;
}

TdmEventSet
tdm_events_find (const TdmTrace *trace, const TdmEventFilter *filter, GCancellable *cancellable)
{
  g_autoptr (TdmEventReader) reader = tdm_event_reader_new (trace);
  uint32_t first = tdm_event_reader_count_before (reader, filter->from);
  uint32_t end = MAX (tdm_event_reader_count_up_to (reader, filter->to), first);
  bool of_resource = tdm_subject_is_resource (filter->subject);

  if (filter->hidden_types == 0 && filter->subject == TDM_NONE)
    return (TdmEventSet){ NULL, first, end - first };

  g_autofree uint8_t *tenants = filter->subject != TDM_NONE && !of_resource
                                    ? find_tenants (trace, tdm_subject_get_allocation (filter->subject))
                                    : NULL;
  Tracker tracker = { trace, filter->subject, tenants,
                      of_resource
                          && trace->instants[trace->resources[filter->subject].life.from] < filter->from };
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (uint32_t number = first;
       number < end && (number % EVENTS_BETWEEN_CHECKS != 0 || !g_cancellable_is_cancelled (cancellable));
       number++)
    {
      TdmSubject subject = trace->subjects[number];

      /* Most events are ruled out without reading them. */
      if (of_resource ? subject != filter->subject && (!tracker.alive || tdm_subject_is_resource (subject))
                      : tenants != NULL && tdm_subject_is_resource (subject) && !tenants[subject])
        continue;

      TdmEvent event = tdm_event_reader_get (reader, number);
      if ((of_resource ? concerns_resource (&tracker, &event)
                       : tenants == NULL || concerns_allocation (&tracker, &event))
          && (filter->hidden_types >> tdm_token_type (event.token) & 1) == 0)
        g_array_append_val (numbers, number);
    }
  return (TdmEventSet){ numbers, 0, numbers->len };
}

TdmEventSet
tdm_events_of_notice (const TdmTrace *trace, TdmNoticeKind kind)
{
  const TdmVector *events = &trace->notices[kind];

  return (TdmEventSet){ g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (uint32_t)), events->items,
                                             events->length),
                        0, events->length };
}
