/* SPDX-License-Identifier: MIT */

#pragma once

/* What the commands that judge a trace share. */

#include "gate/tdm-gate.h"
#include "summary/tdm-summary.h"
#include "tdm-cli.h"

#define TDM_SUPPRESS_OPTION(target)                                                                          \
  TDM_REPEATED_OPTION ("suppress", (target),                                                                 \
                       N_ ("Leave out the findings that this file accepts; can be repeated"), N_ ("FILE"))

/* For everything in the whole of @input, against @baseline unless that is NULL. */
TdmFindingsQuery tdm_cli_query_findings (const TdmCli *self, const TdmInput *input, const TdmInput *baseline);

/* With the suppressions in the files at @paths, which may be NULL. Says what those left out, and which of
 * their lines matched nothing. */
TdmFindings *tdm_cli_find (TdmCli *self, TdmFindingsQuery query, char *const *paths);

/* Prints the gate's doubts, and sets the exit status. False if it could judge nothing. */
bool tdm_cli_apply_gate (TdmCli *self, const TdmGate *gate);

/* The peak and the gain with their parts, and what was checked. */
void tdm_cli_print_summary (const TdmSummary *summary, FILE *out);
/* Its title, its detail, and the titles of its followers. */
void tdm_cli_print_finding (const TdmFindings *findings, uint32_t place, FILE *out);
/* Text from a trace, made harmless and wrapped. Every line starts with @indent. */
void tdm_cli_print_wrapped (const char *text, const char *indent, FILE *out);
