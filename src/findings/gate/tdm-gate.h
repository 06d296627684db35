/* SPDX-License-Identifier: MIT */

#pragma once

/* A gate passes only what it has checked. Every command that can fail a build decides here. */

#include "tdm-findings.h"

typedef enum
{
  TDM_GATE_PASSED,
  TDM_GATE_FAILED,
  TDM_GATE_UNJUDGED,
} TdmGateResult;

typedef struct
{
  const GPtrArray *traces;    /* TdmTrace: each device that was judged */
  const GPtrArray *baselines; /* the same of the baseline, or NULL */
  bool found;                 /* what the gate looks for */
  const char *obstacle;       /* why it could not look for all of that, or NULL */
  bool is_about_calls;        /* so it needs no allocations */
} TdmGate;

/* Unless the gate passes or simply found something, *@reason becomes a translated message that says why. */
TdmGateResult tdm_gate_decide (const TdmGate *self, char **reason);

/* Translated reasons why its figures may mislead. */
GStrv tdm_gate_list_doubts (const TdmGate *self);

/* Which findings fail a gate. */
typedef struct
{
  bool names_kinds;    /* the user chose the kinds, so each of them counts */
  bool names_severity; /* likewise */
  TdmFindingSeverity least_severe;
} TdmFindingsGate;

bool tdm_findings_gate_fails (TdmFindingsGate self, const TdmFindings *findings);
/* For TdmGate.obstacle. */
char *tdm_findings_gate_find_obstacle (TdmFindingsGate self, const TdmFindings *findings);
