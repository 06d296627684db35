/* SPDX-License-Identifier: MIT */

#include "tdm-source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tdm-error.h"
#include "tdm-unpacker.h"

#define BLOCK_BYTES ((size_t) 1 << 20)
#define LOCK_PATIENCE (10 * G_TIME_SPAN_SECOND)
#define POLL_MILLISECONDS 50
#define SAMPLE_BYTES 4096
#define N_SAMPLES 64

bool
tdm_lock_file (int fd, int operation, GCancellable *cancellable)
{
  gint64 deadline = g_get_monotonic_time () + LOCK_PATIENCE;

  while (flock (fd, operation | LOCK_NB) != 0)
    {
      if (errno != EWOULDBLOCK && errno != EINTR)
        return true; /* this file system has no locks */
      if (g_get_monotonic_time () > deadline || g_cancellable_is_cancelled (cancellable))
        return false;
      g_usleep (2000);
    }
  return true;
}

static bool
could_be_trace (const TdmSource *self, const TdmVector *start)
{
  return start->length < TDM_MAGIC_BYTES || tdm_is_packed (start->items) || self->recognizes (start->items);
}

void
tdm_source_use_memory (TdmSource *self, TdmVector *memory)
{
  tdm_vector_clear (&self->memory);
  self->memory = *memory;
  self->size = memory->length;
  self->in_memory = true;
  *memory = (TdmVector){ 0 };
}

static bool
read_pipe (TdmSource *self, GCancellable *cancellable, GError **error)
{
  g_auto (TdmVector) memory = { 0 };

  while (could_be_trace (self, &memory))
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return false;
      if (memory.length > TDM_MAX_UNPACKED_BYTES || !tdm_vector_reserve (&memory, BLOCK_BYTES, 1))
        return tdm_fail_no_memory (error);
      if (poll (&(struct pollfd){ .fd = self->fd, .events = POLLIN }, 1, POLL_MILLISECONDS) <= 0)
        continue;

      ssize_t got = read (self->fd, (char *) memory.items + memory.length, BLOCK_BYTES);
      if (got == 0)
        break;
      if (got < 0 && errno != EINTR && errno != EAGAIN)
        return tdm_fail_errno (error);
      memory.length += MAX (got, 0);
    }
  tdm_source_use_memory (self, &memory);
  self->stored_size = self->size;
  return true;
}

static bool
unpack (TdmSource *self, TdmUnpacker *unpacker, GCancellable *cancellable, GError **error)
{
  g_autofree char *block = tdm_try_new (char, BLOCK_BYTES);
  g_auto (TdmVector) memory = { 0 };
  ZSTD_inBuffer in = { .src = block, .size = 0, .pos = 0 };
  TdmUnpackResult result = TDM_UNPACK_MORE;
  size_t checked = 0; /* up to the end of the last whole frame */

  if (block == NULL)
    return tdm_fail_no_memory (error);
  for (uint64_t offset = 0; could_be_trace (self, &memory) && result != TDM_UNPACK_BROKEN;)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return false;
      if (in.pos == in.size)
        {
          in = (ZSTD_inBuffer){ .src = block, .size = MIN (BLOCK_BYTES, self->size - offset), .pos = 0 };
          if (!tdm_source_read (self, offset, block, in.size)
              || (in.size == 0 && result == TDM_UNPACK_FRAME_END))
            break;
          offset += in.size;
        }
      /* By what has been read so far, so that a bomb is refused at once however large it is. */
      if (memory.length > tdm_unpack_limit (offset - (in.size - in.pos)))
        return tdm_fail (error, TDM_ERROR_LIMIT, _ ("It unpacks to far more than any trace of its size"));
      if (!tdm_vector_reserve (&memory, BLOCK_BYTES, 1))
        return tdm_fail_no_memory (error);

      ZSTD_outBuffer out = { .dst = (char *) memory.items + memory.length, .size = BLOCK_BYTES, .pos = 0 };
      result = tdm_unpacker_step (unpacker, &in, &out);
      if (result == TDM_UNPACK_NO_MEMORY)
        return tdm_fail_no_memory (error);
      /* A checksum fails long after the bad byte, so nothing of that frame can be trusted. */
      memory.length = result != TDM_UNPACK_BROKEN ? memory.length + out.pos : checked;
      checked = result == TDM_UNPACK_FRAME_END ? memory.length : checked;
      if (in.size == 0 && out.pos == 0)
        break;
    }
  if (result == TDM_UNPACK_BROKEN && checked == 0)
    return tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("It is compressed, and the compressed data is corrupt"));
  self->cut = result != TDM_UNPACK_FRAME_END;
  tdm_source_use_memory (self, &memory);
  return true;
}

static bool
unpack_if_compressed (TdmSource *self, GCancellable *cancellable, GError **error)
{
  uint8_t magic[TDM_MAGIC_BYTES];

  if (!tdm_source_read (self, 0, magic, sizeof magic) || !tdm_is_packed (magic))
    return true;

  g_autoptr (TdmUnpacker) unpacker = tdm_unpacker_new (magic);

  return unpacker != NULL ? unpack (self, unpacker, cancellable, error) : tdm_fail_no_memory (error);
}

static bool
measure (TdmSource *self, mode_t *mode, GError **error)
{
  struct stat status;

  if (self->fd < 0 || fstat (self->fd, &status) != 0)
    return tdm_fail_errno (error);
  self->size = self->stored_size = status.st_size;
  *mode = status.st_mode;
  return !S_ISDIR (*mode) || tdm_fail (error, TDM_ERROR_UNREADABLE, _ ("It is a folder"));
}

TdmSource *
tdm_source_open (const char *path, TdmRecognizeFunc recognizes, GCancellable *cancellable, GError **error)
{
  g_autoptr (TdmSource) self = g_new0 (TdmSource, 1);
  mode_t mode = 0;

  self->recognizes = recognizes;
  /* Not blocking, so that waiting for a named pipe's writer can be cancelled. */
  self->fd = g_str_equal (path, "-") ? fcntl (STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                     : open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->fd >= 0)
    tdm_lock_file (self->fd, LOCK_SH, cancellable);
  if (!measure (self, &mode, error) || (!S_ISREG (mode) && !read_pipe (self, cancellable, error))
      || !unpack_if_compressed (self, cancellable, error))
    return NULL;
  return g_steal_pointer (&self);
}

TdmSource *
tdm_source_open_for_update (const char *path, GError **error)
{
  g_autoptr (TdmSource) self = g_new0 (TdmSource, 1);
  mode_t mode = 0;

  /* O_DSYNC waits for our own bytes only, where fsync() would wait for a freshly copied trace's too. */
  self->fd = open (path, O_RDWR | O_CLOEXEC | O_DSYNC);
  if (self->fd >= 0 && !tdm_lock_file (self->fd, LOCK_EX, NULL))
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_BUSY, _ ("Another program keeps the file locked"));
      return NULL;
    }
  return measure (self, &mode, error) ? g_steal_pointer (&self) : NULL;
}

void
tdm_source_free (TdmSource *self)
{
  if (self->fd >= 0)
    close (self->fd);
  tdm_vector_clear (&self->memory);
  g_free (self);
}

bool
tdm_source_has (const TdmSource *self, uint64_t offset, uint64_t length)
{
  struct stat status;

  if (offset <= self->size && length <= self->size - offset)
    return true;
  return !self->in_memory && fstat (self->fd, &status) == 0 && offset <= (uint64_t) status.st_size
         && length <= status.st_size - offset;
}

bool
tdm_source_read (const TdmSource *self, uint64_t offset, void *buffer, size_t length)
{
  if (!tdm_source_has (self, offset, length))
    return false;
  if (self->in_memory && length > 0)
    memcpy (buffer, (const char *) self->memory.items + offset, length);

  for (size_t done = 0; !self->in_memory && done < length;)
    {
      ssize_t got = pread (self->fd, (char *) buffer + done, length - done, (off_t) (offset + done));

      if (got == 0 || (got < 0 && errno != EINTR))
        return false;
      done += MAX (got, 0);
    }
  return true;
}

char *
tdm_source_digest (const TdmSource *self, uint32_t part)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);
  const uint64_t heading[] = { self->size, part };
  guchar sample[SAMPLE_BYTES];

  g_checksum_update (digest, (const guchar *) heading, sizeof heading);
  for (uint64_t at = 0; at < self->size; at += MAX (sizeof sample, self->size / N_SAMPLES))
    if (tdm_source_read (self, at, sample, MIN (sizeof sample, self->size - at)))
      g_checksum_update (digest, sample, (gssize) MIN (sizeof sample, self->size - at));
  return g_strdup (g_checksum_get_string (digest));
}

bool
tdm_source_write (TdmSource *self, uint64_t offset, const void *bytes, size_t length, GError **error)
{
  for (size_t done = 0; done < length;)
    {
      ssize_t put = pwrite (self->fd, (const char *) bytes + done, length - done, (off_t) (offset + done));

      if (put < 0 && errno != EINTR)
        return tdm_fail_errno (error);
      done += MAX (put, 0);
    }
  self->size = MAX (self->size, offset + length);
  return true;
}

bool
tdm_source_append (TdmSource *self, const void *bytes, size_t length, GError **error)
{
  if (tdm_source_write (self, self->size, bytes, length, error))
    return true;
  tdm_source_truncate (self, self->size, NULL);
  return false;
}

bool
tdm_source_truncate (TdmSource *self, uint64_t size, GError **error)
{
  if (ftruncate (self->fd, (off_t) size) != 0)
    return tdm_fail_errno (error);
  self->size = size;
  return true;
}
