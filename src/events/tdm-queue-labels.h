/* SPDX-License-Identifier: MIT */

#pragma once

/* A recording's queue labels, each with what happened to memory between its begin and its end. One that
 * never ends lasts to the end of the trace. It is immutable. */

#include "tdm-trace.h"
#include "tdm-viewport.h"

typedef struct _TdmQueueLabels TdmQueueLabels;

TdmQueueLabels *tdm_queue_labels_new (const TdmTrace *trace);
void tdm_queue_labels_unref (TdmQueueLabels *self);

/* A tree of the labels that overlap @span, queue by queue. A row's identity is its label's number. */
TdmTable *tdm_queue_label_table_new (const TdmQueueLabels *labels, TdmViewport span);
TdmViewport tdm_queue_label_table_get_span (const TdmTable *table, uint32_t row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmQueueLabels, tdm_queue_labels_unref)
