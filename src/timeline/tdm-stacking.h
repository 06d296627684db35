/* SPDX-License-Identifier: MIT */

#pragma once

#include "groups/tdm-grouping.h"
#include "tdm-series.h"
#include "tdm-tail.h"
#include "tdm-viewport.h"

/* Counts or counted bytes by group over time: a ledger of its own, with the largest groups as its accounts.
 * It is immutable. Making one scans the trace. */

typedef struct
{
  TdmMode mode; /* count or size */
  TdmGrouping grouping;
  bool with_objects;
  const char *search;                         /* keeps only what matches; may be NULL */
  const TdmGroupId *only;                     /* and only this group's members; may be NULL */
  TdmViewport focus;                          /* in which the groups are ranked */
  char *(*rewrite_title) (const char *title); /* optional */
} TdmStackingQuery;

/* The account of series n in such a ledger. Unbound bytes are what is left of the requested ones. */
#define TDM_ACCOUNT_OF_SERIES(n) (TDM_N_ACCOUNTS + (n))

typedef struct
{
  TdmTrace *trace;
  TdmMode mode;
  TdmGrouping grouping;
  bool is_narrowed;
  bool with_objects;
  TdmSeries series[TDM_MAX_SERIES];
  size_t n_series;
  GStringChunk *titles;
  TdmLedger ledger;                  /* without totals */
  int64_t (*values)[TDM_MAX_SERIES]; /* before each block's first change */
} TdmStacking;

/* NULL if cancelled. */
TdmStacking *tdm_stacking_new (const TdmTrace *trace, const TdmStackingQuery *query,
                               GCancellable *cancellable);
TdmStacking *tdm_stacking_ref (const TdmStacking *self);
void tdm_stacking_unref (TdmStacking *self);
/* Every series' value after the first @position changes. */
void tdm_stacking_get_values (const TdmStacking *self, size_t position, int64_t values[TDM_MAX_SERIES]);
/* Every series' value in a state of a tail, which knows usages but no groups. */
void tdm_stacking_get_tail_values (const TdmStacking *self, const TdmTailState *state,
                                   int64_t values[TDM_MAX_SERIES]);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmStacking, tdm_stacking_unref)
