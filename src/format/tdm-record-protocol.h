/* SPDX-License-Identifier: MIT */

#pragma once

/* What the recording layer and the program that launches it agree on. See docs/recording.md. */

#include <stdint.h>
#include <time.h>

#define TDM_LAYER_NAME "VK_LAYER_TIDEMARK_record"

/* The file to record to. Without it the layer does nothing. */
#define TDM_ENV_OUTPUT "TIDEMARK_RECORD_OUTPUT"
/* Optional: "1" to record call stacks. */
#define TDM_ENV_STACKS "TIDEMARK_RECORD_STACKS"
/* Optional: a folder with the two files below, which both sides only append to. */
#define TDM_ENV_CONTROL "TIDEMARK_RECORD_CONTROL"
/* Each recording process adds its file's path and a NUL. */
#define TDM_CONTROL_FILES "files"
/* The launcher adds a TdmSnapshotRequest for each snapshot. */
#define TDM_CONTROL_SNAPSHOTS "snapshots"

#define TDM_SNAPSHOT_LABEL "tidemark:snapshot"
/* The rate of AMD's traces. RMV's memory use grows with the number of ticks. */
#define TDM_RECORD_RATE 10000000
/* The longest that an event waits to be written. */
#define TDM_FLUSH_MILLISECONDS 250
/* Of the "tidemark" object in a recording's system information. */
#define TDM_RECORDING_VERSION 1

typedef struct
{
  uint64_t ticks;
  char name[120];
} TdmSnapshotRequest;

static inline uint64_t
tdm_record_get_ticks (void)
{
  struct timespec now;

  clock_gettime (CLOCK_MONOTONIC, &now);
  return (uint64_t) now.tv_sec * TDM_RECORD_RATE + (uint64_t) now.tv_nsec / (1000000000 / TDM_RECORD_RATE);
}
