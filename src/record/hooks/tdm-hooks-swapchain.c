/* SPDX-License-Identifier: MIT */

/* A swapchain's images are made below every layer, so their size is estimated from their dimensions. */

#include "hooks/tdm-hooks.h"

static VkResult
create_swapchain (VkDevice handle, const VkSwapchainCreateInfoKHR *info,
                  const VkAllocationCallbacks *allocator, VkSwapchainKHR *swapchain)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateSwapchainKHR (handle, info, allocator, swapchain);
  VkImageCreateInfo image = {
    .imageType = VK_IMAGE_TYPE_2D,
    .format = info->imageFormat,
    .extent = { .width = info->imageExtent.width, .height = info->imageExtent.height, .depth = 1 },
    .mipLevels = 1,
    .arrayLayers = info->imageArrayLayers,
    .usage = info->imageUsage | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
  };

  TdmTokenWriter *out = tdm_call_begin_traced ("vkCreateSwapchainKHR");

  if (out == NULL)
    return result;

  TdmObject *object = result == VK_SUCCESS
                          ? tdm_objects_add (device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, TDM_HANDLE (*swapchain))
                          : NULL;
  if (object != NULL)
    {
      tdm_object_begin (object, out);
      object->image = tdm_image_info_from (&image);
      object->image.is_presentable = true;
      object->size = (uint64_t) image.extent.width * image.extent.height * image.arrayLayers
                     * tdm_format_get_texel_bytes (image.format);
    }
  tdm_log_object ("swapchain", object);
  tdm_log_words ("imageFormat", TDM_VK_FORMAT, info->imageFormat);
  tdm_log_number ("width", info->imageExtent.width);
  tdm_log_number ("height", info->imageExtent.height);
  tdm_log_number ("minImageCount", info->minImageCount);
  tdm_log_words ("imageUsage", TDM_VK_IMAGE_USAGE, info->imageUsage);
  tdm_log_words ("presentMode", TDM_VK_PRESENT_MODE, info->presentMode);
  tdm_log_device (device);
  return tdm_call_end (result);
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
  image->name = tdm_journal_define_text (tdm_recorder_get_journal (), "Swapchain image");
  tdm_log_object ("image", image);
}

static VkResult
get_images (VkDevice handle, VkSwapchainKHR swapchain, uint32_t *count, VkImage *images)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->GetSwapchainImagesKHR (handle, swapchain, count, images);
  TdmTokenWriter *out =
      result >= VK_SUCCESS && images != NULL ? tdm_call_begin_traced ("vkGetSwapchainImagesKHR") : NULL;

  if (out == NULL)
    return result;

  TdmObject *object =
      tdm_log_handle ("swapchain", device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, TDM_HANDLE (swapchain));
  for (uint32_t i = 0; object != NULL && i < *count; i++)
    record_image (object, images[i], out);
  if (object != NULL)
    tdm_log_words ("format", TDM_VK_FORMAT, object->image.format);
  return tdm_call_end (result);
}

static void
destroy_swapchain (VkDevice handle, VkSwapchainKHR swapchain, const VkAllocationCallbacks *allocator)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_destroy ("vkDestroySwapchainKHR", "swapchain", device, VK_OBJECT_TYPE_SWAPCHAIN_KHR,
                      TDM_HANDLE (swapchain));
  device->DestroySwapchainKHR (handle, swapchain, allocator);
}

const TdmHook tdm_swapchain_hooks[] = {
  TDM_HOOK (CreateSwapchainKHR, create_swapchain),
  TDM_HOOK (GetSwapchainImagesKHR, get_images),
  TDM_HOOK (DestroySwapchainKHR, destroy_swapchain),
  { NULL },
};
