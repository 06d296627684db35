/* SPDX-License-Identifier: MIT */

/* A small game with planted faults, for the tests of the recorder's journal: `vulkan-game [OPTION...]`.
 *
 * It plays three levels, with the snapshots "Menu 1" to "Menu 4" around them, and leaks a minimap in each.
 * The second level also makes an allocation that fails.
 *
 *   extra       allocates one more block, in the third level, just like a level's own
 *   larger      makes the third level's vertex buffer larger
 *   invalid     makes a call that the validation layer objects to, twenty times
 *   messages N  says the same thing N times
 *   hoard       takes 64 MiB from the C library, as a driver would
 *   shadows     draws two more passes
 *   slow        takes long enough to look at */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define MIB ((VkDeviceSize) 1 << 20)
#define LEVELS 3
#define TEXTURES 6
#define FORMAT VK_FORMAT_R8G8B8A8_UNORM
#define EXTENSION(name) ((PFN_##name) vkGetInstanceProcAddr (instance, #name))
/* Keeps a function in the stacks, whatever the compiler would like. */
#define APART __attribute__ ((noinline))

typedef struct
{
  VkImage image;
  VkDeviceMemory memory;
} Image;

static char **options;
static VkInstance instance;
static VkDevice device;
static VkQueue queue;

static const char *
find_option (const char *name)
{
  for (char **option = options; *option != NULL; option++)
    if (strcmp (*option, name) == 0)
      return option[1] != NULL ? option[1] : "";
  return NULL;
}

static void
check (VkResult result)
{
  if (result == VK_SUCCESS)
    return;
  fprintf (stderr, "A Vulkan call returned %d\n", result);
  _exit (1);
}

static void
take_time (void)
{
  usleep (find_option ("slow") != NULL ? 40000 : 50);
}

static void
open_device (void)
{
  VkApplicationInfo application = { .sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                    .apiVersion = VK_API_VERSION_1_3 };
  VkPhysicalDeviceVulkan13Features features = { .sType =
                                                    VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                .dynamicRendering = true };
  VkDeviceQueueCreateInfo queues = { .sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueCount = 1,
                                     .pQueuePriorities = (float[]){ 1 } };
  VkPhysicalDevice gpu;

  check (vkCreateInstance (
      &(VkInstanceCreateInfo){ .sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application,
                               .enabledExtensionCount = 1,
                               .ppEnabledExtensionNames = (const char *[]){ "VK_EXT_debug_utils" } },
      NULL, &instance));
  if (vkEnumeratePhysicalDevices (instance, &(uint32_t){ 1 }, &gpu) < 0)
    _exit (1);
  check (vkCreateDevice (gpu,
                         &(VkDeviceCreateInfo){ .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                                .pNext = &features,
                                                .queueCreateInfoCount = 1,
                                                .pQueueCreateInfos = &queues },
                         NULL, &device));
  vkGetDeviceQueue (device, 0, 0, &queue);
}

static void
name (VkObjectType type, void *handle, const char *text)
{
  check (EXTENSION (vkSetDebugUtilsObjectNameEXT) (
      device, &(VkDebugUtilsObjectNameInfoEXT){ .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                                .pNext = NULL,
                                                .objectType = type,
                                                .objectHandle = (uintptr_t) handle,
                                                .pObjectName = text }));
}

#define LABEL(text)                                                                                          \
  (&(VkDebugUtilsLabelEXT){                                                                                  \
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pNext = NULL, .pLabelName = (text) })

static APART VkDeviceMemory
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

static VkImageCreateInfo
describe_image (uint32_t side, VkImageUsageFlags usage)
{
  return (VkImageCreateInfo){ .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                              .imageType = VK_IMAGE_TYPE_2D,
                              .format = FORMAT,
                              .extent = { .width = side, .height = side, .depth = 1 },
                              .mipLevels = 1,
                              .arrayLayers = 1,
                              .samples = VK_SAMPLE_COUNT_1_BIT,
                              .usage = usage };
}

static void
give_memory (Image *image, const char *text)
{
  VkMemoryRequirements needs;

  vkGetImageMemoryRequirements (device, image->image, &needs);
  image->memory = allocate (needs.size);
  check (vkBindImageMemory (device, image->image, image->memory, 0));
  name (VK_OBJECT_TYPE_IMAGE, image->image, text);
  take_time ();
}

static inline __attribute__ ((always_inline)) Image
make_image (uint32_t side, VkImageUsageFlags usage, const char *text)
{
  VkImageCreateInfo info = describe_image (side, usage);
  Image image;

  check (vkCreateImage (device, &info, NULL, &image.image)); /* in an inlined function */
  give_memory (&image, text);
  return image;
}

static void
destroy_image (Image image)
{
  vkDestroyImage (device, image.image, NULL);
  vkFreeMemory (device, image.memory, NULL);
}

static APART void
load_textures (Image textures[TEXTURES])
{
  for (int i = 0; i < TEXTURES; i++)
    textures[i] =
        make_image (i < 2 ? 1024 : 512, VK_IMAGE_USAGE_SAMPLED_BIT, "texture"); /* calls the inlined one */
}

static APART void
make_minimap (void)
{
  VkImageCreateInfo info = describe_image (1024, VK_IMAGE_USAGE_SAMPLED_BIT);
  Image minimap;

  check (vkCreateImage (device, &info, NULL, &minimap.image)); /* the planted leak */
  give_memory (&minimap, "minimap");
}

static APART VkBuffer
load_mesh (VkDeviceMemory memory, VkDeviceSize size)
{
  VkBufferCreateInfo info = { .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                              .size = size,
                              .usage = VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT };
  VkBuffer buffer;

  check (vkCreateBuffer (device, &info, NULL, &buffer));
  check (vkBindBufferMemory (device, buffer, memory, 0));
  return buffer;
}

static APART void
ask_too_much (void)
{
  VkMemoryPriorityAllocateInfoEXT priority = { .sType = VK_STRUCTURE_TYPE_MEMORY_PRIORITY_ALLOCATE_INFO_EXT,
                                               .pNext = NULL,
                                               .priority = 0.25f };
  VkDeviceMemory memory;

  if (vkAllocateMemory (device,
                        &(VkMemoryAllocateInfo){ .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                                 .pNext = &priority,
                                                 .allocationSize = MIB << 30 },
                        NULL, &memory)
      == VK_SUCCESS)
    _exit (77); /* newer lavapipes grant any size */
}

static VkCommandBuffer
begin_commands (VkCommandPool pool, VkCommandBufferLevel level, const char *text)
{
  VkCommandBufferInheritanceInfo inherited = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO };
  VkCommandBuffer commands;

  check (vkAllocateCommandBuffers (
      device,
      &(VkCommandBufferAllocateInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                      .pNext = NULL,
                                      .commandPool = pool,
                                      .level = level,
                                      .commandBufferCount = 1 },
      &commands));
  name (VK_OBJECT_TYPE_COMMAND_BUFFER, commands, text);
  check (vkBeginCommandBuffer (
      commands, &(VkCommandBufferBeginInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                             .pInheritanceInfo = &inherited }));
  return commands;
}

/* There are no pipelines here, so the draws are indirect ones of which there are none. */
static void
draw (VkCommandBuffer commands, VkBuffer buffer, int count)
{
  for (int i = 0; i < count && find_option ("invalid") == NULL; i++)
    vkCmdDrawIndirect (commands, buffer, 0, 0, sizeof (VkDrawIndirectCommand));
}

static void
record_scene (VkCommandBuffer commands, VkImageView view, VkBuffer buffer)
{
  VkRenderingAttachmentInfo color = { .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                      .pNext = NULL,
                                      .imageView = view,
                                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL };

  EXTENSION (vkCmdBeginDebugUtilsLabelEXT) (commands, LABEL ("Scene"));
  vkCmdBeginRendering (commands, &(VkRenderingInfo){ .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = { 256, 128 },
                                                     .layerCount = 1,
                                                     .colorAttachmentCount = 1,
                                                     .pColorAttachments = &color });
  draw (commands, buffer, 2);
  EXTENSION (vkCmdBeginDebugUtilsLabelEXT) (commands, LABEL ("Trees"));
  draw (commands, buffer, 3);
  EXTENSION (vkCmdEndDebugUtilsLabelEXT) (commands);
  vkCmdEndRendering (commands);
  EXTENSION (vkCmdEndDebugUtilsLabelEXT) (commands);
}

/* A named pass of the older kind, and a label that begins inside it and ends after it. */
static void
record_shadows (VkCommandBuffer commands, VkBuffer buffer)
{
  VkFramebuffer framebuffer;
  VkRenderPass pass;

  check (vkCreateRenderPass (device,
                             &(VkRenderPassCreateInfo){ .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                                        .subpassCount = 1,
                                                        .pSubpasses = &(VkSubpassDescription){ 0 } },
                             NULL, &pass));
  check (vkCreateFramebuffer (device,
                              &(VkFramebufferCreateInfo){ .sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                                          .renderPass = pass,
                                                          .width = 8,
                                                          .height = 8,
                                                          .layers = 1 },
                              NULL, &framebuffer));
  name (VK_OBJECT_TYPE_RENDER_PASS, pass, "shadows");
  for (int i = 1; i <= 2; i++)
    {
      vkCmdBeginRenderPass (
          commands,
          &(VkRenderPassBeginInfo){ .sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .pNext = NULL,
                                    .renderPass = pass,
                                    .framebuffer = framebuffer,
                                    .renderArea = { .extent = { .width = 8, .height = 8 } } },
          VK_SUBPASS_CONTENTS_INLINE);
      if (i == 1)
        EXTENSION (vkCmdBeginDebugUtilsLabelEXT) (commands, LABEL ("Casters"));
      draw (commands, buffer, i);
      vkCmdEndRenderPass (commands);
    }
  EXTENSION (vkCmdEndDebugUtilsLabelEXT) (commands);
}

static void
render (VkImageView view, VkBuffer buffer)
{
  VkCommandPool pool;

  check (vkCreateCommandPool (
      device, &(VkCommandPoolCreateInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO }, NULL,
      &pool));

  VkCommandBuffer overlay = begin_commands (pool, VK_COMMAND_BUFFER_LEVEL_SECONDARY, "overlay");
  VkCommandBuffer commands = begin_commands (pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, "main");

  EXTENSION (vkCmdBeginDebugUtilsLabelEXT) (overlay, LABEL ("Text"));
  EXTENSION (vkCmdEndDebugUtilsLabelEXT) (overlay);
  check (vkEndCommandBuffer (overlay));
  if (find_option ("shadows") != NULL)
    record_shadows (commands, buffer);
  record_scene (commands, view, buffer);
  vkCmdExecuteCommands (commands, 1, &overlay);
  check (vkEndCommandBuffer (commands));
  check (vkQueueSubmit (queue, 1,
                        &(VkSubmitInfo){ .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                         .commandBufferCount = 1,
                                         .pCommandBuffers = &commands },
                        VK_NULL_HANDLE));
  check (vkQueueWaitIdle (queue));
  vkFreeCommandBuffers (device, pool, 1, &overlay);
  vkDestroyCommandPool (device, pool, NULL);
}

static APART void
play_level (int level, VkImageView view)
{
  Image textures[TEXTURES];

  EXTENSION (vkQueueBeginDebugUtilsLabelEXT) (queue, LABEL ("Level"));
  EXTENSION (vkQueueBeginDebugUtilsLabelEXT) (queue, LABEL ("Loading"));
  if (level == LEVELS && find_option ("extra") != NULL)
    allocate (8 * MIB); /* the planted extra */

  VkDeviceMemory memory = allocate (8 * MIB);
  VkBuffer mesh = load_mesh (memory, level == LEVELS && find_option ("larger") != NULL ? 6 * MIB : 5 * MIB);

  load_textures (textures);
  EXTENSION (vkQueueEndDebugUtilsLabelEXT) (queue);
  make_minimap (); /* calls the leak */
  if (level == 2)
    ask_too_much ();
  render (view, mesh);
  take_time ();
  for (int i = 0; i < TEXTURES; i++)
    destroy_image (textures[i]);
  vkDestroyBuffer (device, mesh, NULL);
  vkFreeMemory (device, memory, NULL);
  EXTENSION (vkQueueEndDebugUtilsLabelEXT) (queue);
}

static void
show_menu (int number)
{
  char text[32];

  snprintf (text, sizeof text, "tidemark:snapshot Menu %d", number);
  take_time ();
  EXTENSION (vkQueueInsertDebugUtilsLabelEXT) (queue, LABEL (text));
  take_time ();
}

static void
misbehave (void)
{
  VkDebugUtilsMessengerCallbackDataEXT message = {
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
    .pMessageIdName = "GAME-slow-path",
    .pMessage = "The texture upload took the slow path, since its format needs converting"
  };
  PFN_vkSubmitDebugUtilsMessageEXT say = EXTENSION (vkSubmitDebugUtilsMessageEXT);
  VkBuffer buffer;

  for (long left = find_option ("messages") != NULL ? strtol (find_option ("messages"), NULL, 10) : 0;
       left > 0; left--)
    say (instance, VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT,
         VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT, &message);
  for (int i = 0; i < 20 && find_option ("invalid") != NULL; i++)
    if (vkCreateBuffer (device,
                        &(VkBufferCreateInfo){ .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = 1 },
                        NULL, &buffer)
        == VK_SUCCESS)
      vkDestroyBuffer (device, buffer, NULL);
  if (find_option ("hoard") != NULL)
    {
      volatile char *hoard = malloc (64 * MIB);

      for (size_t at = 0; hoard != NULL && at < 64 * MIB; at += 1024)
        hoard[at] = 1;
    }
}

int
main (int argc, char **argv)
{
  options = argv + 1;
  open_device ();

  Image target = make_image (512, VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, "scene colour");
  VkImageView view;

  check (vkCreateImageView (
      device,
      &(VkImageViewCreateInfo){ .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = target.image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = FORMAT,
                                .subresourceRange = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                                      .baseMipLevel = 0,
                                                      .levelCount = 1,
                                                      .baseArrayLayer = 0,
                                                      .layerCount = 1 } },
      NULL, &view));
  show_menu (1);
  for (int level = 1; level <= LEVELS; level++)
    {
      play_level (level, view);
      if (level == 1)
        misbehave ();
      show_menu (level + 1);
    }
  return 0;
}
