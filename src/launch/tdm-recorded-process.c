/* SPDX-License-Identifier: MIT */

#include "tdm-recorded-process.h"

#include <errno.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tdm-record-protocol.h"
#include "tdm-token-writer.h"
#include "tdm-trace-file.h"

struct _TdmRecordedProcess
{
  int socket;
  uint32_t process_id;
  int wishes; /* a socket that is named after the file, or -1 */
  int error;
  TdmTraceFile file;
  TdmBacklog backlog;
  TdmTokenWriter snapshots;
};

void
tdm_recorded_file_free (TdmRecordedFile *self)
{
  g_free (self->path);
  g_free (self->displaced);
  g_free (self);
}

TdmRecordedProcess *
tdm_recorded_process_new (int socket, uint32_t process_id)
{
  TdmRecordedProcess *self = g_new (TdmRecordedProcess, 1);

  *self = (TdmRecordedProcess){ socket, process_id, -1, .file.fd = -1 };
  return self;
}

void
tdm_recorded_process_free (TdmRecordedProcess *self)
{
  close (self->socket);
  if (self->wishes >= 0)
    close (self->wishes);
  tdm_trace_file_close (&self->file);
  tdm_backlog_clear (&self->backlog);
  tdm_token_writer_clear (&self->snapshots);
  g_free (self);
}

static char *
name_wishes (const struct stat *file)
{
  return g_strdup_printf ("tidemark-snapshots-%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT,
                          (guint64) file->st_dev, (guint64) file->st_ino);
}

static void
listen_for_wishes (TdmRecordedProcess *self)
{
  struct stat file;
  g_autofree char *name = fstat (self->file.fd, &file) == 0 ? name_wishes (&file) : NULL;

  if (self->wishes >= 0)
    close (self->wishes);
  self->wishes = name != NULL ? tdm_launcher_listen (name) : -1;
}

/* To connect is to wish. */
bool
tdm_wish_for_snapshot (const char *path)
{
  struct stat file;
  g_autofree char *name = stat (path, &file) == 0 ? name_wishes (&file) : NULL;
  int socket = name != NULL ? tdm_launcher_connect (name) : -1;

  return socket >= 0 && close (socket) == 0;
}

bool
tdm_recorded_process_take_wish (TdmRecordedProcess *self)
{
  int socket = self->wishes >= 0 ? tdm_launcher_accept (self->wishes, &(uint32_t){ 0 }) : -1;

  return socket >= 0 && close (socket) == 0;
}

bool
tdm_recorded_process_get_progress (const TdmRecordedProcess *self, TdmRecordingProgress *progress)
{
  const TdmBacklogMemory *shared = self->backlog.memory;

  if (shared != NULL)
    *progress = (TdmRecordingProgress){
      self->file.path, (uint32_t) ((tdm_record_get_ticks () - shared->start_ticks) / TDM_RECORD_RATE),
      shared->bytes_now, shared->peak_bytes, shared->n_objects
    };
  return shared != NULL;
}

static void
take_announcement (TdmRecordedProcess *self, const TdmAnnouncement *announcement)
{
  self->error = announcement->error;
  if (self->error != 0)
    return;

  tdm_trace_file_close (&self->file);
  self->file.fd = announcement->file_fd;
  listen_for_wishes (self);
  g_strlcpy (self->file.path, announcement->path, sizeof self->file.path);
  if (announcement->displaced[0] != '\0')
    g_strlcpy (self->file.displaced, announcement->displaced, sizeof self->file.displaced);

  if (self->backlog.memory == NULL)
    {
      if (tdm_backlog_attach (&self->backlog, announcement->backlog_fd))
        tdm_token_writer_init (&self->snapshots, TDM_VERSION_1_8, self->process_id,
                               self->backlog.memory->start_ticks, TDM_RECORD_RATE);
      else
        self->error = errno;
    }
  close (announcement->backlog_fd);
}

/* Returns an errno, or 0. */
static int
finish_file (TdmRecordedProcess *self)
{
  int error = self->backlog.memory != NULL ? self->backlog.memory->error : self->error;
  bool is_new;

  if (!tdm_trace_file_resume (&self->file))
    return error != 0 ? error : errno;
  if (!tdm_trace_file_keep_name (&self->file, &is_new) && error == 0)
    error = errno;
  if (error == 0
      && !(tdm_trace_file_flush (&self->file, &self->backlog) && tdm_trace_file_compact (&self->file)))
    error = errno;
  if (error != 0)
    tdm_trace_file_give_up (&self->file, error);
  return error;
}

TdmRecordedFile *
tdm_recorded_process_poll (TdmRecordedProcess *self)
{
  TdmAnnouncement announcement;
  TdmReceipt receipt;

  while ((receipt = tdm_announcement_receive (&announcement, self->socket)) == TDM_RECEIVED)
    take_announcement (self, &announcement);
  if (receipt == TDM_NOTHING_YET)
    return NULL;

  TdmRecordedFile *result = g_new0 (TdmRecordedFile, 1);

  result->process_id = self->process_id;
  result->error = self->file.fd >= 0 ? finish_file (self) : self->error;
  result->path = self->file.fd >= 0 ? g_strdup (self->file.path) : NULL;
  result->displaced = self->file.displaced[0] != '\0' ? g_strdup (self->file.displaced) : NULL;
  result->peak_bytes = self->backlog.memory != NULL ? self->backlog.memory->peak_bytes : 0;
  return result;
}

bool
tdm_recorded_process_add_snapshot (TdmRecordedProcess *self, const char *name, uint64_t ticks)
{
  uint64_t units = self->snapshots.units;

  if (self->backlog.memory == NULL)
    return false;

  self->snapshots.length = 0;
  tdm_write_time (&self->snapshots, ticks);
  tdm_write_snapshot (&self->snapshots, name);
  if (self->snapshots.failed
      || self->snapshots.length > tdm_backlog_get_room (&self->backlog, TDM_RING_SNAPSHOTS))
    {
      self->snapshots.units = units;
      return false;
    }
  tdm_backlog_put (&self->backlog, TDM_RING_SNAPSHOTS, self->snapshots.bytes, self->snapshots.length);
  return true;
}

void
tdm_recorded_process_signal (const TdmRecordedProcess *self, int signal_number)
{
  /* The id is 0 for a process that cannot be seen from here. */
  if (self->process_id != 0)
    kill ((pid_t) self->process_id, signal_number);
}
