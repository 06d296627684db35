/* SPDX-License-Identifier: MIT */

#include "tdm-event.h"

#include <glib/gi18n.h>

const TdmWord tdm_event_type_words[TDM_N_EVENT_TYPES] = {
  { .key = "resource_update", .title = N_ ("Update resource") },
  { .key = "failed_allocation", .title = N_ ("Failed allocation") },
  { .key = "page_table_update", .title = N_ ("Page table") },
  { .key = "userdata", .title = N_ ("Name or mark") },
  { .key = "misc", .title = N_ ("Queue") },
  { .key = "resource_reference", .title = N_ ("Residency") },
  { .key = "resource_bind", .title = N_ ("Bind resource") },
  { .key = "process_event", .title = N_ ("Process") },
  { .key = "page_reference", .title = N_ ("Page reference") },
  { .key = "cpu_map", .title = N_ ("CPU map") },
  { .key = "virtual_free", .title = N_ ("Free memory"), .noun = TDM_NOUN_FREE },
  { .key = "virtual_allocate", .title = N_ ("Allocate memory"), .noun = TDM_NOUN_ALLOCATE },
  { .key = "resource_create", .title = N_ ("Create resource"), .noun = TDM_NOUN_CREATE_RESOURCE },
  { .key = "resource_destroy", .title = N_ ("Destroy resource"), .noun = TDM_NOUN_DESTROY_RESOURCE },
  { .key = "object_create", .title = N_ ("Create object") },
  { .key = "object_destroy", .title = N_ ("Destroy object") },
};

TdmEventReader *
tdm_event_reader_new (const TdmTrace *trace)
{
  TdmEventReader *self = g_new (TdmEventReader, 1);

  *self = (TdmEventReader){ .trace = trace, .cursor = trace->events.kind->new_cursor (trace->events.data) };
  return self;
}

void
tdm_event_reader_free (TdmEventReader *self)
{
  g_free (self->cursor);
  g_free (self);
}

uint32_t
tdm_event_reader_count_up_to (TdmEventReader *self, uint64_t ticks)
{
  if (ticks >= self->trace->duration)
    return self->trace->n_events;
  return TDM_BISECT (i, self->trace->n_events, tdm_event_reader_get (self, i).ticks <= ticks);
}

uint32_t
tdm_event_reader_count_before (TdmEventReader *self, uint64_t ticks)
{
  return ticks > 0 ? tdm_event_reader_count_up_to (self, ticks - 1) : 0;
}

TdmEffect
tdm_event_get_effect (const TdmTrace *trace, const TdmEvent *event)
{
  return trace->events.kind->get_effect (trace->events.data, event);
}

const TdmWord *
tdm_event_get_action (const TdmTrace *trace, const TdmEvent *event)
{
  static const TdmWord actions[TDM_N_EVENT_TYPES][TDM_WAY_OTHER + 1] = {
    [TDM_EVENT_RESOURCE_CREATE] = { { .key = "created", .title = N_ ("Created") } },
    [TDM_EVENT_USERDATA] = { { .key = "named", .title = N_ ("Named") },
                             { .key = "marked", .title = N_ ("Marked") } },
    [TDM_EVENT_RESOURCE_BIND] = { { .key = "bound", .title = N_ ("Bound") } },
    [TDM_EVENT_RESOURCE_UPDATE] = { { .key = "updated", .title = N_ ("Updated") } },
    [TDM_EVENT_CPU_MAP] = { { .key = "mapped", .title = N_ ("CPU mapped") },
                            { .key = "unmapped", .title = N_ ("CPU unmapped") } },
    [TDM_EVENT_RESOURCE_REFERENCE] = { { .key = "made_resident", .title = N_ ("Made resident") },
                                       { .key = "evicted", .title = N_ ("Evicted") } },
    [TDM_EVENT_PAGE_TABLE_UPDATE] = { { .key = "paged_in", .title = N_ ("Paged in") },
                                      { .key = "paged_out", .title = N_ ("Paged out") } },
    [TDM_EVENT_VIRTUAL_ALLOCATE] = { { .key = "allocated", .title = N_ ("Allocated") } },
    [TDM_EVENT_VIRTUAL_FREE] = { { .key = "freed", .title = N_ ("Freed") } },
    [TDM_EVENT_RESOURCE_DESTROY] = { { .key = "destroyed", .title = N_ ("Destroyed") } },
    [TDM_EVENT_OBJECT_CREATE] = { { .key = "created", .title = N_ ("Created") } },
    [TDM_EVENT_OBJECT_DESTROY] = { { .key = "destroyed", .title = N_ ("Destroyed") } },
  };
  const TdmWord *action = &actions[event->type][tdm_event_get_effect (trace, event).way];

  return action->key != NULL ? action : &tdm_event_type_words[event->type];
}

typedef struct
{
  const TdmFieldVisitor *visitor;
  const char *format_name;
} Respelling;

/* People see a format under one name everywhere: the one that programmers write. */
static void
respell_format (TdmWord name, TdmCell cell, void *data)
{
  const Respelling *self = data;

  if (g_str_equal (name.key, "format"))
    cell = tdm_cell_text (self->format_name);
  self->visitor->func (name, cell, self->visitor->data);
}

void
tdm_event_visit_fields (const TdmTrace *trace, const TdmEvent *event, TdmFieldSet set,
                        const TdmFieldVisitor *visitor)
{
  Respelling respelling = { .visitor = visitor };
  TdmFieldVisitor outer = *visitor;

  if (set == TDM_FIELDS_DESCRIPTION && event->type != TDM_EVENT_RESOURCE_CREATE)
    return;
  if (set == TDM_FIELDS_DESCRIPTION && visitor->for_people && tdm_subject_is_resource (event->subject))
    respelling.format_name = tdm_trace_get_description (trace, event->subject)->format_name;
  if (respelling.format_name != NULL)
    {
      outer.func = respell_format;
      outer.data = &respelling;
    }
  trace->events.kind->visit_fields (trace->events.data, event, set, &outer);
}
