/* SPDX-License-Identifier: MIT */

#include "tdm-event-table.h"

#define RUN 64
#define EVENTS_BETWEEN_CHECKS 65536

/* Follows one resource or allocation through the events. */
typedef struct
{
  const TdmTrace *trace;
  TdmSubject subject;
  uint8_t *occupants; /* of an allocation: whether each resource was ever bound in it */
  bool alive;         /* of a resource: between its create and its destroy */
  bool is_mapped;     /* whether the last map of its allocation reached it */
} Tracker;

static bool
touches_pages (const TdmTrace *trace, const TdmEvent *event, TdmRange range)
{
  return event->type == TDM_EVENT_PAGE_TABLE_UPDATE
         && tdm_range_intersect (tdm_event_get_effect (trace, event).range, range).size > 0;
}

static bool
concerns_allocation (const Tracker *self, const TdmEvent *event)
{
  const TdmAllocation *allocation = &self->trace->allocations[tdm_subject_get_allocation (self->subject)];

  if (tdm_subject_is_resource (event->subject))
    return self->occupants[event->subject];
  return event->subject == self->subject
         || (event->number >= allocation->created_event && event->number <= allocation->freed_event
             && touches_pages (self->trace, event, allocation->range));
}

/* Only a recording's call says which part of the allocation is mapped. */
static bool
map_reaches (const TdmTrace *trace, const TdmEvent *event, const TdmBinding *binding)
{
  const TdmJournal *journal = &trace->journal;
  uint32_t call = tdm_journal_find_call (journal, event->number);
  TdmRange mapped = trace->allocations[binding->allocation].range;
  TdmArgument arguments[TDM_MAX_ARGUMENTS];
  size_t length =
      call != TDM_NONE ? tdm_journal_get_arguments (journal, &journal->calls.items[call], arguments) : 0;

  for (size_t i = 0; i < length; i++)
    {
      const char *name =
          arguments[i].kind == TDM_ARGUMENT_BYTES ? tdm_journal_get_text (journal, arguments[i].name) : "";

      if (g_str_equal (name, "offset"))
        mapped.base += arguments[i].value;
      else if (g_str_equal (name, "size"))
        mapped.size = arguments[i].value;
    }
  return tdm_range_intersect (mapped, tdm_binding_get_range (binding)).size > 0;
}

static bool
concerns_resource (Tracker *self, const TdmEvent *event)
{
  const TdmTrace *trace = self->trace;
  const TdmResource *resource = &trace->resources[self->subject];
  TdmEventType type = event->type;
  /* A cache's allocation that grows or shrinks leaves its resources as they are. */
  bool of_memory = !tdm_subject_is_resource (event->subject)
                   && !tdm_trace_has (trace, TDM_HAS_CACHING_ALLOCATOR) && type != TDM_EVENT_MISC
                   && type != TDM_EVENT_USERDATA;
  bool too_late = resource->life.to != TDM_NEVER && event->ticks > trace->instants[resource->life.to];

  if (event->subject == self->subject)
    {
      if (type == TDM_EVENT_RESOURCE_CREATE || type == TDM_EVENT_RESOURCE_DESTROY)
        self->alive = type == TDM_EVENT_RESOURCE_CREATE;
      return true;
    }
  if (!of_memory || !self->alive || too_late)
    return false;

  /* Before its bind, the memory that it is about to get is what matters. */
  uint32_t number = resource->rebound
                        ? tdm_revisions_get (&trace->resource_bindings, self->subject, event->ticks, TDM_NONE)
                        : resource->binding;
  const TdmBinding *binding = number != TDM_NONE ? &trace->bindings[number] : NULL;
  if (binding == NULL || binding->allocation == TDM_NONE)
    return false;
  if (type == TDM_EVENT_PAGE_TABLE_UPDATE)
    return touches_pages (self->trace, event, tdm_binding_get_range (binding));
  if (tdm_subject_get_allocation (event->subject) != binding->allocation)
    return false;
  if (type == TDM_EVENT_CPU_MAP && tdm_event_get_effect (trace, event).way == TDM_WAY_USUAL)
    self->is_mapped = map_reaches (trace, event, binding);
  return type != TDM_EVENT_CPU_MAP || self->is_mapped;
}

static uint8_t *
find_occupants (const TdmTrace *trace, uint32_t allocation)
{
  uint8_t *occupants = g_new0 (uint8_t, tdm_trace_count_ids (trace) + 1);

  for (TdmBindingList list = tdm_trace_get_bindings_in (trace, allocation); list.first < list.end;
       list.first++)
    occupants[trace->bindings[*list.first].resource] = true;
  return occupants;
}

static Tracker
tracker_new (const TdmTrace *trace, const TdmEventFilter *filter)
{
  Tracker self = { .trace = trace, .subject = filter->subject, .is_mapped = true };

  if (tdm_subject_is_resource (self.subject))
    self.alive = trace->instants[trace->resources[self.subject].life.from] < filter->from;
  else if (self.subject != TDM_NONE)
    self.occupants = find_occupants (trace, tdm_subject_get_allocation (self.subject));
  return self;
}

/* Rules most events out by their subject, without reading them. */
static inline bool
may_concern (const Tracker *self, TdmSubject subject)
{
  if (self->subject == TDM_NONE || subject == self->subject)
    return true;
  if (tdm_subject_is_resource (subject))
    return self->occupants != NULL && self->occupants[subject];
  return (self->alive || self->occupants != NULL) && (subject != TDM_NONE || self->trace->has_stray_pages);
}

/* The subjects of events that can be about memory rather than a resource start at TDM_SUBJECT_ALLOCATION.
 * This is how many there are: every allocation's, and TDM_NONE if pages are mapped outside all of those. */
static inline uint32_t
count_memory_subjects (const TdmTrace *trace)
{
  uint32_t n_allocations = TDM_NONE - TDM_SUBJECT_ALLOCATION;

  return trace->has_stray_pages ? n_allocations + 1 : n_allocations;
}

/* Whether a run of events has any that may concern a resource, in a form that the compiler vectorizes. */
static inline bool
may_any_concern (const Tracker *self, const TdmSubject subjects[RUN])
{
  uint32_t n_others = self->alive ? count_memory_subjects (self->trace) : 0;
  uint32_t any = 0;

  for (size_t i = 0; i < RUN; i++)
    any |= (subjects[i] == self->subject) | (subjects[i] - TDM_SUBJECT_ALLOCATION < n_others);
  return any;
}

static bool
concerns (Tracker *self, const TdmEvent *event)
{
  if (self->subject == TDM_NONE)
    return true;
  return tdm_subject_is_resource (self->subject) ? concerns_resource (self, event)
                                                 : concerns_allocation (self, event);
}

/* Page updates are hidden at first, and the subject rules nearly all events out as being one. */
static GArray *
list_all_but_pages (const TdmTrace *trace, TdmEventReader *reader, uint32_t first, uint32_t end,
                    GCancellable *cancellable)
{
  GArray *numbers = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (uint32_t)), end - first);
  uint32_t n_suspects = count_memory_subjects (trace);
  guint length = 0;

  for (uint32_t number = first;
       number < end && (number % EVENTS_BETWEEN_CHECKS != 0 || !g_cancellable_is_cancelled (cancellable));
       number++)
    {
      bool is_of_memory = trace->subjects[number] - TDM_SUBJECT_ALLOCATION < n_suspects;

      if (!is_of_memory || tdm_event_reader_get (reader, number).type != TDM_EVENT_PAGE_TABLE_UPDATE)
        g_array_index (numbers, uint32_t, length++) = number;
    }
  return g_array_set_size (numbers, length);
}

TdmEventSet
tdm_events_find (const TdmTrace *trace, const TdmEventFilter *filter, GCancellable *cancellable)
{
  g_autoptr (TdmEventReader) reader = tdm_event_reader_new (trace);
  uint32_t first = tdm_event_reader_count_before (reader, filter->from);
  uint32_t end = MAX (tdm_event_reader_count_up_to (reader, filter->to), first);

  if (filter->hidden_types == 0 && filter->subject == TDM_NONE)
    return (TdmEventSet){ .numbers = NULL, .first = first, .count = end - first };

  if (filter->hidden_types == 1u << TDM_EVENT_PAGE_TABLE_UPDATE && filter->subject == TDM_NONE)
    {
      GArray *numbers = list_all_but_pages (trace, reader, first, end, cancellable);

      return (TdmEventSet){ .numbers = numbers, .first = 0, .count = numbers->len };
    }

  Tracker tracker = tracker_new (trace, filter);
  GArray *numbers = g_array_new (FALSE, FALSE, sizeof (uint32_t));
  bool of_resource = tdm_subject_is_resource (filter->subject);

  if (of_resource)
    first = MAX (first, trace->resources[filter->subject].created_event);
  for (uint32_t number = first; number < end; number++)
    {
      if (number % EVENTS_BETWEEN_CHECKS == 0 && g_cancellable_is_cancelled (cancellable))
        break;
      if (of_resource && number % RUN == 0 && end - number > RUN
          && !may_any_concern (&tracker, trace->subjects + number))
        {
          number += RUN - 1;
          continue;
        }
      if (!may_concern (&tracker, trace->subjects[number]))
        continue;

      TdmEvent event = tdm_event_reader_get (reader, number);
      bool hidden = filter->hidden_types >> event.type & 1;
      /* The tracker has to see hidden events too. */
      if (concerns (&tracker, &event) && !hidden)
        g_array_append_val (numbers, number);
    }
  g_free (tracker.occupants);
  return (TdmEventSet){ .numbers = numbers, .first = 0, .count = numbers->len };
}

TdmEventSet
tdm_events_of_notice (const TdmTrace *trace, TdmNoticeKind kind)
{
  const TdmVector *events = &trace->notices[kind];

  return (TdmEventSet){
    .numbers =
        g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (uint32_t)), events->items, events->length),
    .first = 0,
    .count = events->length,
  };
}
