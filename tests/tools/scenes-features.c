/* SPDX-License-Identifier: MIT */

/* Scenes that use what only newer drivers have. */

#include "scene.h"

#include <inttypes.h>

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

static VkBuffer
create_sparse_buffer (VkDeviceSize size)
{
  VkBufferCreateInfo info = { .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                              .flags =
                                  VK_BUFFER_CREATE_SPARSE_BINDING_BIT | VK_BUFFER_CREATE_SPARSE_RESIDENCY_BIT,
                              .size = size,
                              .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT };
  VkBuffer buffer;

  check (vkCreateBuffer (device, &info, NULL, &buffer));
  return buffer;
}

static void
submit_sparse (VkBuffer buffer, const VkSparseMemoryBind *binds, uint32_t n_binds)
{
  check (vkQueueBindSparse (
      queue, 1,
      &(VkBindSparseInfo){
          .sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO,
          .bufferBindCount = 1,
          .pBufferBinds =
              &(VkSparseBufferMemoryBindInfo){ .buffer = buffer, .bindCount = n_binds, .pBinds = binds } },
      VK_NULL_HANDLE));
}

static void
bind_sparse (VkBuffer buffer, const VkSparseMemoryBind *binds, uint32_t n_binds)
{
  submit_sparse (buffer, binds, n_binds);
  check (vkQueueWaitIdle (queue));
  usleep (1000);
}

static void
play_sparse (void)
{
  open_device (NULL, true);

  VkBuffer buffer = create_sparse_buffer (64 * MIB);
  VkDeviceMemory memory = allocate (8 * MIB);

  bind_sparse (buffer,
               (VkSparseMemoryBind[]){ { 0, MIB, memory, 0 }, { 32 * MIB, 2 * MIB, memory, 4 * MIB } }, 2);
  bind_sparse (buffer, &(VkSparseMemoryBind){ .resourceOffset = 0, .size = MIB }, 1);
}

static void
play_disjoint (void)
{
  VkImageCreateInfo info = { .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                             .flags = VK_IMAGE_CREATE_DISJOINT_BIT,
                             .imageType = VK_IMAGE_TYPE_2D,
                             .format = VK_FORMAT_G8_B8R8_2PLANE_420_UNORM,
                             .extent = { .width = 1024, .height = 1024, .depth = 1 },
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
      VkImagePlaneMemoryRequirementsInfo plane = { .sType =
                                                       VK_STRUCTURE_TYPE_IMAGE_PLANE_MEMORY_REQUIREMENTS_INFO,
                                                   .pNext = NULL,
                                                   .planeAspect = VK_IMAGE_ASPECT_PLANE_0_BIT << i };
      VkMemoryRequirements2 needs = { .sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2 };

      vkGetImageMemoryRequirements2 (
          device,
          &(VkImageMemoryRequirementsInfo2){
              .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_REQUIREMENTS_INFO_2, .pNext = &plane, .image = image },
          &needs);
      printf ("%" PRIu64 "\n", needs.memoryRequirements.size);
      planes[i] = (VkBindImagePlaneMemoryInfo){ .sType = VK_STRUCTURE_TYPE_BIND_IMAGE_PLANE_MEMORY_INFO,
                                                .pNext = NULL,
                                                .planeAspect = VK_IMAGE_ASPECT_PLANE_0_BIT << i };
      binds[i] = (VkBindImageMemoryInfo){ .sType = VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO,
                                          .pNext = &planes[i],
                                          .image = image,
                                          .memory = allocate (2 * MIB) };
    }
  check (vkBindImageMemory2 (device, 2, binds));
}

static void
play_map2 (void)
{
  open_device ("VK_KHR_map_memory2", false);

  MapInfo info = { .type = TYPE_MAP_INFO, .memory = allocate (MIB), .size = VK_WHOLE_SIZE };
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

/* Binds 64 KiB tiles one call at a time, as vkd3d-proton does, and prints what a call took in nanoseconds. */
static void
play_tiles (void)
{
  enum
  {
    N_TILES = 16384,
    TILE = 65536
  };
  open_device (NULL, true);

  VkBuffer buffer = create_sparse_buffer ((VkDeviceSize) N_TILES * TILE);
  VkDeviceMemory memory = allocate ((VkDeviceSize) N_TILES * TILE);

  name_object (VK_OBJECT_TYPE_BUFFER, (uint64_t) buffer, "terrain");

  double start = now_ns ();

  for (VkDeviceSize offset = 0; offset < (VkDeviceSize) N_TILES * TILE; offset += TILE)
    submit_sparse (buffer,
                   &(VkSparseMemoryBind){
                       .resourceOffset = offset, .size = TILE, .memory = memory, .memoryOffset = offset },
                   1);
  printf ("%.0f\n", (now_ns () - start) / N_TILES);
}

static void
play_hole (void)
{
  open_device (NULL, true);

  VkBuffer buffer = create_sparse_buffer (64 * MIB);

  bind_sparse (buffer,
               &(VkSparseMemoryBind){
                   .resourceOffset = 0, .size = 64 * MIB, .memory = allocate (64 * MIB), .memoryOffset = 0 },
               1);
  bind_sparse (buffer, &(VkSparseMemoryBind){ .resourceOffset = 8 * MIB, .size = MIB }, 1);
}

static void
play_export (void)
{
  VkExportMemoryAllocateInfo export = { .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                        .pNext = NULL,
                                        .handleTypes = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT };
  VkDeviceMemory memory[2];
  int fd;

  open_device (VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, false);
  for (int i = 0; i < 2; i++)
    check (vkAllocateMemory (device,
                             &(VkMemoryAllocateInfo){ .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                                      .pNext = &export,
                                                      .allocationSize = MIB },
                             NULL, &memory[i]));
  check (CALL (vkGetMemoryFdKHR) (device,
                                  &(VkMemoryGetFdInfoKHR){ .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR,
                                                           .pNext = NULL,
                                                           .memory = memory[0],
                                                           .handleType = export.handleTypes },
                                  &fd));
  for (int i = 0; i < 2; i++)
    vkFreeMemory (device, memory[i], NULL);
}

const Scene feature_scenes[] = {
  { "sparse", play_sparse }, { "tiles", play_tiles },
  { "hole", play_hole },     { "disjoint", play_disjoint },
  { "map2", play_map2 },     { "budget", play_budget },
  { "export", play_export }, { NULL },
};
