/* SPDX-License-Identifier: MIT */

#pragma once

/* What the rules share while they look at one stretch of one trace. */

#include <glib/gi18n.h>

#include "tdm-finding.h"
#include "tdm-peaks.h"
#include "tdm-state.h"
#include "time/tdm-rounds.h"

#define TDM_MIB (UINT64_C (1) << 20)

/* The extremes of the totals in one round. */
typedef struct
{
  int64_t most[2]; /* by TdmPeakKind */
  int64_t least_unbound;
} TdmRoundTotals;

struct _TdmAnalysis
{
  const TdmTrace *trace;
  const GPtrArray *devices; /* TdmTrace: all of its run that were read, itself included */
  uint64_t from;
  uint64_t to;
  TdmRounds *rounds;
  TdmUnits units;
  GCancellable *cancellable;
  GPtrArray *findings;

  GArray *growing_sets;     /* TdmGrowingSet, once the first rule has needed them */
  bool is_growth_undecided; /* as tdm_find_growing_sets() says */
  bool allocations_grow;    /* empty ones */
  TdmKeySet explained;      /* the ids of the resources that a finding would do away with */

  /* Made on first use. */
  TdmState *peak;
  TdmRoundTotals *round_totals;
};

TdmAnalysis tdm_analysis_new (const TdmTrace *trace, uint64_t from, uint64_t to, const TdmUnits *units,
                              GCancellable *cancellable);
void tdm_analysis_clear (TdmAnalysis *self);

/* The state at the peak of virtual memory. */
const TdmState *tdm_analysis_get_peak (TdmAnalysis *self);
/* One for each round. */
const TdmRoundTotals *tdm_analysis_get_round_totals (TdmAnalysis *self);
/* When a round ends. */
uint64_t tdm_analysis_get_round_ticks (const TdmAnalysis *self, uint32_t round);

/* For TdmFindingKind.get_obstacle. */
const char *tdm_analysis_check_length (const TdmAnalysis *self);

/* The finding belongs to @self. It needs a title, to which its call site is added later. */
TdmFinding *tdm_analysis_add (TdmAnalysis *self, const TdmFindingKind *kind, uint64_t ticks, uint64_t count,
                              uint64_t size);

void tdm_analysis_mark_explained (TdmAnalysis *self, uint32_t id);
bool tdm_analysis_is_explained (const TdmAnalysis *self, uint32_t id);

/* Makes the finding one about that resource's group, and returns what a sentence calls the group. */
char *tdm_finding_blame_group (TdmFinding *self, uint32_t id, TdmGroupId group);
/* The same for the resource's family. */
char *tdm_finding_blame_family (TdmFinding *self, uint32_t id);
/* The same for resources like it, whatever their names. The caller gives the evidence. */
char *tdm_finding_blame_kind (TdmFinding *self, uint32_t id);
/* Makes it one about allocations like that one. It takes their @ids. */
void tdm_finding_blame_allocations (TdmFinding *self, uint32_t typical, GArray *ids);
/* Says what fills those @heaps at the finding's time, and makes that its evidence. */
void tdm_finding_blame_heaps (TdmFinding *self, uint32_t heaps, const TdmUnits *units);

/* A name from the trace, short and in quotation marks. */
char *tdm_quote (const char *name);
/* As in “64 KiB every 5 frames”, for an @amount that comes once in @n_rounds. */
char *tdm_analysis_describe_rate (const TdmAnalysis *self, const char *amount, double n_rounds);

/* For a rule's sentences, where @self is the analysis. */
#define SIZE_TEXT(bytes) tdm_format_size (&self->units, (bytes)).text
#define TIME_TEXT(ticks) tdm_format_time (&self->units, (ticks)).text
#define COUNT_TEXT(count) tdm_format_count (count).text

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmAnalysis, tdm_analysis_clear)
