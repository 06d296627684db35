/* SPDX-License-Identifier: MIT */

#include "output/tdm-sampler.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define FIRST_BUDGET_FIELD 4
#define KERNEL_FIELDS 3
/* A program may make no call for a long time after a burst of allocations. Asking again after a change of
 * this size, or this share, keeps the driver's figures that close to the truth meanwhile. */
#define STALE_BYTES (UINT64_C (256) << 10)
#define STALE_PERCENT 1

_Static_assert(TDM_MAX_SAMPLED_HEAPS >= VK_MAX_MEMORY_HEAPS, "a sample holds every heap");

static atomic_bool poll_is_due = true;

/* Under the recorder's lock. */
static VkPhysicalDeviceMemoryBudgetPropertiesEXT budgets;
static uint32_t n_budgets;
static uint64_t allocated_at_poll;

bool
tdm_process_memory_read (TdmProcessMemory *self)
{
  char text[128] = "";
  char *at = text;
  int fd = open ("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  bool has_text = fd >= 0 && read (fd, text, sizeof text - 1) > 0;
  uint64_t pages[3]; /* all, resident, and of those the ones backed by a file or shared */

  if (fd >= 0)
    close (fd);
  for (size_t i = 0; i < TDM_N_ELEMENTS (pages); i++)
    pages[i] = strtoull (at, &at, 10);
  self->resident = pages[1] * sysconf (_SC_PAGESIZE);
  self->private = (pages[1] - TDM_MIN (pages[1], pages[2])) * sysconf (_SC_PAGESIZE);
  self->on_gpu = tdm_kernel_memory_read ();
  return has_text;
}

void
tdm_sampler_write (TdmJournalWriter *journal, uint64_t units, const TdmProcessMemory *memory)
{
  uint64_t fields[FIRST_BUDGET_FIELD + 2 * TDM_MAX_SAMPLED_HEAPS + KERNEL_FIELDS] = {
    tdm_journal_advance (journal, units), memory->resident, memory->private, n_budgets
  };
  size_t length = FIRST_BUDGET_FIELD;

  for (uint32_t heap = 0; heap < n_budgets; heap++)
    {
      fields[length++] = budgets.heapBudget[heap];
      fields[length++] = budgets.heapUsage[heap];
    }
  if (memory->on_gpu.is_known)
    {
      fields[length++] = memory->on_gpu.in_video_memory;
      fields[length++] = memory->on_gpu.in_system_memory;
      fields[length++] = memory->on_gpu.knows_evicted ? memory->on_gpu.evicted + 1 : 0;
    }
  tdm_journal_put (journal, TDM_RECORD_SAMPLE, fields, length);
  poll_is_due = true;
}

void
tdm_sampler_note_allocated (uint64_t bytes)
{
  uint64_t change = bytes > allocated_at_poll ? bytes - allocated_at_poll : allocated_at_poll - bytes;

  if (change < STALE_BYTES || change < bytes / 100 * STALE_PERCENT)
    return;
  allocated_at_poll = bytes;
  poll_is_due = true;
}

bool
tdm_sampler_wants_budgets (void)
{
  return poll_is_due && atomic_exchange (&poll_is_due, false);
}

void
tdm_sampler_set_budgets (const VkPhysicalDeviceMemoryBudgetPropertiesEXT *polled, uint32_t n_heaps)
{
  budgets = *polled;
  n_budgets = TDM_MIN (n_heaps, VK_MAX_MEMORY_HEAPS);
}
