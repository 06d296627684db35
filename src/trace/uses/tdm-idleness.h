/* SPDX-License-Identifier: MIT */

#pragma once

/* How long a resource has gone without use. */

#include "tdm-trace.h"

#define TDM_IDLE_TIME_UNKNOWN UINT64_MAX

/* The ticks since its latest use, or else since its creation. They are 0 while it is in use, and count only
 * within its life. */
uint64_t tdm_trace_get_idle_time (const TdmTrace *trace, uint32_t id, TdmTime time);

/* A time with its unit, as somebody typed it. Any other text is TDM_ERROR_INVALID. */
bool tdm_trace_parse_idle_time (const TdmTrace *trace, const char *text, uint64_t *ticks, GError **error);

/* As in “Used from 1 s to 2 s”. NULL in a trace without uses. */
char *tdm_trace_describe_use (const TdmTrace *trace, uint32_t id, const TdmUnits *units);

/* The activities, with the idle one split up by how long. */
#define TDM_N_IDLE_CLASSES 7

uint32_t tdm_trace_get_idle_class (const TdmTrace *trace, uint32_t id, TdmTime time);
TdmActivity tdm_idle_class_get_activity (uint32_t idle_class);
/* Translated. */
const char *tdm_idle_class_get_title (uint32_t idle_class);
