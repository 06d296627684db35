/* SPDX-License-Identifier: MIT */

#pragma once

/* What the scenes for uses are made of. Every image is square, and is in the general layout. */

#include "scene.h"

#define COLOUR VK_FORMAT_R8G8B8A8_UNORM
#define TRANSFER_BUFFER (VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT)
#define PICTURE_USAGE                                                                                        \
  (VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT        \
   | VK_IMAGE_USAGE_TRANSFER_DST_BIT)
#define INFO(Type, TYPE, ...) (&(Vk##Type){ .sType = VK_STRUCTURE_TYPE_##TYPE, __VA_ARGS__ })

typedef struct
{
  VkImage image;
  VkImageView view;
  VkDeviceMemory memory;
  uint32_t side;
} Picture;

/* One layout of descriptors, with pipelines that do nothing. That for graphics has no attachments. */
typedef struct
{
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout layout;
  VkDescriptorPool pool;
  VkPipeline compute;
  VkPipeline graphics;
} Program;

extern VkCommandPool command_pool;

void open_for_uses (const char *extension);
VkBuffer make_buffer (const char *name, VkBufferUsageFlags usage);
Picture make_picture (const char *name, uint32_t side);
Picture make_tiled_picture (const char *name, uint32_t side, VkImageTiling tiling);
void destroy_picture (Picture picture);

/* Binding n has the nth of the @counts. They end with a 0. */
Program make_program (VkDescriptorType type, const uint32_t *counts, VkDescriptorSetLayoutCreateFlags flags,
                      uint32_t most_sets);
VkDescriptorSet make_set (const Program *program);
void write_views (VkDescriptorSet set, uint32_t binding, uint32_t element, uint32_t count,
                  const VkImageView *views);

void give_up (VkCommandBuffer commands, Picture picture);
/* @set may be null. */
void dispatch (VkCommandBuffer commands, const Program *program, VkDescriptorSet set);
/* Without a view in @target, the pass has no attachment. */
void begin_rendering (VkCommandBuffer commands, Picture target, VkAttachmentLoadOp load, uint32_t side);
/* Submits commands that have ended. */
void resubmit (VkCommandBuffer commands);
void end_frame (void);
