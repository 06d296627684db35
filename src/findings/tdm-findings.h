/* SPDX-License-Identifier: MIT */

#pragma once

/* All that is wrong in a stretch of a trace, and what was checked. It is immutable. */

#include "tdm-finding.h"
#include "tdm-table-write.h"
#include "time/tdm-rounds.h"

typedef struct _TdmFindings TdmFindings;

typedef struct
{
  const TdmTrace *trace;
  const GPtrArray
      *devices;   /* TdmTrace: more of the file's devices to judge, or NULL. It may have @trace too */
  TdmUnits units; /* for the sentences */
  uint64_t from;
  uint64_t to;
  TdmFindingKinds kinds;           /* that are listed; an incomplete trace always is */
  TdmFindingSeverity least_severe; /* that is listed */
  GArray *suppressions;            /* TdmSuppression, which count what they match; or NULL */
  const TdmTrace *baseline;        /* an earlier run to compare with, or NULL */
  const GPtrArray *baseline_devices;
} TdmFindingsQuery;

typedef enum
{
  TDM_OUTCOME_NOT_JUDGED,
  TDM_OUTCOME_CLEAR,
  TDM_OUTCOME_FOUND,
  TDM_N_OUTCOMES
} TdmOutcome;

extern const TdmWord tdm_outcome_words[TDM_N_OUTCOMES];

/* How the search for one kind of finding went. */
typedef struct
{
  TdmOutcome outcome;
  const char *obstacle;      /* a translated sentence, if it was not judged */
  bool applies;              /* false if no file of this kind could show it */
  uint64_t unjudged_devices; /* a bit for each that had an obstacle */
} TdmCheck;

struct _TdmFindings
{
  TdmTrace *trace;
  TdmTrace *baseline; /* or NULL */
  TdmUnits units;
  uint64_t from;
  uint64_t to;
  TdmRounds *rounds;
  GPtrArray *items; /* TdmFinding, by severity and then by size. Those that are fixed come last */
  TdmFindingKinds kinds;
  TdmFindingSeverity least_severe;
  TdmCheck checks[TDM_N_FINDING_KINDS];
  uint32_t n_accepted; /* by the suppressions */
};

/* For everything in the whole of one trace. */
TdmFindingsQuery tdm_findings_query_all (const TdmTrace *trace, const TdmUnits *units);

/* Incomplete if cancelled. */
TdmFindings *tdm_findings_new (const TdmFindingsQuery *query, GCancellable *cancellable);
TdmFindings *tdm_findings_ref (const TdmFindings *self);
void tdm_findings_unref (TdmFindings *self);

static inline const TdmFinding *
tdm_findings_get (const TdmFindings *self, guint index)
{
  return self->items->pdata[index];
}

/* The places (uint32_t) of the findings that people see folded under the one at @lead. */
GArray *tdm_findings_list_followers (const TdmFindings *self, uint32_t lead);

/* tdm-findings-table.c */

/* Row n is finding n. */
TdmTable *tdm_findings_table_new (const TdmFindings *findings);

/* An excerpt of that table as an array, with what only a crash has. */
void tdm_findings_write_json (const TdmExcerpt *excerpt, TdmJson *json, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmFindings, tdm_findings_unref)
