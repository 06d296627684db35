/* SPDX-License-Identifier: MIT */

/* Two targets that are in use one after the other in each frame. The first keeps nothing. Variables say how
 * the second is treated, which alone decides whether they could share their memory. */

#include "use-kit.h"

#define SIDE 1024
#define N_FRAMES 50
#define GENERAL VK_IMAGE_LAYOUT_GENERAL

typedef struct
{
  uint32_t n_levels;
  uint32_t n_layers;
  uint32_t n_drawn_layers;
  uint32_t view_mask;
  bool uses_render_pass; /* with an undefined layout. Otherwise rendering is dynamic, and clears */
  int first_drawn_frame; /* before that, it is only read */
  bool is_read_at_exit;
  bool is_under_buffer;
} Second;

static void
read_texel (VkCommandBuffer commands, VkImage image, VkBuffer buffer)
{
  VkBufferImageCopy region = { .imageSubresource = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                                     .layerCount = 1 },
                               .imageExtent = { .width = 1, .height = 1, .depth = 1 } };

  vkCmdCopyImageToBuffer (commands, image, GENERAL, buffer, 1, &region);
}

static VkImageSubresourceRange
get_whole (const Second *second)
{
  return (VkImageSubresourceRange){ .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                    .levelCount = second->n_levels,
                                    .layerCount = second->n_layers };
}

static Picture
make_second (const Second *second, VkCommandBuffer commands)
{
  Picture self = { .side = SIDE, .memory = allocate (16 * MIB) };

  check (vkCreateImage (device,
                        INFO (ImageCreateInfo, IMAGE_CREATE_INFO, .imageType = VK_IMAGE_TYPE_2D,
                              .format = COLOUR, .extent = { .width = SIDE, .height = SIDE, .depth = 1 },
                              .mipLevels = second->n_levels, .arrayLayers = second->n_layers,
                              .samples = VK_SAMPLE_COUNT_1_BIT, .usage = PICTURE_USAGE),
                        NULL, &self.image));
  if (second->is_under_buffer)
    check (vkBindBufferMemory (device, create_buffer ("scratch", 16 * MIB, TRANSFER_BUFFER, NULL),
                               self.memory, 0));
  check (vkBindImageMemory (device, self.image, self.memory, 0));
  check (vkCreateImageView (device,
                            INFO (ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = self.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D_ARRAY, .format = COLOUR,
                                  .subresourceRange = get_whole (second)),
                            NULL, &self.view));
  vkCmdPipelineBarrier2 (
      commands,
      INFO (DependencyInfo, DEPENDENCY_INFO, .imageMemoryBarrierCount = 1,
            .pImageMemoryBarriers = INFO (ImageMemoryBarrier2, IMAGE_MEMORY_BARRIER_2, .newLayout = GENERAL,
                                          .image = self.image, .subresourceRange = get_whole (second))));
  return self;
}

static void
draw_in_render_pass (VkCommandBuffer commands, const Second *second, VkImageView view)
{
  VkAttachmentDescription attachment = { .format = COLOUR,
                                         .samples = VK_SAMPLE_COUNT_1_BIT,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                         .finalLayout = GENERAL };
  VkSubpassDescription subpass = { .colorAttachmentCount = 1,
                                   .pColorAttachments = &(VkAttachmentReference){ .layout = GENERAL } };
  VkRenderPassMultiviewCreateInfo *views =
      INFO (RenderPassMultiviewCreateInfo, RENDER_PASS_MULTIVIEW_CREATE_INFO, .subpassCount = 1,
            .pViewMasks = &second->view_mask);
  VkRenderPass pass;
  VkFramebuffer framebuffer;

  check (vkCreateRenderPass (device,
                             INFO (RenderPassCreateInfo, RENDER_PASS_CREATE_INFO, .pNext = views,
                                   .attachmentCount = 1, .pAttachments = &attachment, .subpassCount = 1,
                                   .pSubpasses = &subpass),
                             NULL, &pass));
  check (vkCreateFramebuffer (device,
                              INFO (FramebufferCreateInfo, FRAMEBUFFER_CREATE_INFO, .renderPass = pass,
                                    .attachmentCount = 1, .pAttachments = &view, .width = SIDE,
                                    .height = SIDE, .layers = second->n_drawn_layers),
                              NULL, &framebuffer));
  vkCmdBeginRenderPass (commands,
                        INFO (RenderPassBeginInfo, RENDER_PASS_BEGIN_INFO, .renderPass = pass,
                              .framebuffer = framebuffer,
                              .renderArea.extent = { .width = SIDE, .height = SIDE }),
                        VK_SUBPASS_CONTENTS_INLINE);
  vkCmdEndRenderPass (commands);
}

static void
draw_dynamically (VkCommandBuffer commands, const Second *second, VkImageView view)
{
  vkCmdBeginRendering (
      commands,
      INFO (RenderingInfo, RENDERING_INFO, .renderArea.extent = { .width = SIDE, .height = SIDE },
            .layerCount = second->n_drawn_layers, .viewMask = second->view_mask, .colorAttachmentCount = 1,
            .pColorAttachments = INFO (RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = view,
                                       .imageLayout = GENERAL, .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR)));
  vkCmdEndRendering (commands);
}

static uint32_t
get_number (const char *variable, uint32_t otherwise)
{
  const char *text = getenv (variable);

  return text != NULL ? (uint32_t) strtoul (text, NULL, 10) : otherwise;
}

static void
two_targets (void)
{
  const Second second = { .n_levels = get_number ("LEVELS", 1),
                          .n_layers = get_number ("LAYERS", 1),
                          .n_drawn_layers = get_number ("DRAWN_LAYERS", 1),
                          .view_mask = get_number ("VIEW_MASK", 0),
                          .uses_render_pass = get_number ("RENDER_PASS", 0),
                          .first_drawn_frame = (int) get_number ("FIRST_DRAWN_FRAME", 0),
                          .is_read_at_exit = get_number ("READ_AT_EXIT", 0),
                          .is_under_buffer = get_number ("UNDER_BUFFER", 0) };

  engine_name = getenv ("ENGINE");
  open_for_uses (NULL);

  VkCommandBuffer commands = begin_commands (command_pool);
  VkBuffer texel = make_buffer ("texel", TRANSFER_BUFFER);
  Picture first = make_picture ("first", SIDE);
  Picture picture = make_second (&second, commands);

  give_up (commands, first);
  submit (commands);
  for (int frame = 0; frame < N_FRAMES; frame++)
    {
      commands = begin_commands (command_pool);
      begin_rendering (commands, first, VK_ATTACHMENT_LOAD_OP_CLEAR, SIDE);
      vkCmdEndRendering (commands);
      if (frame >= second.first_drawn_frame)
        (second.uses_render_pass ? draw_in_render_pass : draw_dynamically) (commands, &second, picture.view);
      read_texel (commands, picture.image, texel);
      submit (commands);
      end_frame ();
    }
  if (second.is_read_at_exit)
    {
      commands = begin_commands (command_pool);
      read_texel (commands, picture.image, texel);
      submit (commands);
    }
  destroy_picture (picture);
  destroy_picture (first);
}

const Scene target_scenes[] = {
  { .name = "two-targets", .play = two_targets },
  { .name = NULL },
};
