/* SPDX-License-Identifier: MIT */

#include "tdm-event.h"

#include <glib/gi18n.h>

const TdmWord tdm_event_type_words[TDM_N_EVENT_TYPES] = {
  { "resource_update", N_ ("Update resource") },
  { "failed_allocation", N_ ("Failed allocation") },
  { "page_table_update", N_ ("Page table") },
  { "userdata", N_ ("Name or mark") },
  { "misc", N_ ("Queue") },
  { "resource_reference", N_ ("Residency") },
  { "resource_bind", N_ ("Bind resource") },
  { "process_event", N_ ("Process") },
  { "page_reference", N_ ("Page reference") },
  { "cpu_map", N_ ("CPU map") },
  { .key = "virtual_free", .title = N_ ("Free memory"), .noun = TDM_NOUN_FREE },
  { .key = "virtual_allocate", .title = N_ ("Allocate memory"), .noun = TDM_NOUN_ALLOCATE },
  { .key = "resource_create", .title = N_ ("Create resource"), .noun = TDM_NOUN_CREATE_RESOURCE },
  { .key = "resource_destroy", .title = N_ ("Destroy resource"), .noun = TDM_NOUN_DESTROY_RESOURCE },
  { "object_create", N_ ("Create object") },
  { "object_destroy", N_ ("Destroy object") },
};

TdmEventReader *
tdm_event_reader_new (const TdmTrace *trace)
{
  TdmEventReader *self = g_new (TdmEventReader, 1);

  *self = (TdmEventReader){ trace, trace->events.kind->new_cursor (trace->events.data) };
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
    [TDM_EVENT_RESOURCE_CREATE] = { { "created", N_ ("Created") } },
    [TDM_EVENT_USERDATA] = { { "named", N_ ("Named") }, { "marked", N_ ("Marked") } },
    [TDM_EVENT_RESOURCE_BIND] = { { "bound", N_ ("Bound") } },
    [TDM_EVENT_RESOURCE_UPDATE] = { { "updated", N_ ("Updated") } },
    [TDM_EVENT_CPU_MAP] = { { "mapped", N_ ("CPU mapped") }, { "unmapped", N_ ("CPU unmapped") } },
    [TDM_EVENT_RESOURCE_REFERENCE] = { { "made_resident", N_ ("Made resident") },
                                       { "evicted", N_ ("Evicted") } },
    [TDM_EVENT_PAGE_TABLE_UPDATE] = { { "paged_in", N_ ("Paged in") }, { "paged_out", N_ ("Paged out") } },
    [TDM_EVENT_VIRTUAL_ALLOCATE] = { { "allocated", N_ ("Allocated") } },
    [TDM_EVENT_VIRTUAL_FREE] = { { "freed", N_ ("Freed") } },
    [TDM_EVENT_RESOURCE_DESTROY] = { { "destroyed", N_ ("Destroyed") } },
    [TDM_EVENT_OBJECT_CREATE] = { { "created", N_ ("Created") } },
    [TDM_EVENT_OBJECT_DESTROY] = { { "destroyed", N_ ("Destroyed") } },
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
