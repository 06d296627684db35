/* SPDX-License-Identifier: MIT */

#pragma once

/* Call stacks, as modules and offsets. Symbols are looked up later, outside the program. */

#include "tdm-journal-writer.h"

/* The layer's own frames, which are dropped, are among the innermost. */
#define TDM_OWN_FRAMES 8

typedef struct
{
  unsigned long long n_unloads; /* of libraries, after which an address can mean something else */
  int depth;
  void *addresses[TDM_MAX_STACK_DEPTH + TDM_OWN_FRAMES];
} TdmBacktrace;

/* Turns stacks on. Call it without the recorder's lock. */
void tdm_unwind_enable (void);
/* Returns false if stacks are off. */
bool tdm_unwind (TdmBacktrace *self);

/* These two need the recorder's lock. */
uint32_t tdm_backtrace_define (const TdmBacktrace *self, TdmJournalWriter *journal);
void tdm_unwind_reset (void);
