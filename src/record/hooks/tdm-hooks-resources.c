/* SPDX-License-Identifier: MIT */

/* Buffers and images, and binding them. A call that binds several is logged once for each. */

#include "hooks/tdm-hooks.h"

#include <string.h>

static VkResult
create_buffer (VkDevice handle, const VkBufferCreateInfo *given, const VkAllocationCallbacks *allocator,
               VkBuffer *buffer)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateBuffer (handle, given, allocator, buffer);
  VkBufferCreateInfo info = *given;
  VkMemoryRequirements needs = { 0 };

  info.usage = tdm_get_flags (given->pNext, TDM_BUFFER_USAGE_2, given->usage);
  if (result == VK_SUCCESS)
    device->GetBufferMemoryRequirements (handle, *buffer, &needs);

  TdmTokenWriter *out = tdm_call_begin_traced ("vkCreateBuffer");

  if (out == NULL)
    return result;

  TdmObject *object =
      result == VK_SUCCESS ? tdm_objects_add (device, VK_OBJECT_TYPE_BUFFER, TDM_HANDLE (*buffer)) : NULL;

  if (object != NULL)
    {
      object->size = needs.size;
      object->buffer = tdm_buffer_info_from (&info);
      object->is_sparse = (info.flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT) != 0;
      tdm_write_buffer_info (out, tdm_object_take_id (object), &object->buffer);
    }
  tdm_log_object ("buffer", object);
  tdm_log_bytes ("size", info.size);
  tdm_log_words ("usage", TDM_VK_BUFFER_USAGE, info.usage);
  tdm_log_flags ("flags", TDM_VK_BUFFER_CREATE, info.flags);
  tdm_log_words ("sharingMode", TDM_VK_SHARING_MODE, info.sharingMode);
  tdm_log_number ("memoryTypeBits", needs.memoryTypeBits);
  tdm_log_device (device);
  return tdm_call_end (result);
}

static void
log_image_info (const VkImageCreateInfo *info)
{
  tdm_log_words ("imageType", TDM_VK_IMAGE_TYPE, info->imageType);
  tdm_log_words ("format", TDM_VK_FORMAT, info->format);
  tdm_log_number ("width", info->extent.width);
  tdm_log_number ("height", info->extent.height);
  tdm_log_number ("depth", info->extent.depth);
  tdm_log_words ("usage", TDM_VK_IMAGE_USAGE, info->usage);
  tdm_log_flags ("flags", TDM_VK_IMAGE_CREATE, info->flags);
  tdm_log_number ("mipLevels", info->mipLevels);
  tdm_log_number ("arrayLayers", info->arrayLayers);
  tdm_log_number ("samples", info->samples);
  tdm_log_words ("tiling", TDM_VK_IMAGE_TILING, info->tiling);
  tdm_log_words ("sharingMode", TDM_VK_SHARING_MODE, info->sharingMode);
}

static VkResult
create_image (VkDevice handle, const VkImageCreateInfo *given, const VkAllocationCallbacks *allocator,
              VkImage *image)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateImage (handle, given, allocator, image);
  VkImageCreateInfo info = *given;

  info.usage = tdm_get_flags (given->pNext, TDM_IMAGE_USAGE_2, given->usage);
  info.flags = tdm_get_flags (given->pNext, TDM_IMAGE_FLAGS_2, given->flags);

  TdmImageInfo described = tdm_image_info_from (&info);
  VkMemoryRequirements needs = { 0 };

  /* A disjoint image has a size only for each plane, which its binds name. */
  if (result == VK_SUCCESS && !described.is_disjoint)
    device->GetImageMemoryRequirements (handle, *image, &needs);

  TdmTokenWriter *out = tdm_call_begin_traced ("vkCreateImage");

  if (out == NULL)
    return result;

  TdmObject *object =
      result == VK_SUCCESS ? tdm_objects_add (device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (*image)) : NULL;

  if (object != NULL)
    {
      object->size = needs.size;
      object->alignment = needs.alignment;
      object->image = described;
      object->is_sparse = (info.flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT) != 0;
      tdm_write_image_info (out, tdm_object_take_id (object), &described, needs.size, needs.alignment);
    }
  tdm_log_object ("image", object);
  log_image_info (&info);
  tdm_log_number ("memoryTypeBits", needs.memoryTypeBits);
  tdm_log_device (device);
  return tdm_call_end (result);
}

static void
destroy_buffer (VkDevice handle, VkBuffer buffer, const VkAllocationCallbacks *allocator)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_destroy ("vkDestroyBuffer", "buffer", device, VK_OBJECT_TYPE_BUFFER, TDM_HANDLE (buffer));
  device->DestroyBuffer (handle, buffer, allocator);
}

static void
destroy_image (VkDevice handle, VkImage image, const VkAllocationCallbacks *allocator)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_destroy ("vkDestroyImage", "image", device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (image));
  device->DestroyImage (handle, image, allocator);
}

typedef struct
{
  VkObjectType type;
  uint64_t handle;
  VkDeviceMemory memory;
  uint64_t offset;
  VkImageAspectFlags plane; /* of a disjoint image, with what it needs */
  VkMemoryRequirements needs;
} Bind;

/* An image in a trace has one address, so each plane after the first is an image of its own. */
static TdmObject *
take_plane (TdmObject *image, TdmTokenWriter *out, const VkMemoryRequirements *needs)
{
  TdmObject *object = image->size != 0 ? tdm_object_add_part (image, VK_OBJECT_TYPE_IMAGE, 0) : image;

  if (object != NULL)
    object->size = needs->size;
  tdm_log_words ("format", TDM_VK_FORMAT, image->image.format);
  if (object != NULL && object != image)
    tdm_write_image_info (out, tdm_object_take_id (object), &image->image, needs->size, needs->alignment);
  return object;
}

/* Alignment can leave a little of the memory beside a buffer that is meant to cover it. */
#define COVER_SLACK (UINT64_C (64) << 10)
#define LEAST_CHUNK (UINT64_C (1) << 20)

/* Some engines bind one buffer over a whole chunk, and place things inside it by offsets that Vulkan never
 * sees. The buffer counts for the bytes that no other resource has, so its name says what those are. */
static void
note_cover (TdmObject *memory, const TdmObject *object, uint64_t offset, TdmTokenWriter *out)
{
  const char *engine = memory->device->facts.engine;
  bool was_told = memory->memory.has_placed && memory->memory.cover != 0;
  bool covers = offset == 0 && object->size + COVER_SLACK >= memory->size;

  if (was_told || memory->memory.is_dedicated || memory->size < LEAST_CHUNK)
    return;
  if (covers && object->type == VK_OBJECT_TYPE_BUFFER)
    memory->memory.cover = object->handle;
  memory->memory.has_placed |= !covers || strcmp (engine, "DXVK") == 0 || strcmp (engine, "vkd3d") == 0;

  TdmObject *cover = memory->memory.has_placed
                         ? tdm_objects_find (memory->device, VK_OBJECT_TYPE_BUFFER, memory->memory.cover)
                         : NULL;

  if (cover != NULL)
    tdm_object_mark_opaque (cover, out);
}

/* Returns @result. */
static VkResult
record_bind (const char *call, const TdmDevice *device, VkResult result, const Bind *bind)
{
  TdmTokenWriter *out = bind->plane != 0 ? tdm_call_begin_traced (call) : tdm_call_begin (call);

  if (out == NULL)
    return result;

  TdmObject *object = tdm_log_handle (bind->type == VK_OBJECT_TYPE_IMAGE ? "image" : "buffer", device,
                                      bind->type, bind->handle);
  TdmObject *memory =
      tdm_log_handle ("memory", device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (bind->memory));

  tdm_log_bytes ("memoryOffset", bind->offset);
  tdm_log_flags ("planeAspect", TDM_VK_IMAGE_ASPECT, bind->plane);
  if (result == VK_SUCCESS && object != NULL && bind->plane != 0)
    object = take_plane (object, out, &bind->needs);
  if (result == VK_SUCCESS && object != NULL && memory != NULL)
    {
      tdm_write_bind (out, object->id, memory->address + bind->offset, object->size);
      note_cover (memory, object, bind->offset, out);
    }
  return tdm_call_end (result);
}

static VkResult
bind_buffer (VkDevice handle, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_bind (
      "vkBindBufferMemory", device, device->BindBufferMemory (handle, buffer, memory, offset),
      &(Bind){
          .type = VK_OBJECT_TYPE_BUFFER, .handle = TDM_HANDLE (buffer), .memory = memory, .offset = offset });
}

static VkResult
bind_image (VkDevice handle, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
  const TdmDevice *device = tdm_device_of (handle);

  return record_bind (
      "vkBindImageMemory", device, device->BindImageMemory (handle, image, memory, offset),
      &(Bind){
          .type = VK_OBJECT_TYPE_IMAGE, .handle = TDM_HANDLE (image), .memory = memory, .offset = offset });
}

/* Some binds of one call can succeed while others fail. */
static VkResult
get_bind_result (const void *chain, VkResult of_call)
{
  const TdmBindStatus *status = tdm_find_in_chain (chain, (VkStructureType) TDM_BIND_STATUS);

  return status != NULL && of_call != VK_SUCCESS ? *status->result : of_call;
}

static VkResult
bind_buffers (VkDevice handle, uint32_t count, const VkBindBufferMemoryInfo *binds)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->BindBufferMemory2 (handle, count, binds);

  for (uint32_t i = 0; i < count; i++)
    record_bind ("vkBindBufferMemory2", device, get_bind_result (binds[i].pNext, result),
                 &(Bind){ .type = VK_OBJECT_TYPE_BUFFER,
                          .handle = TDM_HANDLE (binds[i].buffer),
                          .memory = binds[i].memory,
                          .offset = binds[i].memoryOffset });
  return result;
}

static VkMemoryRequirements
get_plane_needs (const TdmDevice *device, VkImage image, VkImageAspectFlagBits plane)
{
  VkImagePlaneMemoryRequirementsInfo which = {
    .sType = VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO, .pNext = NULL, .planeAspect = plane
  };
  VkMemoryRequirements2 needs = { .sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2 };

  device->GetImageMemoryRequirements2 (
      device->handle,
      &(VkImageMemoryRequirementsInfo2){
          .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, .pNext = &which, .image = image },
      &needs);
  return needs.memoryRequirements;
}

static VkResult
bind_images (VkDevice handle, uint32_t count, const VkBindImageMemoryInfo *binds)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->BindImageMemory2 (handle, count, binds);

  for (uint32_t i = 0; i < count; i++)
    {
      const VkBindImagePlaneMemoryInfo *plane =
          tdm_find_in_chain (binds[i].pNext, VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO);
      Bind bind = { .type = VK_OBJECT_TYPE_IMAGE,
                    .handle = TDM_HANDLE (binds[i].image),
                    .memory = binds[i].memory,
                    .offset = binds[i].memoryOffset };

      if (plane != NULL && device->GetImageMemoryRequirements2 != NULL)
        {
          bind.plane = plane->planeAspect;
          bind.needs = get_plane_needs (device, binds[i].image, plane->planeAspect);
        }
      record_bind ("vkBindImageMemory2", device, get_bind_result (binds[i].pNext, result), &bind);
    }
  return result;
}

/* A session has no resource, so each range of memory that it is given is one, and ends with it. */
static void
record_session_bind (const TdmDevice *device, VkResult result, VkVideoSessionKHR handle,
                     const VkBindVideoSessionMemoryInfoKHR *bind)
{
  TdmTokenWriter *out = tdm_call_begin_traced ("vkBindVideoSessionMemoryKHR");

  if (out == NULL)
    return;

  TdmObject *session =
      tdm_log_handle ("videoSession", device, VK_OBJECT_TYPE_VIDEO_SESSION_KHR, TDM_HANDLE (handle));
  const TdmObject *memory =
      tdm_log_handle ("memory", device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (bind->memory));
  TdmObject *part = result == VK_SUCCESS && session != NULL && memory != NULL
                        ? tdm_object_add_part (session, session->type, 0)
                        : NULL;

  if (part != NULL)
    {
      tdm_write_create (out, tdm_object_take_id (part), TDM_RESOURCE_INTERNAL);
      tdm_write_bind (out, part->id, memory->address + bind->memoryOffset, bind->memorySize);
      tdm_object_name (part, out, "Video session");
    }
  tdm_log_number ("memoryBindIndex", bind->memoryBindIndex);
  tdm_log_bytes ("memoryOffset", bind->memoryOffset);
  tdm_log_bytes ("memorySize", bind->memorySize);
  tdm_call_end (result);
}

static VkResult
bind_session (VkDevice handle, VkVideoSessionKHR session, uint32_t count,
              const VkBindVideoSessionMemoryInfoKHR *binds)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->BindVideoSessionMemoryKHR (handle, session, count, binds);

  for (uint32_t i = 0; i < count; i++)
    record_session_bind (device, result, session, &binds[i]);
  return result;
}

const TdmHook tdm_resource_hooks[] = {
  TDM_HOOK (BindVideoSessionMemoryKHR, bind_session),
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
