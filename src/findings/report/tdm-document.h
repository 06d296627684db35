/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-chart.h"
#include "tdm-facts.h"
#include "tdm-table-write.h"

/* A page in HTML or Markdown. Every text that it is given stays text. */

typedef enum
{
  TDM_DOCUMENT_HTML,
  TDM_DOCUMENT_MARKDOWN
} TdmDocumentFormat;

typedef struct
{
  FILE *out;
  TdmDocumentFormat format;
  TdmUnits units;
  bool keeps_paths; /* otherwise tdm_text_hide_homes() shortens them */
} TdmDocument;

/* By a file name's ending. False if it is neither. */
bool tdm_document_find_format (const char *path, TdmDocumentFormat *format);

void tdm_document_begin (const TdmDocument *self, const char *title);
void tdm_document_end (const TdmDocument *self);
void tdm_document_add_heading (const TdmDocument *self, const char *text);
void tdm_document_add_paragraph (const TdmDocument *self, const char *text);

/* A lesser heading with a label before it. @style is a severity's key. */
void tdm_document_add_callout (const TdmDocument *self, const char *style, const char *label,
                               const char *text);
void tdm_document_add_facts (const TdmDocument *self, const TdmFacts *facts);

/* At most @most of the excerpt's rows, and a line on those left out. */
void tdm_document_add_table (const TdmDocument *self, const TdmExcerpt *excerpt, uint32_t most);
void tdm_document_add_chart (const TdmDocument *self, const TdmChartSpec *spec);
