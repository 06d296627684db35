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
  char *old;        /* where the file that was there waits, or NULL */
  int old_fd;       /* by which it is found if its folder moves, or -1 */
  bool old_is_back; /* at @path */
  int claim;        /* a socket that keeps other launchers from this path, or -1 */
} TdmRecordingOutput;

#define TDM_RECORDING_OUTPUT_INIT ((TdmRecordingOutput){ .old_fd = -1, .claim = -1 })

/* Refuses a file that exists, or with @replace moves it aside. Refuses a name that another recording uses. */
bool tdm_recording_output_prepare (TdmRecordingOutput *self, const char *path, bool replace, GError **error);

/* Sorts @files (TdmRecordedFile) by memory, and gives the first the name, unless someone has moved that one.
 * An old file is deleted only when a whole recording is on the disk in its place. Else it goes back, or if
 * another file has its name, stays at @old. */
TdmRecordingOutcome tdm_recording_output_settle (TdmRecordingOutput *self, GPtrArray *files, uint64_t run_id);

/* If it was not settled, an old file goes back unless a recording is in its place. */
void tdm_recording_output_clear (TdmRecordingOutput *self);
