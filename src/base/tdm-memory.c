/* SPDX-License-Identifier: MIT */

#include "tdm-memory.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_PAGE_THRESHOLD ((size_t) 2 << 20)
#define DISCARD_THRESHOLD ((size_t) 6 << 20)

/* Faulting large arrays in 4 KiB at a time costs more than filling them. */
static void
prefer_huge_pages (void *memory, size_t size)
{
  if (memory == NULL || size < HUGE_PAGE_THRESHOLD)
    return;

  size_t into_page = (uintptr_t) memory % (size_t) sysconf (_SC_PAGESIZE);
  madvise ((char *) memory - into_page, size + into_page, MADV_HUGEPAGE);
}

void *
tdm_try_alloc (size_t count, size_t item_size)
{
  void *memory = g_try_malloc0_n (MAX (count, 1), item_size);

  prefer_huge_pages (memory, count * item_size);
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
  void *items = g_try_realloc_n (self->items, capacity, item_size);
  if (items == NULL)
    return false;

  prefer_huge_pages (items, capacity * item_size);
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
