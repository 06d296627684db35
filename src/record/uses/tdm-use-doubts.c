/* SPDX-License-Identifier: MIT */

/* The calls after which a resource can be reached in a way that the layer cannot follow. */

#include "uses/tdm-descriptors.h"

/* The start of VkCopyImageToMemoryInfo and of VkCopyImageToImageInfo, which are newer than our headers. */
typedef struct
{
  VkStructureType sType;
  const void *pNext;
  VkFlags flags;
  VkImage srcImage;
} HostCopyInfo;

/* Returns the device's tracker. */
static TdmTracker *
doubt (VkDevice device, TdmReference reference, TdmDoubt reason)
{
  TdmTracker *tracker = tdm_tracker_of (device);

  if (!tdm_tracker_lock (tracker))
    return tracker;
  tdm_followed_doubt (tdm_tracker_resolve (tracker, reference), tracker, reason);
  tdm_recorder_leave ();
  return tracker;
}

/* After the recorder has seen the bind, and knows whether the memory is an opaque chunk. */
static void
note_bind (TdmTracker *tracker, TdmReference bound, VkDeviceMemory handle)
{
  if (!tdm_tracker_lock (tracker))
    return;

  const TdmObject *memory =
      tdm_objects_find (tracker->device, VK_OBJECT_TYPE_DEVICE_MEMORY, TDM_HANDLE (handle));

  if (memory == NULL || memory->memory.is_external)
    tdm_followed_doubt (tdm_tracker_find (tracker, bound), tracker, TDM_DOUBT_EXTERNAL);
  if (memory != NULL && memory->memory.has_placed)
    tdm_followed_doubt (tdm_tracker_find (tracker, TDM_REFERENCE (BUFFER, memory->memory.cover)), tracker,
                        TDM_DOUBT_OPAQUE_CHUNK);
  tdm_recorder_leave ();
}

static VkResult
use_BindBufferMemory (VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, BindBufferMemory) (device, buffer, memory, offset);

  note_bind (tracker, TDM_REFERENCE (BUFFER, buffer), memory);
  return result;
}

static VkResult
use_BindImageMemory (VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, BindImageMemory) (device, image, memory, offset);

  note_bind (tracker, TDM_REFERENCE (IMAGE, image), memory);
  return result;
}

static VkResult
use_BindBufferMemory2 (VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *binds)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, BindBufferMemory2) (device, count, binds);

  for (uint32_t i = 0; i < count; i++)
    note_bind (tracker, TDM_REFERENCE (BUFFER, binds[i].buffer), binds[i].memory);
  return result;
}

static VkResult
use_BindImageMemory2 (VkDevice device, uint32_t count, const VkBindImageMemoryInfo *binds)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, BindImageMemory2) (device, count, binds);

  for (uint32_t i = 0; i < count; i++)
    note_bind (tracker, TDM_REFERENCE (IMAGE, binds[i].image), binds[i].memory);
  return result;
}

static VkDeviceAddress
use_GetBufferDeviceAddress (VkDevice device, const VkBufferDeviceAddressInfo *info)
{
  TdmTracker *tracker = doubt (device, TDM_REFERENCE (BUFFER, info->buffer), TDM_DOUBT_ADDRESS);

  return TDM_NEXT (tracker, GetBufferDeviceAddress) (device, info);
}

/* Structures point to each other by address. So do their builds to what they read. */
static VkResult
use_CreateAccelerationStructureKHR (VkDevice device, const VkAccelerationStructureCreateInfoKHR *info,
                                    const VkAllocationCallbacks *allocator,
                                    VkAccelerationStructureKHR *structure)
{
  TdmTracker *tracker = doubt (device, TDM_REFERENCE (BUFFER, info->buffer), TDM_DOUBT_ADDRESS);

  return TDM_NEXT (tracker, CreateAccelerationStructureKHR) (device, info, allocator, structure);
}

/* Buffers get into such descriptors by their address. */
static void
use_GetDescriptorEXT (VkDevice device, const VkDescriptorGetInfoEXT *info, size_t size, void *descriptor)
{
  if (tdm_descriptor_type_get_kind (info->type) == TDM_TRACKED_IMAGE_VIEW && info->data.pSampledImage != NULL)
    doubt (device, TDM_REFERENCE (IMAGE_VIEW, info->data.pSampledImage->imageView), TDM_DOUBT_RAW_DESCRIPTOR);
  TDM_NEXT (tdm_tracker_of (device), GetDescriptorEXT) (device, info, size, descriptor);
}

static uint32_t
use_GetImageViewHandleNVX (VkDevice device, const VkImageViewHandleInfoNVX *info)
{
  TdmTracker *tracker = doubt (device, TDM_REFERENCE (IMAGE_VIEW, info->imageView), TDM_DOUBT_RAW_DESCRIPTOR);

  return TDM_NEXT (tracker, GetImageViewHandleNVX) (device, info);
}

static uint64_t
use_GetImageViewHandle64NVX (VkDevice device, const VkImageViewHandleInfoNVX *info)
{
  TdmTracker *tracker = doubt (device, TDM_REFERENCE (IMAGE_VIEW, info->imageView), TDM_DOUBT_RAW_DESCRIPTOR);

  return TDM_NEXT (tracker, GetImageViewHandle64NVX) (device, info);
}

static VkResult
use_GetImageViewAddressNVX (VkDevice device, VkImageView view, VkImageViewAddressPropertiesNVX *properties)
{
  TdmTracker *tracker = doubt (device, TDM_REFERENCE (IMAGE_VIEW, view), TDM_DOUBT_ADDRESS);

  return TDM_NEXT (tracker, GetImageViewAddressNVX) (device, view, properties);
}

/* From now on the program can copy descriptors between sets as plain bytes. */
static void
use_GetDescriptorSetHostMappingVALVE (VkDevice device, VkDescriptorSet set, void **data)
{
  TdmTracker *tracker = tdm_tracker_of (device);

  tracker->is_blind = true;
  TDM_NEXT (tracker, GetDescriptorSetHostMappingVALVE) (device, set, data);
}

static VkResult
use_CopyImageToMemory (VkDevice device, const HostCopyInfo *info)
{
  TdmTracker *tracker = doubt (device, TDM_REFERENCE (IMAGE, info->srcImage), TDM_DOUBT_HOST_COPY);

  return TDM_NEXT (tracker, CopyImageToMemory) (device, info);
}

static VkResult
use_CopyImageToImage (VkDevice device, const HostCopyInfo *info)
{
  TdmTracker *tracker = doubt (device, TDM_REFERENCE (IMAGE, info->srcImage), TDM_DOUBT_HOST_COPY);

  return TDM_NEXT (tracker, CopyImageToImage) (device, info);
}

/* clang-format off */
const TdmHook tdm_use_doubt_hooks[] = { TDM_USE_DOUBT_CALLS (TDM_LIST_USE_HOOK) { NULL } };
/* clang-format on */
