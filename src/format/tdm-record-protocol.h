/* SPDX-License-Identifier: MIT */

#pragma once

/* What the recording layer and the program that launches it agree on. See docs/recording.md. */

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <time.h>

#include "tdm-seal.h"

#define TDM_LAYER_NAME "VK_LAYER_TIDEMARK_record"

/* The file to record to. Without it the layer does nothing. */
#define TDM_ENV_OUTPUT "TIDEMARK_RECORD_OUTPUT"
/* Optional: "1" to record call stacks. */
#define TDM_ENV_STACKS "TIDEMARK_RECORD_STACKS"
/* Optional: "1" to time the work on the GPU. */
#define TDM_ENV_GPU_TIMES "TIDEMARK_RECORD_GPU_TIMES"
/* Optional: "1" to record which resources each submit could touch. */
#define TDM_ENV_USES "TIDEMARK_RECORD_USES"
/* Optional: the name of the launcher's socket. Each recording process stays connected until it ends. */
#define TDM_ENV_LAUNCHER "TIDEMARK_RECORD_LAUNCHER"

/* For tests: a folder that stands for / where the layer reads about the system and its own descriptors. */
#define TDM_ENV_SYSTEM_ROOT "TIDEMARK_RECORD_SYSTEM_ROOT"

#define TDM_SNAPSHOT_LABEL "tidemark:snapshot"
#define TDM_FRAME_LABEL "tidemark:frame"
/* The id of a message of the layer's own. */
#define TDM_EXPORTED_MESSAGE "Tidemark-freed-after-export"
#define TDM_UNTIMED_MESSAGE "Tidemark-no-gpu-times"
/* The rate of AMD's traces. RMV's memory use grows with the number of ticks. */
#define TDM_RECORD_RATE 10000000
#define TDM_TICK_NANOSECONDS (1000000000 / TDM_RECORD_RATE)
/* The longest that an event waits to be written. */
#define TDM_FLUSH_MILLISECONDS 250
/* Of the "tidemark" object in a recording's system information. */
#define TDM_RECORDING_VERSION 1

#define TDM_MAX_LINEAGE 32

/* What a process sends when it starts to record or fails to, and again whenever its file is a new one. */
typedef struct
{
  int32_t error; /* an errno; with one, there are no descriptors */
  int32_t file_fd;
  int32_t backlog_fd;
  /* Its own id, its parent's and so on, up to a 0. They may all be gone when the launcher reads this. */
  int32_t lineage[TDM_MAX_LINEAGE];
  char path[PATH_MAX];
  char displaced[PATH_MAX];
} TdmAnnouncement;

/* These return a socket, or -1. The name is an abstract one, so that nothing is left to clean up. */
int tdm_launcher_listen (const char *name);
int tdm_launcher_connect (const char *name);
/* The next connection from a process of this user's, without waiting. */
int tdm_launcher_accept (int listener, uint32_t *process_id);

/* 0 if it has none, or has gone. */
int32_t tdm_process_get_parent (int32_t process_id);

bool tdm_announcement_send (const TdmAnnouncement *self, int socket);

typedef enum
{
  TDM_RECEIVED,
  TDM_NOTHING_YET,
  TDM_HUNG_UP,
} TdmReceipt;

/* The caller closes the descriptors. */
TdmReceipt tdm_announcement_receive (TdmAnnouncement *self, int socket);

/* What marks the recordings of one launch. */
static inline uint64_t
tdm_launcher_get_run_id (const char *name)
{
  return tdm_fnv_hash (TDM_FNV_START, name, strlen (name));
}

static inline uint64_t
tdm_record_get_ticks (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (uint64_t) now.tv_sec * TDM_RECORD_RATE + (uint64_t) now.tv_nsec / TDM_TICK_NANOSECONDS;
}
