/* SPDX-License-Identifier: MIT */

#pragma once

/* Runs a program with the recording layer, for the command line and the window. */

#include <gio/gio.h>
#include <stdbool.h>

#include "tdm-recorded-process.h"

typedef struct
{
  const char *const *command;
  const char *output;
  bool replace;                 /* an existing output, but only if a whole new trace comes of it */
  bool opengl;                  /* through Zink */
  bool keep_input;              /* else the program reads nothing */
  bool own_group;               /* so that a signal reaches its children too, and the terminal's does not */
  bool stacks;                  /* to be resolved afterwards, with tdm_resolve_symbols() */
  bool output_to_stderr;        /* the program's standard output */
  const char *folder;           /* to run it in, or NULL */
  const char *const *variables; /* NAME=VALUE, or NULL */
  bool gpu_times;
  bool uses;
  /* Takes in the processes that the program leaves behind, so that their statuses count. Only for a caller
   * that has no other children. */
  bool adopts_orphans;
} TdmRecordingOptions;

typedef struct _TdmRecording TdmRecording;

typedef enum
{
  TDM_RECORDING_IN_BACKGROUND, /* the program has ended, and left processes that record or may yet */
  TDM_RECORDING_PROGRESSED,    /* now and then, once something records */
  TDM_RECORDING_ENDED,
} TdmRecordingNews;

typedef struct
{
  /* TdmRecordedFile: the one that used the most memory first, and those without a path last. */
  GPtrArray *files;
  /* The program's, or 128 plus its signal. If that is 0, the same of a recorded process in the background. */
  int status;
  bool is_whole;      /* the first file is a new trace, and nothing was cut short */
  bool kept_old;      /* the output is still the file that was to be replaced */
  char *left_running; /* a list of the processes that were not waited for, or NULL */
} TdmRecordingResult;

/* Called from the main loop. It may free the recording once that has ended. */
typedef void (*TdmRecordingFunc) (void *owner, TdmRecordingNews news);

/* Why this installation cannot record, as translated sentences; NULL if it can. */
const char *tdm_recording_get_obstacle (void);

TdmRecording *tdm_recording_start (const TdmRecordingOptions *options, TdmRecordingFunc func, void *owner,
                                   GError **error);
/* A program that still runs goes on recording. */
void tdm_recording_free (TdmRecording *self);

/* Sends the signal to the program, and once that has ended, to the processes that still record. With
 * @from_terminal, a program that still runs has had it already. */
void tdm_recording_stop (TdmRecording *self, int signal_number, bool from_terminal);

/* Gives every recording process a snapshot of this moment. Without a @name, it gets a number.
 * Returns the name, or NULL if no process took it. */
char *tdm_recording_take_snapshot (TdmRecording *self, const char *name);

/* Of the process that has had the most memory. Returns false while none records. */
bool tdm_recording_get_progress (const TdmRecording *self, TdmRecordingProgress *progress);
/* Once it has ended. */
const TdmRecordingResult *tdm_recording_get_result (const TdmRecording *self);
/* Why the result is not whole, as translated sentences. */
char *tdm_recording_explain_failure (const TdmRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmRecording, tdm_recording_free)
