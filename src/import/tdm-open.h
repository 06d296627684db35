/* SPDX-License-Identifier: MIT */

#pragma once

/* Opening a file of any format, which its first bytes decide. */

#include "tdm-file-format.h"

/* The error's message gives the cause alone; the caller names the file. */
TdmTrace *tdm_trace_open (const char *path, TdmProgressFunc progress, void *progress_data,
                          GCancellable *cancellable, GError **error);

/* The same with all that a load can be asked. */
TdmTrace *tdm_trace_load (const TdmLoad *load);

/* The same for one file, and never a folder. */
TdmTrace *tdm_trace_load_file (const TdmLoad *load);

/* The formats that open, from 0 until it returns NULL. */
const TdmFormat *tdm_get_format (size_t number);

/* The same for people: a translated line for each, with its suffixes, after @indent. */
char *tdm_list_formats (const char *indent);
