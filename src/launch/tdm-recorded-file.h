/* SPDX-License-Identifier: MIT */
#pragma once

/* What became of one process's recording. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  char *path;         /* NULL if it never got a file, or has lost it */
  char *displaced;    /* where a file that took its place during the run is now, or NULL */
  bool was_moved;     /* by someone else, so it stays where it is */
  bool is_unfinished; /* though whole; see tdm_recorded_file_finish() */
  uint32_t process_id;
  uint64_t recording_id;
  uint64_t peak_bytes;
  int error; /* the errno that cut it short, or 0 */
  int fd;    /* by which it is found if it moves, or -1 */
} TdmRecordedFile;

TdmRecordedFile *tdm_recorded_file_new (uint32_t process_id);
/* The recording at @path if it belongs to the run, or NULL. A program in a sandbox can write one without
 * reaching the launcher. */
TdmRecordedFile *tdm_recorded_file_new_unannounced (const char *path, uint64_t run_id);
void tdm_recorded_file_free (TdmRecordedFile *self);

/* Marks a whole file as finished, so that gates take it. Any other is left as it is. */
void tdm_recorded_file_finish (TdmRecordedFile *self);
/* The run can go on long after a process has ended. This finds out where its file is now, and whether
 * anything has damaged it. */
void tdm_recorded_file_verify (TdmRecordedFile *self);
/* Renames it, unless @path exists. */
bool tdm_recorded_file_move (TdmRecordedFile *self, const char *path);

/* Whether a recorder is writing the file at @path now. */
bool tdm_path_is_being_recorded (const char *path);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmRecordedFile, tdm_recorded_file_free)
