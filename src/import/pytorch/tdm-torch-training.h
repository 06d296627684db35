/* SPDX-License-Identifier: MIT */

#pragma once

/* What the phases of a replayed history say: what each tensor is for, and where the steps end. */

#include "build/tdm-builder.h"
#include "tdm-torch-stacks.h"

typedef struct
{
  uint32_t stack; /* the file's */
  TdmTorchPhase phase : 8;
  TdmTorchPhase freed_in : 8;
  bool follows_script : 1; /* the script, outside any model, made or freed a tensor since the one before */
  bool follows_free : 1;
} TdmTorchTensor;

typedef struct
{
  TdmTrace *trace; /* whose events have all been played */
  TdmTorchStacks *stacks;
  TdmTorchTensor *tensors; /* by resource */
  uint32_t n_earlier;      /* the first ones, which were there before the history */
  bool frees_have_stacks;  /* of their own; otherwise a free repeats its allocation's, or has none */
} TdmTorchTraining;

/* The end of the stretch of tensors from @first on that one phase made. */
static inline uint32_t
tdm_torch_training_find_phase_end (const TdmTorchTraining *self, uint32_t first)
{
  uint32_t end = first + 1;

  while (end < self->trace->n_resources && self->tensors[end].phase == self->tensors[first].phase)
    end++;
  return end;
}

/* All of these return false when out of memory. */

/* tdm-torch-roles.c */
bool tdm_torch_find_roles (const TdmTorchTraining *self);

/* tdm-torch-steps.c: @marks has the events (TdmQueueEvent) with which annotations say that a step ends. */
bool tdm_torch_find_steps (const TdmTorchTraining *self, const GArray *marks);

/* tdm-torch-loop.c: adds to @lasts the last tensor (uint32_t) of each round of a loop that trains nothing. */
bool tdm_torch_find_loop (const TdmTorchTraining *self, GArray *lasts);
