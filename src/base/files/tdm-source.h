/* SPDX-License-Identifier: MIT */

#pragma once

/* The bytes of a trace: a file read in place, or memory for a pipe or a file compressed whole.
 * Files are read, never mapped, so that truncating one cannot crash us. */

#include <gio/gio.h>

#include "tdm-memory.h"

#define TDM_MAX_UNPACKED_BYTES (UINT64_C (32) << 30)

/* Whether a file that starts with these four bytes is worth reading on. */
typedef bool (*TdmRecognizeFunc) (const char *start);

typedef struct
{
  int fd;
  uint64_t size;
  uint64_t stored_size; /* before unpacking */
  TdmRecognizeFunc recognizes;
  bool in_memory;
  bool cut; /* unpacking ended early */
  TdmVector memory;
} TdmSource;

/* "-" is standard input. Holds a shared lock on a file, so that no save is seen half done. */
TdmSource *tdm_source_open (const char *path, TdmRecognizeFunc recognizes, GCancellable *cancellable,
                            GError **error);
/* Opens a regular file for writing too, and holds its exclusive lock. */
TdmSource *tdm_source_open_for_update (const char *path, GError **error);
void tdm_source_free (TdmSource *self);

/* Takes @memory, which it reads from then on. */
void tdm_source_use_memory (TdmSource *self, TdmVector *memory);

/* A recording can grow while it is read, so this asks the file again before it says no. */
bool tdm_source_has (const TdmSource *self, uint64_t offset, uint64_t length);

/* Returns false unless all of the range could be read. Any thread may call it. */
bool tdm_source_read (const TdmSource *self, uint64_t offset, void *buffer, size_t length);
/* What tells it from other files, by samples of its bytes and by @part. Stored snapshots are filed under it,
 * so it must never change. */
char *tdm_source_digest (const TdmSource *self, uint32_t part);

/* The bytes are on the disk when this returns, so that writes reach it in order. */
bool tdm_source_write (TdmSource *self, uint64_t offset, const void *bytes, size_t length, GError **error);
/* Writes at the end; on failure the file is cut back to its old size. */
bool tdm_source_append (TdmSource *self, const void *bytes, size_t length, GError **error);
bool tdm_source_truncate (TdmSource *self, uint64_t size, GError **error);

/* Waits a few seconds at most for an flock() of that @operation. */
bool tdm_lock_file (int fd, int operation, GCancellable *cancellable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmSource, tdm_source_free)

/* How much a file of @size bytes may unpack to. Real captures shrink about six times. */
static inline uint64_t
tdm_unpack_limit (uint64_t size)
{
  uint64_t limit =
      (UINT64_C (32) << 20) + (size < TDM_MAX_UNPACKED_BYTES ? size : TDM_MAX_UNPACKED_BYTES) * 100;

  return limit < TDM_MAX_UNPACKED_BYTES ? limit : TDM_MAX_UNPACKED_BYTES;
}
