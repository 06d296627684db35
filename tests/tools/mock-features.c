/* SPDX-License-Identifier: MIT */

/* A Vulkan layer that lies under the recorder and pretends to have what Debian 12's lavapipe lacks: sparse
 * buffers, disjoint images, VK_KHR_map_memory2 and budgets. It serves one instance and one device, and the
 * GPU never uses what it fakes. */

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#define MIB ((VkDeviceSize) 1 << 20)

/* VkMemoryMapInfoKHR, which is newer than our oldest headers. */
typedef struct
{
  VkStructureType type;
  const void *next;
  VkFlags flags;
  VkDeviceMemory memory;
  VkDeviceSize offset;
  VkDeviceSize size;
} MapInfo;

static VkInstance instance;
static PFN_vkGetInstanceProcAddr next_of_instance;
static PFN_vkGetDeviceProcAddr next_of_device;
static PFN_vkEnumerateDeviceExtensionProperties next_list_extensions;
static PFN_vkGetPhysicalDeviceMemoryProperties next_get_memory;
static PFN_vkGetPhysicalDeviceProperties next_get_properties;
static PFN_vkCmdEndRendering next_end_rendering;

#define BELOW_INSTANCE(name) ((PFN_vk##name) next_of_instance (instance, "vk" #name))
#define BELOW(device, name) ((PFN_vk##name) next_of_device ((device), "vk" #name))

static void *
find_link (const void *chain, VkStructureType type)
{
  const VkLayerInstanceCreateInfo *link = chain;

  while (link->sType != type || link->function != VK_LAYER_LINK_INFO)
    link = link->pNext;
  return (void *) link;
}

static VkResult
create_instance (const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *handle)
{
  VkLayerInstanceCreateInfo *link = find_link (info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);

  next_of_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;

  VkResult result = BELOW_INSTANCE (CreateInstance) (info, allocator, handle);

  instance = *handle;
  next_list_extensions = BELOW_INSTANCE (EnumerateDeviceExtensionProperties);
  next_get_memory = BELOW_INSTANCE (GetPhysicalDeviceMemoryProperties);
  next_get_properties = BELOW_INSTANCE (GetPhysicalDeviceProperties);
  return result;
}

static VkResult
create_device (VkPhysicalDevice gpu, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
               VkDevice *handle)
{
  VkLayerDeviceCreateInfo *link = find_link (info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  PFN_vkCreateDevice create =
      (PFN_vkCreateDevice) link->u.pLayerInfo->pfnNextGetInstanceProcAddr (instance, "vkCreateDevice");
  VkDeviceCreateInfo plain = *info;

  next_of_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  plain.pEnabledFeatures = NULL;
  plain.enabledExtensionCount = 0;

  VkResult result = create (gpu, &plain, allocator, handle);

  next_end_rendering = BELOW (*handle, CmdEndRendering);
  return result;
}

static VkResult
list_extensions (VkPhysicalDevice gpu, const char *layer, uint32_t *count, VkExtensionProperties *extensions)
{
  VkResult result = next_list_extensions (gpu, layer, count, extensions);

  /* In place of one that no scene uses. */
  if (extensions != NULL && *count > 0)
    extensions[*count - 1] =
        (VkExtensionProperties){ .extensionName = VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, .specVersion = 1 };
  return result;
}

static void
get_memory (VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2 *properties)
{
  VkPhysicalDeviceMemoryBudgetPropertiesEXT *budgets = properties->pNext;

  next_get_memory (gpu, &properties->memoryProperties);
  if (budgets != NULL)
    budgets->heapBudget[0] = properties->memoryProperties.memoryHeaps[0].size / 2;
}

/* With MOCK_GPU set, the GPU is an integrated one of that name. */
static void
get_properties (VkPhysicalDevice gpu, VkPhysicalDeviceProperties *properties)
{
  const char *name = getenv ("MOCK_GPU");

  next_get_properties (gpu, properties);
  if (name == NULL)
    return;
  snprintf (properties->deviceName, sizeof properties->deviceName, "%s", name);
  properties->deviceID = (uint8_t) name[0];
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
}

static void
end_rendering (VkCommandBuffer commands, const void *info)
{
  next_end_rendering (commands);
}

static void
execute_generated (VkCommandBuffer commands, VkBool32 is_preprocessed, const void *info)
{
}

static VkResult
export_memory (VkDevice device, const VkMemoryGetFdInfoKHR *info, int *fd)
{
  *fd = -1;
  return VK_SUCCESS;
}

static void
get_format (VkPhysicalDevice gpu, VkFormat format, VkFormatProperties *properties)
{
  *properties = (VkFormatProperties){ .optimalTilingFeatures = VK_FORMAT_FEATURE_DISJOINT_BIT };
}

static VkResult
create_buffer (VkDevice device, const VkBufferCreateInfo *info, const VkAllocationCallbacks *allocator,
               VkBuffer *buffer)
{
  VkBufferCreateInfo plain = *info;

  plain.flags = 0;
  plain.pNext = NULL;
  plain.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  return BELOW (device, CreateBuffer) (device, &plain, allocator, buffer);
}

static VkResult
create_image (VkDevice device, const VkImageCreateInfo *info, const VkAllocationCallbacks *allocator,
              VkImage *image)
{
  VkImageCreateInfo plain = *info;

  plain.flags = 0;
  if (plain.format != VK_FORMAT_R8G8B8A8_UNORM)
    plain.format = VK_FORMAT_R8_UNORM;
  return BELOW (device, CreateImage) (device, &plain, allocator, image);
}

static void
get_image_needs (VkDevice device, const VkImageMemoryRequirementsInfo2 *info, VkMemoryRequirements2 *needs)
{
  const VkImagePlaneMemoryRequirementsInfo *plane = info->pNext;

  needs->memoryRequirements =
      (VkMemoryRequirements){ .size = plane->planeAspect == VK_IMAGE_ASPECT_PLANE_0_BIT ? MIB : MIB / 2,
                              .alignment = 256,
                              .memoryTypeBits = 1 };
}

static VkResult
bind_images (VkDevice device, uint32_t count, const VkBindImageMemoryInfo *binds)
{
  return VK_SUCCESS;
}

static VkResult
bind_sparse (VkQueue queue, uint32_t count, const VkBindSparseInfo *binds, VkFence fence)
{
  return VK_SUCCESS;
}

static VkResult
map_memory (VkDevice device, const MapInfo *info, void **data)
{
  return BELOW (device, MapMemory) (device, info->memory, info->offset, info->size, 0, data);
}

static VkResult
unmap_memory (VkDevice device, const MapInfo *info)
{
  BELOW (device, UnmapMemory) (device, info->memory);
  return VK_SUCCESS;
}

/* A command that no recorder knows. */
static void
mix (VkCommandBuffer commands, VkBuffer buffer, float a, uint64_t b, uint32_t c, uint64_t d, uint32_t e,
     uint64_t f, float g, uint64_t h, uint32_t i)
{
  printf ("%g %" PRIu64 " %u %" PRIu64 " %u %" PRIu64 " %g %" PRIu64 " %u\n", (double) a, b, c, d, e, f,
          (double) g, h, i);
}

static VkResult
do_nothing (void)
{
  return VK_SUCCESS;
}

/* With MOCK_DOES_NO_WORK set, no command, descriptor or submit reaches the driver. */
static bool
is_left_undone (const char *name)
{
  static const char *const starts[] = { "vkCmd", "vkUpdateDescriptor", "vkQueueSubmit", "vkQueueWaitIdle" };

  for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
    if (strncmp (name, starts[i], strlen (starts[i])) == 0)
      return getenv ("MOCK_DOES_NO_WORK") != NULL;
  return false;
}

PFN_vkVoidFunction mock_get_instance_proc_addr (VkInstance handle, const char *name);
PFN_vkVoidFunction mock_get_device_proc_addr (VkDevice device, const char *name);

static PFN_vkVoidFunction
find_hook (const char *name)
{
  static const struct
  {
    const char *name;
    PFN_vkVoidFunction function;
  } hooks[] = {
    { "vkGetInstanceProcAddr", (PFN_vkVoidFunction) mock_get_instance_proc_addr },
    { "vkGetDeviceProcAddr", (PFN_vkVoidFunction) mock_get_device_proc_addr },
    { "vkCreateInstance", (PFN_vkVoidFunction) create_instance },
    { "vkCreateDevice", (PFN_vkVoidFunction) create_device },
    { "vkEnumerateDeviceExtensionProperties", (PFN_vkVoidFunction) list_extensions },
    { "vkGetPhysicalDeviceMemoryProperties2", (PFN_vkVoidFunction) get_memory },
    { "vkGetPhysicalDeviceFormatProperties", (PFN_vkVoidFunction) get_format },
    { "vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction) get_properties },
    { "vkCmdEndRendering2KHR", (PFN_vkVoidFunction) end_rendering },
    { "vkCmdExecuteGeneratedCommandsEXT", (PFN_vkVoidFunction) execute_generated },
    { "vkCmdMixMOCK", (PFN_vkVoidFunction) mix },
    { "vkGetMemoryFdKHR", (PFN_vkVoidFunction) export_memory },
    { "vkCreateBuffer", (PFN_vkVoidFunction) create_buffer },
    { "vkCreateImage", (PFN_vkVoidFunction) create_image },
    { "vkGetImageMemoryRequirements2", (PFN_vkVoidFunction) get_image_needs },
    { "vkBindImageMemory2", (PFN_vkVoidFunction) bind_images },
    { "vkQueueBindSparse", (PFN_vkVoidFunction) bind_sparse },
    { "vkMapMemory2KHR", (PFN_vkVoidFunction) map_memory },
    { "vkUnmapMemory2KHR", (PFN_vkVoidFunction) unmap_memory },
  };

  for (size_t i = 0; i < sizeof hooks / sizeof *hooks; i++)
    if (strcmp (hooks[i].name, name) == 0)
      return hooks[i].function;
  return is_left_undone (name) ? (PFN_vkVoidFunction) do_nothing : NULL;
}

PFN_vkVoidFunction
mock_get_instance_proc_addr (VkInstance handle, const char *name)
{
  return find_hook (name) != NULL || next_of_instance == NULL ? find_hook (name)
                                                              : next_of_instance (handle, name);
}

PFN_vkVoidFunction
mock_get_device_proc_addr (VkDevice device, const char *name)
{
  return find_hook (name) != NULL ? find_hook (name) : next_of_device (device, name);
}
