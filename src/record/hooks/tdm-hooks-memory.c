/* SPDX-License-Identifier: MIT */

/* Allocating, freeing and mapping memory. */

#include "driver/tdm-address-reports.h"
#include "hooks/tdm-hooks.h"
#include "journal/tdm-messages.h"
#include "objects/tdm-shared-memory.h"
#include "output/tdm-sampler.h"
#include "tdm-record-protocol.h"

static void
poll_budgets (const TdmDevice *device)
{
  VkPhysicalDeviceMemoryBudgetPropertiesEXT polled = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT
  };

  device->get_budgets (
      device->gpu, &(VkPhysicalDeviceMemoryProperties2){
                       .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &polled });
  if (!tdm_recorder_lock ())
    return;
  if (tdm_recorder_is_of_gpu (&device->facts))
    tdm_sampler_set_budgets (&polled, device->facts.memory.memoryHeapCount);
  tdm_recorder_leave ();
}

void
tdm_record_budgets (const TdmDevice *device)
{
  if (device->get_budgets != NULL && tdm_sampler_wants_budgets ())
    poll_budgets (device);
}

static VkExternalMemoryHandleTypeFlags
get_imported (const void *chain)
{
  const VkImportMemoryFdInfoKHR *from_fd =
      tdm_find_in_chain (chain, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR);
  const VkImportMemoryHostPointerInfoEXT *from_host =
      tdm_find_in_chain (chain, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT);

  if (from_fd != NULL && from_fd->handleType != 0)
    return from_fd->handleType;
  return from_host != NULL ? from_host->handleType : 0;
}

static void
log_allocate_chain (const TdmDevice *device, const void *chain)
{
  const VkMemoryAllocateFlagsInfo *flags =
      tdm_find_in_chain (chain, VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO);
  const VkMemoryPriorityAllocateInfoEXT *priority =
      tdm_find_in_chain (chain, VK_STRUCTURE_TYPE_MEMORY_PRIORITY_ALLOCATE_INFO_EXT);
  const VkMemoryDedicatedAllocateInfo *dedicated =
      tdm_find_in_chain (chain, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);
  const VkExportMemoryAllocateInfo *exported =
      tdm_find_in_chain (chain, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
  VkExternalMemoryHandleTypeFlags imported = get_imported (chain);

  if (flags != NULL)
    tdm_log_flags ("flags", TDM_VK_MEMORY_ALLOCATE, flags->flags);
  if (priority != NULL)
    tdm_log_real ("priority", priority->priority);
  if (dedicated != NULL && dedicated->image != VK_NULL_HANDLE)
    tdm_log_handle ("dedicatedImage", device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (dedicated->image));
  if (dedicated != NULL && dedicated->buffer != VK_NULL_HANDLE)
    tdm_log_handle ("dedicatedBuffer", device, VK_OBJECT_TYPE_BUFFER, TDM_HANDLE (dedicated->buffer));
  if (exported != NULL)
    tdm_log_flags ("export", TDM_VK_EXTERNAL_MEMORY, exported->handleTypes);
  if (imported != 0)
    tdm_log_flags ("import", TDM_VK_EXTERNAL_MEMORY, imported);
}

static void
note_sharing (TdmObject *object, const void *chain)
{
  const VkExportMemoryAllocateInfo *exported =
      tdm_find_in_chain (chain, VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO);
  const VkMemoryDedicatedAllocateInfo *dedicated =
      tdm_find_in_chain (chain, VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO);

  object->memory.is_external = (exported != NULL && exported->handleTypes != 0) || get_imported (chain) != 0;
  object->memory.is_dedicated =
      dedicated != NULL && (dedicated->buffer != VK_NULL_HANDLE || dedicated->image != VK_NULL_HANDLE);
}

static void
note_invented_address (const TdmDevice *device)
{
  TdmObject *object = tdm_objects_find (device, VK_OBJECT_TYPE_DEVICE, TDM_HANDLE (device->handle));

  if (object != NULL)
    object->has_invented_addresses = true;
}

/* A heap resource lies over each allocation. It has the exact size that was asked for, and the name. */
static void
write_allocation (TdmObject *object, TdmTokenWriter *out, uint64_t size, TdmHeap heap, TdmCapture *capture)
{
  uint64_t reported = tdm_capture_take_address (capture, object->type, object->handle, size);

  object->size = size > 0 ? size : 1;
  object->address = reported;
  tdm_object_allocate (object, out, heap);
  /* A driver need not report memory that it did not allocate. */
  if (object->address != reported && (reported != 0 || !object->memory.is_external))
    note_invented_address (object->device);

  uint8_t *description = tdm_write_description (out, tdm_object_take_id (object), TDM_RESOURCE_HEAP, 0);

  if (description != NULL)
    tdm_field_set (description, TDM_HEAP_SIZE, size);
  tdm_write_bind (out, object->id, object->address, size);
}

/* Other failures, such as a handle that cannot be imported, say nothing about memory. */
static bool
is_out_of_room (VkResult result)
{
  return result == VK_ERROR_OUT_OF_DEVICE_MEMORY || result == VK_ERROR_OUT_OF_HOST_MEMORY
         || result == VK_ERROR_TOO_MANY_OBJECTS;
}

/* A budget is good only when it was read, and other programs can change it at any time. */
static void
sample_refusal (const TdmDevice *device)
{
  if (device->get_budgets != NULL)
    poll_budgets (device);
  tdm_recorder_take_sample ();
}

static VkResult
allocate_memory (VkDevice handle, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
                 VkDeviceMemory *memory)
{
  const TdmDevice *device = tdm_device_of (handle);
  /* The driver closes a descriptor that it imports. */
  TdmExternalRange imported = tdm_external_range_of_import (info);
  TDM_AUTO_CAPTURE capture;
  VkResult result = TDM_CAPTURED (&capture, device, device->AllocateMemory (handle, info, allocator, memory));
  VkMemoryType type = device->facts.memory.memoryTypes[info->memoryTypeIndex % VK_MAX_MEMORY_TYPES];
  TdmHeap heap = tdm_gpu_classify_heap (&device->facts, type.heapIndex);

  if (is_out_of_room (result))
    sample_refusal (device);

  TdmTokenWriter *out = tdm_call_begin_traced ("vkAllocateMemory");

  if (out == NULL)
    return result;

  TdmObject *object = result == VK_SUCCESS
                          ? tdm_objects_add (device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (*memory))
                          : NULL;

  if (object != NULL)
    note_sharing (object, info->pNext);
  if (object != NULL && !tdm_shared_memory_join (object, &imported))
    {
      write_allocation (object, out, info->allocationSize, heap, &capture);
      if (!imported.is_known_by_number)
        tdm_shared_memory_offer (object, &imported);
    }
  if (object != NULL)
    tdm_capture_write (&capture, NULL, true, out);
  if (is_out_of_room (result))
    tdm_write_failed_allocation (out, info->allocationSize, heap);
  tdm_log_object ("memory", object);
  tdm_log_bytes ("allocationSize", info->allocationSize);
  tdm_log_number ("memoryTypeIndex", info->memoryTypeIndex);
  tdm_log_number ("heapIndex", type.heapIndex);
  tdm_log_flags ("propertyFlags", TDM_VK_MEMORY_PROPERTY, type.propertyFlags);
  if (info->pNext != NULL)
    log_allocate_chain (device, info->pNext);
  tdm_log_device (device);
  tdm_call_end (result);
  tdm_record_budgets (device);
  return result;
}

static void
free_memory (VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks *allocator)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmTokenWriter *out = memory != VK_NULL_HANDLE ? tdm_call_begin ("vkFreeMemory") : NULL;
  TdmObject *object =
      out != NULL ? tdm_log_handle ("memory", device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (memory))
                  : NULL;

  if (object != NULL && tdm_shared_memory_may_live_on (object))
    tdm_messages_remark (
        out, TDM_EXPORTED_MESSAGE,
        "Memory was freed after it was exported. It lives on while its file descriptor is open, or while anything that imported it does.");
  if (object != NULL)
    tdm_object_destroy (object, out);
  if (out != NULL)
    tdm_call_end (TDM_NO_RESULT);
  device->FreeMemory (handle, memory, allocator);
  tdm_record_budgets (device);
}

static VkResult
export_memory (VkDevice handle, const VkMemoryGetFdInfoKHR *info, int *fd)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->GetMemoryFdKHR (handle, info, fd);

  if (tdm_call_begin ("vkGetMemoryFdKHR") == NULL)
    return result;

  TdmObject *object =
      tdm_log_handle ("memory", device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (info->memory));

  if (object != NULL && result == VK_SUCCESS)
    {
      TdmExternalRange exported = tdm_external_range_of_fd (*fd, object->size);

      tdm_shared_memory_export (object, &exported);
    }
  tdm_log_flags ("handleType", TDM_VK_EXTERNAL_MEMORY, info->handleType);
  return tdm_call_end (result);
}

static void
set_priority (VkDevice handle, VkDeviceMemory memory, float priority)
{
  const TdmDevice *device = tdm_device_of (handle);

  device->SetDeviceMemoryPriorityEXT (handle, memory, priority);
  if (tdm_call_begin ("vkSetDeviceMemoryPriorityEXT") == NULL)
    return;
  tdm_log_handle ("memory", device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (memory));
  tdm_log_real ("priority", priority);
  tdm_call_end (TDM_NO_RESULT);
}

/* Without a @range it is an unmap, which has no @data. Returns @result. */
static VkResult
record_map (const char *call, const TdmDevice *device, VkResult result, VkDeviceMemory memory,
            const TdmMapInfo *range, void *const *data)
{
  TdmTokenWriter *out = tdm_call_begin (call);

  if (out == NULL)
    return result;

  TdmObject *object = tdm_log_handle ("memory", device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (memory));

  if (object != NULL && result >= VK_SUCCESS)
    {
      tdm_write_cpu_map (out, object->address, range == NULL);
      if (range != NULL)
        tdm_shared_memory_map (object, *data, range->offset, range->size);
      else
        tdm_shared_memory_unmap (object);
    }
  if (range != NULL)
    {
      tdm_log_bytes ("offset", range->offset);
      tdm_log_bytes ("size", range->size);
    }
  return tdm_call_end (result);
}

static VkResult
map_memory (VkDevice handle, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
            VkMemoryMapFlags flags, void **data)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_map ("vkMapMemory", device, device->MapMemory (handle, memory, offset, size, flags, data),
                     memory, &(TdmMapInfo){ .offset = offset, .size = size }, data);
}

static void
unmap_memory (VkDevice handle, VkDeviceMemory memory)
{
  const TdmDevice *device = tdm_device_of (handle);

  /* Afterwards, another thread may be given the same addresses. */
  record_map ("vkUnmapMemory", device, TDM_NO_RESULT, memory, NULL, NULL);
  device->UnmapMemory (handle, memory);
}

static VkResult
map_memory2 (VkDevice handle, const TdmMapInfo *info, void **data)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_map ("vkMapMemory2", device, device->MapMemory2 (handle, info, data), info->memory, info,
                     data);
}

static VkResult
unmap_memory2 (VkDevice handle, const TdmMapInfo *info)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_map ("vkUnmapMemory2", device, device->UnmapMemory2 (handle, info), info->memory, NULL, NULL);
}

const TdmHook tdm_memory_hooks[] = {
  TDM_HOOK (AllocateMemory, allocate_memory),
  TDM_HOOK (FreeMemory, free_memory),
  TDM_HOOK (GetMemoryFdKHR, export_memory),
  TDM_HOOK (SetDeviceMemoryPriorityEXT, set_priority),
  TDM_HOOK (MapMemory, map_memory),
  TDM_HOOK (UnmapMemory, unmap_memory),
  TDM_HOOK (MapMemory2, map_memory2),
  TDM_HOOK (UnmapMemory2, unmap_memory2),
  { NULL },
};
