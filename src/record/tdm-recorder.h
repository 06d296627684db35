/* SPDX-License-Identifier: MIT */

#pragma once

/* This process's recording. The program's threads only append tokens to memory under one lock; a thread
 * of ours compresses and writes them. Whatever goes wrong, recording stops with one warning and the
 * program runs on. */

#include "tdm-machine.h"
#include "tdm-token-writer.h"

/* Starts recording, unless that has begun already. The first GPU names the trace. */
void tdm_recorder_start (const TdmGpu *gpu);

/* Takes the lock and returns the stream, its clock set to now. Returns NULL, without the lock, if nothing
 * is being recorded. Never call into the driver before leaving. */
TdmTokenWriter *tdm_recorder_enter (void);
void tdm_recorder_leave (void);
/* With the lock held: gives up when leaving, for want of memory. */
void tdm_recorder_note_no_memory (void);
