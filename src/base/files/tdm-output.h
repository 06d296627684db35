/* SPDX-License-Identifier: MIT */

#pragma once

/* Sends what a function prints to a file or to a string. */

#include <gio/gio.h>
#include <stdbool.h>
#include <stdio.h>

/* An output replaces only an empty file or an earlier output of its kind, so that a slip of the hand costs
 * nobody a trace or their notes. */
typedef enum
{
  TDM_OUTPUT_TRACE_EVENTS,
  TDM_OUTPUT_HTML_REPORT,
  TDM_OUTPUT_MARKDOWN_REPORT,
  TDM_OUTPUT_PNG_GRAPH,
  TDM_OUTPUT_SVG_GRAPH,
  TDM_OUTPUT_CSV_TABLE,
  TDM_OUTPUT_JSON_TABLE,
  TDM_OUTPUT_TEXT_TABLE,
  TDM_OUTPUT_SNAPSHOT_EDITS,
} TdmOutputKind;

/* Should stop soon after ferror (@out). */
typedef void (*TdmOutputFunc) (FILE *out, void *data);

/* An existing file is replaced only if all went well. One of another kind is TDM_ERROR_INVALID. */
bool tdm_output_save (GFile *file, TdmOutputKind kind, TdmOutputFunc func, void *data,
                      GCancellable *cancellable, GError **error);
/* The same for an output that is in memory. */
bool tdm_output_save_bytes (GFile *file, TdmOutputKind kind, GBytes *bytes, GError **error);
/* NULL when out of memory. */
char *tdm_output_to_string (TdmOutputFunc func, void *data);

/* Renames @from to @to once its bytes are on the disk, so that a power cut leaves one whole file or the other
 * under that name. Every rename that replaces a file goes through here. */
bool tdm_replace_file (const char *from, const char *to, GError **error);
