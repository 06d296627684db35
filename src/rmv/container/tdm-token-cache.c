/* SPDX-License-Identifier: MIT */

#include "container/tdm-token-cache.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/file.h>
#include <sys/mman.h>

#include "tdm-id-map.h"
#include "tdm-sort.h"
#include "tdm-strings.h"

/* A huge page. What comes back is in small ones. */
#define RELEASE_BYTES ((uintptr_t) 2 << 20)
#define N_LANES 4

/* How far a stream has been let go. */
typedef struct
{
  size_t part;
  uint8_t *page;
} Progress;

struct _TdmTokenCache
{
  TdmSource *source;
  GArray *parts; /* in the order of their places */
  uint64_t *checksums;
  atomic_bool *is_absent;
  Progress *streams;
  atomic_bool has_failed;
  pthread_mutex_t lock;
};

static const TdmPart *
get_part (const TdmTokenCache *self, size_t number)
{
  return &g_array_index (self->parts, TdmPart, number);
}

static int
compare_parts (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmPart *) a)->out, ((const TdmPart *) b)->out);
}

/* Only the scan checks tokens, so what is read again must be what it saw. Four lanes keep up with memory. */
static uint64_t
compute_checksum (const uint8_t *bytes, size_t length)
{
  uint64_t lanes[N_LANES + 1] = { tdm_hash_salt, tdm_hash_salt, tdm_hash_salt, tdm_hash_salt };

  for (; length >= N_LANES * sizeof *lanes; length -= N_LANES * sizeof *lanes)
#pragma GCC unroll 4
    for (size_t i = 0; i < N_LANES; i++, bytes += sizeof *lanes)
      {
        uint64_t word;

        memcpy (&word, bytes, sizeof word);
        lanes[i] = (lanes[i] ^ word) * UINT64_C (0x9e3779b97f4a7c15);
        lanes[i] ^= lanes[i] >> 32;
      }
  lanes[N_LANES] = tdm_hash_bytes (bytes, length);
  return tdm_hash_bytes (lanes, sizeof lanes);
}

TdmTokenCache *
tdm_token_cache_new (const TdmContainer *container, GArray *parts)
{
  TdmTokenCache *self = g_new (TdmTokenCache, 1);

  *self = (TdmTokenCache){ .source = NULL,
                           .parts = parts,
                           .checksums = g_new (uint64_t, parts->len),
                           .is_absent = g_new0 (atomic_bool, parts->len),
                           .streams = g_new0 (Progress, container->streams->len),
                           .has_failed = false,
                           .lock = PTHREAD_MUTEX_INITIALIZER };
  g_array_sort (parts, compare_parts);
  for (guint i = 0; i < container->streams->len; i++)
    {
      uint8_t *start = container->tokens + g_array_index (container->streams, TdmStream, i).offset;
      size_t to_next_page = (RELEASE_BYTES - (uintptr_t) start % RELEASE_BYTES) % RELEASE_BYTES;

      self->streams[i].part = TDM_BISECT (part, parts->len, get_part (self, part)->out < start);
      self->streams[i].page = start + to_next_page;
    }
  return self;
}

void
tdm_token_cache_set_source (TdmTokenCache *self, TdmSource *source)
{
  self->source = source;
  flock (source->fd, LOCK_UN);
}

void
tdm_token_cache_free (TdmTokenCache *self)
{
  g_clear_pointer (&self->source, tdm_source_free);
  g_array_unref (self->parts);
  g_free (self->checksums);
  g_free (self->is_absent);
  g_free (self->streams);
  g_free (self);
}

void
tdm_token_cache_release (TdmTokenCache *self, uint32_t stream, const uint8_t *end)
{
  for (Progress *progress = &self->streams[stream]; progress->part < self->parts->len; progress->part++)
    {
      const TdmPart *part = get_part (self, progress->part);

      if (part->out + part->piece.size > end)
        return;
      self->checksums[progress->part] = compute_checksum (part->out, part->piece.size);
      self->is_absent[progress->part] = true;
      for (; progress->page + RELEASE_BYTES <= part->out + part->piece.size; progress->page += RELEASE_BYTES)
        {
          madvise (progress->page, RELEASE_BYTES, MADV_DONTNEED);
          madvise (progress->page, RELEASE_BYTES, MADV_NOHUGEPAGE);
        }
    }
}

static void
read_again (TdmTokenCache *self, size_t number)
{
  const TdmPart *part = get_part (self, number);
  g_autofree uint8_t *bytes = g_try_malloc (part->piece.size + 1);

  if (bytes == NULL || tdm_piece_read (&part->piece, self->source, bytes) != TDM_PIECE_READ
      || compute_checksum (bytes, part->piece.size) != self->checksums[number])
    {
      self->has_failed = true;
      return;
    }
  memcpy (part->out, bytes, part->piece.size);
  self->is_absent[number] = false;
}

bool
tdm_token_cache_restore (TdmTokenCache *self, const uint8_t *first, const uint8_t *last)
{
  for (size_t i = TDM_BISECT (part, self->parts->len, get_part (self, part)->out <= first) - 1;
       i < self->parts->len && get_part (self, i)->out <= last; i++)
    if (self->is_absent[i])
      {
        pthread_mutex_lock (&self->lock);
        if (self->is_absent[i] && !self->has_failed)
          read_again (self, i);
        pthread_mutex_unlock (&self->lock);
        if (self->is_absent[i])
          return false;
      }
  return true;
}

bool
tdm_token_cache_has_failed (const TdmTokenCache *self)
{
  return self->has_failed;
}
