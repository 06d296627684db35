/* SPDX-License-Identifier: MIT */

#pragma once

#include "report/tdm-document.h"
#include "tdm-findings.h"

/* One self-contained file for a ticket or a pull request. */

typedef struct
{
  TdmDocumentFormat format;
  TdmUnits units;
  const TdmFindings *findings; /* of the trace that it is about */
  const GArray *snapshots;
  const TdmTrace *other; /* a second trace, to say what changed on the way to it; or NULL */
} TdmReport;

/* A TdmOutputFunc, whose data is a TdmReport. */
void tdm_report_write (FILE *out, void *data);

/* A numbered flag (TdmFlag) for each finding. */
GArray *tdm_findings_list_flags (const TdmFindings *self);
