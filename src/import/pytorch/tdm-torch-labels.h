/* SPDX-License-Identifier: MIT */

#pragma once

/* A snapshot's annotations, which are ranges of time with a name. */

#include "tdm-torch-file.h"
#include "tdm-trace.h"

/* Times further apart than this, about nine years, are not of one run. */
#define TDM_TORCH_LONGEST_MICROSECONDS (UINT64_C (1) << 48)

/* 0 for a time before the history, and in one without times. */
static inline uint64_t
tdm_torch_history_get_ticks (const TdmTorchHistory *self, uint64_t microseconds)
{
  uint64_t since = microseconds - self->first_microseconds;

  return self->first_microseconds != 0 && since < TDM_TORCH_LONGEST_MICROSECONDS ? since * 1000 : 0;
}

/* Gives @trace, whose duration is known, a track of them. Returns false when out of memory. */
bool tdm_torch_add_labels (const TdmTorchHistory *history, TdmTrace *trace);

/* The times (uint64_t microseconds) at which they say that a step ends. */
GArray *tdm_torch_list_step_ends (const TdmTorchHistory *history);
