/* SPDX-License-Identifier: MIT */


/* Uses what only newer drivers have, for the recorder's tests: `vulkan-features SCENE`. It exits with 77 if
 * the driver lacks it.
 *
 *   sparse    binds 1 MiB and 2 MiB of a sparse buffer of 64 MiB, and then unbinds the first
 *   disjoint  binds the two planes of a 1024 by 1024 video image to an allocation each, and prints their
 * sizes map2      maps and unmaps through VK_KHR_map_memory2 budget    holds an allocation for long enough to
 * be sampled, with VK_EXT_memory_budget at hand */

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define MIB ((VkDeviceSize) 1 << 20)
#define UNSUPPORTED 77

/* VkMemoryMapInfoKHR and VkMemoryUnmapInfoKHR, which are newer than our oldest headers. */
#define TYPE_MAP_INFO 1000271000
#define TYPE_UNMAP_INFO 1000271001
typedef struct
{
  uint32_t type;
  const void *next;
  VkFlags flags;
  VkDeviceMemory memory;
  VkDeviceSize offset;
  VkDeviceSize size;
} MapInfo;

static VkInstance instance;
static VkPhysicalDevice gpu;
static VkDevice device;

static void
check (VkResult result)
{
  if (result == VK_ERROR_FEATURE_NOT_PRESENT || result == VK_ERROR_EXTENSION_NOT_PRESENT)
    _exit (UNSUPPORTED);
  if (result >= VK_SUCCESS)
    return;
  fprintf (stderr, "A Vulkan call returned %d\n", result);
  _exit (1);
}

static void
open_device (const char *extension, bool sparse)
{
  VkApplicationInfo application = { VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1 };
  VkDeviceQueueCreateInfo queues = { VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = (float[]){ 1 } };
  VkPhysicalDeviceFeatures features = { .sparseBinding = sparse, .sparseResidencyBuffer = sparse };

  check (vkCreateInstance (
      &(VkInstanceCreateInfo){ VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application },
      NULL, &instance));
  check (vkEnumeratePhysicalDevices (instance, &(uint32_t){ 1 }, &gpu));
  check (vkCreateDevice (
      gpu,
      &(VkDeviceCreateInfo){ VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queues, .enabledExtensionCount = extension != NULL,
                             .ppEnabledExtensionNames = &extension, .pEnabledFeatures = &features },
      NULL, &device));
}

static VkDeviceMemory
allocate (VkDeviceSize size)
{
  VkDeviceMemory memory;

  check (vkAllocateMemory (
      device, &(VkMemoryAllocateInfo){ VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, size }, NULL, &memory));
  return memory;
}

static void
bind_sparse (VkBuffer buffer, const VkSparseMemoryBind *binds, uint32_t n_binds)
{
  VkQueue queue;

  vkGetDeviceQueue (device, 0, 0, &queue);
  check (vkQueueBindSparse (
      queue, 1,
      &(VkBindSparseInfo){ VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .bufferBindCount = 1,
                           .pBufferBinds = &(VkSparseBufferMemoryBindInfo){ buffer, n_binds, binds } },
      VK_NULL_HANDLE));
  check (vkQueueWaitIdle (queue));
  usleep (1000);
}

static void
play_sparse (void)
{
  VkBufferCreateInfo info = { VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                              .flags =
                                  VK_BUFFER_CREATE_SPARSE_BINDING_BIT | VK_BUFFER_CREATE_SPARSE_RESIDENCY_BIT,
                              .size = 64 * MIB, .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT };
  VkBuffer buffer;

  open_device (NULL, true);
  check (vkCreateBuffer (device, &info, NULL, &buffer));

  VkDeviceMemory memory = allocate (8 * MIB);

  bind_sparse (buffer,
               (VkSparseMemoryBind[]){ { 0, MIB, memory, 0 }, { 32 * MIB, 2 * MIB, memory, 4 * MIB } }, 2);
  bind_sparse (buffer, &(VkSparseMemoryBind){ 0, MIB }, 1);
}

static void
play_disjoint (void)
{
  VkImageCreateInfo info = { VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .flags = VK_IMAGE_CREATE_DISJOINT_BIT,
                             .imageType = VK_IMAGE_TYPE_2D,
                             .format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM,
                             .extent = { 1024, 1024, 1 },
                             .mipLevels = 1,
                             .arrayLayers = 1,
                             .samples = VK_SAMPLE_COUNT_1_BIT,
                             .usage = VK_IMAGE_USAGE_SAMPLED_BIT };
  VkBindImagePlaneMemoryInfo planes[2];
  VkBindImageMemoryInfo binds[2];
  VkFormatProperties format;
  VkImage image;

  open_device (NULL, false);
  vkGetPhysicalDeviceFormatProperties (gpu, info.format, &format);
  if (!(format.optimalTilingFeatures & VK_FORMAT_FEATURE_DISJOINT_BIT))
    _exit (UNSUPPORTED);
  check (vkCreateImage (device, &info, NULL, &image));
  for (int i = 0; i < 2; i++)
    {
      VkImagePlaneMemoryRequirementsInfo plane = { VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO,
                                                   NULL, VK_IMAGE_ASPECT_PLANE_0_BIT << i };
      VkMemoryRequirements2 needs = { VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2 };

      vkGetImageMemoryRequirements2 (device,
                                     &(VkImageMemoryRequirementsInfo2){
                                         VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, &plane, image },
                                     &needs);
      printf ("%lu\n", needs.memoryRequirements.size);
      planes[i] = (VkBindImagePlaneMemoryInfo){ VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO, NULL,
                                                VK_IMAGE_ASPECT_PLANE_0_BIT << i };
      binds[i] = (VkBindImageMemoryInfo){ VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO, &planes[i], image,
                                          allocate (2 * MIB) };
    }
  check (vkBindImageMemory2 (device, 2, binds));
}

static void
play_map2 (void)
{
  open_device ("VK_KHR_map_memory2", false);

  MapInfo info = { TYPE_MAP_INFO, .memory = allocate (MIB), .size = VK_WHOLE_SIZE };
  void *data;

  check (((VkResult (*) (VkDevice, const MapInfo *, void **)) vkGetDeviceProcAddr (
      device, "vkMapMemory2KHR")) (device, &info, &data));
  info.type = TYPE_UNMAP_INFO;
  check (((VkResult (*) (VkDevice, const MapInfo *)) vkGetDeviceProcAddr (device, "vkUnmapMemory2KHR")) (
      device, &info));
}

static void
play_budget (void)
{
  open_device (VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, false);
  for (int i = 0; i < 4; i++)
    {
      allocate (MIB);
      usleep (60000);
    }
}

int
main (int argc, char **argv)
{
  const char *scene = argc == 2 ? argv[1] : "";

  if (strcmp (scene, "sparse") == 0)
    play_sparse ();
  else if (strcmp (scene, "disjoint") == 0)
    play_disjoint ();
  else if (strcmp (scene, "map2") == 0)
    play_map2 ();
  else if (strcmp (scene, "budget") == 0)
    play_budget ();
  else
    return 2;
  return 0;
}
