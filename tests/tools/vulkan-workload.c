/* SPDX-License-Identifier: MIT */

/* Uses Vulkan memory in known ways, for the recorder's tests and benchmark: `vulkan-workload SCENE`.
 *
 *   known    four threads churn, alias and leak; every other kind of object; labels; two devices
 *   again    two instances one after the other, so that the loader lets go of the layer in between
 *   fork     allocates 1 MiB, and in a forked child 2 MiB on a device of its own
 *   wait     allocates 3 MiB, prints "ready", and waits to be killed
 *   HOW      abort, kill or _exit: allocates 3 MiB, frees 2 MiB, is refused more, and ends so at once
 *   daemon   closes descriptors that are not its own between two allocations, with a pause for the layer
 *   maps     maps one allocation three million times
 *   messages sends one long message 100,000 times
 *   flood    makes two million recorded calls, and prints the nanoseconds that each took
 *   deep     does so for a buffer that is made and destroyed thirty calls below main() */

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define MIB ((VkDeviceSize) 1 << 20)
#define THREADS 4
#define ROUNDS 200
#define FLOOD_ROUNDS 250000
#define FLOOD_CALLS 8
#define DEEP_CALLS 30
#define MAP_ROUNDS 1500000
#define MESSAGE_ROUNDS 100000

typedef struct
{
  VkInstance instance;
  VkDevice device;
  VkQueue queue;
} Gpu;

static void
check (VkResult result)
{
  if (result == VK_SUCCESS)
    return;
  fprintf (stderr, "A Vulkan call returned %d\n", result);
  _exit (1);
}

static Gpu
open_gpu (void)
{
  VkApplicationInfo application = { .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                    .apiVersion = VK_API_VERSION_1_1 };
  VkInstanceCreateInfo instance = { .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application,
                                    .enabledExtensionCount = 1,
                                    .ppEnabledExtensionNames = (const char *[]){ "VK_EXT_debug_utils" } };
  VkDeviceQueueCreateInfo queue = { .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                    .queueCount = 1,
                                    .pQueuePriorities = (float[]){ 1 } };
  VkPhysicalDevice physical;
  Gpu gpu;

  check (vkCreateInstance (&instance, NULL, &gpu.instance));
  if (vkEnumeratePhysicalDevices (gpu.instance, &(uint32_t){ 1 }, &physical) < 0)
    _exit (1);
  check (vkCreateDevice (physical,
                         &(VkDeviceCreateInfo){ .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                                .queueCreateInfoCount = 1,
                                                .pQueueCreateInfos = &queue },
                         NULL, &gpu.device));
  vkGetDeviceQueue (gpu.device, 0, 0, &gpu.queue);
  return gpu;
}

static void
close_gpu (const Gpu *gpu)
{
  vkDestroyDevice (gpu->device, NULL);
  vkDestroyInstance (gpu->instance, NULL);
}

static void
name (const Gpu *gpu, VkObjectType type, void *handle, const char *text)
{
  VkDebugUtilsObjectNameInfoEXT info = { .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                         .pNext = NULL,
                                         .objectType = type,
                                         .objectHandle = (uintptr_t) handle,
                                         .pObjectName = text };

  check (((PFN_vkSetDebugUtilsObjectNameEXT) vkGetInstanceProcAddr (
      gpu->instance, "vkSetDebugUtilsObjectNameEXT")) (gpu->device, &info));
}

static void
label (const Gpu *gpu, const char *text)
{
  ((PFN_vkQueueInsertDebugUtilsLabelEXT) vkGetInstanceProcAddr (gpu->instance,
                                                                "vkQueueInsertDebugUtilsLabelEXT")) (
      gpu->queue, &(VkDebugUtilsLabelEXT){
                      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pNext = NULL, .pLabelName = text });
  usleep (1000); /* so that nothing else has the label's time */
}

static VkDeviceMemory
allocate (const Gpu *gpu, VkDeviceSize size)
{
  VkDeviceMemory memory;

  check (vkAllocateMemory (gpu->device,
                           &(VkMemoryAllocateInfo){ .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                                    .pNext = NULL,
                                                    .allocationSize = size },
                           NULL, &memory));
  return memory;
}

static VkBuffer
make_buffer (const Gpu *gpu, VkDeviceSize size)
{
  VkBuffer buffer;

  check (vkCreateBuffer (gpu->device,
                         &(VkBufferCreateInfo){ .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                                .size = size,
                                                .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT },
                         NULL, &buffer));
  return buffer;
}

/* Eight recorded calls. */
static void
churn (const Gpu *gpu)
{
  VkDeviceMemory memory = allocate (gpu, 5000);
  VkBuffer buffer = make_buffer (gpu, 4096);
  void *mapped;

  check (vkBindBufferMemory (gpu->device, buffer, memory, 0));
  check (vkMapMemory (gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  vkUnmapMemory (gpu->device, memory);
  vkDestroyBuffer (gpu->device, buffer, NULL);
  vkFreeMemory (gpu->device, memory, NULL);
  vkFreeMemory (gpu->device, VK_NULL_HANDLE, NULL);
}

/* Leaks 4 MiB, in which a 1 MiB render target lies over the first half of a 2 MiB buffer. */
static void *
work (void *data)
{
  const Gpu *gpu = data;
  VkImageCreateInfo target = { .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = VK_FORMAT_R8G8B8A8_SRGB,
                               .extent = { .width = 512, .height = 512, .depth = 1 },
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT };
  VkDeviceMemory memory = allocate (gpu, 4 * MIB);
  VkBuffer buffer = make_buffer (gpu, 2 * MIB);
  VkImage image;

  for (int round = 0; round < ROUNDS; round++)
    churn (gpu);
  check (vkCreateImage (gpu->device, &target, NULL, &image));
  check (vkBindBufferMemory2 (gpu->device, 1,
                              &(VkBindBufferMemoryInfo){ .sType = VK_STRUCTURE_TYPE_BIND_BUFFER_MEMORY_INFO,
                                                         .pNext = NULL,
                                                         .buffer = buffer,
                                                         .memory = memory,
                                                         .memoryOffset = 0 }));
  check (vkBindImageMemory2 (gpu->device, 1,
                             &(VkBindImageMemoryInfo){ .sType = VK_STRUCTURE_TYPE_BIND_IMAGE_MEMORY_INFO,
                                                       .pNext = NULL,
                                                       .image = image,
                                                       .memory = memory,
                                                       .memoryOffset = 0 }));
  name (gpu, VK_OBJECT_TYPE_DEVICE_MEMORY, memory, "pool");
  name (gpu, VK_OBJECT_TYPE_BUFFER, buffer, "leaked buffer");
  name (gpu, VK_OBJECT_TYPE_IMAGE, image, "leaked target");
  return NULL;
}

static void
use_other_objects (const Gpu *gpu)
{
  VkDescriptorPoolSize size = { .type = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, .descriptorCount = 7 };
  VkDescriptorPool descriptors;
  VkCommandPool commands;
  VkQueryPool queries;
  VkEvent event;

  check (vkCreateDescriptorPool (
      gpu->device,
      &(VkDescriptorPoolCreateInfo){ .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                     .pNext = NULL,
                                     .flags = 0,
                                     .maxSets = 3,
                                     .poolSizeCount = 1,
                                     .pPoolSizes = &size },
      NULL, &descriptors));
  check (vkCreateCommandPool (
      gpu->device, &(VkCommandPoolCreateInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO }, NULL,
      &commands));
  check (vkCreateQueryPool (
      gpu->device,
      &(VkQueryPoolCreateInfo){ .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryCount = 1 }, NULL,
      &queries));
  check (vkCreateEvent (gpu->device, &(VkEventCreateInfo){ .sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO },
                        NULL, &event));
  check (vkQueueSubmit (gpu->queue, 0, NULL, VK_NULL_HANDLE));
  label (gpu, "tidemark:snapshot Objects");
  vkDestroyDescriptorPool (gpu->device, descriptors, NULL);
  vkDestroyCommandPool (gpu->device, commands, NULL);
  vkDestroyQueryPool (gpu->device, queries, NULL);
  vkDestroyEvent (gpu->device, event, NULL);
}

/* The first device is never destroyed, which is how it leaks without a word from the validation layer. */
static void
play_known (const Gpu *gpu)
{
  Gpu second = open_gpu ();
  pthread_t threads[THREADS];

  use_other_objects (gpu);
  for (int i = 0; i < THREADS; i++)
    pthread_create (&threads[i], NULL, work, (void *) gpu);
  for (int round = 0; round < ROUNDS; round++)
    churn (&second);
  for (int i = 0; i < THREADS; i++)
    pthread_join (threads[i], NULL);
  close_gpu (&second);
  label (gpu, "some other label");
  label (gpu, "tidemark:snapshot Main menu");
}

static void
print_time (void (*round) (const Gpu *), const Gpu *gpu, long n_calls)
{
  struct timespec start;
  struct timespec end;

  clock_gettime (CLOCK_MONOTONIC, &start);
  for (int i = 0; i < FLOOD_ROUNDS; i++)
    round (gpu);
  clock_gettime (CLOCK_MONOTONIC, &end);
  printf ("%ld\n", ((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec)
                       / (FLOOD_ROUNDS * n_calls));
}

static void
make_one_buffer (const Gpu *gpu)
{
  VkBufferCreateInfo info = { .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                              .size = MIB,
                              .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT };
  VkBuffer buffer;

  if (vkCreateBuffer (gpu->device, &info, NULL, &buffer) == VK_SUCCESS)
    vkDestroyBuffer (gpu->device, buffer, NULL);
}

static __attribute__ ((noinline)) void
play_deep (const Gpu *gpu, int depth)
{
  if (depth > 0)
    play_deep (gpu, depth - 1);
  else
    print_time (make_one_buffer, gpu, 1);
  /* So that the call is no jump. */
  __asm__ volatile("");
}

static void
play_fork (const Gpu *gpu)
{
  allocate (gpu, MIB);
  if (fork () != 0)
    {
      wait (NULL);
      return;
    }

  Gpu own = open_gpu ();
  allocate (&own, 2 * MIB);
}

static void
play_daemon (const Gpu *gpu)
{
  allocate (gpu, MIB);
  closefrom (STDERR_FILENO + 1);
  sleep (1);
  allocate (gpu, 2 * MIB);
}

static void
play_sudden_end (const Gpu *gpu, const char *how)
{
  VkMemoryAllocateInfo too_much = { .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext = NULL,
                                    .allocationSize = MIB << 30 };
  VkDeviceMemory refused;
  VkDeviceMemory freed = allocate (gpu, 2 * MIB);

  allocate (gpu, MIB);
  /* A trace's clock is too coarse for a peak of a microsecond. */
  usleep (1000);
  vkFreeMemory (gpu->device, freed, NULL);
  vkAllocateMemory (gpu->device, &too_much, NULL, &refused);
  if (strcmp (how, "_exit") != 0)
    raise (strcmp (how, "abort") == 0 ? SIGABRT : SIGKILL);
  _exit (0);
}

static void
play_maps (const Gpu *gpu)
{
  VkDeviceMemory memory = allocate (gpu, MIB);
  void *mapped;

  for (int i = 0; i < MAP_ROUNDS; i++)
    {
      check (vkMapMemory (gpu->device, memory, 0, VK_WHOLE_SIZE, 0, &mapped));
      vkUnmapMemory (gpu->device, memory);
    }
}

static void
play_messages (const Gpu *gpu)
{
  PFN_vkSubmitDebugUtilsMessageEXT submit = (PFN_vkSubmitDebugUtilsMessageEXT) vkGetInstanceProcAddr (
      gpu->instance, "vkSubmitDebugUtilsMessageEXT");
  char text[1000] = { 0 };
  VkDebugUtilsMessengerCallbackDataEXT message = {
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
    .pMessageIdName = "same",
    .pMessage = memset (text, 'x', sizeof text - 1)
  };

  allocate (gpu, MIB);
  for (int i = 0; i < MESSAGE_ROUNDS; i++)
    submit (gpu->instance, VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
            VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT, &message);
}

int
main (int argc, char **argv)
{
  const char *scene = argc == 2 ? argv[1] : "";
  Gpu gpu = open_gpu ();

  if (strcmp (scene, "known") == 0)
    play_known (&gpu);
  else if (strcmp (scene, "flood") == 0)
    print_time (churn, &gpu, FLOOD_CALLS);
  else if (strcmp (scene, "deep") == 0)
    play_deep (&gpu, DEEP_CALLS);
  else if (strcmp (scene, "abort") == 0 || strcmp (scene, "kill") == 0 || strcmp (scene, "_exit") == 0)
    play_sudden_end (&gpu, scene);
  else if (strcmp (scene, "daemon") == 0)
    play_daemon (&gpu);
  else if (strcmp (scene, "maps") == 0)
    play_maps (&gpu);
  else if (strcmp (scene, "messages") == 0)
    play_messages (&gpu);
  else if (strcmp (scene, "fork") == 0)
    play_fork (&gpu);
  else if (strcmp (scene, "again") == 0)
    {
      churn (&gpu);
      close_gpu (&gpu);
      gpu = open_gpu ();
      churn (&gpu);
      close_gpu (&gpu);
    }
  else if (strcmp (scene, "idle") == 0)
    close_gpu (&gpu);
  else if (strcmp (scene, "kill-all") == 0)
    {
      allocate (&gpu, 3 * MIB);
      kill (0, SIGKILL);
    }
  else if (strcmp (scene, "wait") == 0)
    {
      allocate (&gpu, 3 * MIB);
      puts ("ready");
      fflush (stdout);
      sleep (120);
    }
  else
    return 2;
  return 0;
}
