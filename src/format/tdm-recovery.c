/* SPDX-License-Identifier: MIT */

#include "tdm-recovery.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>

#include "tdm-file-name.h"
#include "tdm-trace-file.h"

/* Without a launcher, the program's own death is all that happened, and its recording is now whole. With one,
 * the run was cut off from outside, and the recording stays unfinished. */
static bool
write_backlog (const char *path, TdmBacklog *backlog)
{
  TdmTraceFile file = { .fd = open (path, O_RDWR | O_NONBLOCK | O_CLOEXEC) };
  bool is_written = file.fd >= 0 && tdm_trace_file_resume (&file, backlog)
                    && file.status.cause == TDM_STOP_UNFINISHED && tdm_trace_file_flush (&file, backlog);

  if (is_written && !backlog->memory->had_launcher && backlog->memory->error == 0)
    tdm_trace_file_finish (&file);
  tdm_trace_file_close (&file);
  return is_written;
}

static bool
attach (TdmBacklog *backlog, uint64_t recording_id)
{
  if (!tdm_backlog_attach_abandoned (backlog, recording_id))
    return false;
  backlog->memory->path[sizeof backlog->memory->path - 1] = '\0';
  return true;
}

void
tdm_recover_recording (int fd)
{
  TdmRecordingStatus status;
  TdmBacklog backlog = { 0 };
  char path[32];

  if (!tdm_trace_file_read_status (fd, &status) || status.cause != TDM_STOP_UNFINISHED
      || !attach (&backlog, status.recording_id))
    return;
  snprintf (path, sizeof path, "/proc/self/fd/%d", fd);
  /* A copy leaves the backlog for the original. */
  if (write_backlog (path, &backlog) && tdm_file_has_name (fd, backlog.memory->path))
    tdm_backlog_unlink (&backlog);
  tdm_backlog_clear (&backlog);
}

void
tdm_recover_all_recordings (void)
{
  DIR *folder = opendir (TDM_BACKLOG_FOLDER);

  if (folder == NULL)
    return;
  for (const struct dirent *entry = readdir (folder); entry != NULL; entry = readdir (folder))
    {
      TdmBacklog backlog = { 0 };
      uint64_t recording_id;

      if (!tdm_backlog_parse_name (entry->d_name, &recording_id) || !attach (&backlog, recording_id))
        continue;
      write_backlog (backlog.memory->path, &backlog);
      tdm_backlog_unlink (&backlog);
      tdm_backlog_clear (&backlog);
    }
  closedir (folder);
}
