/* SPDX-License-Identifier: MIT */

#pragma once

/* What the caller of a load gives its reader and the builder. */

#include <gio/gio.h>

#include "index/tdm-coverage.h"
#include "tdm-error.h"

struct _TdmTrace;

/* Called on the loading thread, with a share from 0 to 1. */
typedef void (*TdmProgressFunc) (double fraction, void *data);

typedef struct
{
  const char *path;              /* a file, or a folder of the snapshots of several ranks */
  const char *const *more_paths; /* optional: the snapshots of other ranks, ending in NULL */
  GCancellable *cancellable;
  TdmProgressFunc progress;
  void *progress_data;
  GError **error;
  uint32_t device; /* of a file that has several: its number plus one */
  /* Symbols of a recording that its file does not have yet, as the records of a journal. */
  const uint8_t *symbols;
  size_t symbols_length;
  /* Optional. A long load may call it early, like @progress, with a trace of nothing but the allocations. */
  void (*preview) (const struct _TdmTrace *trace, void *data);
  /* Optional. It gains a trace for each of the file's other devices, in order of their numbers, and owns
   * them. The file is read once for all, so it may be a pipe. */
  GPtrArray *other_devices;
  /* The caller will read a running recording again as it grows, so its missing end is no damage. */
  bool follows_recording;
} TdmLoad;

/* The one with the highest peak. */
#define TDM_ANY_DEVICE 0
/* Untranslated. */
#define TDM_NOT_A_TRACE                                                                                      \
  N_ ("It is not a memory trace (.rmv), a crash dump (.rgd), a PyTorch memory snapshot or an allocator’s dump")

/* Refuses a device that is not among the bits of @devices. */
bool tdm_load_check_device (const TdmLoad *self, uint64_t devices);

/* Reports progress, and returns false if the load was cancelled. */
static inline bool
tdm_load_continue (const TdmLoad *self, double fraction)
{
  if (self->progress != NULL)
    self->progress (fraction, self->progress_data);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, self->error);
}

/* Whether a loop should give up, for any thread. It looks only at every so many values of @turn. The next
 * tdm_load_continue() reports the cancel. */
static inline bool
tdm_load_is_cancelled (const TdmLoad *self, size_t turn)
{
  return turn % 4096 == 0 && g_cancellable_is_cancelled (self->cancellable);
}
