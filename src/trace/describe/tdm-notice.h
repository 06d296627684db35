/* SPDX-License-Identifier: MIT */

#pragma once

/* The kinds of event that are odd, or cannot apply. None of them stops a load. */

#include "tdm-text.h"

typedef enum
{
  TDM_NOTICE_FAILED_ALLOCATION,
  TDM_NOTICE_ALLOCATION_OVERLAPS,
  TDM_NOTICE_FREE_OF_NOTHING,
  TDM_NOTICE_BIND_PAST_END,
  TDM_NOTICE_BIND_OUTSIDE,
  TDM_NOTICE_EVENT_MISFITS,
  TDM_NOTICE_SIZES_DIFFER,
  TDM_NOTICE_TOTALS_DIFFER,
  TDM_NOTICE_UNKNOWN_TYPE,
  TDM_NOTICE_MALFORMED_USERDATA,
  TDM_NOTICE_UNKNOWN_RESOURCE,
  TDM_NOTICE_ID_REUSED,
  TDM_NOTICE_FREED_WHILE_BOUND,
  TDM_NOTICE_UNKNOWN_ADDRESS,
  TDM_NOTICE_FURTHER_BIND,
  TDM_NOTICE_EVENTS_DROPPED,
  TDM_NOTICE_HOST_MEMORY_SKIPPED,
  TDM_N_NOTICE_KINDS
} TdmNoticeKind;

typedef enum
{
  TDM_SEVERITY_ERROR,   /* of the traced program */
  TDM_SEVERITY_WARNING, /* some figure may be lower or higher than the truth */
  TDM_SEVERITY_INFO,
  TDM_N_SEVERITIES
} TdmSeverity;

extern const TdmWord tdm_notice_words[TDM_N_NOTICE_KINDS];
extern const TdmWord tdm_severity_words[TDM_N_SEVERITIES];

TdmSeverity tdm_notice_get_severity (TdmNoticeKind kind);
/* Translated. */
const char *tdm_notice_explain (TdmNoticeKind kind);
