/* SPDX-License-Identifier: MIT */

#pragma once

/* A trace does not store its events. The reader of its format leaves a source that gives them on demand. */

#include "tdm-cell.h"
#include "tdm-records.h"

typedef enum
{
  TDM_EVENT_RESOURCE_UPDATE,
  TDM_EVENT_FAILED_ALLOCATION,
  TDM_EVENT_PAGE_TABLE_UPDATE,
  TDM_EVENT_USERDATA,
  TDM_EVENT_MISC,
  TDM_EVENT_RESOURCE_REFERENCE,
  TDM_EVENT_RESOURCE_BIND,
  TDM_EVENT_PROCESS_EVENT,
  TDM_EVENT_PAGE_REFERENCE,
  TDM_EVENT_CPU_MAP,
  TDM_EVENT_VIRTUAL_FREE,
  TDM_EVENT_VIRTUAL_ALLOCATE,
  TDM_EVENT_RESOURCE_CREATE,
  TDM_EVENT_RESOURCE_DESTROY,
  TDM_EVENT_OBJECT_CREATE,
  TDM_EVENT_OBJECT_DESTROY,
  TDM_N_EVENT_TYPES
} TdmEventType;

typedef struct
{
  uint32_t number;
  TdmSubject subject;
  uint64_t ticks;
  uint32_t stream;
  TdmEventType type;
  const void *handles[2]; /* the source's own */
} TdmEvent;

/* Which of the things that an event of its type can do it does. */
typedef enum
{
  TDM_WAY_USUAL,    /* maps, makes resident, names */
  TDM_WAY_OPPOSITE, /* unmaps, evicts, marks */
  TDM_WAY_OTHER,
} TdmEventWay;

typedef struct
{
  TdmEventWay way;
  TdmRange range; /* of a bind or a page table update */
} TdmEffect;

typedef enum
{
  TDM_FIELDS_OWN,
  TDM_FIELDS_DESCRIPTION, /* of the resource that the event creates */
} TdmFieldSet;

/* Gets each field of an event in turn. Its name's texts are static, and the cell's lasts for the call. */
typedef void (*TdmFieldFunc) (TdmWord name, TdmCell cell, void *data);

typedef struct
{
  TdmFieldFunc func;
  void *data;
  bool for_people; /* who get translated words */
  GString *text;   /* for the source to compose in */
} TdmFieldVisitor;

/* Any thread may call these. Cursors and searches are released with g_free(). */
typedef struct
{
  void *(*new_cursor) (const void *data);
  /* Fills in all but the number and the subject, which are there already. */
  void (*read) (const void *data, void *cursor, TdmEvent *event);
  TdmEffect (*get_effect) (const void *data, const TdmEvent *event);
  void (*visit_fields) (const void *data, const TdmEvent *event, TdmFieldSet set,
                        const TdmFieldVisitor *visitor);
  /* Optional: whether an event's fields have a word or a number that is searched for. */
  void *(*new_search) (const char *folded);
  bool (*matches) (const void *search, const TdmEvent *event);
  GDestroyNotify free;
  /* Optional: whether some event was asked for that the file, since changed, no longer has. */
  bool (*has_lost_events) (const void *data);
} TdmEventSourceKind;

typedef struct
{
  const TdmEventSourceKind *kind;
  void *data;
} TdmEventSource;
