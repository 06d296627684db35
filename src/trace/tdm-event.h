/* SPDX-License-Identifier: MIT */

#pragma once

/* Single events, read back from the tokens on demand. */

#include "tdm-field-info.h"
#include "tdm-trace.h"

typedef struct
{
  uint32_t number;
  uint64_t ticks;
  const uint8_t *token;
  const TdmStream *stream;
  TdmSubject subject;
} TdmEvent;

/* By tdm_token_get_event_type(); the two time tokens have no key. */
extern const TdmWord tdm_event_type_words[TDM_N_TOKEN_TYPES];

/* Reading in order costs one step an event, and a jump a few hundred at most. */
typedef struct
{
  const TdmTrace *trace; /* borrowed */
  TdmMerge merge;
  uint32_t current;
} TdmEventReader;

TdmEventReader *tdm_event_reader_new (const TdmTrace *trace);
void tdm_event_reader_free (TdmEventReader *self);
TdmEvent tdm_event_reader_get (TdmEventReader *self, uint32_t number);
/* How many events lie at or before @ticks. */
uint32_t tdm_event_reader_count_up_to (TdmEventReader *self, uint64_t ticks);
/* How many events lie before @ticks. */
uint32_t tdm_event_reader_count_before (TdmEventReader *self, uint64_t ticks);

/* The fields that lie at fixed places in such a token. */
const TdmFieldInfo *tdm_event_get_fields (TdmTokenType type);
/* All of the event's fields, a new resource's description aside. */
void tdm_event_for_each (const TdmEvent *self, bool for_people, GString *text, TdmFieldFunc func, void *data);

static inline bool
tdm_subject_is_resource (TdmSubject subject)
{
  return (subject & TDM_SUBJECT_ALLOCATION) == 0;
}

/* The allocation's number, or TDM_NONE. */
static inline uint32_t
tdm_subject_get_allocation (TdmSubject subject)
{
  return subject == TDM_NONE || tdm_subject_is_resource (subject) ? TDM_NONE
                                                                  : subject & ~TDM_SUBJECT_ALLOCATION;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmEventReader, tdm_event_reader_free)
