/* SPDX-License-Identifier: MIT */

#pragma once

/* The clock that growth is measured by. Seconds would count a wait or a load as play, so a run is cut into
 * rounds of the program's own work. The first fifth is loading, the rest is play, and what follows the last
 * round is teardown. */

#include "tdm-trace.h"

/* A training with fewer is too short to judge. */
#define TDM_LEAST_TRAINING_STEPS 3

typedef enum
{
  TDM_ROUNDS_FRAMES,
  TDM_ROUNDS_STEPS, /* of a training loop */
  TDM_ROUNDS_SUBMITS,
  TDM_ROUNDS_TIME,    /* equal slices, for want of the others */
  TDM_ROUNDS_MOMENTS, /* that the user chose; only what precedes the first is loading */
  TDM_N_ROUND_SOURCES
} TdmRoundSource;

extern const TdmWord tdm_round_source_words[TDM_N_ROUND_SOURCES];

typedef struct
{
  TdmRoundSource source;
  uint32_t count;
  uint32_t n_loading;
  TdmInstant *ends; /* the last instant of each round. The first round holds all that came before it too */
  uint32_t *marks;  /* the round of each snapshot that the program took, ascending */
  uint32_t n_marks;
  uint64_t ticks;      /* from the start of the first round to the end of the last */
  bool is_brief;       /* they take less than a second */
  bool may_be_loading; /* nothing shows that the program goes round, rather than through one long load */
  bool precedes_work;  /* all frames and submits come after them, so they are a load */
  bool is_too_short;   /* to show a leak */
} TdmRounds;

/* Those between two times. The source is the whole trace's, whatever the times. */
TdmRounds *tdm_rounds_new (const TdmTrace *trace, uint64_t from, uint64_t to);
/* A round ends at each of the @ticks, of which there is at least one. */
TdmRounds *tdm_rounds_new_at_moments (const TdmTrace *trace, const uint64_t *ticks, uint32_t n_moments);
void tdm_rounds_free (TdmRounds *self);

/* The round that holds @instant, or the count for the teardown. */
static inline uint32_t
tdm_rounds_find (const TdmRounds *self, TdmInstant instant)
{
  return TDM_BISECT (round, self->count, self->ends[round] < instant);
}

static inline TdmInstant
tdm_rounds_get_end_of_loading (const TdmRounds *self)
{
  return self->ends[self->n_loading - 1];
}

static inline TdmInstant
tdm_rounds_get_end_of_play (const TdmRounds *self)
{
  return self->ends[self->count - 1];
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmRounds, tdm_rounds_free)
