/* SPDX-License-Identifier: MIT */
#pragma once

/* One process that records, as the launcher sees it. The launcher holds the process's file and backlog, and
 * finishes the one from the other when the process ends. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What became of a process's recording. */
typedef struct
{
  char *path;      /* NULL if it never got a file */
  char *displaced; /* where a file that took its place during the run is now, or NULL */
  uint32_t process_id;
  uint64_t peak_bytes;
  int error; /* the errno that cut it short, or 0 */
} TdmRecordedFile;

void tdm_recorded_file_free (TdmRecordedFile *self);

typedef struct _TdmRecordedProcess TdmRecordedProcess;

/* Takes @socket. */
TdmRecordedProcess *tdm_recorded_process_new (int socket, uint32_t process_id);
/* A process that still runs goes on recording by itself. */
void tdm_recorded_process_free (TdmRecordedProcess *self);

/* Takes its news without waiting. Once it has ended, returns its finished file; until then NULL. */
TdmRecordedFile *tdm_recorded_process_poll (TdmRecordedProcess *self);
/* Returns false if the snapshot could not be handed over. */
bool tdm_recorded_process_add_snapshot (TdmRecordedProcess *self, const char *name, uint64_t ticks);
typedef struct
{
  const char *path; /* borrowed */
  uint32_t seconds;
  uint64_t bytes;
  uint64_t peak_bytes;
  uint64_t n_objects;
} TdmRecordingProgress;

/* Returns false until it has a file. */
bool tdm_recorded_process_get_progress (const TdmRecordedProcess *self, TdmRecordingProgress *progress);
/* Takes one wish of a viewer's for a snapshot, if there is one. */
bool tdm_recorded_process_take_wish (TdmRecordedProcess *self);
/* For a viewer: asks whoever launched the recording at @path for a snapshot of now. False if nobody listens.
 */
bool tdm_wish_for_snapshot (const char *path);
void tdm_recorded_process_signal (const TdmRecordedProcess *self, int signal_number);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmRecordedFile, tdm_recorded_file_free)
