/* SPDX-License-Identifier: MIT */

#include "tdm-backlog.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define LEAST_CAPACITY 256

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

bool
tdm_backlog_attach (TdmBacklog *self, int fd)
{
  struct stat status;
  size_t capacity = fstat (fd, &status) == 0 ? fit_capacity (status.st_size) : 0;
  void *memory =
      capacity > 0 ? mmap (NULL, measure (capacity), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0) : MAP_FAILED;

  if (memory != MAP_FAILED)
    *self = (TdmBacklog){ memory, capacity };
  return memory != MAP_FAILED;
}

int
tdm_backlog_create (TdmBacklog *self)
{
  struct rlimit limit = { RLIM_INFINITY };

  /* Shared memory counts as a file. */
  getrlimit (RLIMIT_FSIZE, &limit);
  if (fit_capacity (limit.rlim_cur) == 0)
    {
      errno = EFBIG;
      return -1;
    }

  int fd = memfd_create ("tidemark-backlog", MFD_CLOEXEC);

  if (fd < 0
      || (ftruncate (fd, (off_t) measure (fit_capacity (limit.rlim_cur))) == 0
          && tdm_backlog_attach (self, fd)))
    return fd;
  close (fd);
  return -1;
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
