/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-run.h"

/* The leak detector's one rule: whether the floor of a set of things keeps rising. docs/findings.md explains
 * it. */

typedef struct
{
  TdmSpan span;
  uint32_t id;
  uint64_t size;
} TdmLife;

typedef struct
{
  TdmInstant at;     /* when the members that stay are told from the others */
  TdmInstant since;  /* the birth of the first that stays, not counting a load at the start */
  TdmInstant until;  /* and that of the last */
  uint32_t n_bursts; /* in which they came, with pauses between; 0 if they came all the time */
  uint32_t n_staying;
  uint64_t staying_bytes;
  uint32_t typical; /* the id of one that stays */
} TdmRise;

/* The most of a set that live at once. */
typedef struct
{
  uint64_t count;
  uint64_t bytes;
  TdmInstant at;
} TdmHigh;

/* A quick first test. Bit n of @parts is whether a member that outlives the run was born in its part n + 1.
 */
bool tdm_run_may_show_rise (const TdmRun *run, uint64_t parts);
/* @lives are in order of their start. Fills in @rise if the set leaks. */
bool tdm_lives_leak (const TdmLife *lives, size_t length, const TdmRun *run, TdmRise *rise);
/* Up to the instant @last. */
TdmHigh tdm_lives_find_high (const TdmLife *lives, size_t length, TdmInstant last);

static inline uint64_t
tdm_run_get_part_bit (const TdmRun *run, TdmInstant birth)
{
  uint32_t part = tdm_run_locate (run, birth);

  return part - 1 < run->n_parts ? UINT64_C (1) << (part - 1) : 0;
}
