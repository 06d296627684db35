/* SPDX-License-Identifier: MIT */

#pragma once

/* Whether a set leaks, only rose, or is quiet. docs/leaks.md explains the rule to users. */

#include "growth/tdm-floor.h"

typedef enum
{
  TDM_GROWTH_QUIET,
  TDM_GROWTH_RISE,
  TDM_GROWTH_LEAK,
} TdmGrowth;

/* Why a set is no leak. */
typedef enum
{
  TDM_REASON_NONE,
  TDM_REASON_FEW_STEPS,
  TDM_REASON_SHORT_STRETCH,
  TDM_REASON_STOPPED,
  TDM_REASON_SLOWING,
  TDM_REASON_LOADING, /* it grew without a pause in a run that may be one long load */
} TdmGrowthReason;

/* The floor gains @gain in @n_steps steps that take @n_rounds rounds. */
typedef struct
{
  TdmAmount gain;
  uint32_t n_steps;
  uint32_t n_rounds;
} TdmRate;

typedef struct
{
  TdmGrowth growth;
  TdmGrowthReason reason;

  /* The rest is set only for a leak or a rise. */
  GArray *step_rounds; /* owned: the rounds (uint32_t) of play in which the floor rose */
  TdmAmount gain;      /* what is at stake: all that the floor gained, less what was merely loaded */
  TdmRate rate;
} TdmGrowthVerdict;

/* @lifetimes (TdmLifetime) are in order of their start. A rise gains at least @least_rise bytes. */
TdmGrowthVerdict tdm_judge_growth (const GArray *lifetimes, const TdmRounds *rounds, uint64_t least_rise);
void tdm_growth_verdict_clear (TdmGrowthVerdict *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (TdmGrowthVerdict, tdm_growth_verdict_clear)
