/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-cli.h"
#include "tdm-findings.h"

/* What `findings`, `report` and `record` share. */

#define TDM_SUPPRESS_OPTION(target)                                                                          \
  TDM_TEXT_OPTION ("suppress", (target), N_ ("Leave out the findings that this file accepts"), N_ ("FILE"))

/* @path may be NULL. Says what was left out, and which lines matched none of the @kinds that were looked for.
 */
bool tdm_cli_suppress (TdmCli *self, TdmFindings *findings, TdmFindingKinds kinds, const char *path);

/* The title, and the detail wrapped under it. */
void tdm_cli_print_finding (const TdmFinding *finding, FILE *out);
