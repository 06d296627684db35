/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-findings.h"

/* Findings that a team has accepted: a file of lines such as "leak: shader cache*". */

typedef struct
{
  TdmFindingKinds kinds;
  char *pattern;
  unsigned line;
  unsigned n_matches;
} TdmSuppression;

/* An array of TdmSuppression. A line that makes no sense is TDM_ERROR_INVALID. */
GArray *tdm_suppressions_read (const char *path, GError **error);

/* Removes what matches from @findings, which must not be shared yet, and counts it. */
void tdm_suppressions_apply (GArray *suppressions, TdmFindings *findings);
