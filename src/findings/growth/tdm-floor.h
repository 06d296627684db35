/* SPDX-License-Identifier: MIT */

#pragma once

/* A set's floor in a round is the least that it holds from then to the end of play. */

#include "tdm-lifetimes.h"
#include "time/tdm-rounds.h"

#define TDM_FLOOR_PARTS 64

/* A round in which the floor rises, in count or in bytes. */
typedef struct
{
  uint32_t round;
  TdmAmount before;
  TdmAmount after;
} TdmFloorStep;

/* One of the equal parts that the rounds are divided into. What does not outlast one is not in its low. */
typedef struct
{
  TdmAmount low;
  bool has_end; /* of a member */
} TdmFloorPart;

typedef struct
{
  uint32_t n_rounds; /* that were measured */
  GArray *steps;     /* TdmFloorStep */
  bool has_bytes;    /* if not, the set is measured by its count */
  TdmAmount largest_fall;
  uint32_t longest_life; /* in rounds, of the members that ended */
  TdmFloorPart parts[TDM_FLOOR_PARTS];
  uint32_t n_parts;
} TdmFloor;

/* How many of the rounds are measured. */
uint32_t tdm_floor_count_rounds (const TdmRounds *rounds);

/* @lifetimes (TdmLifetime) are in order of their start. */
TdmFloor *tdm_floor_new (const GArray *lifetimes, const TdmRounds *rounds);
void tdm_floor_free (TdmFloor *self);

/* The floor at the end of @round. */
TdmAmount tdm_floor_get (const TdmFloor *self, uint32_t round);

static inline uint32_t
tdm_floor_find_part (const TdmFloor *self, uint32_t round)
{
  return (uint32_t) ((uint64_t) round * self->n_parts / self->n_rounds);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmFloor, tdm_floor_free)
