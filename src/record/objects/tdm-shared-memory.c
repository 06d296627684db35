/* SPDX-License-Identifier: MIT */

#include "objects/tdm-shared-memory.h"

#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct TdmOffer Offer;

typedef struct TdmSharedMemory
{
  uint32_t n_handles;
  uint32_t n_exported; /* descriptors that have not been imported again */
  /* Of the first handle. */
  const TdmDevice *device;
  uint32_t id;
  uint64_t address;
  uint64_t size;
  Offer *offers;
} TdmSharedMemory;

struct TdmOffer
{
  TdmExternalRange range;
  TdmSharedMemory *memory;
  uint64_t address; /* of the range's start, in the trace */
  bool is_in_tree;
  Offer *next;
};

static void *offers; /* a tree for tsearch(), of ranges that do not overlap */

TdmExternalRange
tdm_external_range_of_fd (int fd, uint64_t size)
{
  struct stat status;

  if (fstat (fd, &status) != 0)
    return (TdmExternalRange){ 0 };
  return (TdmExternalRange){
    .device = status.st_dev,
    .inode = status.st_ino,
    .to = size,
    .is_known_by_number = S_ISCHR (status.st_mode),
    .fd = S_ISCHR (status.st_mode) ? fd : 0,
  };
}

TdmExternalRange
tdm_external_range_of_import (const VkMemoryAllocateInfo *info)
{
  const VkImportMemoryFdInfoKHR *file =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
  const VkImportMemoryHostPointerInfoEXT *host =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);

  if (file != NULL && file->handleType != 0)
    return tdm_external_range_of_fd (file->fd, info->allocationSize);
  if (host != NULL && host->handleType != 0)
    return (TdmExternalRange){ .from = (uintptr_t) host->pHostPointer,
                               .to = (uintptr_t) host->pHostPointer + info->allocationSize };
  return (TdmExternalRange){ 0 };
}

/* Ranges that overlap are equal. */
static int
compare_offers (const void *a, const void *b)
{
  const TdmExternalRange *left = &((const Offer *) a)->range;
  const TdmExternalRange *right = &((const Offer *) b)->range;

  if (left->device != right->device)
    return left->device < right->device ? -1 : 1;
  if (left->inode != right->inode)
    return left->inode < right->inode ? -1 : 1;
  if (left->fd != right->fd)
    return left->fd < right->fd ? -1 : 1;
  if (left->to <= right->from)
    return -1;
  return right->to <= left->from ? 1 : 0;
}

static Offer *
find_offer (const TdmExternalRange *range)
{
  if (range->from == range->to)
    return NULL;

  Offer *const *node = tfind (&(Offer){ .range = *range }, &offers, compare_offers);

  return node != NULL ? *node : NULL;
}

static void
withdraw (Offer *offer)
{
  if (offer->is_in_tree)
    tdelete (offer, &offers, compare_offers);
  offer->is_in_tree = false;
}

void
tdm_shared_memory_unmap (TdmObject *memory)
{
  if (memory->memory.mapping != NULL)
    withdraw (memory->memory.mapping);
  free (memory->memory.mapping);
  memory->memory.mapping = NULL;
}

/* Leaves @memory what is to end with it: all of the memory, or nothing. */
static void
leave (TdmObject *memory)
{
  TdmSharedMemory *shared = memory->memory.shared;

  tdm_shared_memory_unmap (memory);
  memory->memory.shared = NULL;
  if (--shared->n_handles > 0)
    {
      memory->id = 0;
      memory->address = 0;
      return;
    }
  memory->device = shared->device;
  memory->address = shared->address;
  memory->size = shared->size;
  while (shared->offers != NULL)
    {
      Offer *offer = shared->offers;

      shared->offers = offer->next;
      withdraw (offer);
      free (offer);
    }
  free (shared);
}

bool
tdm_shared_memory_join (TdmObject *memory, const TdmExternalRange *range)
{
  Offer *offer = find_offer (range);

  if (offer == NULL || range->from < offer->range.from || range->to > offer->range.to)
    return false;

  TdmSharedMemory *shared = offer->memory;

  shared->n_handles++;
  if (shared->n_exported > 0)
    shared->n_exported--;
  memory->memory.shared = shared;
  memory->before_end = leave;
  memory->id = shared->id;
  memory->address = offer->address + (range->from - offer->range.from);
  memory->size = range->to - range->from;
  if (range->is_known_by_number)
    withdraw (offer);
  return true;
}

/* NULL when out of memory. */
static TdmSharedMemory *
share (TdmObject *memory)
{
  if (memory->memory.shared != NULL)
    return memory->memory.shared;

  TdmSharedMemory *shared = malloc (sizeof *shared);

  if (shared == NULL)
    {
      tdm_recorder_note_no_memory ();
      return NULL;
    }
  *shared = (TdmSharedMemory){ .n_handles = 1,
                               .device = memory->device,
                               .id = memory->id,
                               .address = memory->address,
                               .size = memory->size };
  memory->memory.shared = shared;
  memory->before_end = leave;
  return shared;
}

/* @range begins at @offset in @memory. Returns NULL if it is empty or offered already. */
static Offer *
make_offer (TdmObject *memory, const TdmExternalRange *range, uint64_t offset)
{
  if (range->from == range->to || find_offer (range) != NULL || share (memory) == NULL)
    return NULL;

  Offer *offer = malloc (sizeof *offer);

  if (offer == NULL)
    {
      tdm_recorder_note_no_memory ();
      return NULL;
    }
  *offer = (Offer){ .range = *range, .memory = memory->memory.shared, .address = memory->address + offset };
  offer->is_in_tree = tsearch (offer, &offers, compare_offers) != NULL;
  return offer;
}

void
tdm_shared_memory_offer (TdmObject *memory, const TdmExternalRange *range)
{
  Offer *offer = make_offer (memory, range, 0);

  if (offer == NULL)
    return;
  offer->next = offer->memory->offers;
  offer->memory->offers = offer;
}

void
tdm_shared_memory_map (TdmObject *memory, const void *pointer, uint64_t offset, uint64_t size)
{
  uint64_t from = (uintptr_t) pointer;
  uint64_t rest = memory->size - TDM_MIN (offset, memory->size);

  tdm_shared_memory_unmap (memory);
  memory->memory.mapping =
      make_offer (memory, &(TdmExternalRange){ .from = from, .to = from + TDM_MIN (size, rest) }, offset);
}

void
tdm_shared_memory_export (TdmObject *memory, const TdmExternalRange *range)
{
  TdmSharedMemory *shared = share (memory);
  Offer *earlier = find_offer (range);

  if (shared == NULL)
    return;
  shared->n_exported++;
  /* A descriptor that was closed has passed its number on. */
  if (earlier != NULL && earlier->memory != shared)
    withdraw (earlier);
  tdm_shared_memory_offer (memory, range);
}

bool
tdm_shared_memory_may_live_on (const TdmObject *memory)
{
  const TdmSharedMemory *shared = memory->memory.shared;

  return shared != NULL && shared->n_handles == 1 && shared->n_exported > 0;
}

void
tdm_shared_memory_forget_all (void)
{
  tdestroy (offers, free);
  offers = NULL;
}
