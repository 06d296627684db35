/* SPDX-License-Identifier: MIT */

/* Buffers, images and their views. */

#include "uses/tdm-runs.h"

/* Each usage leads to a resource through commands that are followed, or through a call that casts doubt on
 * it. Any other, such as one for video or one that is newer than this list, could lead anywhere. */
#define FOLLOWED_BUFFER_USAGES                                                                               \
  (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT                                       \
   | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT                     \
   | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT                                 \
   | VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT                                    \
   | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT                     \
   | VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT                                                       \
   | VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT   \
   | VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR   \
   | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR)
#define IMAGE_USAGE_HOST_TRANSFER 0x00400000
#define TARGET_USAGES                                                                                        \
  (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT                         \
   | VK_IMAGE_USAGE_STORAGE_BIT)
#define FOLLOWED_IMAGE_USAGES                                                                                \
  (TARGET_USAGES | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT                         \
   | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSIENT_ATTACHMENT_BIT                                    \
   | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_FRAGMENT_SHADING_RATE_ATTACHMENT_BIT_KHR           \
   | VK_IMAGE_USAGE_FRAGMENT_DENSITY_MAP_BIT_EXT | VK_IMAGE_USAGE_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT           \
   | IMAGE_USAGE_HOST_TRANSFER)

static uint64_t
get_wide_flags (const void *chain, TdmFlags2Type type, uint32_t flags)
{
  const TdmFlags2 *wider = tdm_find_in_chain (chain, (VkStructureType) type);

  return wider != NULL ? wider->flags : flags;
}

static VkResult
use_CreateBuffer (VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
                  VkBuffer *buffer)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateBuffer) (device, info, allocator, buffer);
  const VkExternalMemoryBufferCreateInfo *external =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;

  TdmFollowed *self = tdm_followed_new (tracker, TDM_REFERENCE (BUFFER, *buffer), NULL);
  uint64_t usage = get_wide_flags (info->pNext, TDM_BUFFER_USAGE_2, info->usage);

  if ((usage & ~(uint64_t) FOLLOWED_BUFFER_USAGES) || (info->flags & VK_BUFFER_CREATE_SPARSE_BINDING_BIT))
    tdm_followed_doubt (self, tracker, TDM_DOUBT_NOT_FOLLOWED);
  /* A replay knows the address without asking for it. */
  if (info->flags & VK_BUFFER_CREATE_DEVICE_ADDRESS_CAPTURE_REPLAY_BIT)
    tdm_followed_doubt (self, tracker, TDM_DOUBT_ADDRESS);
  if (external != NULL && external->handleTypes != 0)
    tdm_followed_doubt (self, tracker, TDM_DOUBT_EXTERNAL);
  tdm_recorder_leave ();
  return result;
}

static VkImageAspectFlags
get_aspects (VkFormat format)
{
  switch (format)
    {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D32_SFLOAT:
      return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_S8_UINT:
      return VK_IMAGE_ASPECT_STENCIL_BIT;
    case VK_FORMAT_D16_UNORM_S8_UINT:
    case VK_FORMAT_D24_UNORM_S8_UINT:
    case VK_FORMAT_D32_SFLOAT_S8_UINT:
      return VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT;
    default:
      return VK_IMAGE_ASPECT_COLOR_BIT;
    }
}

static VkResult
use_CreateImage (VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
                 VkImage *image)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateImage) (device, info, allocator, image);
  uint64_t usage = get_wide_flags (info->pNext, TDM_IMAGE_USAGE_2, info->usage);
  const VkExternalMemoryImageCreateInfo *external =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;

  TdmFollowed *self = tdm_followed_new (tracker, TDM_REFERENCE (IMAGE, *image), NULL);

  if (self != NULL)
    {
      self->shape = (TdmImageShape){ .aspects = get_aspects (info->format),
                                     .extent = { .width = info->extent.width, .height = info->extent.height },
                                     .n_levels = info->mipLevels,
                                     .n_layers = info->arrayLayers,
                                     .is_volume = info->extent.depth > 1 };
      /* The CPU can read a linear image at any time. */
      self->target.is_possible = (usage & TARGET_USAGES) != 0 && info->tiling == VK_IMAGE_TILING_OPTIMAL;
    }
  if ((usage & ~(uint64_t) FOLLOWED_IMAGE_USAGES) || (info->flags & VK_IMAGE_CREATE_SPARSE_BINDING_BIT))
    tdm_followed_doubt (self, tracker, TDM_DOUBT_NOT_FOLLOWED);
  if (external != NULL && external->handleTypes != 0)
    tdm_followed_doubt (self, tracker, TDM_DOUBT_EXTERNAL);
  tdm_recorder_leave ();
  return result;
}

static void
add_view (TdmTracker *tracker, TdmReference view, TdmReference viewed, bool is_whole)
{
  if (!tdm_tracker_lock (tracker))
    return;

  TdmView *self = tdm_tracker_add (tracker, view, sizeof *self, NULL);

  if (self != NULL)
    {
      self->viewed = viewed;
      self->is_whole = is_whole;
    }
  tdm_recorder_leave ();
}

static VkResult
use_CreateBufferView (VkDevice device, const VkBufferViewCreateInfo *info,
                      const VkAllocationCallbacks *allocator, VkBufferView *view)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateBufferView) (device, info, allocator, view);

  if (result == VK_SUCCESS)
    add_view (tracker, TDM_REFERENCE (BUFFER_VIEW, *view), TDM_REFERENCE (BUFFER, info->buffer), false);
  return result;
}

static VkResult
use_CreateImageView (VkDevice device, const VkImageViewCreateInfo *info,
                     const VkAllocationCallbacks *allocator, VkImageView *view)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateImageView) (device, info, allocator, view);
  const TdmFollowed *image = tdm_tracker_find (tracker, TDM_REFERENCE (IMAGE, info->image));

  if (result == VK_SUCCESS)
    add_view (tracker, TDM_REFERENCE (IMAGE_VIEW, *view), TDM_REFERENCE (IMAGE, info->image),
              image != NULL && !image->shape.is_volume
                  && tdm_image_shape_is_within (&image->shape, &info->subresourceRange));
  return result;
}

static VkResult
use_GetSwapchainImagesKHR (VkDevice device, VkSwapchainKHR swapchain, uint32_t *count, VkImage *images)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, GetSwapchainImagesKHR) (device, swapchain, count, images);

  if (result < VK_SUCCESS || images == NULL || !tdm_tracker_lock (tracker))
    return result;

  TdmTracked *owner = tdm_tracker_get_owner (tracker, TDM_REFERENCE (SWAPCHAIN, swapchain));

  for (uint32_t i = 0; i < *count; i++)
    {
      TdmReference image = TDM_REFERENCE (IMAGE, images[i]);
      TdmFollowed *added =
          tdm_tracker_find (tracker, image) == NULL ? tdm_followed_new (tracker, image, owner) : NULL;

      if (added == NULL)
        continue;
      added->swapchain_index = i;
      tdm_tracker_write (tracker, TDM_USE_IS_LENT, added->object, 0);
    }
  tdm_recorder_leave ();
  return result;
}

/* clang-format off */
TDM_DEFINE_DESTROY_HOOK (DestroyBuffer, BUFFER)
TDM_DEFINE_DESTROY_HOOK (DestroyImage, IMAGE)
TDM_DEFINE_DESTROY_HOOK (DestroyBufferView, BUFFER_VIEW)
TDM_DEFINE_DESTROY_HOOK (DestroyImageView, IMAGE_VIEW)
TDM_DEFINE_DESTROY_HOOK (DestroySwapchainKHR, SWAPCHAIN)

const TdmHook tdm_use_resource_hooks[] = { TDM_USE_RESOURCE_CALLS (TDM_LIST_USE_HOOK) { NULL } };
/* clang-format on */
