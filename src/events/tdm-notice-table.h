/* SPDX-License-Identifier: MIT */

#pragma once

/* Everything odd in a trace by kind, and the driver's and the validation layer's messages by id. */

#include "tdm-trace.h"

/* What a row stands for. */
typedef struct
{
  TdmNoticeKind kind; /* TDM_N_NOTICE_KINDS for messages */
  uint32_t message_group;
} TdmNotice;

/* The kinds that occur, the gravest first, and then the groups of messages. */
TdmTable *tdm_notice_table_new (const TdmTrace *trace);
TdmNotice tdm_notice_table_get (const TdmTable *table, uint32_t row);

/* How many events could not apply, so that some figure may be wrong. */
size_t tdm_trace_count_warnings (const TdmTrace *self);

/* Every message of that group, or with TDM_NONE of all, in order. A row's identity is its message's number.
 */
TdmTable *tdm_message_table_new (const TdmTrace *trace, uint32_t group);
/* The group of messages with that id, or TDM_NONE. */
uint32_t tdm_trace_find_message_group (const TdmTrace *self, const char *id);
