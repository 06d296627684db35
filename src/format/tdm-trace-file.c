/* SPDX-License-Identifier: MIT */

#include "tdm-trace-file.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "tdm-file-name.h"
#include "tdm-journal-format.h"
#include "tdm-seal.h"
#include "tdm-token.h"

#define COMPRESSION_LEVEL 1
#define LEAST_GAP 1024
#define MAX_INDEX_BYTES ((uint64_t) 1 << 30)
/* The status is the first chunk. */
#define STATUS_OFFSET (sizeof (TdmRdfHeader))

_Static_assert(TDM_JOURNAL_VERSION == 1, "write_chunk() gives every chunk version 1");

typedef struct
{
  const char *name;
  const void *header;
  size_t header_size;
  const void *data;
  size_t stored_size;
  size_t unpacked_size; /* 0 unless it is compressed */
} Chunk;

static bool
fail (int error)
{
  errno = error;
  return false;
}

/* Passing the limit would send the program SIGXFSZ. */
static bool
check_size_limit (uint64_t size)
{
  struct rlimit limit;

  if (getrlimit (RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
    return fail (EFBIG);
  return true;
}

static bool
write_at (const TdmTraceFile *self, uint64_t offset, const void *bytes, size_t length)
{
  if (!check_size_limit (offset + length))
    return false;
  for (size_t done = 0; done < length;)
    {
      ssize_t put = pwrite (self->fd, (const char *) bytes + done, length - done, (off_t) (offset + done));

      if (put >= 0)
        done += put;
      else if (errno != EINTR)
        return false;
    }
  return true;
}

/* We read only what we wrote, so a file that ends early has been cut by another program. */
static bool
read_at (int fd, uint64_t offset, void *bytes, size_t length)
{
  ssize_t got = pread (fd, bytes, length, (off_t) offset);

  if (got >= 0 && (size_t) got < length)
    return fail (TDM_ERRNO_OVERWRITTEN);
  return got >= 0;
}

/* To release with free(), or NULL. */
static TdmRdfEntry *
read_index (int fd, const TdmRdfHeader *header)
{
  if (header->index_size > MAX_INDEX_BYTES)
    {
      errno = EFBIG;
      return NULL;
    }

  TdmRdfEntry *entries = malloc (header->index_size + 1);

  if (entries == NULL || read_at (fd, header->index_offset, entries, header->index_size))
    return entries;
  free (entries);
  return NULL;
}

static bool
has_name (const TdmRdfEntry *entry, const char *name)
{
  return strncmp (entry->name, name, sizeof entry->name) == 0;
}

bool
tdm_trace_file_read_status (int fd, TdmRecordingStatus *status)
{
  TdmRdfHeader header;
  TdmRdfEntry first;

  return read_at (fd, 0, &header, sizeof header)
         && memcmp (header.magic, TDM_RDF_MAGIC, sizeof header.magic) == 0
         && read_at (fd, header.index_offset, &first, sizeof first) && has_name (&first, TDM_RDF_STATUS)
         && first.stored_size >= sizeof *status && read_at (fd, first.data_offset, status, sizeof *status);
}

/* Every reader takes the flock() too, so the second lock is what tells of a recorder. */
static void
hold (int fd)
{
  flock (fd, LOCK_SH | LOCK_NB);
  fcntl (fd, F_OFD_SETLK, &(struct flock){ .l_type = F_RDLCK });
}

int
tdm_trace_file_release (TdmTraceFile *self)
{
  int fd = self->fd;

  flock (fd, LOCK_UN);
  fcntl (fd, F_OFD_SETLK, &(struct flock){ .l_type = F_UNLCK });
  self->fd = -1;
  return fd;
}

bool
tdm_trace_file_is_held (int fd)
{
  struct flock lock = { .l_type = F_WRLCK };

  return fcntl (fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* Whether the file is still as we left it. */
static bool
check_unchanged (const TdmTraceFile *self)
{
  struct
  {
    TdmRdfHeader header;
    TdmRecordingStatus status;
  } start;
  char last_byte;

  if (!read_at (self->fd, 0, &start, sizeof start))
    return false;
  if (memcmp (&start.header, &self->header, sizeof start.header) != 0
      || start.status.recording_id != self->status.recording_id)
    return fail (TDM_ERRNO_OVERWRITTEN);
  return read_at (self->fd, self->header.index_offset + self->header.index_size - 1, &last_byte, 1);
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

/* @place is the entry's offset in the index. */
static bool
write_chunk (TdmTraceFile *self, const Chunk *chunk, uint64_t place)
{
  TdmRdfEntry entry = {
    .compression = chunk->unpacked_size > 0 ? TDM_RDF_ZSTD : TDM_RDF_STORED,
    .version = 1,
    .header_offset = self->chunks_end,
    .header_size = chunk->header_size,
    .data_offset = self->chunks_end + chunk->header_size,
    .stored_size = chunk->stored_size,
    .unpacked_size = chunk->unpacked_size,
  };
  uint64_t end = entry.data_offset + entry.stored_size;
  uint64_t index_size = self->header.index_size;

  memcpy (entry.name, chunk->name, strnlen (chunk->name, sizeof entry.name));
  /* The gap grows with the index, so that moving it costs no more than the chunks in between. */
  if (end > self->header.index_offset && !move_index (self, end + index_size + LEAST_GAP))
    return false;
  if (place == index_size)
    index_size += sizeof entry;
  if (!write_at (self, entry.header_offset, chunk->header, chunk->header_size)
      || !write_at (self, entry.data_offset, chunk->data, chunk->stored_size)
      || !write_at (self, self->header.index_offset + place, &entry, sizeof entry)
      || !commit (self, self->header.index_offset, index_size))
    return false;
  self->chunks_end = end;
  return true;
}

bool
tdm_trace_file_replace (TdmTraceFile *self, const char *name, const void *data, size_t size)
{
  TdmRdfEntry entry;
  uint64_t place = 0;

  if (!check_unchanged (self))
    return false;
  for (; place < self->header.index_size; place += sizeof entry)
    {
      if (!read_at (self->fd, self->header.index_offset + place, &entry, sizeof entry))
        return false;
      if (has_name (&entry, name))
        break;
    }
  return write_chunk (self, &(Chunk){ .name = name, .data = data, .stored_size = size }, place);
}

bool
tdm_trace_file_create (TdmTraceFile *self, const char *path, uint64_t recording_id, uint64_t run_id)
{
  *self = (TdmTraceFile){
    .header = { .version = TDM_RDF_VERSION, .index_offset = STATUS_OFFSET },
    .status = { .cause = TDM_STOP_UNFINISHED, .recording_id = recording_id, .run_id = run_id },
    .chunks_end = STATUS_OFFSET,
  };
  memcpy (self->header.magic, TDM_RDF_MAGIC, sizeof self->header.magic);
  self->fd = tdm_file_create_unique (self->path, path);
  if (self->fd < 0)
    return false;
  hold (self->fd);

  Chunk status = { .name = TDM_RDF_STATUS, .data = &self->status, .stored_size = sizeof self->status };

  return write_chunk (self, &status, 0);
}

static bool
count_chunk (TdmTraceFile *self, const TdmRdfEntry *entry)
{
  TdmRdfTokensHeader tokens;

  if (entry->data_offset + entry->stored_size > self->chunks_end)
    self->chunks_end = entry->data_offset + entry->stored_size;
  if (has_name (entry, TDM_RDF_JOURNAL))
    self->written[TDM_RING_JOURNAL] += entry->unpacked_size;
  if (!has_name (entry, TDM_RDF_TOKENS))
    return true;
  if (!read_at (self->fd, entry->header_offset, &tokens, sizeof tokens))
    return false;
  if (tokens.stream >= TDM_RING_JOURNAL)
    return fail (TDM_ERRNO_OVERWRITTEN);
  self->written[tokens.stream] += tokens.size;
  return true;
}

bool
tdm_trace_file_resume (TdmTraceFile *self, const TdmBacklog *backlog)
{
  if (!tdm_trace_file_read_status (self->fd, &self->status)
      || self->status.recording_id != backlog->memory->recording_id)
    return fail (TDM_ERRNO_OVERWRITTEN);
  if (!read_at (self->fd, 0, &self->header, sizeof self->header))
    return false;

  TdmRdfEntry *entries = read_index (self->fd, &self->header);
  bool is_sound = entries != NULL;

  for (size_t i = 0; is_sound && i < self->header.index_size / sizeof *entries; i++)
    is_sound = count_chunk (self, &entries[i]);
  free (entries);
  /* An earlier copy lacks what the backlog has let go of. */
  for (TdmRing ring = 0; is_sound && ring < TDM_N_RINGS; ring++)
    if (self->written[ring] < backlog->memory->taken[ring])
      return fail (TDM_ERRNO_OVERWRITTEN);
  return is_sound;
}

ZSTD_CCtx *
tdm_chunk_compressor_new (void)
{
  ZSTD_CCtx *context = ZSTD_createCCtx ();

  if (context == NULL)
    return NULL;
  ZSTD_CCtx_setParameter (context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
  ZSTD_CCtx_setParameter (context, ZSTD_c_checksumFlag, 1);
  return context;
}

/* @packed has room for what @bytes can compress to. */
static bool
append_packed (TdmTraceFile *self, TdmRing ring, uint32_t process_id, const uint8_t *bytes, size_t length,
               uint8_t *packed)
{
  TdmRdfTokensHeader header = {
    .process_id = process_id,
    .size = length,
    .stream = ring,
    .major = TDM_VERSION_1_8 >> 16,
    .minor = TDM_VERSION_1_8 & 0xffff,
  };
  Chunk chunk = {
    .name = TDM_RDF_JOURNAL,
    .data = packed,
    .stored_size = ZSTD_compress2 (self->zstd, packed, ZSTD_compressBound (length), bytes, length),
    .unpacked_size = length,
  };

  if (ZSTD_isError (chunk.stored_size))
    return fail (ENOMEM);
  if (ring != TDM_RING_JOURNAL)
    {
      chunk.name = TDM_RDF_TOKENS;
      chunk.header = &header;
      chunk.header_size = sizeof header;
    }
  return check_unchanged (self) && write_chunk (self, &chunk, self->header.index_size);
}

static bool
flush_ring (TdmTraceFile *self, TdmBacklog *backlog, TdmRing ring, uint64_t end)
{
  uint64_t length = end - self->written[ring];

  if (length == 0)
    return true;
  /* The program can write over the backlog like any of its memory. */
  if (length > backlog->capacity)
    return fail (EFAULT);

  uint8_t *bytes = malloc (length + ZSTD_compressBound (length));

  if (bytes == NULL)
    return false;
  tdm_backlog_read (backlog, ring, self->written[ring], bytes, length);

  bool is_written = append_packed (self, ring, backlog->memory->process_id, bytes, length, bytes + length);

  free (bytes);
  if (!is_written)
    return false;
  self->written[ring] = end;
  backlog->memory->taken[ring] = end;
  return true;
}

bool
tdm_trace_file_flush (TdmTraceFile *self, TdmBacklog *backlog)
{
  /* A call is put after its events, so every call that is written has them. */
  uint64_t journal_end = backlog->memory->put[TDM_RING_JOURNAL];

  if (self->zstd == NULL)
    self->zstd = tdm_chunk_compressor_new ();
  if (self->zstd == NULL)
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
  TdmRecordingStatus status;
  TdmRdfHeader header;
  bool is_copy = false;

  if (fd < 0)
    return false;
  if (tdm_trace_file_read_status (fd, &status) && status.recording_id == self->status.recording_id
      && read_at (fd, 0, &header, sizeof header) && header.index_size <= self->header.index_size)
    {
      TdmRdfEntry *theirs = read_index (fd, &header);
      TdmRdfEntry *ours = read_index (self->fd, &self->header);

      is_copy = theirs != NULL && ours != NULL && memcmp (ours, theirs, header.index_size) == 0;
      free (ours);
      free (theirs);
    }
  close (fd);
  return is_copy;
}

/* The copy is on the disk when this returns, since a rename may follow. */
static bool
copy_to (const TdmTraceFile *self, int fd)
{
  for (off_t done = 0; (uint64_t) done < get_size (self);)
    {
      ssize_t sent = sendfile (fd, self->fd, &done, get_size (self) - done);

      if (sent == 0)
        return fail (TDM_ERRNO_OVERWRITTEN);
      if (sent < 0 && errno != EINTR)
        return false;
    }
  return fsync (fd) == 0;
}

/* Another file has our name, so our copy was created as @name. */
static void
take_name_back (TdmTraceFile *self, const char name[PATH_MAX])
{
  if (is_copy_in_place (self) && rename (name, self->path) == 0)
    return;
  if (renameat2 (AT_FDCWD, name, AT_FDCWD, self->path, RENAME_EXCHANGE) == 0)
    memcpy (self->displaced, name, PATH_MAX);
  else
    memcpy (self->path, name, PATH_MAX);
}

static bool
put_back (TdmTraceFile *self)
{
  char name[PATH_MAX];

  if (!check_size_limit (get_size (self)))
    return false;

  int fd = tdm_file_create_unique (name, self->path);

  if (fd < 0)
    return false;
  hold (fd);
  if (!copy_to (self, fd))
    {
      int error = errno;

      unlink (name);
      close (fd);
      return fail (error);
    }
  if (strcmp (name, self->path) != 0)
    take_name_back (self, name);
  close (self->fd);
  self->fd = fd;
  return true;
}

bool
tdm_trace_file_keep_name (TdmTraceFile *self, bool *is_new)
{
  char name[PATH_MAX];

  *is_new = false;
  if (!check_unchanged (self))
    return false;
  if (tdm_file_has_name (self->fd, self->path))
    return true;
  if (tdm_file_find_name (self->fd, name))
    {
      memcpy (self->path, name, sizeof name);
      return true;
    }
  *is_new = put_back (self);
  return *is_new;
}

bool
tdm_trace_file_compact (TdmTraceFile *self)
{
  if (!check_unchanged (self))
    return false;
  /* On a full disk, the gap only stays. */
  if (self->chunks_end + self->header.index_size <= self->header.index_offset)
    move_index (self, self->chunks_end);
  return ftruncate (self->fd, (off_t) get_size (self)) == 0;
}

static bool
write_status (TdmTraceFile *self, TdmStopCause cause)
{
  self->status.cause = cause;
  return check_unchanged (self) && write_at (self, STATUS_OFFSET, &self->status, sizeof self->status);
}

static bool
read_for_seal (const void *file, uint64_t offset, void *bytes, size_t length)
{
  const TdmTraceFile *self = file;

  return read_at (self->fd, offset, bytes, length);
}

bool
tdm_trace_file_seal (TdmTraceFile *self)
{
  TdmRdfEntry *entries = read_index (self->fd, &self->header);
  TdmSealedChunks chunks = {
    .entries = entries,
    .n_entries = self->header.index_size / sizeof *entries,
    .read = read_for_seal,
    .file = self,
  };
  bool is_sealed = entries != NULL && tdm_seal_make (&self->status.seal, &chunks);

  free (entries);
  return is_sealed && write_status (self, TDM_STOP_UNFINISHED);
}

bool
tdm_trace_file_finish (TdmTraceFile *self)
{
  return tdm_trace_file_seal (self) && write_status (self, TDM_STOP_NONE);
}

bool
tdm_trace_file_finish_sealed (int fd, uint64_t recording_id)
{
  TdmTraceFile file = { .fd = fd };

  if (!tdm_trace_file_read_status (fd, &file.status) || file.status.recording_id != recording_id)
    return fail (TDM_ERRNO_OVERWRITTEN);
  return read_at (fd, 0, &file.header, sizeof file.header) && write_status (&file, TDM_STOP_NONE);
}

static TdmStopCause
get_stop_cause (int error)
{
  switch (error)
    {
    case ENOSPC:
    case EDQUOT:
      return TDM_STOP_DISK_FULL;
    case EFBIG:
      return TDM_STOP_FILE_TOO_LARGE;
    case ENOMEM:
      return TDM_STOP_NO_MEMORY;
    default:
      return TDM_STOP_WRITE_FAILED;
    }
}

void
tdm_trace_file_give_up (TdmTraceFile *self, int error)
{
  if (self->fd < 0 || error == TDM_ERRNO_OVERWRITTEN)
    return;
  if (self->written[TDM_RING_EVENTS] > 0)
    {
      write_status (self, get_stop_cause (error));
      tdm_trace_file_compact (self);
    }
  else if (tdm_file_has_name (self->fd, self->path))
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
