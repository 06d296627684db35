/* SPDX-License-Identifier: MIT */

/* Preloaded into tidemark-cli, to stop a save at a chosen write.
 *
 * INTERRUPT_AT counts calls of pwrite() and ftruncate() from 1. INTERRUPT_HOW is "kill" (before the
 * call), "tear" (after half of a write that grows the file) or "full" (the disk is full from there on). */

#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static bool
is_due (void)
{
  static long calls;
  const char *at = getenv ("INTERRUPT_AT");

  return at != NULL && ++calls >= strtol (at, NULL, 10);
}

static bool
is_how (const char *how)
{
  const char *wanted = getenv ("INTERRUPT_HOW");

  return wanted != NULL && strcmp (wanted, how) == 0;
}

ssize_t
pwrite64 (int fd, const void *buf, size_t n, off_t offset)
{
  struct stat status;

  if (!is_due ())
    return syscall (SYS_pwrite64, fd, buf, n, offset);
  if (!is_how ("kill") && fstat (fd, &status) == 0 && offset >= status.st_size)
    syscall (SYS_pwrite64, fd, buf, n / 2, offset);
  if (!is_how ("full"))
    raise (SIGKILL);
  errno = ENOSPC;
  return -1;
}

int
ftruncate64 (int fd, off_t length)
{
  if (is_due () && !is_how ("full"))
    raise (SIGKILL);
  return (int) syscall (SYS_ftruncate, fd, length);
}
