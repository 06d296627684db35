/* SPDX-License-Identifier: MIT */

#pragma once

/* The process's memory and its heaps' budgets, twenty times a second. */

#include "tdm-journal-writer.h"
#include "tdm-layer.h"

#define TDM_SAMPLE_MILLISECONDS 50

typedef struct
{
  uint64_t resident;
  uint64_t private;
} TdmProcessMemory;

/* Returns false where the system does not tell. */
bool tdm_process_memory_read (TdmProcessMemory *self);
/* With the recorder's lock held. The sample has the budgets that were last polled. */
void tdm_sampler_write (TdmJournalWriter *journal, uint64_t units, const TdmProcessMemory *memory);

/* Asks the driver for the budgets if a sample has been written since the last time. Hooks call it, without
 * the lock: our own thread could call a driver that is being shut down. */
void tdm_sampler_poll (const TdmDevice *device);
