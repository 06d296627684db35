/* SPDX-License-Identifier: MIT */

#pragma once

/* When the GPU could have touched each resource. In a trace that does not say, it is all zeros.
 * docs/uses.md says what a use is. */

#include "index/tdm-span-index.h"
#include "tdm-text.h"
#include "tdm-use-kinds.h"

/* Over the whole trace. */
typedef enum
{
  TDM_USE_SEEN,
  TDM_USE_NEVER,
  TDM_USE_UNKNOWN, /* there may be more uses than were seen */
  TDM_N_USES
} TdmUse;

/* At one time. */
typedef enum
{
  TDM_ACTIVITY_IN_USE, /* lately */
  TDM_ACTIVITY_IDLE,
  TDM_ACTIVITY_NEVER_USED,
  TDM_ACTIVITY_UNKNOWN,
  TDM_N_ACTIVITIES
} TdmActivity;

extern const TdmWord tdm_use_words[TDM_N_USES];
extern const TdmWord tdm_activity_words[TDM_N_ACTIVITIES];
extern const TdmWord tdm_doubt_words[TDM_N_DOUBTS];

/* Uses that follow each other closely. */
typedef struct
{
  TdmInstant first;
  TdmInstant last;
  TdmSpan lately; /* in which the resource counts as in use. Those of one resource do not overlap */
} TdmUseRun;

typedef struct
{
  uint32_t first_run;
  uint32_t n_runs;
  TdmInstant last_kept;   /* of a target: its last use of earlier contents that no plan has, or 0 */
  TdmInstant last_shared; /* the last use of a resource that it overlaps, or 0 */
  uint16_t doubts;        /* a bit for each TdmDoubt */
  bool does_more_than_fill;
  bool is_lent;      /* by a swapchain */
  bool shares_bytes; /* with a resource other than a translation layer's chunk */
} TdmResourceUses;

/* When a target is in use within one round. Steps are only an order. */
typedef struct
{
  uint32_t resource;
  uint32_t queue; /* TDM_NONE if it keeps its contents from an earlier round, or is used on several */
  uint32_t first_step;
  uint32_t last_step;
} TdmTargetSpan;

/* The targets of a round. Most rounds share theirs. */
typedef struct
{
  uint32_t first_span;
  uint32_t n_spans;
} TdmPlan;

typedef struct
{
  uint64_t ticks; /* of its end */
  uint32_t plan;
} TdmPlannedRound;

typedef struct
{
  uint64_t ticks;    /* for a change that tells of an earlier use, those of that use */
  uint32_t resource; /* or TDM_NONE */
  TdmUseChangeKind kind : 8;
  TdmDoubt doubt : 8;
} TdmUseChange;

typedef struct
{
  /* A reader fills in these four. The builder turns the changes, in their order, into the rest. */
  TDM_VECTOR_OF (TdmUseChange) changes;
  TDM_VECTOR_OF (TdmTargetSpan) spans;
  TDM_VECTOR_OF (TdmPlan) plans;
  TDM_VECTOR_OF (TdmPlannedRound) rounds;

  TdmResourceUses *resources; /* NULL in a trace without uses */
  uint32_t n_resources;
  TdmUseRun *runs; /* each resource's in order of time */
} TdmUses;

void tdm_uses_clear (TdmUses *self);

/* For any id. What is not followed has no runs, and a doubt. */
TdmResourceUses tdm_uses_of (const TdmUses *self, uint32_t id);
TdmUse tdm_uses_get_use (const TdmUses *self, uint32_t id);

/* These are TDM_NEVER if none was seen. Inside a run, the latest use is taken to be now. */
TdmInstant tdm_uses_get_first (const TdmUses *self, uint32_t id);
TdmInstant tdm_uses_get_latest (const TdmUses *self, uint32_t id, TdmInstant now);

static inline TdmInstant
tdm_uses_get_last (const TdmUses *self, uint32_t id)
{
  return tdm_uses_get_latest (self, id, TDM_NEVER);
}

TdmActivity tdm_uses_find_activity (const TdmUses *self, uint32_t id, TdmInstant now);

/* The same, at no cost in a trace without uses. */
static inline TdmActivity
tdm_uses_get_activity (const TdmUses *self, uint32_t id, TdmInstant now)
{
  return id < self->n_resources ? tdm_uses_find_activity (self, id, now) : TDM_ACTIVITY_UNKNOWN;
}

/* The instant from which the activity has been what it is @now, or 0. */
TdmInstant tdm_uses_find_activity_start (const TdmUses *self, uint32_t id, TdmInstant now);

/* The first of the reasons why its use is unknown, or NULL. */
const TdmWord *tdm_uses_get_doubt (const TdmUses *self, uint32_t id);
