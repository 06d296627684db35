/* SPDX-License-Identifier: MIT */

#include "tdm-file-identity.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>

#include "tdm-units.h"

static uint64_t
to_nanoseconds (int64_t seconds, uint64_t nanoseconds)
{
  return (uint64_t) seconds * TDM_NANOSECONDS_PER_SECOND + nanoseconds;
}

bool
tdm_file_identity_read (TdmFileIdentity *self, const char *path)
{
  struct statx status;

  if (statx (AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, &status) != 0 || !S_ISREG (status.stx_mode))
    return false;
  *self = (TdmFileIdentity){
    .device = makedev (status.stx_dev_major, status.stx_dev_minor),
    .inode = status.stx_ino,
    .size = status.stx_size,
    .modified = to_nanoseconds (status.stx_mtime.tv_sec, status.stx_mtime.tv_nsec),
  };
  if (status.stx_mask & STATX_BTIME)
    self->born = to_nanoseconds (status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
  return true;
}

bool
tdm_file_identity_equal (const TdmFileIdentity *a, const TdmFileIdentity *b)
{
  if (a->inode != b->inode)
    return false;
  if (a->born != 0 && b->born != 0)
    return a->born == b->born;
  return a->size == b->size && a->modified == b->modified;
}

bool
tdm_file_identity_is_in_folder (const TdmFileIdentity *self, const char *folder)
{
  DIR *entries = opendir (folder);
  bool is_found = false;

  if (entries == NULL)
    return false;
  for (const struct dirent *entry; !is_found && (entry = readdir (entries)) != NULL;)
    if (entry->d_ino == self->inode)
      {
        g_autofree char *path = g_build_filename (folder, entry->d_name, NULL);
        TdmFileIdentity other;

        is_found = tdm_file_identity_read (&other, path) && tdm_file_identity_equal (self, &other);
      }
  closedir (entries);
  return is_found;
}

uint64_t
tdm_get_file_time (void)
{
  struct timespec now;

  /* The kernel stamps files with this clock, which lags the precise one. */
  clock_gettime (CLOCK_REALTIME_COARSE, &now);
  return to_nanoseconds (now.tv_sec, (uint64_t) now.tv_nsec);
}
