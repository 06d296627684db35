/* SPDX-License-Identifier: MIT */

#pragma once

/* Keeps the totals of a running program up to date, one event at a time. Unlike the builder it knows only
 * what is alive, so neither its memory nor an event's cost grows with the length of the run. It takes the
 * events that Tidemark's recorder writes, and ignores those that make no sense. */

#include "describe/tdm-description.h"
#include "index/tdm-ledger.h"
#include "tdm-range.h"

typedef struct _TdmLiveTotals TdmLiveTotals;

TdmLiveTotals *tdm_live_totals_new (void);
void tdm_live_totals_free (TdmLiveTotals *self);
/* It lives as long as @self, and is always up to date. */
const TdmTotals *tdm_live_totals_get (const TdmLiveTotals *self);

void tdm_live_totals_allocate (TdmLiveTotals *self, TdmRange range, TdmHeap heap);
void tdm_live_totals_deallocate (TdmLiveTotals *self, uint64_t address);
/* Resources go by the ids that the driver gave them. */
void tdm_live_totals_create (TdmLiveTotals *self, uint32_t id, const TdmDescription *description);
void tdm_live_totals_bind (TdmLiveTotals *self, uint32_t id, TdmRange range);
void tdm_live_totals_destroy (TdmLiveTotals *self, uint32_t id);
