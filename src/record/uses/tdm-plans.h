/* SPDX-License-Identifier: MIT */

#pragma once

/* A round's plan says in which order its targets are in use, and which of them keep their contents from an
 * earlier round. Most rounds have the same, and the journal has it once. This needs the recorder's lock. */

#include "uses/tdm-runs.h"

/* All of the image's contents are given up before the step at @position. */
void tdm_followed_discard (TdmFollowed *self, TdmTracker *tracker, uint64_t position);

/* At the end of a round. */
void tdm_plan_write (TdmTracker *tracker);
