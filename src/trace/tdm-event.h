/* SPDX-License-Identifier: MIT */

#pragma once

/* Single events, read from a trace's source. */

#include "tdm-trace.h"

extern const TdmWord tdm_event_type_words[TDM_N_EVENT_TYPES];

/* Reading in order is cheapest. */
typedef struct
{
  const TdmTrace *trace; /* borrowed */
  void *cursor;
} TdmEventReader;

TdmEventReader *tdm_event_reader_new (const TdmTrace *trace);
void tdm_event_reader_free (TdmEventReader *self);

static inline TdmEvent
tdm_event_reader_get (TdmEventReader *self, uint32_t number)
{
  TdmEvent event = { .number = number, .subject = self->trace->subjects[number] };

  self->trace->events.kind->read (self->trace->events.data, self->cursor, &event);
  return event;
}

/* How many events lie at or before @ticks. */
uint32_t tdm_event_reader_count_up_to (TdmEventReader *self, uint64_t ticks);

/* How many events lie before @ticks. */
uint32_t tdm_event_reader_count_before (TdmEventReader *self, uint64_t ticks);

TdmEffect tdm_event_get_effect (const TdmTrace *trace, const TdmEvent *event);

/* What an event did, in finer words than its type. */
const TdmWord *tdm_event_get_action (const TdmTrace *trace, const TdmEvent *event);

void tdm_event_visit_fields (const TdmTrace *trace, const TdmEvent *event, TdmFieldSet set,
                             const TdmFieldVisitor *visitor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmEventReader, tdm_event_reader_free)
