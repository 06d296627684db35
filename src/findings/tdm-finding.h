/* SPDX-License-Identifier: MIT */

#pragma once

#include "groups/tdm-grouping.h"
#include "tdm-trace.h"

/* One sentence that a programmer can act on, with its figures and its evidence. */

typedef enum
{
  TDM_FINDING_CRASH,
  TDM_FINDING_OUT_OF_MEMORY,
  TDM_FINDING_LEAK,
  TDM_FINDING_INCOMPLETE,
  TDM_FINDING_OVER_HEAP,
  TDM_FINDING_NOT_DESTROYED,
  TDM_FINDING_IDLE_MEMORY,
  TDM_FINDING_CHURN,
  TDM_FINDING_MANY_ALLOCATIONS,
  TDM_FINDING_UNCOMPRESSED,
  TDM_N_FINDING_KINDS
} TdmFindingKind;

extern const TdmWord tdm_finding_words[TDM_N_FINDING_KINDS];
extern const TdmWord tdm_finding_severity_words[TDM_N_SEVERITIES];

/* What a finding lists, as it is at the finding's time. */
typedef enum
{
  TDM_EVIDENCE_NONE,
  TDM_EVIDENCE_GROUP,       /* the members of @group */
  TDM_EVIDENCE_RESOURCES,   /* those in @ids */
  TDM_EVIDENCE_ALLOCATIONS, /* those in @ids */
  TDM_EVIDENCE_HEAPS,       /* the largest families in @heaps */
  TDM_EVIDENCE_ADDRESS,     /* all that was ever at @address */
} TdmEvidence;

typedef struct
{
  TdmFindingKind kind;
  TdmSeverity severity;
  char *title;
  GString *detail; /* more sentences: the figures, and what to do */
  uint64_t ticks;
  uint64_t count;
  uint64_t size; /* what is at stake */

  /* These are NULL where they do not apply. The texts live as long as the trace. */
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
  GArray *ids; /* uint32_t, or NULL */
  uint32_t heaps;
  uint64_t address;
} TdmFinding;

/* Bit n stands for TdmFindingKind n. */
typedef uint32_t TdmFindingKinds;

#define TDM_ALL_FINDINGS ((1u << TDM_N_FINDING_KINDS) - 1)

void tdm_finding_free (TdmFinding *self);

/* NULL if it has none. */
TdmTable *tdm_finding_list_evidence (const TdmFinding *self, const TdmTrace *trace);

/* A paragraph that stands alone, for a ticket. */
char *tdm_finding_make_paragraph (const TdmFinding *self, const TdmTrace *trace, const TdmUnits *units);

/* The markers of the command buffers that were in flight at a crash, as a tree. */
TdmTable *tdm_marker_table_new (const TdmTrace *trace);

/* An address that something covered in the page that faulted, or else the fault's own. */
uint64_t tdm_trace_find_fault_address (const TdmTrace *trace);
