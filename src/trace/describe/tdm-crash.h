/* SPDX-License-Identifier: MIT */

#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What a crash dump, or a recording whose device was lost, says of the crash itself: the fault, and how far
 * the GPU had got. */

typedef enum
{
  TDM_MARKER_FINISHED,
  TDM_MARKER_IN_PROGRESS,
  TDM_MARKER_NOT_BEGUN
} TdmMarkerState;

typedef struct
{
  const char *name;
  uint32_t command_buffer;
  uint32_t parent; /* or TDM_NONE */
  uint32_t depth;
  TdmMarkerState state;
  bool is_own; /* the program's, and not the driver's */
} TdmCrashMarker;

typedef struct
{
  /* In a recording, the call that found the device lost. Such a crash has all markers in progress that were
   * not seen to finish. */
  const char *call;
  const char *description; /* the driver's, or NULL */
  uint64_t address;        /* that faulted */
  uint64_t precision;      /* the fault lies in the aligned range of this size around it; 0 without a fault */
  uint64_t ticks;          /* UINT64_MAX for the trace's end */
  bool has_true_addresses; /* else the fault cannot be looked up in the trace */
  bool has_whole_fault_log; /* else a fault may have been lost */
  GArray *markers; /* TdmCrashMarker, of the command buffers in flight; each is followed by those inside it */
  GStringChunk *texts;
} TdmCrash;

TdmCrash *tdm_crash_new (void);
void tdm_crash_free (TdmCrash *self);

/* The program's markers that are in progress and have no such marker inside, each path once: an array of
 * GStrv. */
GPtrArray *tdm_crash_list_paths (const TdmCrash *self);

static inline TdmCrashMarker *
tdm_crash_get_marker (const TdmCrash *self, uint32_t marker)
{
  return &g_array_index (self->markers, TdmCrashMarker, marker);
}
