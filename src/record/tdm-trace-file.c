/* SPDX-License-Identifier: MIT */

#include "tdm-trace-file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#define FIRST_INDEX_BYTES (16 * sizeof (TdmRdfEntry))
#define COMPRESSION_LEVEL 1
#define MAX_NAMESAKES 1000
/* A reader refuses a file that unpacks to far more than its size, so one that packs too well gets holes. */
#define FREE_BYTES (UINT64_C (8) << 20)
#define MAX_RATIO 24

static bool
write_at (const TdmTraceFile *self, uint64_t offset, const void *bytes, size_t length)
{
  for (size_t done = 0; done < length;)
    {
      ssize_t put = pwrite (self->fd, (const char *) bytes + done, length - done, (off_t) (offset + done));

      if (put < 0 && errno != EINTR)
        return false;
      done += put > 0 ? put : 0;
    }
  return true;
}

/* Moves the index to twice the room at the end. The header follows with the next entry. */
static bool
grow_index (TdmTraceFile *self)
{
  char block[FIRST_INDEX_BYTES];

  for (uint64_t at = 0; at < self->header.index_size; at += sizeof block)
    if (pread (self->fd, block, sizeof block, (off_t) (self->header.index_offset + at)) != sizeof block
        || !write_at (self, self->end + at, block, sizeof block))
      return false;
  self->header.index_offset = self->end;
  self->index_capacity = self->index_capacity > 0 ? 2 * self->index_capacity : FIRST_INDEX_BYTES;
  self->end += self->index_capacity;
  return true;
}

static bool
append_chunk (TdmTraceFile *self, const char *name, TdmRdfEntry entry, const void *header, const void *data)
{
  if (self->header.index_size == self->index_capacity && !grow_index (self))
    return false;

  memcpy (entry.name, name, strnlen (name, sizeof entry.name));
  entry.version = 1;
  entry.header_offset = self->end;
  entry.data_offset = self->end + entry.header_size;
  self->end = entry.data_offset + entry.stored_size;
  self->header.index_size += sizeof entry;
  return write_at (self, entry.header_offset, header, entry.header_size)
         && write_at (self, entry.data_offset, data, entry.stored_size)
         && write_at (self, self->header.index_offset + self->header.index_size - sizeof entry, &entry,
                      sizeof entry)
         && write_at (self, 0, &self->header, sizeof self->header);
}

static bool
open_new (TdmTraceFile *self, const char *path)
{
  const char *slash = strrchr (path, '/');
  const char *dot = strrchr (slash != NULL ? slash : path, '.');
  int stem = (int) (dot != NULL ? (size_t) (dot - path) : strlen (path));

  for (int attempt = 0; attempt < MAX_NAMESAKES; attempt++)
    {
      char suffix[32] = "";

      /* A process that calls exec() keeps its id, and needs yet another name. */
      if (attempt > 0)
        snprintf (suffix, sizeof suffix, attempt == 1 ? "-%d" : "-%d-%d", getpid (), attempt);
      if (snprintf (self->path, sizeof self->path, "%.*s%s%s", stem, path, suffix, path + stem)
          >= (int) sizeof self->path)
        errno = ENAMETOOLONG;
      else
        self->fd = open (self->path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (self->fd >= 0 || errno != EEXIST)
        break;
    }
  return self->fd >= 0;
}

bool
tdm_trace_file_create (TdmTraceFile *self, const char *path, const TdmGpu *gpu)
{
  TdmAdapterRecord adapter = tdm_gpu_get_adapter (gpu);
  TdmRdfSegment segments[TDM_N_SEGMENTS];

  *self = (TdmTraceFile){ .fd = -1, .header.version = TDM_RDF_VERSION, .end = sizeof self->header };
  memcpy (self->header.magic, TDM_RDF_MAGIC, sizeof self->header.magic);
  tdm_gpu_get_segments (gpu, segments);
  if (!open_new (self, path))
    return false;
  /* The trace can be read while it grows, but a snapshot edit must wait. */
  flock (self->fd, LOCK_SH | LOCK_NB);
  self->zstd = ZSTD_createCCtx ();

  char *system = tdm_gpu_describe_system (gpu);
  bool written =
      system != NULL
      && append_chunk (self, TDM_RDF_SEGMENTS, (TdmRdfEntry){ .stored_size = sizeof segments }, "", segments)
      && append_chunk (self, TDM_RDF_ADAPTER, (TdmRdfEntry){ .stored_size = sizeof adapter }, "", &adapter)
      && append_chunk (self, TDM_RDF_SYSTEM, (TdmRdfEntry){ .stored_size = strlen (system) }, "", system);
  free (system);
  return written;
}

static bool
append_packed (TdmTraceFile *self, const char *name, const void *header, size_t header_size,
               const uint8_t *bytes, size_t length)
{
  TdmRdfEntry entry = { .header_size = header_size, .stored_size = length };

  if (length == 0)
    return true;

  void *packed = self->zstd != NULL ? malloc (length) : NULL;
  size_t size =
      packed != NULL ? ZSTD_compressCCtx (self->zstd, packed, length, bytes, length, COMPRESSION_LEVEL) : 0;

  if (size > 0 && !ZSTD_isError (size))
    entry = (TdmRdfEntry){
      .compression = TDM_RDF_ZSTD, .header_size = header_size, .stored_size = size, .unpacked_size = length
    };
  self->unpacked += length;
  if (self->unpacked > FREE_BYTES + MAX_RATIO * self->end)
    self->end = (self->unpacked - FREE_BYTES) / MAX_RATIO + 1;

  bool written = append_chunk (self, name, entry, header, entry.compression == TDM_RDF_ZSTD ? packed : bytes);

  free (packed);
  return written;
}

bool
tdm_trace_file_append (TdmTraceFile *self, uint32_t index, const TdmTokenWriter *stream)
{
  TdmRdfTokensHeader header = { stream->process_id,      0, stream->length, index, stream->version >> 16,
                                stream->version & 0xffff };

  return append_packed (self, TDM_RDF_TOKENS, &header, sizeof header, stream->bytes, stream->length);
}

bool
tdm_trace_file_append_journal (TdmTraceFile *self, const TdmBuffer *records)
{
  _Static_assert(TDM_JOURNAL_VERSION == 1, "append_chunk() gives every chunk version 1");

  return append_packed (self, TDM_RDF_JOURNAL, "", 0, records->bytes, records->length);
}

void
tdm_trace_file_close (TdmTraceFile *self, bool has_events)
{
  if (self->fd >= 0 && !has_events)
    unlink (self->path);
  if (self->fd >= 0)
    close (self->fd);
  self->fd = -1;
  ZSTD_freeCCtx (self->zstd);
  self->zstd = NULL;
}
