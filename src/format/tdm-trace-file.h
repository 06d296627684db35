/* SPDX-License-Identifier: MIT */
#pragma once

/* A recording's RDF file. It is whole after every write, so that a crash leaves a trace that opens, and it
 * always ends with its index, because RMV adds snapshots there and destroys what follows. Chunks go into a
 * gap before the index, which moves on when that is used up. */

#include <limits.h>
#include <zstd.h>

#include "tdm-backlog.h"
#include "tdm-chunks.h"

typedef struct
{
  int fd;
  char path[PATH_MAX];
  char displaced[PATH_MAX]; /* where another file that took this one's name was moved to, or empty */
  TdmRdfHeader header;
  uint64_t chunks_end;
  uint64_t status_offset;
  uint64_t written[TDM_N_RINGS];
  ZSTD_CCtx *zstd;
} TdmTraceFile;

/* The name beside @path for a process's file: game-PID.rmv, and for later attempts game-PID-2.rmv. */
bool tdm_trace_file_name_beside (char name[PATH_MAX], const char *path, uint32_t process_id,
                                 unsigned attempt);

/* All of these return false with errno set. */

/* Creates @path, or if that exists, a file beside it. It is locked against snapshot edits until it is closed.
 */
bool tdm_trace_file_create (TdmTraceFile *self, const char *path);
/* Takes over a file that its process left at any point. @self has its descriptor and its path. */
bool tdm_trace_file_resume (TdmTraceFile *self);

bool tdm_trace_file_append (TdmTraceFile *self, const char *name, const void *data, size_t size);
/* Adds a chunk that takes the place of the first with that name. */
bool tdm_trace_file_replace (TdmTraceFile *self, const char *name, const void *data, size_t size);
/* Writes what @backlog has beyond the file. */
bool tdm_trace_file_flush (TdmTraceFile *self, TdmBacklog *backlog);
/* Follows the file if it was renamed. If it was replaced or deleted, puts a copy back, and sets *@is_new. */
bool tdm_trace_file_keep_name (TdmTraceFile *self, bool *is_new);
/* Closes the gap. The file can still be added to. */
bool tdm_trace_file_compact (TdmTraceFile *self);

/* Marks the file as cut short by @error, which takes no room. Removes a file that has no events. */
void tdm_trace_file_give_up (TdmTraceFile *self, int error);
void tdm_trace_file_close (TdmTraceFile *self);
