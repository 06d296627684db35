/* SPDX-License-Identifier: MIT */

#pragma once

/* An RDF file that is whole after every append, so that a crash leaves a trace that opens. Its index has
 * spare room: a chunk is written, then its entry, and only then the header that counts that entry. */

#include <limits.h>
#include <zstd.h>

#include "tdm-journal-writer.h"
#include "tdm-machine.h"
#include "tdm-token-writer.h"

typedef struct
{
  int fd;
  char path[PATH_MAX];
  TdmRdfHeader header;
  uint64_t index_capacity; /* in bytes */
  uint64_t end;
  uint64_t unpacked; /* the bytes of all tokens and records */
  ZSTD_CCtx *zstd;
} TdmTraceFile;

/* These return false with errno set. */

/* Creates @path, or if that exists, a file beside it with the process id in its name. */
bool tdm_trace_file_create (TdmTraceFile *self, const char *path, const TdmGpu *gpu);
bool tdm_trace_file_append (TdmTraceFile *self, uint32_t index, const TdmTokenWriter *stream);
bool tdm_trace_file_append_journal (TdmTraceFile *self, const TdmBuffer *records);
/* Removes a file that never got its first events. */
void tdm_trace_file_close (TdmTraceFile *self, bool has_events);
