/* SPDX-License-Identifier: MIT */

/* A swapchain's images are made below every layer, so their size is estimated from their dimensions. */

#include "tdm-objects.h"

static VkResult
create_swapchain (VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                  const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateSwapchainKHR (handle, info, allocator, swapchain);
  VkImageCreateInfo image = {
    .imageType = VK_IMAGE_TYPE_2D,
    .format = info->imageFormat,
    .extent = { info->imageExtent.width, info->imageExtent.height, 1 },
    .mipLevels = 1,
    .arrayLayers = info->imageArrayLayers,
    .usage = info->imageUsage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
  };

  if (result != VK_SUCCESS || tdm_recorder_enter () == NULL)
    return result;

  TdmObject *object = tdm_objects_add (device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, TDM_HANDLE (*swapchain));
  if (object != NULL)
    {
      object->image = tdm_image_info_from (&image);
      object->image.is_presentable = true;
      object->size = (uint64_t) image.extent.width * image.extent.height * image.arrayLayers
                     * tdm_format_get_texel_bytes (image.format);
    }
  tdm_recorder_leave ();
  return result;
}

static void
record_image (TdmObject *swapchain, VkImage handle, TdmTokenWriter *out)
{
  bool is_known = tdm_objects_find (swapchain->device, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (handle)) != NULL;
  TdmObject *image = !is_known && swapchain->size > 0
                         ? tdm_object_add_part (swapchain, VK_OBJECT_TYPE_IMAGE, TDM_HANDLE (handle))
                         : NULL;

  if (image == NULL)
    return;
  image->size = swapchain->size;
  image->is_estimated = true;
  tdm_object_allocate (image, out, TDM_HEAP_INVISIBLE);
  tdm_write_image_info (out, tdm_object_take_id (image), &swapchain->image, image->size, 0);
  tdm_write_bind (out, image->id, image->address, image->size);
  tdm_object_name (image, out, "Swapchain image");
}

static VkResult
get_images (VkDevice handle, VkSwapchainKHR swapchain, uint32_t *count, VkImage *images)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->GetSwapchainImagesKHR (handle, swapchain, count, images);
  TdmTokenWriter *out = result >= VK_SUCCESS && images != NULL ? tdm_recorder_enter () : NULL;

  if (out == NULL)
    return result;

  TdmObject *object = tdm_objects_find (device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, TDM_HANDLE (swapchain));
  for (uint32_t i = 0; object != NULL && i < *count; i++)
    record_image (object, images[i], out);
  tdm_recorder_leave ();
  return result;
}

static void
destroy_swapchain (VkDevice handle, VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_destroy (device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, TDM_HANDLE (swapchain));
  device->DestroySwapchainKHR (handle, swapchain, allocator);
}

const TdmHook tdm_swapchain_hooks[] = {
  TDM_HOOK (CreateSwapchainKHR, create_swapchain),
  TDM_HOOK (GetSwapchainImagesKHR, get_images),
  TDM_HOOK (DestroySwapchainKHR, destroy_swapchain),
  { NULL },
};
