/* SPDX-License-Identifier: MIT */

/* Scenes that make the same calls as translation layers and engines do. */

#include "scene.h"

#define ANY_USE                                                                                              \
  (VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT                                     \
   | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT                                   \
   | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT)
#define RGBA VK_FORMAT_R8G8B8A8_UNORM

static void
add_buffer (const char *name, VkBufferUsageFlags usage, const void *chain)
{
  check (vkBindBufferMemory (device, create_buffer (name, MIB, usage, chain), allocate (2 * MIB), 0));
}

static void
play_vkd3d (void)
{
  /* VkBufferUsageFlags2CreateInfo */
  struct
  {
    uint32_t type;
    const void *next;
    uint64_t usage;
  } usage2 = { 1000470006, NULL, VK_BUFFER_USAGE_INDEX_BUFFER_BIT };

  engine_name = "vkd3d";
  open_device (NULL, false);
  add_buffer ("anything", ANY_USE | VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR, NULL);
  add_buffer ("bvh", VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR, NULL);
  add_buffer ("descriptors", 0x00400000, NULL);
  add_buffer ("indices", 0, &usage2);
}

static void
play_dxvk (void)
{
  engine_name = "DXVK";
  open_device (NULL, false);

  VkDeviceMemory chunk = allocate (64 * MIB);

  check (vkBindBufferMemory (device, create_buffer (NULL, 64 * MIB, ANY_USE, NULL), chunk, 0));
  check (vkBindImageMemory (device, create_image ("wall", 1024, RGBA, VK_IMAGE_USAGE_SAMPLED_BIT), chunk,
                            8 * MIB));

  VkBuffer named_late = create_buffer (NULL, 16 * MIB, ANY_USE, NULL);

  check (vkBindBufferMemory (device, named_late, allocate (16 * MIB), 0));
  name_object (VK_OBJECT_TYPE_BUFFER, (uint64_t) named_late, "Chunk 2");
}

static void
begin_rendering (VkCommandBuffer commands, VkImage image)
{
  VkRenderingAttachmentInfo target = { .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                       .imageLayout = VK_IMAGE_LAYOUT_GENERAL };

  check (vkCreateImageView (
      device,
      &(VkImageViewCreateInfo){ .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                .image = image,
                                .viewType = VK_IMAGE_VIEW_TYPE_2D,
                                .format = RGBA,
                                .subresourceRange = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                                      .baseMipLevel = 0,
                                                      .levelCount = 1,
                                                      .baseArrayLayer = 0,
                                                      .layerCount = 1 } },
      NULL, &target.imageView));
  vkCmdBeginRendering (commands, &(VkRenderingInfo){ .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                                                     .renderArea.extent = { 64, 64 },
                                                     .layerCount = 1,
                                                     .colorAttachmentCount = 1,
                                                     .pColorAttachments = &target });
}

static VkImage
add_target (const char *name)
{
  VkImage image =
      create_image (name, 512, RGBA, VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT);

  check (vkBindImageMemory (device, image, allocate (2 * MIB), 0));
  return image;
}

static void
play_zink (void)
{
  engine_name = "mesa zink";
  open_device (NULL, false);

  VkDeviceMemory memory = allocate (2 * MIB);
  VkCommandBuffer commands = begin_commands (create_command_pool ());

  for (int i = 0; i < 2; i++)
    check (vkBindBufferMemory (device, create_buffer ("twin", MIB, ANY_USE, NULL), memory, 0));
  add_target ("only sampled");
  begin_rendering (commands, add_target ("drawn to"));
  vkCmdEndRendering (commands);
  submit (commands);
}

static void
play_formats (void)
{
  const VkFormat formats[] = { VK_FORMAT_D24_UNORM_S8_UINT, VK_FORMAT_A4R4G4B4_UNORM_PACK16,
                               (VkFormat) 1000470001 };

  open_device (NULL, false);
  for (int i = 0; i < 3; i++)
    check (vkBindImageMemory (device, create_image ("odd", 64, formats[i], VK_IMAGE_USAGE_SAMPLED_BIT),
                              allocate (MIB), 0));
}

/* The mock layer takes the GPU's name from a variable. */
static void
play_probe (void)
{
  setenv ("MOCK_GPU", "Probed", true);
  open_device (NULL, false);
  vkDestroyDevice (device, NULL);
  setenv ("MOCK_GPU", "Integrated", true);
  open_device (NULL, false);
  add_buffer ("mesh", ANY_USE, NULL);
}

static VkDebugUtilsLabelEXT
label (const char *name)
{
  return (VkDebugUtilsLabelEXT){ .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                 .pNext = NULL,
                                 .pLabelName = name };
}

/* A label spans three submits. Each has a pass that ends with the newer call, and then generated work. */
static void
play_labels (void)
{
  VkDebugUtilsLabelEXT shadows = label ("Shadows"), frame = label ("tidemark:frame");

  open_device (NULL, false);

  VkCommandPool pool = create_command_pool ();
  VkImage target = add_target ("target");

  for (int i = 0; i < 4; i++)
    {
      VkCommandBuffer commands = begin_commands (pool);

      if (i == 0)
        CALL (vkCmdBeginDebugUtilsLabelEXT) (commands, &shadows);
      begin_rendering (commands, target);
      ((void (*) (VkCommandBuffer, const void *)) vkGetDeviceProcAddr (device, "vkCmdEndRendering2KHR")) (
          commands, NULL);
      ((void (*) (VkCommandBuffer, VkBool32, const void *)) vkGetDeviceProcAddr (
          device, "vkCmdExecuteGeneratedCommandsEXT")) (commands, false, NULL);
      if (i == 2)
        CALL (vkCmdEndDebugUtilsLabelEXT) (commands);
      submit (commands);
      CALL (vkQueueInsertDebugUtilsLabelEXT) (queue, &frame);
    }
}

static void
play_neighbours (void)
{
  void *data;

  open_device (NULL, false);

  VkDeviceMemory block = allocate (4 * MIB);

  check (vkBindBufferMemory (device, create_buffer ("quiet", MIB, ANY_USE, NULL), block, 0));
  check (vkBindBufferMemory (device, create_buffer ("mapped", MIB, ANY_USE, NULL), block, 2 * MIB));
  check (vkMapMemory (device, block, 2 * MIB, MIB, 0, &data));
  vkUnmapMemory (device, block);
  vkFreeMemory (device, block, NULL);
}

const Scene engine_scenes[] = {
  { "vkd3d", play_vkd3d },
  { "dxvk", play_dxvk },
  { "zink", play_zink },
  { "formats", play_formats },
  { "probe", play_probe },
  { "labels", play_labels },
  { "neighbours", play_neighbours },
  { NULL },
};
