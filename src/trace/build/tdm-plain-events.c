/* SPDX-License-Identifier: MIT */

#include "build/tdm-plain-events.h"

#include <glib/gi18n.h>

typedef struct
{
  TdmRange range;
  uint32_t event;
} Part;

typedef struct
{
  const TdmTrace *trace; /* which owns this */
  /* The events that have the instant of the one before. Each other one has the next instant. */
  TDM_VECTOR_OF (uint32_t) ties;
  uint8_t *types;  /* TdmEventType */
  TdmVector parts; /* Part, by event */
} Events;

static void *
new_cursor (const void *data)
{
  return NULL;
}

static void
read_event (const void *data, void *cursor, TdmEvent *event)
{
  const Events *self = data;
  size_t n_ties = TDM_BISECT (i, self->ties.length, self->ties.items[i] <= event->number);

  event->ticks = self->trace->instants[event->number + 1 - n_ties];
  event->type = self->types[event->number];
}

static TdmEffect
get_effect (const void *data, const TdmEvent *event)
{
  const Events *self = data;
  const TdmTrace *trace = self->trace;
  const Part *parts = self->parts.items;
  size_t part = TDM_BISECT (i, self->parts.length, parts[i].event < event->number);
  TdmEffect effect = { .way = TDM_WAY_USUAL };

  if (part < self->parts.length && parts[part].event == event->number)
    effect.range = parts[part].range;
  else if (tdm_subject_is_resource (event->subject))
    {
      uint32_t binding =
          tdm_trace_get_resource_binding (trace, event->subject, tdm_trace_get_time (trace, event->ticks));

      if (binding != TDM_NONE)
        effect.range = tdm_binding_get_range (&trace->bindings[binding]);
    }
  else if (event->subject != TDM_NONE)
    effect.range =
        tdm_trace_get_allocation_range (trace, tdm_subject_get_allocation (event->subject), event->ticks);
  return effect;
}

static uint64_t
get_refused_size (const TdmTrace *trace, const TdmEvent *event)
{
  const uint32_t *events = trace->notices[TDM_NOTICE_FAILED_ALLOCATION].items;

  return trace->failures.items[TDM_BISECT (i, trace->failures.length, events[i] < event->number)].size;
}

static void
visit_fields (const void *data, const TdmEvent *event, TdmFieldSet set, const TdmFieldVisitor *visitor)
{
  static const TdmWord address = { .key = "address", .title = N_ ("Address") };
  static const TdmWord size = { .key = "size_bytes", .title = N_ ("Size") };
  TdmRange range = get_effect (data, event).range;

  if (set == TDM_FIELDS_OWN && range.size > 0)
    {
      visitor->func (address, tdm_cell_address (range.base), visitor->data);
      visitor->func (size, tdm_cell_bytes (range.size), visitor->data);
    }
  if (event->type == TDM_EVENT_FAILED_ALLOCATION)
    visitor->func (size, tdm_cell_bytes (get_refused_size (((const Events *) data)->trace, event)),
                   visitor->data);
}

static void
events_free (void *data)
{
  Events *self = data;

  tdm_vector_clear (&self->ties.vector);
  g_free (self->types);
  tdm_vector_clear (&self->parts);
  g_free (self);
}

bool
tdm_plain_events_attach (TdmBuilder *builder, uint32_t capacity)
{
  static const TdmEventSourceKind kind = {
    .new_cursor = new_cursor,
    .read = read_event,
    .get_effect = get_effect,
    .visit_fields = visit_fields,
    .free = events_free,
  };
  Events *self = g_new (Events, 1);

  *self = (Events){
    .trace = builder->trace,
    .types = tdm_try_new (uint8_t, capacity),
  };
  builder->trace->events = (TdmEventSource){ .kind = &kind, .data = self };
  return (self->types != NULL && tdm_vector_reserve (&self->ties.vector, capacity, sizeof (uint32_t)))
         || tdm_fail_no_memory (builder->load->error);
}

void
tdm_plain_events_begin (TdmBuilder *builder, uint64_t ticks, TdmEventType type)
{
  Events *self = builder->trace->events.data;
  TdmInstant before = builder->clock.now;

  tdm_builder_begin_event (builder, tdm_clock_advance (&builder->clock, ticks));
  if (builder->now == before)
    self->ties.items[self->ties.length++] = builder->event;
  self->types[builder->event] = type;
}

void
tdm_plain_events_set_part (TdmBuilder *builder, TdmRange range)
{
  Events *self = builder->trace->events.data;
  Part *part = tdm_vector_push (&self->parts, Part);

  if (part != NULL)
    *part = (Part){ .range = range, .event = builder->event };
  else
    builder->out_of_memory = true;
}
