/* SPDX-License-Identifier: MIT */

#include "scene.h"

#include <string.h>
#include <time.h>

const void *device_features;
const char *engine_name;
VkInstance instance;
VkPhysicalDevice gpu;
VkDevice device;
VkQueue queue;

void
check (VkResult result)
{
  if (result == VK_ERROR_FEATURE_NOT_PRESENT || result == VK_ERROR_EXTENSION_NOT_PRESENT)
    _exit (UNSUPPORTED);
  if (result >= VK_SUCCESS)
    return;
  fprintf (stderr, "A Vulkan call returned %d\n", result);
  _exit (1);
}

double
now_ns (void)
{
  struct timespec time;

  clock_gettime (CLOCK_MONOTONIC, &time);
  return (double) time.tv_sec * 1e9 + (double) time.tv_nsec;
}

void
open_device (const char *extension, bool sparse)
{
  VkApplicationInfo application = { .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                    .pEngineName = engine_name,
                                    .apiVersion = VK_API_VERSION_1_3 };
  VkDeviceQueueCreateInfo queues = { .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = (float[]){ 1 } };
  VkPhysicalDeviceFeatures features = { .sparseBinding = sparse, .sparseResidencyBuffer = sparse };
  const char *debug_utils = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;

  if (instance == VK_NULL_HANDLE)
    check (vkCreateInstance (&(VkInstanceCreateInfo){ .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                                      .pApplicationInfo = &application,
                                                      .enabledExtensionCount = 1,
                                                      .ppEnabledExtensionNames = &debug_utils },
                             NULL, &instance));
  check (vkEnumeratePhysicalDevices (instance, &(uint32_t){ 1 }, &gpu));
  check (vkCreateDevice (gpu,
                         &(VkDeviceCreateInfo){ .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                                .pNext = device_features,
                                                .queueCreateInfoCount = 1,
                                                .pQueueCreateInfos = &queues,
                                                .enabledExtensionCount = extension != NULL,
                                                .ppEnabledExtensionNames = &extension,
                                                .pEnabledFeatures = &features },
                         NULL, &device));
  vkGetDeviceQueue (device, 0, 0, &queue);
}

void
name_object (VkObjectType type, uint64_t handle, const char *name)
{
  check (CALL (vkSetDebugUtilsObjectNameEXT) (
      device, &(VkDebugUtilsObjectNameInfoEXT){ .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                .pNext = NULL,
                                                .objectType = type,
                                                .objectHandle = handle,
                                                .pObjectName = name }));
}

VkDeviceMemory
allocate (VkDeviceSize size)
{
  VkDeviceMemory memory;

  check (vkAllocateMemory (device,
                           &(VkMemoryAllocateInfo){ .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                                    .pNext = NULL,
                                                    .allocationSize = size },
                           NULL, &memory));
  return memory;
}

VkBuffer
create_buffer (const char *name, VkDeviceSize size, VkBufferUsageFlags usage, const void *chain)
{
  VkBuffer buffer;

  check (vkCreateBuffer (device,
                         &(VkBufferCreateInfo){ .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                                .pNext = chain,
                                                .flags = 0,
                                                .size = size,
                                                .usage = usage },
                         NULL, &buffer));
  if (name != NULL)
    name_object (VK_OBJECT_TYPE_BUFFER, (uint64_t) buffer, name);
  return buffer;
}

VkImage
create_tiled_image (const char *name, uint32_t side, VkFormat format, VkImageUsageFlags usage,
                    VkImageTiling tiling)
{
  VkImageCreateInfo info = { .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .imageType = VK_IMAGE_TYPE_2D,
                             .format = format,
                             .extent = { .width = side, .height = side, .depth = 1 },
                             .mipLevels = 1,
                             .arrayLayers = 1,
                             .samples = VK_SAMPLE_COUNT_1_BIT,
                             .tiling = tiling,
                             .usage = usage };
  VkImage image;

  check (vkCreateImage (device, &info, NULL, &image));
  name_object (VK_OBJECT_TYPE_IMAGE, (uint64_t) image, name);
  return image;
}

VkImage
create_image (const char *name, uint32_t side, VkFormat format, VkImageUsageFlags usage)
{
  return create_tiled_image (name, side, format, usage, VK_IMAGE_TILING_OPTIMAL);
}

VkCommandPool
create_command_pool (void)
{
  VkCommandPool pool;

  check (vkCreateCommandPool (
      device, &(VkCommandPoolCreateInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO }, NULL,
      &pool));
  return pool;
}

VkCommandBuffer
begin_commands (VkCommandPool pool)
{
  VkCommandBuffer commands;

  check (vkAllocateCommandBuffers (
      device,
      &(VkCommandBufferAllocateInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                      .commandPool = pool,
                                      .commandBufferCount = 1 },
      &commands));
  check (vkBeginCommandBuffer (
      commands, &(VkCommandBufferBeginInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO }));
  return commands;
}

void
submit (VkCommandBuffer commands)
{
  check (vkEndCommandBuffer (commands));
  check (vkQueueSubmit (queue, 1,
                        &(VkSubmitInfo){ .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                         .commandBufferCount = 1,
                                         .pCommandBuffers = &commands },
                        VK_NULL_HANDLE));
  check (vkQueueWaitIdle (queue));
}

int
main (int argc, char **argv)
{
  const Scene *const lists[] = { driver_scenes, feature_scenes, engine_scenes, object_scenes,  shared_scenes,
                                 target_scenes, timed_scenes,   use_scenes,    use_cost_scenes };

  for (size_t i = 0; argc == 2 && i < sizeof lists / sizeof (const Scene *); i++)
    for (const Scene *scene = lists[i]; scene->name != NULL; scene++)
      if (strcmp (scene->name, argv[1]) == 0)
        {
          scene->play ();
          return 0;
        }
  return 2;
}
