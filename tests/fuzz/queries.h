/* SPDX-License-Identifier: MIT */

#pragma once

/* Asks a trace everything that the window and the command line can ask, and aborts if two answers
 * disagree or if a name's control character reaches an output. Any thread may call these. */

#include "tdm-comparison.h"
#include "tdm-facts.h"
#include "tdm-table.h"
#include "tdm-viewport.h"

typedef struct
{
  const TdmTrace *trace;
  const GArray *snapshots;
  GRand *random; /* picks the moments, objects and options */
  TdmUnits units;
} Queries;

/* Equal seeds ask equal questions. */
void ask_everything (const TdmTrace *trace, const GArray *snapshots, uint32_t seed);

void compare_traces (const TdmTrace *base, const TdmTrace *diff, uint32_t seed);

/* Draws a timeline, which takes longer than all the rest. */
void draw_timeline (const TdmTrace *trace, const GArray *snapshots, uint32_t seed);

static inline uint32_t
pick_below (const Queries *self, uint32_t limit)
{
  return g_rand_int (self->random) % limit;
}

uint64_t pick_ticks (const Queries *self);
TdmViewport pick_view (const Queries *self);

/* queries-journal.c */

void ask_about_the_journal (const Queries *self);
void ask_for_flames (const Queries *self, const TdmComparison *comparison);
void ask_for_an_alignment (const Queries *self, const TdmTrace *other);

/* queries-output.c */

/* A stream that checks what is written to it, and fails like a full disk after a while. */
FILE *open_checked_output (void);

/* These take their table or their facts, and write them in every form. */
void check_table (const Queries *self, TdmTable *table);
void check_facts (const Queries *self, TdmFacts *facts);

/* Takes a sentence for people, or NULL. */
void check_sentence (char *text);
