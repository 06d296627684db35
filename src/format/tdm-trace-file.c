/* SPDX-License-Identifier: MIT */

#include "tdm-trace-file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tdm-journal-format.h"
#include "tdm-token.h"

#define COMPRESSION_LEVEL 1
#define LEAST_GAP 1024
#define MAX_NAMESAKES 1000
#define MAX_INDEX_BYTES ((uint64_t) 1 << 30)

_Static_assert(TDM_JOURNAL_VERSION == 1, "append_chunk() gives every chunk version 1");

static bool
fail (int error)
{
  errno = error;
  return false;
}

/* Passing the limit would send the program SIGXFSZ. */
static bool
may_reach (uint64_t size)
{
  struct rlimit limit;

  return getrlimit (RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur || fail (EFBIG);
}

static bool
write_at (const TdmTraceFile *self, uint64_t offset, const void *bytes, size_t length)
{
  for (size_t done = 0; done < length;)
    {
      ssize_t put = may_reach (offset + length) ? pwrite (self->fd, (const char *) bytes + done,
                                                          length - done, (off_t) (offset + done))
                                                : -1;

      if (put < 0 && errno != EINTR)
        return false;
      done += put > 0 ? put : 0;
    }
  return true;
}

static bool
read_at (int fd, uint64_t offset, void *bytes, size_t length)
{
  return pread (fd, bytes, length, (off_t) offset) == (ssize_t) length || fail (EIO);
}

/* To release with free(), or NULL. */
static TdmRdfEntry *
read_index (int fd, const TdmRdfHeader *header)
{
  TdmRdfEntry *entries = header->index_size <= MAX_INDEX_BYTES ? malloc (header->index_size + 1) : NULL;

  if (entries == NULL || read_at (fd, header->index_offset, entries, header->index_size))
    return entries;
  free (entries);
  return NULL;
}

static uint64_t
get_size (const TdmTraceFile *self)
{
  return self->header.index_offset + self->header.index_size;
}

static bool
commit (TdmTraceFile *self, uint64_t index_offset, uint64_t index_size)
{
  TdmRdfHeader header = self->header;

  header.index_offset = index_offset;
  header.index_size = index_size;
  if (!write_at (self, 0, &header, sizeof header))
    return false;
  self->header = header;
  return true;
}

/* The new place does not overlap the old one. */
static bool
move_index (TdmTraceFile *self, uint64_t offset)
{
  TdmRdfEntry *entries = read_index (self->fd, &self->header);
  bool moved = entries != NULL && write_at (self, offset, entries, self->header.index_size)
               && commit (self, offset, self->header.index_size);

  free (entries);
  return moved;
}

/* @place is the entry's offset in the index. The gap grows with the index, so that moving it costs no more
 * than the chunks in between. */
static bool
append_chunk (TdmTraceFile *self, const char *name, TdmRdfEntry entry, const void *header, const void *data,
              uint64_t place)
{
  memcpy (entry.name, name, strnlen (name, sizeof entry.name));
  entry.version = 1;
  entry.header_offset = self->chunks_end;
  entry.data_offset = self->chunks_end + entry.header_size;

  uint64_t end = entry.data_offset + entry.stored_size;

  if ((end > self->header.index_offset && !move_index (self, end + self->header.index_size + LEAST_GAP))
      || !write_at (self, entry.header_offset, header, entry.header_size)
      || !write_at (self, entry.data_offset, data, entry.stored_size)
      || !write_at (self, self->header.index_offset + place, &entry, sizeof entry)
      || !commit (self, self->header.index_offset,
                  self->header.index_size + (place == self->header.index_size ? sizeof entry : 0)))
    return false;
  self->chunks_end = end;
  return true;
}

bool
tdm_trace_file_append (TdmTraceFile *self, const char *name, const void *data, size_t size)
{
  return append_chunk (self, name, (TdmRdfEntry){ .stored_size = size }, "", data, self->header.index_size);
}

bool
tdm_trace_file_replace (TdmTraceFile *self, const char *name, const void *data, size_t size)
{
  TdmRdfEntry entry;
  uint64_t place = 0;

  for (; place < self->header.index_size; place += sizeof entry)
    {
      if (!read_at (self->fd, self->header.index_offset + place, &entry, sizeof entry))
        return false;
      if (strncmp (entry.name, name, sizeof entry.name) == 0)
        break;
    }
  return append_chunk (self, name, (TdmRdfEntry){ .stored_size = size }, "", data, place);
}

bool
tdm_trace_file_name_beside (char name[PATH_MAX], const char *path, uint32_t process_id, unsigned attempt)
{
  const char *slash = strrchr (path, '/');
  const char *dot = strrchr (slash != NULL ? slash : path, '.');
  int stem = (int) (dot != NULL ? (size_t) (dot - path) : strlen (path));
  char suffix[32];

  snprintf (suffix, sizeof suffix, attempt == 1 ? "-%u" : "-%u-%u", process_id, attempt);
  if (attempt > MAX_NAMESAKES)
    return fail (EEXIST);
  return snprintf (name, PATH_MAX, "%.*s%s%s", stem, path, attempt > 0 ? suffix : "", path + stem) < PATH_MAX
         || fail (ENAMETOOLONG);
}

/* Returns a descriptor, or -1. A process that calls exec() keeps its id, and needs yet another name. */
static int
open_new (char name[PATH_MAX], const char *path)
{
  int fd = -1;

  for (unsigned attempt = 0; fd < 0 && (attempt == 0 || errno == EEXIST)
                             && tdm_trace_file_name_beside (name, path, getpid (), attempt);
       attempt++)
    fd = open (name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (fd >= 0)
    flock (fd, LOCK_SH | LOCK_NB);
  return fd;
}

bool
tdm_trace_file_create (TdmTraceFile *self, const char *path)
{
  uint32_t status = TDM_STOP_NONE;

  *self = (TdmTraceFile){ .header = { .version = TDM_RDF_VERSION, .index_offset = sizeof self->header },
                          .chunks_end = sizeof self->header,
                          .status_offset = sizeof self->header };
  memcpy (self->header.magic, TDM_RDF_MAGIC, sizeof self->header.magic);
  self->fd = open_new (self->path, path);
  return self->fd >= 0 && tdm_trace_file_append (self, TDM_RDF_STATUS, &status, sizeof status);
}

static bool
count_chunk (TdmTraceFile *self, const TdmRdfEntry *entry)
{
  TdmRdfTokensHeader tokens;

  if (entry->data_offset + entry->stored_size > self->chunks_end)
    self->chunks_end = entry->data_offset + entry->stored_size;
  if (strncmp (entry->name, TDM_RDF_STATUS, sizeof entry->name) == 0)
    self->status_offset = entry->data_offset;
  else if (strncmp (entry->name, TDM_RDF_JOURNAL, sizeof entry->name) == 0)
    self->written[TDM_RING_JOURNAL] +=
        entry->compression == TDM_RDF_ZSTD ? entry->unpacked_size : entry->stored_size;
  else if (strncmp (entry->name, TDM_RDF_TOKENS, sizeof entry->name) == 0)
    {
      if (!read_at (self->fd, entry->header_offset, &tokens, sizeof tokens)
          || tokens.stream >= TDM_RING_JOURNAL)
        return fail (EIO);
      self->written[tokens.stream] += tokens.size;
    }
  return true;
}

bool
tdm_trace_file_resume (TdmTraceFile *self)
{
  TdmRdfEntry *entries =
      read_at (self->fd, 0, &self->header, sizeof self->header) ? read_index (self->fd, &self->header) : NULL;
  bool sound = entries != NULL;

  for (size_t i = 0; sound && i < self->header.index_size / sizeof *entries; i++)
    sound = count_chunk (self, &entries[i]);
  free (entries);
  return sound;
}

/* @bytes has room for twice @length. */
static bool
append_packed (TdmTraceFile *self, TdmRing ring, uint32_t process_id, uint8_t *bytes, size_t length)
{
  TdmRdfTokensHeader header = {
    process_id, 0, length, ring, TDM_VERSION_1_8 >> 16, TDM_VERSION_1_8 & 0xffff
  };
  TdmRdfEntry entry = { .header_size = ring != TDM_RING_JOURNAL ? sizeof header : 0, .stored_size = length };
  size_t size = ZSTD_compressCCtx (self->zstd, bytes + length, length, bytes, length, COMPRESSION_LEVEL);

  if (!ZSTD_isError (size))
    {
      entry.compression = TDM_RDF_ZSTD;
      entry.stored_size = size;
      entry.unpacked_size = length;
      bytes += length;
    }
  return append_chunk (self, ring != TDM_RING_JOURNAL ? TDM_RDF_TOKENS : TDM_RDF_JOURNAL, entry, &header,
                       bytes, self->header.index_size);
}

static bool
flush_ring (TdmTraceFile *self, TdmBacklog *backlog, TdmRing ring, uint64_t end)
{
  uint64_t length = end - self->written[ring];

  /* The program can write over the backlog like any of its memory. */
  if (length == 0 || length > backlog->capacity)
    return length == 0 || fail (EFAULT);

  uint8_t *bytes = malloc (2 * length);

  if (bytes == NULL)
    return false;

  tdm_backlog_read (backlog, ring, self->written[ring], bytes, length);

  bool written = append_packed (self, ring, backlog->memory->process_id, bytes, length);

  free (bytes);
  if (written)
    backlog->memory->taken[ring] = self->written[ring] = end;
  return written;
}

bool
tdm_trace_file_flush (TdmTraceFile *self, TdmBacklog *backlog)
{
  /* A call is put after its events, so every call that is written has them. */
  uint64_t journal_end = backlog->memory->put[TDM_RING_JOURNAL];

  if (self->zstd == NULL && (self->zstd = ZSTD_createCCtx ()) == NULL)
    return fail (ENOMEM);
  return flush_ring (self, backlog, TDM_RING_EVENTS, backlog->memory->put[TDM_RING_EVENTS])
         && flush_ring (self, backlog, TDM_RING_JOURNAL, journal_end)
         && flush_ring (self, backlog, TDM_RING_SNAPSHOTS, backlog->memory->put[TDM_RING_SNAPSHOTS]);
}

/* Whether the file that has this one's name is an earlier copy of it, with nothing added. */
static bool
is_copy_in_place (const TdmTraceFile *self)
{
  int fd = open (self->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  TdmRdfHeader header;

  if (fd < 0)
    return false;

  TdmRdfEntry *theirs = read_at (fd, 0, &header, sizeof header) && header.index_size > 0
                                && header.index_size <= self->header.index_size
                            ? read_index (fd, &header)
                            : NULL;
  TdmRdfEntry *ours = theirs != NULL ? read_index (self->fd, &self->header) : NULL;
  bool is_copy = ours != NULL && memcmp (ours, theirs, header.index_size) == 0;

  free (ours);
  free (theirs);
  close (fd);
  return is_copy;
}

/* If the two names cannot be exchanged, the recording goes on under the new one. */
static bool
put_back (TdmTraceFile *self)
{
  char name[PATH_MAX];
  int fd = may_reach (get_size (self)) ? open_new (name, self->path) : -1;

  for (off_t done = 0; fd >= 0 && (uint64_t) done < get_size (self);)
    if (sendfile (fd, self->fd, &done, get_size (self) - done) <= 0 && errno != EINTR)
      {
        int error = errno;

        unlink (name);
        close (fd);
        return fail (error);
      }
  if (fd < 0)
    return false;

  if (strcmp (name, self->path) != 0 && !(is_copy_in_place (self) && rename (name, self->path) == 0))
    memcpy (renameat2 (AT_FDCWD, name, AT_FDCWD, self->path, RENAME_EXCHANGE) == 0 ? self->displaced
                                                                                   : self->path,
            name, sizeof name);
  close (self->fd);
  self->fd = fd;
  return true;
}

bool
tdm_trace_file_keep_name (TdmTraceFile *self, bool *is_new)
{
  struct stat own;
  struct stat named;
  char link[32];

  *is_new = false;
  if (fstat (self->fd, &own) != 0)
    return false;
  if (own.st_nlink == 0)
    return *is_new = put_back (self);
  if (stat (self->path, &named) == 0 && named.st_dev == own.st_dev && named.st_ino == own.st_ino)
    return true;

  snprintf (link, sizeof link, "/proc/self/fd/%d", self->fd);

  ssize_t length = readlink (link, self->path, sizeof self->path - 1);

  if (length > 0)
    self->path[length] = '\0';
  return true;
}

bool
tdm_trace_file_compact (TdmTraceFile *self)
{
  /* On a full disk, the gap only stays. */
  if (self->chunks_end + self->header.index_size <= self->header.index_offset)
    move_index (self, self->chunks_end);
  return ftruncate (self->fd, (off_t) get_size (self)) == 0;
}

void
tdm_trace_file_give_up (TdmTraceFile *self, int error)
{
  uint32_t status = error == ENOSPC || error == EDQUOT ? TDM_STOP_DISK_FULL
                    : error == EFBIG                   ? TDM_STOP_FILE_TOO_LARGE
                    : error == ENOMEM                  ? TDM_STOP_NO_MEMORY
                                                       : TDM_STOP_WRITE_FAILED;

  if (self->fd < 0 || self->status_offset == 0)
    return;
  if (self->written[TDM_RING_EVENTS] > 0)
    {
      write_at (self, self->status_offset, &status, sizeof status);
      tdm_trace_file_compact (self);
    }
  else
    unlink (self->path);
}

void
tdm_trace_file_close (TdmTraceFile *self)
{
  if (self->fd >= 0)
    close (self->fd);
  self->fd = -1;
  ZSTD_freeCCtx (self->zstd);
  self->zstd = NULL;
}
