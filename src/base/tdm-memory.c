/* SPDX-License-Identifier: MIT */

#include "tdm-memory.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_THRESHOLD ((size_t) 2 << 20)
#define DISCARD_THRESHOLD ((size_t) 6 << 20)
/* Blocks from these sizes on are checked against the process's limits, and against the machine's memory. */
#define PROBE_THRESHOLD ((size_t) 256 << 10)
#define MACHINE_THRESHOLD ((size_t) 16 << 20)
#define HEADROOM ((size_t) 8 << 20)

/* The number after @label in a file of the kernel's, or UINT64_MAX. */
static uint64_t
read_figure (const char *path, const char *label)
{
  g_autofree char *text = NULL;
  const char *found = g_file_get_contents (path, &text, NULL, NULL) ? strstr (text, label) : NULL;
  char *end = NULL;
  uint64_t figure = found != NULL ? g_ascii_strtoull (found + strlen (label), &end, 10) : 0;

  return found != NULL && end != found + strlen (label) ? figure : UINT64_MAX;
}

/* Linux grants more than it has, and kills the process that touches it. A container has a limit of its own.
 */
static bool
machine_has (size_t size)
{
  uint64_t free_kib = read_figure ("/proc/meminfo", "MemAvailable:");
  uint64_t swap_kib = read_figure ("/proc/meminfo", "SwapFree:");

  if (free_kib == UINT64_MAX || swap_kib == UINT64_MAX)
    return true;

  uint64_t available = free_kib << 10;
  uint64_t limit = read_figure ("/sys/fs/cgroup/memory.max", "");
  uint64_t used = limit != UINT64_MAX ? read_figure ("/sys/fs/cgroup/memory.stat", "anon ") : UINT64_MAX;

  if (used != UINT64_MAX)
    available = MIN (available, limit - MIN (limit, used));
  return size <= available + (swap_kib << 10);
}

bool
tdm_memory_has_room (size_t size)
{
  if (size < PROBE_THRESHOLD)
    return true;
  if (size > SIZE_MAX - HEADROOM || (size >= MACHINE_THRESHOLD && !machine_has (size + HEADROOM)))
    return false;

  void *probe = mmap (NULL, size + HEADROOM, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

  return probe != MAP_FAILED && munmap (probe, size + HEADROOM) == 0;
}

void
tdm_prefer_huge_pages (void *memory, size_t size)
{
  if (memory == NULL || size < HUGE_PAGE_THRESHOLD)
    return;

  size_t into_page = (uintptr_t) memory % (size_t) sysconf (_SC_PAGESIZE);
  madvise ((char *) memory - into_page, size + into_page, MADV_HUGEPAGE);
}

void *
tdm_try_alloc (size_t count, size_t item_size)
{
  void *memory = tdm_memory_has_room (count * item_size) ? g_try_malloc0_n (MAX (count, 1), item_size) : NULL;

  tdm_prefer_huge_pages (memory, count * item_size);
  return memory;
}

void
tdm_discard_pointer (void *pointer_to_memory)
{
  char *memory;

  memcpy (&memory, pointer_to_memory, sizeof memory);

  size_t size = malloc_usable_size (memory);
  if (size >= DISCARD_THRESHOLD)
    {
      size_t page = (size_t) sysconf (_SC_PAGESIZE);
      size_t to_page = -(uintptr_t) memory % page;

      madvise (memory + to_page, (size - to_page) / page * page, MADV_DONTNEED);
    }
  g_free (memory);
}

bool
tdm_vector_reserve (TdmVector *self, size_t more, size_t item_size)
{
  if (self->capacity - self->length >= more)
    return true;

  size_t capacity = MAX (self->length + more, self->capacity * 2 + 16);
  void *items = tdm_memory_has_room ((capacity - self->capacity) * item_size)
                    ? g_try_realloc_n (self->items, capacity, item_size)
                    : NULL;
  if (items == NULL)
    return false;

  tdm_prefer_huge_pages (items, capacity * item_size);
  self->items = items;
  self->capacity = capacity;
  return true;
}

void
tdm_vector_clear (TdmVector *self)
{
  g_free (self->items);
  *self = (TdmVector){ 0 };
}

void
tdm_abort_no_memory (void)
{
  g_error (TDM_NO_MEMORY_MESSAGE);
}
