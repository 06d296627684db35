/* SPDX-License-Identifier: MIT */

/* Memory, buffers and images. */

#include "tdm-objects.h"

/* A heap resource lies over each allocation. It has the exact size that was asked for, and the name. */
static VkResult
allocate_memory (VkDevice handle, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
                 VkDeviceMemory *memory)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->AllocateMemory (handle, info, allocator, memory);
  TdmTokenWriter *out = result == VK_SUCCESS ? tdm_recorder_enter () : NULL;

  if (out == NULL)
    return result;

  TdmObject *object = tdm_objects_add (device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (*memory));
  if (object != NULL)
    {
      object->size = info->allocationSize > 0 ? info->allocationSize : 1;
      tdm_object_allocate (
          object, out,
          tdm_heap_of_memory (
              device->memory.memoryTypes[info->memoryTypeIndex % VK_MAX_MEMORY_TYPES].propertyFlags));

      uint8_t *description = tdm_write_description (out, tdm_object_take_id (object), TDM_RESOURCE_HEAP, 0);
      if (description != NULL)
        tdm_field_set (description, TDM_HEAP_SIZE, info->allocationSize);
      tdm_write_bind (out, object->id, object->address, info->allocationSize);
    }
  tdm_recorder_leave ();
  return result;
}

static void
free_memory (VkDevice handle, VkDeviceMemory memory, const VkAllocationCallbacks *allocator)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_destroy (device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (memory));
  device->FreeMemory (handle, memory, allocator);
}

/* Returns @result. */
static VkResult
record_map (const TdmDevice *device, VkResult result, VkDeviceMemory memory, bool unmap)
{
  TdmTokenWriter *out = result == VK_SUCCESS ? tdm_recorder_enter () : NULL;

  if (out == NULL)
    return result;

  const TdmObject *object = tdm_objects_find (device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (memory));
  if (object != NULL)
    tdm_write_cpu_map (out, object->address, unmap);
  tdm_recorder_leave ();
  return result;
}

static VkResult
map_memory (VkDevice handle, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
            VkMemoryMapFlags flags, void **data)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_map (device, device->MapMemory (handle, memory, offset, size, flags, data), memory, false);
}

static void
unmap_memory (VkDevice handle, VkDeviceMemory memory)
{
  const TdmDevice *device = tdm_device_of (handle);

  device->UnmapMemory (handle, memory);
  record_map (device, VK_SUCCESS, memory, true);
}

static VkResult
map_memory2 (VkDevice handle, const TdmMapInfo *info, void **data)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_map (device, device->MapMemory2 (handle, info, data), info->memory, false);
}

static VkResult
unmap_memory2 (VkDevice handle, const TdmMapInfo *info)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_map (device, device->UnmapMemory2 (handle, info), info->memory, true);
}

static VkResult
create_buffer (VkDevice handle, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
               VkBuffer *buffer)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateBuffer (handle, info, allocator, buffer);
  VkMemoryRequirements needs;

  if (result != VK_SUCCESS)
    return result;
  device->GetBufferMemoryRequirements (handle, *buffer, &needs);

  TdmTokenWriter *out = tdm_recorder_enter ();
  if (out == NULL)
    return result;

  TdmObject *object = tdm_objects_add (device, VK_OBJECT_TYPE_BUFFER, TDM_HANDLE (*buffer));
  if (object != NULL)
    {
      object->size = needs.size;
      object->buffer = tdm_buffer_info_from (info);
      tdm_write_buffer_info (out, tdm_object_take_id (object), &object->buffer);
    }
  tdm_recorder_leave ();
  return result;
}

static VkResult
create_image (VkDevice handle, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
              VkImage *image)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateImage (handle, info, allocator, image);
  TdmImageInfo described = tdm_image_info_from (info);
  VkMemoryRequirements needs = { 0 };

  if (result != VK_SUCCESS)
    return result;
  /* A disjoint image has a size only for each plane, which its binds name. */
  if (!described.is_disjoint)
    device->GetImageMemoryRequirements (handle, *image, &needs);

  TdmTokenWriter *out = tdm_recorder_enter ();
  if (out == NULL)
    return result;

  TdmObject *object = tdm_objects_add (device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (*image));
  if (object != NULL)
    {
      object->size = needs.size;
      object->alignment = needs.alignment;
      object->image = described;
      tdm_write_image_info (out, tdm_object_take_id (object), &described, needs.size, needs.alignment);
    }
  tdm_recorder_leave ();
  return result;
}

static void
destroy_buffer (VkDevice handle, VkBuffer buffer, const VkAllocationCallbacks *allocator)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_destroy (device, VK_OBJECT_TYPE_BUFFER, TDM_HANDLE (buffer));
  device->DestroyBuffer (handle, buffer, allocator);
}

static void
destroy_image (VkDevice handle, VkImage image, const VkAllocationCallbacks *allocator)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_destroy (device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (image));
  device->DestroyImage (handle, image, allocator);
}

/* Returns @result. */
static VkResult
record_bind (const TdmDevice *device, VkResult result, VkObjectType type, uint64_t handle,
             VkDeviceMemory memory, uint64_t offset)
{
  TdmTokenWriter *out = result == VK_SUCCESS ? tdm_recorder_enter () : NULL;

  if (out == NULL)
    return result;

  const TdmObject *object = tdm_objects_find (device, type, handle);
  if (object != NULL)
    tdm_object_bind (object, out, memory, offset, object->size);
  tdm_recorder_leave ();
  return result;
}

/* An image in a trace has one address, so each plane after the first is an image of its own. */
static void
record_plane_bind (const TdmDevice *device, const VkBindImageMemoryInfo *bind, VkImageAspectFlagBits plane)
{
  VkImagePlaneMemoryRequirementsInfo which = { VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO, NULL,
                                               plane };
  VkMemoryRequirements2 needs = { VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2 };

  device->GetImageMemoryRequirements2 (
      device->handle,
      &(VkImageMemoryRequirementsInfo2){ VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, &which,
                                         bind->image },
      &needs);

  TdmTokenWriter *out = tdm_recorder_enter ();
  if (out == NULL)
    return;

  TdmObject *image = tdm_objects_find (device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (bind->image));
  TdmObject *object =
      image != NULL && image->size != 0 ? tdm_object_add_part (image, VK_OBJECT_TYPE_IMAGE, 0) : image;
  if (object != NULL)
    {
      object->size = needs.memoryRequirements.size;
      if (object != image)
        tdm_write_image_info (out, tdm_object_take_id (object), &image->image, object->size,
                              needs.memoryRequirements.alignment);
      tdm_object_bind (object, out, bind->memory, bind->memoryOffset, object->size);
    }
  tdm_recorder_leave ();
}

static VkResult
bind_buffer (VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_bind (device, device->BindBufferMemory (handle, buffer, memory, offset),
                      VK_OBJECT_TYPE_BUFFER, TDM_HANDLE (buffer), memory, offset);
}

static VkResult
bind_image (VkDevice handle, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_bind (device, device->BindImageMemory (handle, image, memory, offset), VK_OBJECT_TYPE_IMAGE,
                      TDM_HANDLE (image), memory, offset);
}

static VkResult
bind_buffers (VkDevice handle, uint32_t count, const VkBindBufferMemoryInfo *binds)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->BindBufferMemory2 (handle, count, binds);

  for (uint32_t i = 0; i < count; i++)
    record_bind (device, result, VK_OBJECT_TYPE_BUFFER, TDM_HANDLE (binds[i].buffer), binds[i].memory,
                 binds[i].memoryOffset);
  return result;
}

static VkResult
bind_images (VkDevice handle, uint32_t count, const VkBindImageMemoryInfo *binds)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->BindImageMemory2 (handle, count, binds);

  for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
    {
      const VkBindImagePlaneMemoryInfo *plane =
          tdm_find_in_chain (binds[i].pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO);

      if (plane != NULL && device->GetImageMemoryRequirements2 != NULL)
        record_plane_bind (device, &binds[i], plane->planeAspect);
      else
        record_bind (device, result, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (binds[i].image), binds[i].memory,
                     binds[i].memoryOffset);
    }
  return result;
}

const TdmHook tdm_memory_hooks[] = {
  TDM_HOOK (AllocateMemory, allocate_memory),
  TDM_HOOK (FreeMemory, free_memory),
  TDM_HOOK (MapMemory, map_memory),
  TDM_HOOK (UnmapMemory, unmap_memory),
  TDM_HOOK (MapMemory2, map_memory2),
  TDM_HOOK (UnmapMemory2, unmap_memory2),
  TDM_HOOK (CreateBuffer, create_buffer),
  TDM_HOOK (CreateImage, create_image),
  TDM_HOOK (DestroyBuffer, destroy_buffer),
  TDM_HOOK (DestroyImage, destroy_image),
  TDM_HOOK (BindBufferMemory, bind_buffer),
  TDM_HOOK (BindImageMemory, bind_image),
  TDM_HOOK (BindBufferMemory2, bind_buffers),
  TDM_HOOK (BindImageMemory2, bind_images),
  { NULL },
};
