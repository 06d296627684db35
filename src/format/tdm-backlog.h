/* SPDX-License-Identifier: MIT */
#pragma once

/* What a process has recorded and not yet written to its file: rings of bytes, in memory that the launcher
 * shares, so that it can finish the file however the process ends. Each ring has one side that puts and one
 * that takes, and they need no lock.
 *
 * The memory is a file in TDM_BACKLOG_FOLDER until the recording is finished, so it outlasts the launcher
 * too. See tdm-recovery.h. */

#include <limits.h>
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

#define TDM_BACKLOG_FOLDER "/dev/shm"
/* With the recording's id, this names the memory, also among a process's mappings. */
#define TDM_BACKLOG_NAME "tidemark-backlog"
/* Of TdmBacklogMemory. A backlog of another version is left alone. */
#define TDM_BACKLOG_VERSION 1

/* A 32-bit process and a 64-bit launcher must lay this out alike. */
typedef struct
{
  uint32_t version;
  uint32_t had_launcher;
  uint64_t recording_id;
  /* Counts of bytes since the start. */
  _Atomic uint64_t put[TDM_N_RINGS];
  _Atomic uint64_t taken[TDM_N_RINGS];
  _Atomic uint64_t peak_bytes; /* of the process's allocations */
  _Atomic uint64_t bytes_now;
  _Atomic uint64_t n_objects;
  uint64_t start_ticks;
  uint32_t process_id;
  _Atomic int32_t error; /* the errno that stopped the recording, or 0 */
  char path[PATH_MAX];   /* where the recording was last seen */
  uint8_t bytes[];
} TdmBacklogMemory;

typedef struct
{
  TdmBacklogMemory *memory;
  size_t capacity; /* of each ring: a power of two */
} TdmBacklog;

/* Returns a descriptor of the memory for the caller to close, or -1 with errno set. */
int tdm_backlog_create (TdmBacklog *self, uint64_t recording_id);
bool tdm_backlog_attach (TdmBacklog *self, int fd);
/* Attaches to a backlog of this user's that no process holds any more. Changes to it are not kept. */
bool tdm_backlog_attach_abandoned (TdmBacklog *self, uint64_t recording_id);
/* Whether a file in TDM_BACKLOG_FOLDER is named like a backlog. */
bool tdm_backlog_parse_name (const char *name, uint64_t *recording_id);
/* From now on the memory lasts only as long as a process holds it. */
void tdm_backlog_unlink (const TdmBacklog *self);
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
