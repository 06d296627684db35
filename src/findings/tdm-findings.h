/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-finding.h"
#include "tdm-json.h"
#include "tdm-table-write.h"

/* All that is wrong in a stretch of a trace. docs/findings.md has the rules. It is immutable once shared. */

typedef struct
{
  TdmTrace *trace;
  GPtrArray *items;  /* TdmFinding, by severity and then by size */
  bool is_too_short; /* for a leak to show */
} TdmFindings;

/* Incomplete if cancelled. */
TdmFindings *tdm_findings_new (const TdmTrace *trace, TdmFindingKinds kinds, uint64_t from, uint64_t to,
                               const TdmUnits *units, GCancellable *cancellable);
TdmFindings *tdm_findings_ref (const TdmFindings *self);
void tdm_findings_unref (TdmFindings *self);

static inline const TdmFinding *
tdm_findings_get (const TdmFindings *self, guint index)
{
  return self->items->pdata[index];
}

/* Sentences on what was looked for, and what could not be. */
char *tdm_findings_describe_checks (const TdmFindings *self);

/* A sentence on the peak and its largest families. */
char *tdm_trace_describe_peak (const TdmTrace *trace, const TdmUnits *units);

/* tdm-findings-table.c */

/* Row n is finding n. */
TdmTable *tdm_findings_table_new (const TdmFindings *findings);

/* An excerpt of that table as an array, with what only a crash has. */
void tdm_findings_write_json (const TdmExcerpt *excerpt, TdmJson *json, const char *key);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmFindings, tdm_findings_unref)
