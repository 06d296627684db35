/* SPDX-License-Identifier: MIT */

#pragma once

/* What the event source says of a token. */

#include "container/tdm-container.h"
#include "events/tdm-field-info.h"

static inline const uint8_t *
tdm_event_get_token (const TdmEvent *event)
{
  return event->handles[0];
}

static inline uint32_t
tdm_event_get_version (const TdmEvent *event)
{
  return ((const TdmStream *) event->handles[1])->version;
}

static inline TdmEventType
tdm_token_get_event_type (const uint8_t *token)
{
  static const uint8_t types[TDM_N_TOKEN_TYPES] = {
    [TDM_TOKEN_RESOURCE_UPDATE] = TDM_EVENT_RESOURCE_UPDATE,
    [TDM_TOKEN_PAGE_TABLE_UPDATE] = TDM_EVENT_PAGE_TABLE_UPDATE,
    [TDM_TOKEN_USERDATA] = TDM_EVENT_USERDATA,
    [TDM_TOKEN_MISC] = TDM_EVENT_MISC,
    [TDM_TOKEN_RESOURCE_REFERENCE] = TDM_EVENT_RESOURCE_REFERENCE,
    [TDM_TOKEN_RESOURCE_BIND] = TDM_EVENT_RESOURCE_BIND,
    [TDM_TOKEN_PROCESS_EVENT] = TDM_EVENT_PROCESS_EVENT,
    [TDM_TOKEN_PAGE_REFERENCE] = TDM_EVENT_PAGE_REFERENCE,
    [TDM_TOKEN_CPU_MAP] = TDM_EVENT_CPU_MAP,
    [TDM_TOKEN_VIRTUAL_FREE] = TDM_EVENT_VIRTUAL_FREE,
    [TDM_TOKEN_VIRTUAL_ALLOCATE] = TDM_EVENT_VIRTUAL_ALLOCATE,
    [TDM_TOKEN_RESOURCE_CREATE] = TDM_EVENT_RESOURCE_CREATE,
    [TDM_TOKEN_RESOURCE_DESTROY] = TDM_EVENT_RESOURCE_DESTROY,
  };

  TdmObjectMark mark = tdm_token_get_object_mark (token);

  if (mark == TDM_OBJECT_BEGINS || mark == TDM_OBJECT_ENDS)
    return mark == TDM_OBJECT_BEGINS ? TDM_EVENT_OBJECT_CREATE : TDM_EVENT_OBJECT_DESTROY;
  return tdm_token_is_failure (token) ? TDM_EVENT_FAILED_ALLOCATION : types[tdm_token_type (token)];
}

/* The fields that lie at fixed places in such a token. */
const TdmFieldInfo *tdm_event_get_fields (TdmEventType type);

void tdm_token_visit_fields (const void *data, const TdmEvent *event, TdmFieldSet set,
                             const TdmFieldVisitor *visitor);

/* tdm-token-search.c */

void *tdm_token_search_new (const char *folded);
bool tdm_token_search_matches (const void *search, const TdmEvent *event);
