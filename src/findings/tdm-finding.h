/* SPDX-License-Identifier: MIT */

#pragma once

/* One sentence that a programmer can act on, with its figures and its evidence. */

#include "groups/tdm-grouping.h"
#include "tdm-finding-kinds.h"
#include "tdm-trace.h"

/* What a finding lists, as it is at the finding's time. */
typedef enum
{
  TDM_EVIDENCE_NONE,
  TDM_EVIDENCE_GROUP,       /* the members of @group */
  TDM_EVIDENCE_RESOURCES,   /* those in @ids */
  TDM_EVIDENCE_ALLOCATIONS, /* those in @ids */
  TDM_EVIDENCE_HEAPS,       /* the largest families in @heaps */
  TDM_EVIDENCE_ADDRESS,     /* all that was ever at @address */
  TDM_EVIDENCE_SPANS,       /* the targets in @spans */
} TdmEvidence;

/* Against a baseline. */
typedef enum
{
  TDM_FINDING_NEW,
  TDM_FINDING_WORSE,
  TDM_FINDING_SAME,
  TDM_FINDING_FIXED, /* the finding is the baseline's */
  TDM_FINDING_NOT_COMPARED,
} TdmFindingChange;

extern const TdmWord tdm_finding_change_words[TDM_FINDING_NOT_COMPARED];

/* What acting on a finding would take off the peak. */
typedef struct
{
  GArray *resources; /* ids (uint32_t), or NULL */
  uint32_t percent;  /* of their bytes */
  uint64_t unbound;  /* bytes */
} TdmSaving;

typedef struct
{
  TdmTrace *trace; /* that its times, ids and texts are of: one device's, or a baseline's */
  const TdmFindingKind *kind;
  TdmFindingSeverity severity;
  char *title;
  GString *detail; /* more sentences: the figures, and what to do */
  uint64_t ticks;
  uint64_t count;
  uint64_t size; /* what is at stake */

  /* These are NULL where they do not apply. */
  const char *name;
  const char *call_site;
  const char *object;
  const TdmWord *usage;
  const TdmWord *heap;
  const TdmWord *cause;

  TdmSubject subject; /* a typical one, or TDM_NONE */
  uint32_t stack;     /* its stack, or TDM_NONE */
  TdmEvidence evidence;
  TdmGroupId group;
  GArray *ids;   /* uint32_t, or NULL */
  GArray *spans; /* TdmTargetSpan, or NULL */
  uint32_t heaps;
  uint64_t address;
  TdmSaving saving;

  /* Of a leak or a rise. */
  double bytes_per_round;
  double objects_per_round;
  uint32_t cause_id; /* shared by the findings of one trace that have one cause; otherwise TDM_NONE */

  /* Its place in a list decides these. */
  uint32_t follows;             /* the place of the finding that leads its cause, or TDM_NONE */
  double cause_bytes_per_round; /* with those of its followers */
  TdmFindingChange change;
} TdmFinding;

/* It has the usual severity of its kind, and needs a title. */
TdmFinding *tdm_finding_new (const TdmTrace *trace, const TdmFindingKind *kind);
void tdm_finding_free (TdmFinding *self);

/* Adds a translated sentence to the detail. */
void tdm_finding_say (TdmFinding *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* NULL if it has none. */
TdmTable *tdm_finding_list_evidence (const TdmFinding *self);

/* The markers of the command buffers that were in flight at a crash, as a tree. */
TdmTable *tdm_marker_table_new (const TdmTrace *trace);

/* An address that something covered in the page that faulted, or else the fault's own. */
uint64_t tdm_trace_find_fault_address (const TdmTrace *trace);
