/* SPDX-License-Identifier: MIT */

#pragma once

/* An event source for a format whose events say no more than the trace does: it keeps each one's time and
 * type. */

#include "build/tdm-builder.h"

/* Makes it the source of @builder's trace, with room for that many events. False with the load's error set.
 */
bool tdm_plain_events_attach (TdmBuilder *builder, uint32_t capacity);

/* In place of tdm_builder_begin_event(). */
void tdm_plain_events_begin (TdmBuilder *builder, uint64_t ticks, TdmEventType type);
/* Says that the current event is about @range, and not about all of its allocation. */
void tdm_plain_events_set_part (TdmBuilder *builder, TdmRange range);
