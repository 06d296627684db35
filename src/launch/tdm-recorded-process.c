/* SPDX-License-Identifier: MIT */

#include "tdm-recorded-process.h"

#include <errno.h>
#include <inttypes.h>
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
  int requests; /* a socket that is named after the file, or -1 */
  int error;
  char *first_path;
  TdmTraceFile file;
  TdmBacklog backlog;
  TdmTokenWriter snapshots;
};

TdmRecordedProcess *
tdm_recorded_process_new (int socket, uint32_t process_id)
{
  TdmRecordedProcess *self = g_new (TdmRecordedProcess, 1);

  *self = (TdmRecordedProcess){ .socket = socket, .process_id = process_id, .requests = -1, .file.fd = -1 };
  return self;
}

void
tdm_recorded_process_free (TdmRecordedProcess *self)
{
  close (self->socket);
  if (self->requests >= 0)
    close (self->requests);
  tdm_trace_file_close (&self->file);
  tdm_backlog_clear (&self->backlog);
  tdm_token_writer_clear (&self->snapshots);
  g_free (self->first_path);
  g_free (self);
}

static char *
name_request_socket (const struct stat *file)
{
  return g_strdup_printf ("tidemark-snapshots-%" G_GUINT64_FORMAT "-%" G_GUINT64_FORMAT,
                          (guint64) file->st_dev, (guint64) file->st_ino);
}

static void
listen_for_requests (TdmRecordedProcess *self)
{
  struct stat file;
  g_autofree char *name = fstat (self->file.fd, &file) == 0 ? name_request_socket (&file) : NULL;

  if (self->requests >= 0)
    close (self->requests);
  self->requests = name != NULL ? tdm_launcher_listen (name) : -1;
}

/* The connection itself is the request. */
bool
tdm_request_snapshot (const char *path)
{
  struct stat file;
  g_autofree char *name = stat (path, &file) == 0 ? name_request_socket (&file) : NULL;
  int socket = name != NULL ? tdm_launcher_connect (name) : -1;

  return socket >= 0 && close (socket) == 0;
}

bool
tdm_recorded_process_take_request (TdmRecordedProcess *self)
{
  int socket = self->requests >= 0 ? tdm_launcher_accept (self->requests, &(uint32_t){ 0 }) : -1;

  return socket >= 0 && close (socket) == 0;
}

bool
tdm_recorded_process_get_progress (const TdmRecordedProcess *self, TdmRecordingProgress *progress)
{
  const TdmBacklogMemory *shared = self->backlog.memory;

  if (shared == NULL)
    return false;
  *progress = (TdmRecordingProgress){
    .path = self->file.path,
    .seconds = (uint32_t) ((tdm_record_get_ticks () - shared->start_ticks) / TDM_RECORD_RATE),
    .bytes = shared->bytes_now,
    .peak_bytes = shared->peak_bytes,
    .n_objects = shared->n_objects,
  };
  return true;
}

static void
count_lineage (const TdmRecordedProcess *self, const int32_t *lineage, TdmBackground *background)
{
  tdm_background_count (background, (pid_t) self->process_id);
  /* In a container, it knows the processes by other ids than we do. */
  if (lineage[0] != (int32_t) self->process_id)
    return;
  for (size_t i = 1; i < TDM_MAX_LINEAGE && lineage[i] != 0; i++)
    tdm_background_count (background, lineage[i]);
}

static void
take_announcement (TdmRecordedProcess *self, const TdmAnnouncement *announcement)
{
  self->error = announcement->error;
  if (self->error != 0)
    return;

  tdm_trace_file_close (&self->file);
  self->file.fd = announcement->file_fd;
  listen_for_requests (self);
  g_strlcpy (self->file.path, announcement->path, sizeof self->file.path);
  if (self->first_path == NULL)
    self->first_path = g_strdup (announcement->path);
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
seal_file (TdmRecordedProcess *self)
{
  if (self->backlog.memory == NULL)
    return self->error;

  int error = self->backlog.memory->error;
  bool is_new;

  if (error == TDM_ERRNO_OVERWRITTEN)
    return error;
  if (!tdm_trace_file_resume (&self->file, &self->backlog))
    return errno;
  if (!tdm_trace_file_keep_name (&self->file, &is_new) && error == 0)
    error = errno;
  if (error == 0
      && !(tdm_trace_file_flush (&self->file, &self->backlog) && tdm_trace_file_compact (&self->file)
           && tdm_trace_file_seal (&self->file)))
    error = errno;
  if (error != 0)
    tdm_trace_file_give_up (&self->file, error);
  return error;
}

static TdmRecordedFile *
end (TdmRecordedProcess *self)
{
  TdmRecordedFile *result = tdm_recorded_file_new (self->process_id);

  result->error = seal_file (self);
  if (self->backlog.memory == NULL)
    return result;
  tdm_backlog_unlink (&self->backlog);
  result->recording_id = self->backlog.memory->recording_id;
  result->peak_bytes = self->backlog.memory->peak_bytes;
  if (result->error == TDM_ERRNO_OVERWRITTEN)
    return result;
  result->path = g_strdup (self->file.path);
  result->was_moved = !g_str_equal (self->file.path, self->first_path);
  if (self->file.displaced[0] != '\0')
    result->displaced = g_strdup (self->file.displaced);
  result->is_unfinished = result->error == 0;
  result->fd = tdm_trace_file_release (&self->file);
  return result;
}

/* A process also hangs up if it closes descriptors that are not its own. One that exits, or starts another
 * program, has lost its mappings by then. */
static bool
maps_backlog (const TdmRecordedProcess *self)
{
  if (self->backlog.memory == NULL)
    return false;

  g_autofree char *path = g_strdup_printf ("/proc/%u/maps", self->process_id);
  g_autofree char *name =
      g_strdup_printf (TDM_BACKLOG_NAME "-%016" PRIx64, self->backlog.memory->recording_id);
  g_autofree char *maps = NULL;

  return g_file_get_contents (path, &maps, NULL, NULL) && strstr (maps, name) != NULL;
}

TdmRecordedFile *
tdm_recorded_process_poll (TdmRecordedProcess *self, TdmBackground *background)
{
  TdmAnnouncement announcement;
  TdmReceipt receipt;

  while ((receipt = tdm_announcement_receive (&announcement, self->socket)) == TDM_RECEIVED)
    {
      count_lineage (self, announcement.lineage, background);
      take_announcement (self, &announcement);
    }
  return receipt == TDM_HUNG_UP && !maps_backlog (self) ? end (self) : NULL;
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
