/* SPDX-License-Identifier: MIT */
#pragma once

/* What a process has recorded and not yet written to its file: rings of bytes, in memory that the launcher
 * shares, so that it can finish the file however the process ends. Each ring has one side that puts and one
 * that takes, and they need no lock. */

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first two are the file's streams. */
typedef enum
{
  TDM_RING_EVENTS,
  TDM_RING_SNAPSHOTS, /* the launcher puts these; they arrive late but carry their own time */
  TDM_RING_JOURNAL,
  TDM_N_RINGS
} TdmRing;

/* No chunk of a recording is larger. */
#define TDM_RING_BYTES ((size_t) 2 << 20)

typedef struct
{
  /* Counts of bytes since the start. */
  _Atomic uint64_t put[TDM_N_RINGS];
  _Atomic uint64_t taken[TDM_N_RINGS];
  _Atomic uint64_t peak_bytes; /* of the process's allocations */
  _Atomic uint64_t bytes_now;
  _Atomic uint64_t n_objects;
  uint64_t start_ticks;
  uint32_t process_id;
  _Atomic int32_t error; /* the errno that stopped the recording, or 0 */
  uint8_t bytes[];
} TdmBacklogMemory;

typedef struct
{
  TdmBacklogMemory *memory;
  size_t capacity; /* of each ring: a power of two */
} TdmBacklog;

/* Returns a descriptor of the memory for the caller to close, or -1 with errno set. */
int tdm_backlog_create (TdmBacklog *self);
bool tdm_backlog_attach (TdmBacklog *self, int fd);
void tdm_backlog_clear (TdmBacklog *self);

static inline size_t
tdm_backlog_get_room (const TdmBacklog *self, TdmRing ring)
{
  uint64_t waiting = self->memory->put[ring] - self->memory->taken[ring];

  return waiting < self->capacity ? self->capacity - waiting : 0;
}

/* There must be room. */
void tdm_backlog_put (TdmBacklog *self, TdmRing ring, const uint8_t *bytes, size_t length);
/* Copies the @length bytes that were put from @position on. */
void tdm_backlog_read (const TdmBacklog *self, TdmRing ring, uint64_t position, uint8_t *bytes,
                       size_t length);
