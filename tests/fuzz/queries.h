/* SPDX-License-Identifier: MIT */

#pragma once

/* Asks a trace everything that the window and the command line can ask, and aborts if two answers
 * disagree or if a name's control character reaches an output. Any thread may call these. */

#include "tdm-facts.h"
#include "tdm-state.h"
#include "tdm-table.h"

typedef struct
{
  const TdmTrace *trace;
  const GArray *snapshots;
  GRand *random; /* picks the moments, objects and options */
  TdmUnits units;
} Inquiry;

/* Equal seeds ask equal questions. */
void ask_everything (const TdmTrace *trace, const GArray *snapshots, uint32_t seed);

/* Draws a timeline, which takes longer than all the rest. */
void draw_timeline (const TdmTrace *trace, const GArray *snapshots, uint32_t seed);

/* queries-output.c */

static inline uint32_t
pick_below (const Inquiry *self, uint32_t limit)
{
  return g_rand_int (self->random) % limit;
}

/* A stream that checks what is written to it, and fails like a full disk after a while. */
FILE *open_checked_output (void);

/* These take their table or their facts, and write them in every form. */
void check_table (const Inquiry *self, TdmTable *table);
void check_facts (const Inquiry *self, TdmFacts *facts);

/* Takes a sentence for people, or NULL. */
void check_sentence (char *text);
