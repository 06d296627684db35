/* SPDX-License-Identifier: MIT */

#include "gpu-times/tdm-results.h"

#include <stdlib.h>
#include <string.h>

#define SLOT_BYTES (TDM_BLOCK_QUERIES * sizeof (TdmQueryResult))
#define FIRST_SLOTS 256u

/* Drivers list their plainest types first. One that the host caches spares a small visible heap of the GPU's.
 */
static bool
find_memory_type (const TdmDevice *device, uint32_t allowed, uint32_t *type)
{
  static const VkMemoryPropertyFlags needed =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const VkMemoryPropertyFlags choices[] = { needed | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, needed };
  const VkPhysicalDeviceMemoryProperties *memory = &device->facts.memory;

  for (size_t i = 0; i < TDM_N_ELEMENTS (choices); i++)
    for (*type = 0; *type < memory->memoryTypeCount; (*type)++)
      if ((allowed & 1u << *type) && (memory->memoryTypes[*type].propertyFlags & choices[i]) == choices[i])
        return true;
  return false;
}

/* Returns where it is mapped, or NULL. Even then the caller frees *@memory. */
static void *
give_memory (const TdmDevice *device, VkBuffer buffer, VkDeviceMemory *memory)
{
  VkMemoryAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO };
  VkMemoryRequirements needs;
  VkDeviceMemory allocated;
  void *mapped;

  device->GetBufferMemoryRequirements (device->handle, buffer, &needs);
  info.allocationSize = needs.size;
  if (!find_memory_type (device, needs.memoryTypeBits, &info.memoryTypeIndex)
      || device->AllocateMemory (device->handle, &info, NULL, &allocated) != VK_SUCCESS)
    return NULL;
  *memory = allocated;
  if (device->BindBufferMemory (device->handle, buffer, allocated, 0) != VK_SUCCESS
      || device->MapMemory (device->handle, allocated, 0, VK_WHOLE_SIZE, 0, &mapped) != VK_SUCCESS)
    return NULL;
  return mapped;
}

static bool
grow (TdmResultPool *self, const TdmDevice *device)
{
  size_t n_slots = (size_t) FIRST_SLOTS << self->n_buffers;
  VkBufferCreateInfo info = { .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                              .size = n_slots * SLOT_BYTES,
                              .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT };
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkBuffer buffer;

  if (self->n_buffers == TDM_MAX_RESULT_BUFFERS
      || device->CreateBuffer (device->handle, &info, NULL, &buffer) != VK_SUCCESS)
    return false;

  TdmQueryResult *mapped = give_memory (device, buffer, &memory);
  TdmResultSlot *slots = mapped != NULL ? calloc (n_slots, sizeof *slots) : NULL;

  if (slots == NULL)
    {
      device->DestroyBuffer (device->handle, buffer, NULL);
      device->FreeMemory (device->handle, memory, NULL);
      return false;
    }
  for (size_t i = 0; i < n_slots; i++)
    {
      slots[i] = (TdmResultSlot){ .buffer = buffer,
                                  .offset = i * SLOT_BYTES,
                                  .results = mapped + i * TDM_BLOCK_QUERIES };
      tdm_result_pool_give_back (self, &slots[i]);
    }
  self->buffers[self->n_buffers].buffer = buffer;
  self->buffers[self->n_buffers].memory = memory;
  self->buffers[self->n_buffers].slots = slots;
  self->n_buffers++;
  return true;
}

static bool
has_query (uint64_t queries, uint32_t query)
{
  return query < TDM_BLOCK_QUERIES && (queries >> query & 1) != 0;
}

TdmResultSlot *
tdm_result_pool_copy (TdmResultPool *self, const TdmDevice *device, VkCommandBuffer commands,
                      const TdmQueryBlock *block, uint64_t written)
{
  if (self->spare == NULL && !grow (self, device))
    return NULL;

  TdmResultSlot *slot = self->spare;

  self->spare = slot->next_spare;
  memset (slot->results, 0, SLOT_BYTES);
  for (uint32_t first = 0; first < TDM_BLOCK_QUERIES; first++)
    {
      uint32_t count = 0;

      while (has_query (written, first + count))
        count++;
      if (count > 0)
        device->CmdCopyQueryPoolResults (
            commands, block->pool, first, count, slot->buffer, slot->offset + first * sizeof (TdmQueryResult),
            sizeof (TdmQueryResult),
            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
      first += count;
    }
  return slot;
}

void
tdm_result_pool_give_back (TdmResultPool *self, TdmResultSlot *slot)
{
  if (slot == NULL)
    return;
  slot->next_spare = self->spare;
  self->spare = slot;
}

void
tdm_result_pool_clear (TdmResultPool *self, const TdmDevice *device)
{
  for (uint32_t i = 0; i < self->n_buffers; i++)
    {
      device->DestroyBuffer (device->handle, self->buffers[i].buffer, NULL);
      device->FreeMemory (device->handle, self->buffers[i].memory, NULL);
      free (self->buffers[i].slots);
    }
  *self = (TdmResultPool){ 0 };
}
