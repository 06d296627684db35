/* SPDX-License-Identifier: MIT */

#include "tdm-recorded-file.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#include "tdm-file-name.h"
#include "tdm-open.h"
#include "tdm-rmv.h"
#include "tdm-trace-file.h"

static int
open_to_read (const char *path)
{
  return open (path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static bool
read_status (const char *path, TdmRecordingStatus *status)
{
  int fd = open_to_read (path);

  if (fd < 0)
    return false;

  bool is_read = tdm_trace_file_read_status (fd, status);

  close (fd);
  return is_read;
}

bool
tdm_path_is_being_recorded (const char *path)
{
  int fd = open_to_read (path);
  TdmRecordingStatus status;

  if (fd < 0)
    return false;

  bool is_held = tdm_trace_file_read_status (fd, &status) && tdm_trace_file_is_held (fd);

  close (fd);
  return is_held;
}

TdmRecordedFile *
tdm_recorded_file_new (uint32_t process_id)
{
  TdmRecordedFile *self = g_new (TdmRecordedFile, 1);

  *self = (TdmRecordedFile){ .process_id = process_id, .fd = -1 };
  return self;
}

TdmRecordedFile *
tdm_recorded_file_new_unannounced (const char *path, uint64_t run_id)
{
  TdmRecordingStatus status;

  if (!read_status (path, &status) || status.run_id != run_id)
    return NULL;

  g_autoptr (TdmTrace) trace = tdm_trace_open (path, NULL, NULL, NULL, NULL);

  if (trace == NULL)
    return NULL;

  TdmRecordedFile *self = tdm_recorded_file_new (trace->system.process_id);

  self->path = g_strdup (path);
  self->recording_id = status.recording_id;
  self->peak_bytes = tdm_trace_has_own_allocations (trace) ? trace->ledger.peak.bytes : 0;
  self->error = trace->damage->len > 0 ? EIO : 0;
  return self;
}

void
tdm_recorded_file_free (TdmRecordedFile *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_free (self->path);
  g_free (self->displaced);
  g_free (self);
}

static bool
is_at (const TdmRecordedFile *self, const char *path)
{
  TdmRecordingStatus status;

  return read_status (path, &status) && status.recording_id == self->recording_id;
}

static void
locate (TdmRecordedFile *self)
{
  char path[PATH_MAX];

  if (is_at (self, self->path))
    return;
  g_clear_pointer (&self->path, g_free);
  if (self->fd >= 0 && tdm_file_find_name (self->fd, path) && is_at (self, path))
    {
      self->path = g_strdup (path);
      self->was_moved = true;
    }
  /* With ENOENT, its folder was removed under the recorder. */
  else if (self->error == 0 || self->error == ENOENT)
    self->error = TDM_ERRNO_OVERWRITTEN;
}

void
tdm_recorded_file_finish (TdmRecordedFile *self)
{
  if (self->is_unfinished && !tdm_trace_file_finish_sealed (self->fd, self->recording_id))
    self->error = errno;
  self->is_unfinished = false;
}

void
tdm_recorded_file_verify (TdmRecordedFile *self)
{
  if (self->path != NULL)
    locate (self);
  if (self->path != NULL && self->error == 0 && tdm_rmv_has_bad_chunks (self->path))
    self->error = TDM_ERRNO_OVERWRITTEN;
}

bool
tdm_recorded_file_move (TdmRecordedFile *self, const char *path)
{
  GStatBuf status;

  if (g_lstat (path, &status) == 0 || g_rename (self->path, path) != 0)
    return false;
  g_free (self->path);
  self->path = g_strdup (path);
  return true;
}
