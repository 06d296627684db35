/* SPDX-License-Identifier: MIT */
#pragma once

/* The name that the user gave a recording: making way for it, and which file has it in the end. */

#include "tdm-recorded-file.h"

typedef enum
{
  TDM_OUTCOME_WHOLE,
  TDM_OUTCOME_NOTHING,       /* no process recorded */
  TDM_OUTCOME_FAILED,        /* one of the files has an error */
  TDM_OUTCOME_NO_ALLOCATION, /* while the old trace has some */
  TDM_OUTCOME_NAME_TAKEN,
} TdmRecordingOutcome;

typedef struct
{
  char *path;
  int old_fd;   /* of the file that is to be replaced, or -1 */
  bool has_old; /* once it is settled: that file is still at @path */
  int claim;    /* a socket that keeps other launchers from this path, or -1 */
} TdmRecordingOutput;

#define TDM_RECORDING_OUTPUT_INIT ((TdmRecordingOutput){ .old_fd = -1, .claim = -1 })

/* Refuses a name that another recording uses, and without @replace a file that exists. Such a file keeps its
 * name during the run, so that it survives whatever happens to us; the processes record beside it. */
bool tdm_recording_output_prepare (TdmRecordingOutput *self, const char *path, bool replace, GError **error);

/* Sorts @files (TdmRecordedFile) by memory, and gives the first the name, unless someone has moved that one.
 * An old file is replaced only by a whole recording that is on the disk. */
TdmRecordingOutcome tdm_recording_output_settle (TdmRecordingOutput *self, GPtrArray *files, uint64_t run_id);

void tdm_recording_output_clear (TdmRecordingOutput *self);
