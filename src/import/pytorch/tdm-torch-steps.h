/* SPDX-License-Identifier: MIT */

#pragma once

/* Where a script's loop goes round. Only over several steps can a leak be told from weights and activations.
 */

#include "tdm-torch-stacks.h"

/* Marks the events that begin a step after the first, or none. Returns false when out of memory. */
bool tdm_torch_find_steps (const TdmTorchHistory *history, TdmTorchStacks *stacks);
