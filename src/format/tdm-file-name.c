/* SPDX-License-Identifier: MIT */

#include "tdm-file-name.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A process that calls exec() keeps its id, and so needs a further name each time. */
#define MAX_ATTEMPTS 1000

bool
tdm_file_name_beside (char name[PATH_MAX], const char *path, uint32_t process_id, unsigned attempt)
{
  const char *slash = strrchr (path, '/');
  const char *dot = strrchr (slash != NULL ? slash : path, '.');
  const char *extension = dot != NULL ? dot : path + strlen (path);
  char count[16] = "";

  if (attempt > MAX_ATTEMPTS)
    {
      errno = EEXIST;
      return false;
    }
  if (attempt > 1)
    snprintf (count, sizeof count, "-%u", attempt);
  if (snprintf (name, PATH_MAX, "%.*s-%u%s%s", (int) (extension - path), path, process_id, count, extension)
      >= PATH_MAX)
    {
      errno = ENAMETOOLONG;
      return false;
    }
  return true;
}

int
tdm_file_create_unique (char name[PATH_MAX], const char *path)
{
  snprintf (name, PATH_MAX, "%s", path);
  for (unsigned attempt = 1;; attempt++)
    {
      int fd = open (name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

      if (fd >= 0 || errno != EEXIST || !tdm_file_name_beside (name, path, getpid (), attempt))
        return fd;
    }
}

bool
tdm_file_has_name (int fd, const char *path)
{
  struct stat own;
  struct stat named;

  return fstat (fd, &own) == 0 && stat (path, &named) == 0 && named.st_dev == own.st_dev
         && named.st_ino == own.st_ino;
}

bool
tdm_file_find_name (int fd, char path[PATH_MAX])
{
  char link[32];

  snprintf (link, sizeof link, "/proc/self/fd/%d", fd);

  ssize_t length = readlink (link, path, PATH_MAX - 1);

  if (length <= 0)
    return false;
  path[length] = '\0';
  return tdm_file_has_name (fd, path);
}
