/* SPDX-License-Identifier: MIT */

#pragma once

/* Opening a file of any format, which its first bytes decide. */

#include "build/tdm-load.h"
#include "tdm-trace.h"

/* The error's message gives the cause alone; the caller names the file. */
TdmTrace *tdm_trace_open (const char *path, TdmProgressFunc progress, void *progress_data,
                          GCancellable *cancellable, GError **error);

/* The same with all that a load can be asked. */
TdmTrace *tdm_trace_load (const TdmLoad *load);

/* Refuses a @path to write to that is this trace or another. */
bool tdm_trace_check_output (const TdmTrace *self, const char *path, GError **error);
