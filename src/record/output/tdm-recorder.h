/* SPDX-License-Identifier: MIT */

#pragma once

/* This process's recording. The program's threads write each call under one lock, and hand it to the
 * backlog before it returns; a thread of ours compresses and writes that. Whatever goes wrong, recording
 * stops with one warning and the program runs on. */

#include "output/tdm-machine.h"
#include "tdm-journal-writer.h"
#include "tdm-token-writer.h"

/* Whether the program was started to be recorded. */
bool tdm_recorder_is_wanted (void);
/* Starts recording, unless that has begun already. A forked child calls @forget_parent, with the lock held,
 * before it begins a file of its own. */
void tdm_recorder_start (const TdmGpu *gpu, void (*forget_parent) (void));

/* Takes the lock and returns the stream, its clock set to now. Returns NULL, without the lock, if nothing
 * is being recorded. Never call into the driver before leaving. */
TdmTokenWriter *tdm_recorder_enter (void);
/* The same for what writes no event, and needs no time. */
bool tdm_recorder_lock (void);
/* The same for what the journal keeps even before the first device. Sets *@units to now. */
bool tdm_recorder_enter_early (uint64_t *units);
void tdm_recorder_leave (void);

/* Without the lock: how many calls the journal has. */
uint32_t tdm_recorder_count_calls (void);
/* Without the lock: writes a sample now, and not only at the next turn. */
void tdm_recorder_take_sample (void);

/* With the lock held. */
TdmJournalWriter *tdm_recorder_get_journal (void);
/* With the lock held: gives up when leaving, for want of memory. */
void tdm_recorder_note_no_memory (void);

/* With the lock held: the allocations on @gpu grew or shrank by that many bytes. The trace is named after
 * the GPU that had the most, and not after one that was only probed. */
void tdm_recorder_note_allocated (const TdmGpu *gpu, int64_t change);
/* With the lock held: how many live now. */
void tdm_recorder_note_objects (uint64_t count);
bool tdm_recorder_is_of_gpu (const TdmGpu *gpu);
/* With the lock held: the program may well end after this call, without a word. */
void tdm_recorder_note_likely_end (void);
