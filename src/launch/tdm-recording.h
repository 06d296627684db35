/* SPDX-License-Identifier: MIT */

#pragma once

/* Runs a program with the recording layer, for the command line and the window. */

#include <gio/gio.h>
#include <stdbool.h>

typedef struct
{
  const char *const *command;
  const char *output;
  bool replace;    /* an existing output, but only if a new trace comes of it */
  bool opengl;     /* through Zink */
  bool keep_input; /* else the program reads nothing */
  bool own_group;  /* so that a signal reaches its children too, and the terminal's does not */
  bool stacks;     /* to be resolved afterwards, with tdm_resolve_symbols() */
} TdmRecordingOptions;

typedef struct _TdmRecording TdmRecording;

TdmRecording *tdm_recording_start (const TdmRecordingOptions *options, GError **error);
/* A program that still runs goes on recording. */
void tdm_recording_free (TdmRecording *self);
GSubprocess *tdm_recording_get_process (TdmRecording *self);
/* Sends the signal from the main loop, once all that has happened so far is in the file. */
void tdm_recording_stop (TdmRecording *self, int signal_number);
/* Asks every recording process for a snapshot of this moment. Without a @name, it gets a number.
 * Returns the name, which is borrowed, or NULL if the request could not be made. */
const char *tdm_recording_take_snapshot (TdmRecording *self, const char *name);
/* The traces written so far, the first process's first. */
GStrv tdm_recording_list_files (TdmRecording *self);
/* The program's exit status, or 128 plus its signal, once it has ended. */
int tdm_recording_get_status (TdmRecording *self);
/* Why there may be no trace, translated. */
const char *tdm_recording_explain_absence (TdmRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmRecording, tdm_recording_free)
