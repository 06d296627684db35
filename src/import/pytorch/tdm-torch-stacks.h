/* SPDX-License-Identifier: MIT */

#pragma once

/* Gives a trace those of a snapshot's stacks that it uses, and says in which phase of a training each runs.
 */

#include "calls/tdm-stacks.h"
#include "tdm-torch-file.h"
#include "tdm-torch-frames.h"

typedef enum
{
  TDM_TORCH_PHASE_UNKNOWN,
  TDM_TORCH_PHASE_SCRIPT, /* none of the others */
  TDM_TORCH_PHASE_LOADING,
  TDM_TORCH_PHASE_FORWARD,
  TDM_TORCH_PHASE_BACKWARD,
  TDM_TORCH_PHASE_OPTIMIZER,
} TdmTorchPhase;

typedef struct
{
  bool is_known;
  bool is_used;
  TdmTorchPhase phase;
  TdmTorchTraits traits; /* of all its frames */
  uint32_t model_line;   /* the frame that the outermost module is at, or TDM_NONE */
  uint32_t number;       /* in the trace, once it is used */
} TdmTorchStackFacts;

typedef struct
{
  TdmTorchFile *file;
  TdmStacks *stacks;
  TdmTorchStackFacts *facts;
  struct TdmTorchFrameFacts *frames;
  TdmTorchStackFacts without_python; /* for an event that has no stack */
} TdmTorchStacks;

bool tdm_torch_stacks_init (TdmTorchStacks *self, TdmTorchFile *file, TdmStacks *stacks);
/* In both, @stack may be TDM_NONE. */
const TdmTorchStackFacts *tdm_torch_stacks_get (TdmTorchStacks *self, uint32_t stack);
/* Returns its number in the trace, or TDM_NONE. Without memory it sets the pickle's flag. */
uint32_t tdm_torch_stacks_use (TdmTorchStacks *self, uint32_t stack);
void tdm_torch_stacks_clear (TdmTorchStacks *self);
