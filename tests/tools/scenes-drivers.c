/* SPDX-License-Identifier: MIT */

/* Scenes for what hardware drivers have. They run on RADV and on mock-gpu.c, except where they say. */

#include "scene.h"

#include <inttypes.h>

#define INFO(type, ...)                                                                                      \
  {                                                                                                          \
    .sType = VK_STRUCTURE_TYPE_##type, __VA_ARGS__                                                           \
  }
#define IN_VIDEO VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
#define MAPPABLE VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
#define CACHED VK_MEMORY_PROPERTY_HOST_CACHED_BIT
#define COPIED_TO VK_BUFFER_USAGE_TRANSFER_DST_BIT

typedef struct
{
  VkBuffer buffer;
  VkDeviceMemory memory;
} Buffer;

/* The first that has exactly these of the three flags above. */
static uint32_t
find_type (VkMemoryPropertyFlags flags)
{
  VkPhysicalDeviceMemoryProperties memory;

  vkGetPhysicalDeviceMemoryProperties (gpu, &memory);
  for (uint32_t type = 0; type < memory.memoryTypeCount; type++)
    if ((memory.memoryTypes[type].propertyFlags & (IN_VIDEO | MAPPABLE | CACHED)) == flags)
      return type;
  _exit (UNSUPPORTED);
}

static VkResult
try_allocate (VkDeviceSize size, VkMemoryPropertyFlags flags, VkDeviceMemory *memory)
{
  VkMemoryAllocateInfo info =
      INFO (MEMORY_ALLOCATE_INFO, .allocationSize = size, .memoryTypeIndex = find_type (flags));

  return vkAllocateMemory (device, &info, NULL, memory);
}

static Buffer
add_buffer (const char *name, VkDeviceSize size, VkBufferUsageFlags usage, VkMemoryPropertyFlags flags)
{
  Buffer added = { .buffer = create_buffer (name, size, usage, NULL) };
  void *data;

  check (try_allocate (size, flags, &added.memory));
  check (vkBindBufferMemory (device, added.buffer, added.memory, 0));
  if (flags & MAPPABLE)
    check (vkMapMemory (device, added.memory, 0, VK_WHOLE_SIZE, 0, &data));
  return added;
}

static void
drop_buffer (Buffer buffer)
{
  vkDestroyBuffer (device, buffer.buffer, NULL);
  vkFreeMemory (device, buffer.memory, NULL);
}

static void
add_image (const char *name, VkImageUsageFlags usage, VkMemoryPropertyFlags flags)
{
  VkImage image = create_image (name, 1024, VK_FORMAT_R8G8B8A8_UNORM, usage);
  VkMemoryRequirements needs;
  VkDeviceMemory memory;

  vkGetImageMemoryRequirements (device, image, &needs);
  if ((needs.memoryTypeBits >> find_type (flags) & 1) == 0)
    return;
  check (try_allocate (needs.size, flags, &memory));
  check (vkBindImageMemory (device, image, memory, 0));
}

static VkDescriptorPool
add_descriptor_pool (const char *name)
{
  VkDescriptorPoolSize size = { .type = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, .descriptorCount = 1024 };
  VkDescriptorPoolCreateInfo info =
      INFO (DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1024, .poolSizeCount = 1, .pPoolSizes = &size);
  VkDescriptorPool pool;

  check (vkCreateDescriptorPool (device, &info, NULL, &pool));
  name_object (VK_OBJECT_TYPE_DESCRIPTOR_POOL, (uint64_t) pool, name);
  return pool;
}

/* Marks a snapshot, and prints its name and what the driver says is in use of each heap. */
static void
mark (const char *name)
{
  VkPhysicalDeviceMemoryBudgetPropertiesEXT budgets =
      INFO (PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT, .pNext = NULL);
  VkPhysicalDeviceMemoryProperties2 memory = INFO (PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &budgets);
  char text[64];
  VkDebugUtilsLabelEXT label = INFO (DEBUG_UTILS_LABEL_EXT, .pLabelName = text);

  snprintf (text, sizeof text, "tidemark:snapshot %s", name);
  vkGetPhysicalDeviceMemoryProperties2 (gpu, &memory);
  printf ("%s", name);
  for (uint32_t heap = 0; heap < memory.memoryProperties.memoryHeapCount; heap++)
    printf (" %" PRIu64, budgets.heapUsage[heap]);
  printf ("\n");
  usleep (1000);
  CALL (vkQueueInsertDebugUtilsLabelEXT) (queue, &label);
  usleep (1000);
}

static void
play_device (void)
{
  open_device (NULL, false);
  allocate (MIB);
}

/* Takes video memory until it is refused. Large heaps are filled in large steps. */
static void
play_fill (void)
{
  VkPhysicalDeviceMemoryProperties properties;
  VkDeviceMemory memory;

  open_device (NULL, false);
  vkGetPhysicalDeviceMemoryProperties (gpu, &properties);

  VkDeviceSize heap_size =
      properties.memoryHeaps[properties.memoryTypes[find_type (IN_VIDEO)].heapIndex].size;
  VkDeviceSize step = heap_size > 1024 * MIB ? 256 * MIB : 20 * MIB;

  add_buffer ("props", MIB, COPIED_TO, IN_VIDEO);
  for (VkDeviceSize held = 0; held < 2 * heap_size && try_allocate (step, IN_VIDEO, &memory) == VK_SUCCESS;
       held += step)
    name_object (VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t) memory, "world");
  mark ("full");
}

/* More than the mock's heap that the CPU can see. */
static void
play_overfull (void)
{
  open_device (NULL, false);
  add_buffer ("instances", 40 * MIB, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT, IN_VIDEO | MAPPABLE);
}

static void
play_level (void)
{
  open_device (NULL, false);
  mark ("empty");

  VkDescriptorPool materials = add_descriptor_pool ("materials");
  VkCommandPool pool = create_command_pool ();
  Buffer buffers[] = { add_buffer ("mesh", 24 * MIB, COPIED_TO, IN_VIDEO),
                       add_buffer ("constants", 2 * MIB, VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                                   IN_VIDEO | MAPPABLE),
                       add_buffer ("upload", 8 * MIB, VK_BUFFER_USAGE_TRANSFER_SRC_BIT, MAPPABLE) };

  for (int i = 0; i < 3; i++)
    submit (begin_commands (pool));
  mark ("loaded");
  for (size_t i = 0; i < sizeof buffers / sizeof *buffers; i++)
    drop_buffer (buffers[i]);
  vkDestroyDescriptorPool (device, materials, NULL);
  mark ("unloaded");
  vkDestroyCommandPool (device, pool, NULL);
  vkDestroyDevice (device, NULL);
}

/* Prints the address that the driver gives for a buffer. Not on the mock. */
static void
play_address (void)
{
  VkPhysicalDeviceVulkan12Features features =
      INFO (PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .bufferDeviceAddress = VK_TRUE);
  VkMemoryAllocateFlagsInfo flags =
      INFO (MEMORY_ALLOCATE_FLAGS_INFO, .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT);
  VkMemoryAllocateInfo info = INFO (MEMORY_ALLOCATE_INFO, .pNext = &flags, .allocationSize = 4 * MIB);
  VkBufferDeviceAddressInfo asked = INFO (BUFFER_DEVICE_ADDRESS_INFO, .pNext = NULL);
  VkDeviceMemory memory;

  device_features = &features;
  open_device (NULL, false);
  info.memoryTypeIndex = find_type (IN_VIDEO);
  asked.buffer = create_buffer ("bones", MIB, VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, NULL);
  check (vkAllocateMemory (device, &info, NULL, &memory));
  check (vkBindBufferMemory (device, asked.buffer, memory, 2 * MIB));
  printf ("0x%" PRIx64 "\n", vkGetBufferDeviceAddress (device, &asked));
}

static void
play_slow (void)
{
  open_device (NULL, false);
  add_buffer ("screenshot 1", 2 * MIB, COPIED_TO, MAPPABLE);
  add_buffer ("screenshot 2", 2 * MIB, COPIED_TO, MAPPABLE);
  add_buffer ("cached readback", 2 * MIB, COPIED_TO, MAPPABLE | CACHED);
  add_buffer ("tiny readback", 4096, COPIED_TO, MAPPABLE);
  add_buffer ("staging", 2 * MIB, COPIED_TO | VK_BUFFER_USAGE_TRANSFER_SRC_BIT, MAPPABLE);
  add_buffer ("instances", 2 * MIB, COPIED_TO | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, IN_VIDEO | MAPPABLE);
  add_buffer ("never mapped", 2 * MIB, COPIED_TO, IN_VIDEO);
  add_image ("target on the host", VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, MAPPABLE);
  add_image ("texture on the host", VK_IMAGE_USAGE_SAMPLED_BIT, MAPPABLE);
  add_image ("target", VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, IN_VIDEO);
}

static void
submit_frame (VkCommandPool pool, const char *name, const VkSubmitInfo *signals, VkFence fence)
{
  static const char *const passes[] = { "Shadows", "Blur" };
  VkCommandBuffer commands = begin_commands (pool);
  VkDebugUtilsLabelEXT label = INFO (DEBUG_UTILS_LABEL_EXT, .pLabelName = name);
  VkSubmitInfo info = *signals;

  CALL (vkCmdBeginDebugUtilsLabelEXT) (commands, &label);
  for (size_t i = 0; i < sizeof passes / sizeof *passes; i++)
    {
      label.pLabelName = passes[i];
      CALL (vkCmdBeginDebugUtilsLabelEXT) (commands, &label);
      CALL (vkCmdEndDebugUtilsLabelEXT) (commands);
    }
  CALL (vkCmdEndDebugUtilsLabelEXT) (commands);
  check (vkEndCommandBuffer (commands));
  info.commandBufferCount = 1;
  info.pCommandBuffers = &commands;
  check (vkQueueSubmit (queue, 1, &info, fence));
}

/* On the mock: the third frame faults as SCENE_FAULT says. The second is waited for as SCENE_WAIT says. */
static void
play_lost (void)
{
  VkPhysicalDeviceVulkan12Features features =
      INFO (PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE);
  VkSemaphoreTypeCreateInfo timeline =
      INFO (SEMAPHORE_TYPE_CREATE_INFO, .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE);
  VkSemaphoreCreateInfo semaphore_info = INFO (SEMAPHORE_CREATE_INFO, .pNext = &timeline);
  VkFenceCreateInfo fence_info = INFO (FENCE_CREATE_INFO, .pNext = NULL);
  VkDebugUtilsLabelEXT world = INFO (DEBUG_UTILS_LABEL_EXT, .pLabelName = "World");
  const char *fault = getenv ("SCENE_FAULT");
  const uint64_t one = 1;
  VkSemaphore semaphore;
  VkFence fences[2];
  VkTimelineSemaphoreSubmitInfo values =
      INFO (TIMELINE_SEMAPHORE_SUBMIT_INFO, .signalSemaphoreValueCount = 1, .pSignalSemaphoreValues = &one);
  VkSubmitInfo plain = INFO (SUBMIT_INFO, .pNext = NULL);
  VkSubmitInfo signalling =
      INFO (SUBMIT_INFO, .pNext = &values, .signalSemaphoreCount = 1, .pSignalSemaphores = &semaphore);
  VkSemaphoreWaitInfo wait =
      INFO (SEMAPHORE_WAIT_INFO, .semaphoreCount = 1, .pSemaphores = &semaphore, .pValues = &one);

  device_features = &features;
  open_device (NULL, false);
  check (vkCreateSemaphore (device, &semaphore_info, NULL, &semaphore));
  for (int i = 0; i < 2; i++)
    check (vkCreateFence (device, &fence_info, NULL, &fences[i]));

  VkCommandPool pool = create_command_pool ();
  Buffer terrain = add_buffer ("terrain", MIB, COPIED_TO, IN_VIDEO);
  Buffer particles = add_buffer ("particles", MIB, COPIED_TO, IN_VIDEO);

  submit_frame (pool, "Frame 1", &plain, VK_NULL_HANDLE);
  submit_frame (pool, "Frame 2", &signalling, fences[0]);
  CALL (vkQueueBeginDebugUtilsLabelEXT) (queue, &world);
  submit_frame (pool, "Frame 3", &plain, fences[1]);
  CALL (vkQueueEndDebugUtilsLabelEXT) (queue);
  check (getenv ("SCENE_WAIT") != NULL ? vkWaitSemaphores (device, &wait, UINT64_MAX)
                                       : vkWaitForFences (device, 1, &fences[0], VK_TRUE, UINT64_MAX));
  drop_buffer (particles);
  usleep (1000);
  setenv ("MOCK_FAULT", fault != NULL ? fault : "0", 1);
  printf ("%d\n", vkWaitForFences (device, 1, &fences[1], VK_TRUE, UINT64_MAX));
  drop_buffer (terrain);
}

static VkBool32
count_report (VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
              const VkDebugUtilsMessengerCallbackDataEXT *message, void *count)
{
  if (types & VK_DEBUG_UTILS_MESSAGE_TYPE_DEVICE_ADDRESS_BINDING_BIT_EXT)
    ++*(int *) count;
  return VK_FALSE;
}

/* On the mock: a messenger that takes every type, made after one device and before another. Then a device
 * with the program's own wishes. It prints how many reports it got by then, and whether it sees the fault's
 * call. */
static void
play_curious (void)
{
  static int count;
  VkDebugUtilsMessengerCreateInfoEXT info =
      INFO (DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT, .messageSeverity = 0x1111, .messageType = 0xf,
            .pfnUserCallback = count_report, .pUserData = &count);
  VkPhysicalDeviceFaultFeaturesEXT fault = INFO (PHYSICAL_DEVICE_FAULT_FEATURES_EXT, .deviceFault = VK_TRUE);
  VkDebugUtilsMessengerEXT messenger;

  open_device (NULL, false);
  check (((PFN_vkCreateDebugUtilsMessengerEXT) vkGetInstanceProcAddr (
      instance, "vkCreateDebugUtilsMessengerEXT")) (instance, &info, NULL, &messenger));
  vkFreeMemory (device, allocate (MIB), NULL);
  printf ("%d %s\n", count, CALL (vkGetDeviceFaultInfoEXT) != NULL ? "seen" : "hidden");
  vkDestroyDevice (device, NULL);
  device_features = &fault;
  open_device (VK_EXT_DEVICE_FAULT_EXTENSION_NAME, false);
  vkFreeMemory (device, allocate (MIB), NULL);
  printf ("%d %s\n", count, CALL (vkGetDeviceFaultInfoEXT) != NULL ? "seen" : "hidden");
}

/* On the mock: the second device is given the addresses that the first one leaked. */
static void
play_second_device (void)
{
  for (int i = 0; i < 2; i++)
    {
      open_device (NULL, false);
      add_buffer (i == 0 ? "first" : "second", MIB, COPIED_TO, IN_VIDEO);
      add_descriptor_pool ("pool");
      vkDestroyDevice (device, NULL);
    }
}

static void
bind_with_statuses (VkDeviceMemory memory)
{
  /* VkBindMemoryStatus */
  struct
  {
    uint32_t type;
    const void *next;
    VkResult *result;
  } statuses[2];
  VkBindBufferMemoryInfo binds[2];
  VkResult results[2];

  for (int i = 0; i < 2; i++)
    {
      statuses[i].type = 1000545002;
      statuses[i].next = NULL;
      statuses[i].result = &results[i];
      binds[i] = (VkBindBufferMemoryInfo) INFO (
          BIND_BUFFER_MEMORY_INFO, .pNext = &statuses[i], .memory = memory,
          .buffer = create_buffer (i == 0 ? "bound" : "failed", MIB, COPIED_TO, NULL),
          .memoryOffset = i * MIB);
    }
  vkBindBufferMemory2 (device, 2, binds);
}

/* On the mock. */
static void
play_newer (void)
{
  typedef VkResult (*Create) (VkDevice, const void *, const void *, uint64_t *);
  typedef void (*Command) (VkCommandBuffer, const void *);
  const VkBufferUsageFlags descriptor_heap = 1 << 28;
  VkVideoSessionCreateInfoKHR session_info = INFO (VIDEO_SESSION_CREATE_INFO_KHR, .pNext = NULL);
  VkBindVideoSessionMemoryInfoKHR bind =
      INFO (BIND_VIDEO_SESSION_MEMORY_INFO_KHR, .memoryOffset = 4 * MIB, .memorySize = 3 * MIB);
  VkVideoSessionKHR session;
  uint64_t structure;

  open_device (NULL, false);
  bind.memory = allocate (8 * MIB);
  bind_with_statuses (bind.memory);
  check (
      vkBindBufferMemory (device, create_buffer ("heap", MIB, descriptor_heap, NULL), bind.memory, 2 * MIB));
  check (((Create) vkGetDeviceProcAddr (device, "vkCreateAccelerationStructure2KHR")) (device, &bind, NULL,
                                                                                       &structure));
  check (CALL (vkCreateVideoSessionKHR) (device, &session_info, NULL, &session));
  check (CALL (vkBindVideoSessionMemoryKHR) (device, session, 1, &bind));

  VkCommandBuffer commands = begin_commands (create_command_pool ());

  ((Command) vkGetDeviceProcAddr (device, "vkCmdDrawIndirect2KHR")) (commands, &bind);
  ((Command) vkGetDeviceProcAddr (device, "vkCmdDispatchIndirect2KHR")) (commands, &bind);
  submit (commands);
  mark ("all");
  CALL (vkDestroyVideoSessionKHR) (device, session, NULL);
}

const Scene driver_scenes[] = {
  { .name = "device", .play = play_device },
  { .name = "fill", .play = play_fill },
  { .name = "overfull", .play = play_overfull },
  { .name = "level", .play = play_level },
  { .name = "address", .play = play_address },
  { .name = "slow", .play = play_slow },
  { .name = "lost", .play = play_lost },
  { .name = "curious", .play = play_curious },
  { .name = "second-device", .play = play_second_device },
  { .name = "newer", .play = play_newer },
  { .name = NULL },
};
