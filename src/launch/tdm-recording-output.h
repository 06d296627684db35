/* SPDX-License-Identifier: MIT */
#pragma once

/* The name that the user gave a recording: making way for it, and which file has it in the end. */

#include "tdm-recorded-process.h"

typedef struct
{
  char *path;
  char *old; /* where the file that was there waits, or NULL */
} TdmRecordingOutput;

/* Refuses a file that exists, or with @replace moves it aside. */
bool tdm_recording_output_prepare (TdmRecordingOutput *self, const char *path, bool replace, GError **error);

/* Sorts @files (TdmRecordedFile) by memory, and gives the first the name. An old file gives way only to a
 * whole recording. Returns whether there is one, and in *@kept_old whether the old file is back. */
bool tdm_recording_output_settle (TdmRecordingOutput *self, GPtrArray *files, bool *kept_old);

/* If it was not settled, an old file goes back unless a recording is in its place. */
void tdm_recording_output_clear (TdmRecordingOutput *self);
