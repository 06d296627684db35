/* SPDX-License-Identifier: MIT */

/* Scenes that export and import memory. */

#include "scene.h"

#include <fcntl.h>

#define BY_FD VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT

static VkResult
try_allocate (VkDeviceSize size, const void *chain, VkDeviceMemory *memory)
{
  VkMemoryAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                .pNext = chain,
                                .allocationSize = size };

  /* A trace's clock is too coarse to tell calls apart. */
  usleep (1000);
  return vkAllocateMemory (device, &info, NULL, memory);
}

static VkDeviceMemory
export_memory (VkDeviceSize size, int *fd)
{
  VkExportMemoryAllocateInfo export = { .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO,
                                        .handleTypes = BY_FD };
  VkMemoryGetFdInfoKHR info = { .sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, .handleType = BY_FD };

  check (try_allocate (size, &export, &info.memory));
  check (CALL (vkGetMemoryFdKHR) (device, &info, fd));
  return info.memory;
}

static VkResult
import_fd (VkDeviceSize size, int fd, VkDeviceMemory *memory)
{
  VkImportMemoryFdInfoKHR import = { .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR,
                                     .handleType = BY_FD,
                                     .fd = fd };

  return try_allocate (size, &import, memory);
}

static void
mark (const char *label)
{
  usleep (1000);
  CALL (vkQueueInsertDebugUtilsLabelEXT)
  (queue, &(VkDebugUtilsLabelEXT){ .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = label });
  usleep (1000);
}

static void
play_imported (void)
{
  VkDeviceMemory imports[3];
  int fds[2];

  open_device (VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, false);

  VkDeviceMemory first = export_memory (8 * MIB, &fds[0]);
  VkDeviceMemory second = export_memory (8 * MIB, &fds[1]);

  check (import_fd (8 * MIB, dup (fds[0]), &imports[0]));
  check (import_fd (8 * MIB, fds[0], &imports[1]));
  check (vkBindBufferMemory (device, create_buffer ("frame", MIB, VK_BUFFER_USAGE_TRANSFER_DST_BIT, NULL),
                             imports[1], 0));
  mark ("tidemark:snapshot shared");
  vkFreeMemory (device, first, NULL);
  vkFreeMemory (device, imports[0], NULL);
  vkFreeMemory (device, second, NULL);
  mark ("tidemark:snapshot one import left");
  check (import_fd (8 * MIB, fds[1], &imports[2]));
  mark ("tidemark:snapshot imported after its free");
  vkFreeMemory (device, imports[1], NULL);
  vkFreeMemory (device, imports[2], NULL);
}

static VkDeviceMemory
import_pointer (void *pointer, VkDeviceSize size)
{
  VkImportMemoryHostPointerInfoEXT import = { .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                              .handleType =
                                                  VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT,
                                              .pHostPointer = pointer };
  VkDeviceMemory memory;

  check (try_allocate (size, &import, &memory));
  return memory;
}

static void
play_imported_from_host (void)
{
  static const struct
  {
    size_t offset;
    VkDeviceSize size;
  } ranges[] = { { .offset = 0, .size = 4 * MIB },
                 { .offset = MIB, .size = MIB },
                 { .offset = 4 * MIB, .size = 2 * MIB } };
  char *bytes = aligned_alloc (MIB, 6 * MIB);

  open_device (VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME, false);
  for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++)
    import_pointer (bytes + ranges[i].offset, ranges[i].size);
}

/* The second import is of the same bytes, but by then they are not mapped and could be anything. */
static void
play_imported_from_mapping (void)
{
  void *mapped;

  open_device (VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME, false);

  VkDeviceMemory memory = allocate (8 * MIB);

  check (vkMapMemory (device, memory, MIB, VK_WHOLE_SIZE, 0, &mapped));

  char *page = (char *) mapped + (-(uintptr_t) mapped & 4095);
  VkDeviceMemory import = import_pointer (page, 2 * MIB);

  mark ("tidemark:snapshot mapped");
  vkFreeMemory (device, import, NULL);
  mark ("tidemark:snapshot import freed");
  vkUnmapMemory (device, memory);
  import_pointer (page, 2 * MIB);
}

/* An import that fails, and then a request that no driver can meet. */
static void
play_failed_import (void)
{
  VkDeviceMemory memory;

  open_device (VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME, false);
  allocate (MIB);
  if (import_fd (8 * MIB, open ("/dev/null", O_RDONLY), &memory) != VK_ERROR_INVALID_EXTERNAL_HANDLE
      || try_allocate (MIB << 30, NULL, &memory) != VK_ERROR_OUT_OF_DEVICE_MEMORY)
    _exit (UNSUPPORTED);
}

const Scene shared_scenes[] = {
  { "imported", play_imported },
  { "imported-from-host", play_imported_from_host },
  { "imported-from-mapping", play_imported_from_mapping },
  { "failed-import", play_failed_import },
  { NULL },
};
