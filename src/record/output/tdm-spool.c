/* SPDX-License-Identifier: MIT */

#include "output/tdm-spool.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tdm-record-protocol.h"
#include "tdm-token-writer.h"
#include "tdm-trace-file.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_attended;

/* Under the lock. */
static TdmTraceFile file = { .fd = -1 };
static TdmBacklog backlog;
static int backlog_fd = -1;
static int launcher_fd = -1;
static int cancel_state;
static bool has_stopped;

/* A thread of the program's must not be cancelled in one of our writes. */
void
tdm_spool_lock (void)
{
  pthread_mutex_lock (&lock);
  pthread_setcancelstate (PTHREAD_CANCEL_DISABLE, &cancel_state);
}

void
tdm_spool_unlock (void)
{
  int state = cancel_state;

  pthread_mutex_unlock (&lock);
  pthread_setcancelstate (state, NULL);
}

static void
announce (int error)
{
  static TdmAnnouncement announcement;

  announcement = (TdmAnnouncement){ .error = error, .file_fd = file.fd, .backlog_fd = backlog_fd };
  announcement.lineage[0] = getpid ();
  for (size_t i = 1; i < TDM_MAX_LINEAGE && announcement.lineage[i - 1] != 0; i++)
    announcement.lineage[i] = tdm_process_get_parent (announcement.lineage[i - 1]);
  memcpy (announcement.path, file.path, sizeof file.path);
  memcpy (announcement.displaced, file.displaced, sizeof file.displaced);
  is_attended = launcher_fd >= 0 && tdm_announcement_send (&announcement, launcher_fd);
  if (!is_attended && file.displaced[0] != '\0')
    dprintf (STDERR_FILENO, "tidemark: Another file took the place of %s, and was moved to %s.\n", file.path,
             file.displaced);
  file.displaced[0] = '\0';
}

static void
give_up (int error)
{
  if (has_stopped)
    return;

  has_stopped = true;
  if (backlog.memory != NULL)
    backlog.memory->error = error;
  tdm_trace_file_give_up (&file, error);
  tdm_backlog_unlink (&backlog);
  dprintf (STDERR_FILENO, "tidemark: Recording to %s has stopped: %s. The program runs on.\n", file.path,
           error == TDM_ERRNO_OVERWRITTEN ? "another program wrote over the file" : strerror (error));
}

static bool
write_machine (const TdmGpu *gpu)
{
  TdmAdapterRecord adapter = tdm_gpu_get_adapter (gpu);
  TdmRdfSegment segments[TDM_N_SEGMENTS];
  char *system = tdm_gpu_describe_system (gpu);

  tdm_gpu_get_segments (gpu, segments);

  bool written = system != NULL && tdm_trace_file_replace (&file, TDM_RDF_SEGMENTS, segments, sizeof segments)
                 && tdm_trace_file_replace (&file, TDM_RDF_ADAPTER, &adapter, sizeof adapter)
                 && tdm_trace_file_replace (&file, TDM_RDF_SYSTEM, system, strlen (system));

  free (system);
  return written;
}

static bool
start_streams (uint64_t start_ticks)
{
  TdmTokenWriter start;

  backlog.memory->start_ticks = start_ticks;
  backlog.memory->process_id = getpid ();
  tdm_token_writer_init (&start, TDM_VERSION_1_8, getpid (), start_ticks, TDM_RECORD_RATE);
  if (start.failed)
    return false;

  tdm_backlog_put (&backlog, TDM_RING_EVENTS, start.bytes, start.length);
  tdm_backlog_put (&backlog, TDM_RING_SNAPSHOTS, start.bytes, start.length);
  tdm_token_writer_clear (&start);
  return tdm_trace_file_flush (&file, &backlog);
}

static bool
create (const char *output, const char *launcher)
{
  const uint64_t unique[] = { tdm_record_get_ticks (), time (NULL), getpid () };
  uint64_t recording_id = tdm_fnv_hash (TDM_FNV_START, unique, sizeof unique);

  backlog_fd = tdm_backlog_create (&backlog, recording_id);
  if (backlog_fd < 0
      || !tdm_trace_file_create (&file, output, recording_id, tdm_launcher_get_run_id (launcher)))
    return false;
  backlog.memory->had_launcher = *launcher != '\0';
  memcpy (backlog.memory->path, file.path, sizeof file.path);
  return true;
}

bool
tdm_spool_open (const char *output, const char *launcher, const TdmGpu *gpu, uint64_t start_ticks)
{
  int error = 0;

  tdm_spool_lock ();
  snprintf (file.path, sizeof file.path, "%s", output);
  launcher_fd = *launcher != '\0' ? tdm_launcher_connect (launcher) : -1;
  if (!create (output, launcher) || !write_machine (gpu) || !start_streams (start_ticks))
    error = errno;
  if (error != 0)
    give_up (error);
  announce (error);
  tdm_spool_unlock ();
  return error == 0;
}

void
tdm_spool_set_gpu (const TdmGpu *gpu)
{
  tdm_spool_lock ();
  if (!has_stopped && !write_machine (gpu))
    give_up (errno);
  tdm_spool_unlock ();
}

TdmBacklog *
tdm_spool_get_backlog (void)
{
  return &backlog;
}

bool
tdm_spool_flush (void)
{
  bool is_new = false;

  tdm_spool_lock ();
  if (!has_stopped && !(tdm_trace_file_keep_name (&file, &is_new) && tdm_trace_file_flush (&file, &backlog)))
    give_up (errno);
  if (!has_stopped && strcmp (backlog.memory->path, file.path) != 0)
    memcpy (backlog.memory->path, file.path, sizeof file.path);
  if (is_new)
    announce (0);
  /* The launcher sends nothing, so any news is that it has gone. */
  if (is_attended && poll (&(struct pollfd){ .fd = launcher_fd, .events = POLLIN }, 1, 0) > 0)
    is_attended = false;

  bool goes_on = !has_stopped;

  tdm_spool_unlock ();
  return goes_on;
}

void
tdm_spool_give_up (int error)
{
  tdm_spool_flush ();
  tdm_spool_lock ();
  give_up (error);
  tdm_spool_unlock ();
}

bool
tdm_spool_is_attended (void)
{
  return is_attended;
}

void
tdm_spool_finish (void)
{
  if (!tdm_spool_flush ())
    return;

  tdm_spool_lock ();
  if (!tdm_trace_file_compact (&file) || !tdm_trace_file_finish (&file))
    give_up (errno);
  tdm_backlog_unlink (&backlog);
  tdm_spool_unlock ();
}

void
tdm_spool_reset_in_child (void)
{
  if (launcher_fd >= 0)
    close (launcher_fd);
  if (backlog_fd >= 0)
    close (backlog_fd);
  launcher_fd = backlog_fd = -1;
  is_attended = has_stopped = false;
  tdm_trace_file_close (&file);
  tdm_backlog_clear (&backlog);
  tdm_spool_unlock ();
}
