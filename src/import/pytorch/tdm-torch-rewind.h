/* SPDX-License-Identifier: MIT */

#pragma once

/* A snapshot has its final state, and the latest events before it. Undoing those gives the start. */

#include "tdm-torch-file.h"
#include "tdm-torch-memory.h"

/* Leaves the start in @memory and returns the most that was reserved. It marks the events that do not fit,
 * and gives each allocation the size, and if it has none the stack, that the final state has for it. With
 * @segments_only it changes no event. */
uint64_t tdm_torch_rewind (const TdmTorchHistory *history, TdmTorchMemory *memory, bool segments_only);
