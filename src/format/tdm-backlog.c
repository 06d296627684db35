/* SPDX-License-Identifier: MIT */

#include "tdm-backlog.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define LEAST_CAPACITY 256
#define NAME_PREFIX TDM_BACKLOG_NAME "-"
#define MAX_PATH_BYTES 64

static size_t
measure (size_t capacity)
{
  return sizeof (TdmBacklogMemory) + TDM_N_RINGS * capacity;
}

/* The largest that fits in @size bytes, or 0. */
static size_t
fit_capacity (uint64_t size)
{
  size_t capacity = TDM_RING_BYTES;

  while (capacity >= LEAST_CAPACITY && measure (capacity) > size)
    capacity /= 2;
  return capacity >= LEAST_CAPACITY ? capacity : 0;
}

static void
get_path (char path[MAX_PATH_BYTES], uint64_t recording_id)
{
  snprintf (path, MAX_PATH_BYTES, TDM_BACKLOG_FOLDER "/" NAME_PREFIX "%016" PRIx64, recording_id);
}

bool
tdm_backlog_parse_name (const char *name, uint64_t *recording_id)
{
  if (strncmp (name, NAME_PREFIX, strlen (NAME_PREFIX)) != 0)
    return false;
  *recording_id = strtoull (name + strlen (NAME_PREFIX), NULL, 16);
  return true;
}

/* @sharing is MAP_SHARED or MAP_PRIVATE. */
static bool
map (TdmBacklog *self, int fd, int sharing)
{
  struct stat status;

  if (fstat (fd, &status) != 0)
    return false;

  size_t capacity = fit_capacity (status.st_size);

  if (capacity == 0)
    {
      errno = EINVAL;
      return false;
    }

  void *memory = mmap (NULL, measure (capacity), PROT_READ | PROT_WRITE, sharing, fd, 0);

  if (memory == MAP_FAILED)
    return false;
  *self = (TdmBacklog){ .memory = memory, .capacity = capacity };
  return true;
}

bool
tdm_backlog_attach (TdmBacklog *self, int fd)
{
  return map (self, fd, MAP_SHARED);
}

/* The lock lasts as long as any descriptor or mapping of the file does. */
bool
tdm_backlog_attach_abandoned (TdmBacklog *self, uint64_t recording_id)
{
  char path[MAX_PATH_BYTES];
  struct stat status;

  get_path (path, recording_id);

  int fd = open (path, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);

  if (fd < 0)
    return false;

  bool is_abandoned =
      fstat (fd, &status) == 0 && status.st_uid == geteuid () && flock (fd, LOCK_EX | LOCK_NB) == 0;
  bool is_attached = is_abandoned && map (self, fd, MAP_PRIVATE);

  /* Its process was killed while it made the file. */
  if ((is_abandoned && status.st_size == 0) || (is_attached && self->memory->version == 0))
    unlink (path);
  close (fd);
  if (is_attached && self->memory->version != TDM_BACKLOG_VERSION)
    tdm_backlog_clear (self);
  return self->memory != NULL;
}

/* All of its pages are taken at once: on a full file system, touching a missing one would kill the program.
 */
static int
create_named (uint64_t recording_id, size_t size)
{
  char path[MAX_PATH_BYTES];

  get_path (path, recording_id);

  int fd = open (path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);

  if (fd < 0)
    return -1;
  if (flock (fd, LOCK_EX) == 0 && posix_fallocate (fd, 0, (off_t) size) == 0)
    return fd;
  unlink (path);
  close (fd);
  return -1;
}

/* For sandboxes and containers, whose folder can be missing or full. */
static int
create_nameless (uint64_t recording_id, size_t size)
{
  char path[MAX_PATH_BYTES];

  get_path (path, recording_id);

  int fd = memfd_create (path, MFD_CLOEXEC);

  if (fd < 0 || ftruncate (fd, (off_t) size) == 0)
    return fd;
  close (fd);
  return -1;
}

int
tdm_backlog_create (TdmBacklog *self, uint64_t recording_id)
{
  struct rlimit limit = { .rlim_cur = RLIM_INFINITY };
  char path[MAX_PATH_BYTES];

  /* Shared memory counts as a file. */
  getrlimit (RLIMIT_FSIZE, &limit);

  size_t capacity = fit_capacity (limit.rlim_cur);

  if (capacity == 0)
    {
      errno = EFBIG;
      return -1;
    }

  int fd = create_named (recording_id, measure (capacity));

  if (fd < 0)
    fd = create_nameless (recording_id, measure (capacity));
  if (fd < 0)
    return -1;
  if (!tdm_backlog_attach (self, fd))
    {
      int error = errno;

      get_path (path, recording_id);
      unlink (path);
      close (fd);
      errno = error;
      return -1;
    }
  self->memory->version = TDM_BACKLOG_VERSION;
  self->memory->recording_id = recording_id;
  return fd;
}

void
tdm_backlog_unlink (const TdmBacklog *self)
{
  char path[MAX_PATH_BYTES];

  if (self->memory == NULL)
    return;
  get_path (path, self->memory->recording_id);
  unlink (path);
}

void
tdm_backlog_clear (TdmBacklog *self)
{
  if (self->memory != NULL)
    munmap (self->memory, measure (self->capacity));
  *self = (TdmBacklog){ 0 };
}

void
tdm_backlog_put (TdmBacklog *self, TdmRing ring, const uint8_t *bytes, size_t length)
{
  uint8_t *start = self->memory->bytes + ring * self->capacity;
  uint64_t position = self->memory->put[ring];
  size_t at = position & (self->capacity - 1);
  size_t first = length < self->capacity - at ? length : self->capacity - at;

  memcpy (start + at, bytes, first);
  if (first < length)
    memcpy (start, bytes + first, length - first);
  atomic_store_explicit (&self->memory->put[ring], position + length, memory_order_release);
}

void
tdm_backlog_read (const TdmBacklog *self, TdmRing ring, uint64_t position, uint8_t *bytes, size_t length)
{
  const uint8_t *start = self->memory->bytes + ring * self->capacity;
  size_t at = position & (self->capacity - 1);
  size_t first = length < self->capacity - at ? length : self->capacity - at;

  memcpy (bytes, start + at, first);
  memcpy (bytes + first, start, length - first);
}
