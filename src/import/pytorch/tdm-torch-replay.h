/* SPDX-License-Identifier: MIT */

#pragma once

/* Tells a builder what happened on one device: first the state that the history starts from, then each event.
 */

#include "build/tdm-builder.h"
#include "tdm-torch-file.h"

/* Sets *@has_overlaps if the final state has one segment over another. Returns false with the load's error
 * set. */
bool tdm_torch_replay (TdmTorchHistory history, TdmBuilder *builder, bool *has_overlaps);
