/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-trace.h"

/* A stretch of a trace, cut into parts that each hold as much of the program's work. The leak detector
 * measures in these, since seconds would count a wait or a load as play. */

#define TDM_RUN_PARTS 64

typedef struct
{
  const TdmTrace *trace; /* borrowed */
  uint32_t n_parts;
  /* Part n holds what happens after instant n of these, up to and with the next. */
  TdmInstant edges[TDM_RUN_PARTS + 1];
  uint64_t ticks[TDM_RUN_PARTS + 1];
  TdmInstant teardown; /* what ends after this may have ended only because the program did */
  bool is_timed;       /* its parts are equally long, for want of frames and submits */
  bool is_chosen;      /* its edges are moments that the user chose */
} TdmRun;

/* By frames, or else by submits, or else by time. */
TdmRun tdm_run_over (const TdmTrace *trace, uint64_t from, uint64_t to);
/* Between some moments, in order. Of too many it takes some. */
TdmRun tdm_run_between (const TdmTrace *trace, const uint64_t *ticks, uint32_t n_moments);

/* Without frames or submits, only time or the program's snapshots tell going round from loading. */
bool tdm_run_is_too_short (const TdmRun *self);

/* 0 for what comes before the run, from 1 for its parts, and one more for what comes after it. */
static inline uint32_t
tdm_run_locate (const TdmRun *self, TdmInstant instant)
{
  return TDM_BISECT (i, self->n_parts + 1, self->edges[i] < instant);
}

static inline TdmInstant
tdm_run_get_end (const TdmRun *self)
{
  return self->edges[self->n_parts];
}
