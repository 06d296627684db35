/* SPDX-License-Identifier: MIT */
#pragma once

/* One process that records, as the launcher sees it. The launcher holds the process's file and backlog, and
 * finishes the one from the other when the process ends. */

#include "tdm-background.h"
#include "tdm-recorded-file.h"

typedef struct _TdmRecordedProcess TdmRecordedProcess;

/* Takes @socket. */
TdmRecordedProcess *tdm_recorded_process_new (int socket, uint32_t process_id);
/* A process that still runs goes on recording by itself. */
void tdm_recorded_process_free (TdmRecordedProcess *self);

/* Takes its news without waiting. Once it has ended, returns its file, sealed but unfinished; until then
 * NULL. */
TdmRecordedFile *tdm_recorded_process_poll (TdmRecordedProcess *self, TdmBackground *background);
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
/* Takes one request of a viewer's for a snapshot, if there is one. */
bool tdm_recorded_process_take_request (TdmRecordedProcess *self);
void tdm_recorded_process_signal (const TdmRecordedProcess *self, int signal_number);

/* For a viewer: asks whoever launched the recording at @path for a snapshot of now. Returns false if nobody
 * listens. */
bool tdm_request_snapshot (const char *path);
