/* SPDX-License-Identifier: MIT */

#pragma once

/* Findings are judgements, and can be wrong. The summary is an account: it is always there, and its parts add
 * up. It is immutable. */

#include "summary/tdm-account.h"
#include "summary/tdm-reserve.h"
#include "tdm-findings.h"

/* What acting on one finding would take off the peak, after those before it. */
typedef struct
{
  uint32_t finding; /* its place */
  uint64_t size;
} TdmSavingStep;

typedef struct
{
  TdmFindings *findings;
  TdmAccount peak;    /* at the main peak */
  int64_t bound;      /* then */
  TdmReserve reserve; /* of a cache, then */
  TdmPeak highest;    /* of virtual bytes, which is what a budget limits */
  TdmAccount gained;  /* from the end of loading to the end of play */
  GArray *savings;    /* TdmSavingStep, the largest first */
} TdmSummary;

/* How the peak stands to a budget. */
typedef struct
{
  uint64_t budget;
  uint64_t over;      /* 0 if it fits */
  uint32_t n_savings; /* the fewest of the summary's that are enough, or else all */
  uint64_t saved;     /* by those */
} TdmBudgetFit;

/* Of the stretch and the device that @findings were asked for. */
TdmSummary *tdm_summary_new (const TdmFindings *findings);
TdmSummary *tdm_summary_ref (const TdmSummary *self);
void tdm_summary_unref (TdmSummary *self);

/* It costs next to nothing, so a budget can be followed as it is typed. */
TdmBudgetFit tdm_summary_fit_budget (const TdmSummary *self, uint64_t budget);

static inline const TdmSavingStep *
tdm_summary_get_saving (const TdmSummary *self, guint index)
{
  return &g_array_index (self->savings, TdmSavingStep, index);
}

/* tdm-summary-text.c: translated sentences. */

char *tdm_summary_describe_peak (const TdmSummary *self);
/* NULL if the trace has only one moment. */
char *tdm_summary_describe_gain (const TdmSummary *self);
char *tdm_summary_describe_budget (const TdmSummary *self, TdmBudgetFit fit);
/* Which of the kinds that were asked for are clear, and which could not be judged and why. It may be empty.
 */
char *tdm_findings_describe_checks (const TdmFindings *findings);
/* The part of that about devices whose leaks could not be judged, although another's could. Otherwise NULL.
 */
char *tdm_findings_describe_unjudged_devices (const TdmFindings *findings);

/* As members of the object that @json is in. @fit may be NULL. */
void tdm_summary_write_json (const TdmSummary *self, const TdmBudgetFit *fit, TdmJson *json);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmSummary, tdm_summary_unref)
