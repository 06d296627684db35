/* SPDX-License-Identifier: MIT */

#pragma once

/* One mode with one set of hidden series, indexed so that any range gives its peak at once. Only its
 * tail can change. Making one reads the ledger once; a query then costs only its number of buckets. */

#include "tdm-series.h"
#include "tdm-stacking.h"
#include "tdm-table.h"
#include "tdm-tail.h"
#include "tdm-trace.h"

/* The state in a range of ticks, both ends included, at which the visible series are highest. */
typedef struct
{
  uint64_t from;
  uint64_t to;
  uint64_t at;
  int64_t total;
  int64_t values[TDM_MAX_SERIES];
} TdmBucket;

typedef struct _TdmTimeline TdmTimeline;

TdmTimeline *tdm_timeline_new (const TdmTrace *trace, TdmMode mode, TdmSeriesSet hidden);
TdmTimeline *tdm_timeline_new_stacked (const TdmStacking *stacking, TdmSeriesSet hidden);
void tdm_timeline_free (TdmTimeline *self);
const TdmTrace *tdm_timeline_get_trace (const TdmTimeline *self);
/* Continues it past its trace's end, unless it is narrowed. A stacking puts all that a tail cannot tell apart
 * with its other groups. @tail may be NULL. */
void tdm_timeline_set_tail (TdmTimeline *self, const TdmTail *tail);
const TdmTail *tdm_timeline_get_tail (const TdmTimeline *self);
TdmMode tdm_timeline_get_mode (const TdmTimeline *self);
TdmSeriesSet tdm_timeline_get_hidden (const TdmTimeline *self);
/* NULL for one by heap or by usage. */
const TdmStacking *tdm_timeline_get_stacking (const TdmTimeline *self);
size_t tdm_timeline_count_series (const TdmTimeline *self);
const TdmSeries *tdm_timeline_get_series (const TdmTimeline *self, size_t series);
/* Whether its total is all that the mode counts. */
bool tdm_timeline_is_whole (const TdmTimeline *self);
/* What it shows, translated. */
char *tdm_timeline_make_title (const TdmTimeline *self);

/* Splits the ticks @from to @to, both included, into @n_buckets, or one a tick if there are fewer.
 * Returns an array of TdmBucket. */
GArray *tdm_timeline_get_buckets (const TdmTimeline *self, uint64_t from, uint64_t to, uint32_t n_buckets);
/* The same into buckets that are equally wide on the view's axis. */
GArray *tdm_timeline_split_view (const TdmTimeline *self, TdmViewport view, uint32_t n_buckets);
TdmBucket tdm_timeline_get_peak (const TdmTimeline *self, uint64_t from, uint64_t to);
/* The sum of the visible series at one time. */
int64_t tdm_timeline_get_total (const TdmTimeline *self, uint64_t ticks);

/* Takes @buckets. @timeline must outlive it. */
TdmTable *tdm_timeline_table_new (const TdmTimeline *timeline, GArray *buckets);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmTimeline, tdm_timeline_free)
