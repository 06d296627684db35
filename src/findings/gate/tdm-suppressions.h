/* SPDX-License-Identifier: MIT */

#pragma once

/* Findings that a team has accepted: a file of lines such as "leak: shader cache*". */

#include "tdm-finding.h"

typedef struct
{
  const TdmFindingKind *kind;
  char *pattern; /* folded, as tdm_text_fold() does */
  char *file;    /* as people read it */
  uint32_t line;
  uint32_t n_matches;
} TdmSuppression;

/* An array that owns its TdmSuppression. */
GArray *tdm_suppressions_new (void);

/* Adds a file's lines. One that makes no sense is TDM_ERROR_INVALID. */
bool tdm_suppressions_read (GArray *self, const char *path, GError **error);

/* Whether any matches. Each that does counts it. */
bool tdm_suppressions_accept (GArray *self, const TdmFinding *finding);
