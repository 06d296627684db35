/* SPDX-License-Identifier: MIT */

#pragma once

/* Gives a trace those of a snapshot's stacks that it uses, and says what kind of code each is. */

#include "calls/tdm-stacks.h"
#include "tdm-torch-file.h"

/* From the least to the most telling. */
typedef enum
{
  TDM_TORCH_IN_LOOP,  /* the script's own, outside any model */
  TDM_TORCH_IN_PASS,  /* of a forward or backward pass or the optimizer, which run once for each layer */
  TDM_TORCH_IN_SETUP, /* building or loading a model */
} TdmTorchRole;

typedef struct
{
  bool is_known;
  TdmTorchRole role;
  uint32_t number; /* in the trace */
  uint32_t site;   /* a text of the file's, or TDM_NONE */
} TdmTorchStackFacts;

typedef struct
{
  TdmTorchFile *file;
  TdmStacks *stacks;
  TdmTorchStackFacts *facts;
  struct TdmTorchFrameFacts *frames;
} TdmTorchStacks;

bool tdm_torch_stacks_init (TdmTorchStacks *self, TdmTorchFile *file, TdmStacks *stacks);
/* @stack may be TDM_NONE. Without memory it sets the pickle's flag. */
TdmTorchStackFacts tdm_torch_stacks_get (TdmTorchStacks *self, uint32_t stack);
void tdm_torch_stacks_clear (TdmTorchStacks *self);
