/* SPDX-License-Identifier: MIT */

#pragma once

/* Findings for a ticket or a pull request. Unless asked, they give no home folder away. */

#include "report/tdm-document.h"
#include "tdm-findings.h"

/* One self-contained file. If the findings have a baseline, it leads with what changed since that. */
typedef struct
{
  TdmDocumentFormat format;
  const TdmFindings *findings;
  const GArray *snapshots; /* of their trace */
  bool keeps_paths;
} TdmReport;

/* A TdmOutputFunc, whose data is a TdmReport. */
void tdm_report_write (FILE *out, void *data);

/* The finding at that @place as Markdown that stands alone: with its followers, its evidence, its stack, the
 * GPU and the program. NULL when out of memory. */
char *tdm_findings_copy_one (const TdmFindings *self, uint32_t place);

/* The rows (uint32_t) of a stack's table that are worth showing in @most lines. They are the program's own
 * from its call site on, before any library's. */
GArray *tdm_stack_choose_rows (const TdmTrace *trace, uint32_t stack, uint32_t most);

/* A numbered flag (TdmFlag) for each finding that leads. */
GArray *tdm_findings_list_flags (const TdmFindings *self);
