/* SPDX-License-Identifier: MIT */

#pragma once

/* Lists of events. A row's identity is the event's number. */

#include "tdm-event.h"
#include "tdm-table.h"

typedef struct
{
  uint32_t hidden_types; /* bit n is TdmEventType n */
  uint64_t from;
  uint64_t to;
  /* A resource: its own events, and what happened to the memory under it. An allocation: its own
   * events, and those of the resources bound in it. TDM_NONE: all. */
  TdmSubject subject;
} TdmEventFilter;

#define TDM_ALL_EVENTS ((TdmEventFilter){ 0, 0, UINT64_MAX, TDM_NONE })

/* Some of a trace's events, ascending. */
typedef struct
{
  GArray *numbers; /* uint32_t; NULL for the @count from @first on */
  uint32_t first;
  uint32_t count;
} TdmEventSet;

/* Incomplete if cancelled. */
TdmEventSet tdm_events_find (const TdmTrace *trace, const TdmEventFilter *filter, GCancellable *cancellable);
TdmEventSet tdm_events_of_notice (const TdmTrace *trace, TdmNoticeKind kind);
/* The places (uint32_t) in @set of the events whose type, object or arguments match. */
GArray *tdm_events_search (const TdmTrace *trace, const TdmEventSet *set, const char *folded,
                           GCancellable *cancellable);

static inline uint32_t
tdm_event_set_get (const TdmEventSet *self, uint32_t place)
{
  return self->numbers != NULL ? g_array_index (self->numbers, uint32_t, place) : self->first + place;
}

/* Both take @set. The arguments read in @units, or with NULL as keys and plain numbers. */
TdmTable *tdm_event_table_new (const TdmTrace *trace, TdmEventSet set, const TdmUnits *units);
/* Fewer columns, for the events of one object. */
TdmTable *tdm_history_table_new (const TdmTrace *trace, TdmEventSet set, const TdmUnits *units);
/* All events of a resource or an allocation, in such a table. */
TdmTable *tdm_list_history (const TdmTrace *trace, TdmSubject subject, const TdmUnits *units,
                            GCancellable *cancellable);
TdmEvent tdm_event_table_get (const TdmTable *table, uint32_t row, TdmScratch *scratch);
/* How many rows lie at or before @ticks. */
uint32_t tdm_event_table_count_up_to (const TdmTable *table, uint64_t ticks);
/* The rows as a JSON array, each event with its own fields. */
void tdm_event_table_write_json (const TdmTable *table, const GArray *rows, TdmJson *json, const char *key);
