/* SPDX-License-Identifier: MIT */

#pragma once

/* The process's memory and its heaps' budgets, twenty times a second. */

#include "objects/tdm-device.h"
#include "output/tdm-kernel-memory.h"
#include "tdm-journal-writer.h"

#define TDM_SAMPLE_MILLISECONDS 50

typedef struct
{
  uint64_t resident;
  uint64_t private;
  TdmKernelMemory on_gpu;
} TdmProcessMemory;

/* Returns false where the system does not tell. */
bool tdm_process_memory_read (TdmProcessMemory *self);
/* With the recorder's lock held. The sample has the budgets that were last polled. */
void tdm_sampler_write (TdmJournalWriter *journal, uint64_t units, const TdmProcessMemory *memory);

/* With the recorder's lock held: the allocations now add up to that many @bytes. */
void tdm_sampler_note_allocated (uint64_t bytes);
/* Whether a sample has been written, or the allocations have changed much, since this last said so. */
bool tdm_sampler_wants_budgets (void);

/* With the recorder's lock held. */
void tdm_sampler_set_budgets (const VkPhysicalDeviceMemoryBudgetPropertiesEXT *polled, uint32_t n_heaps);
