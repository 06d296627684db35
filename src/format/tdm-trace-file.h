/* SPDX-License-Identifier: MIT */
#pragma once

/* A recording's RDF file. It opens after every write, so that a crash leaves a trace, and it always ends with
 * its index, because RMV adds snapshots there and destroys what follows. Chunks go into a gap before the
 * index, which moves on when that is used up. */

#include <errno.h>
#include <limits.h>
#include <zstd.h>

#include "tdm-backlog.h"
#include "tdm-chunks.h"

/* The errno for a file that another program has written to. Nothing more is then done to it. */
#define TDM_ERRNO_OVERWRITTEN ESTALE

typedef struct
{
  int fd;
  char path[PATH_MAX];
  char displaced[PATH_MAX]; /* where another file that took this one's name was moved to, or empty */
  TdmRdfHeader header;
  TdmRecordingStatus status;
  uint64_t chunks_end;
  uint64_t written[TDM_N_RINGS];
  ZSTD_CCtx *zstd;
} TdmTraceFile;

/* Of any open file. Returns false unless it is a recording with a whole status. */
bool tdm_trace_file_read_status (int fd, TdmRecordingStatus *status);
/* Of any open file: whether a recorder or its launcher holds it. */
bool tdm_trace_file_is_held (int fd);

/* A context for the chunks of a recording, which have zstd's checksum. NULL when out of memory. */
ZSTD_CCtx *tdm_chunk_compressor_new (void);

/* All of these return false with errno set. */

/* Creates @path, or if that exists, a file beside it. It is locked against snapshot edits until it is closed.
 */
bool tdm_trace_file_create (TdmTraceFile *self, const char *path, uint64_t recording_id, uint64_t run_id);
/* Takes over the file that the process of @backlog left at any point. @self has its descriptor. */
bool tdm_trace_file_resume (TdmTraceFile *self, const TdmBacklog *backlog);

/* Adds a chunk that takes the place of the first with that name. */
bool tdm_trace_file_replace (TdmTraceFile *self, const char *name, const void *data, size_t size);
/* Writes what @backlog has beyond the file. */
bool tdm_trace_file_flush (TdmTraceFile *self, TdmBacklog *backlog);
/* Follows the file if it was renamed. If it was replaced or deleted, puts a copy back, and sets *@is_new. */
bool tdm_trace_file_keep_name (TdmTraceFile *self, bool *is_new);
/* Closes the gap. */
bool tdm_trace_file_compact (TdmTraceFile *self);
/* Seals the file, and marks it as finished. It can still be added to. */
bool tdm_trace_file_finish (TdmTraceFile *self);
/* The same in two steps, between which the file may be released. */
bool tdm_trace_file_seal (TdmTraceFile *self);
bool tdm_trace_file_finish_sealed (int fd, uint64_t recording_id);

/* Marks the file as cut short by @error, which takes no room. Removes a file that has no events. */
void tdm_trace_file_give_up (TdmTraceFile *self, int error);
/* Unlocks the file, and gives its descriptor to the caller. */
int tdm_trace_file_release (TdmTraceFile *self);
void tdm_trace_file_close (TdmTraceFile *self);
