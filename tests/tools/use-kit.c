/* SPDX-License-Identifier: MIT */

#include "use-kit.h"

#include <string.h>

#define MOST_BINDINGS 8
#define MOST_VIEWS 8

static const VkImageSubresourceRange whole = { .aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
                                               .levelCount = 1,
                                               .layerCount = 1 };

VkCommandPool command_pool;

void
open_for_uses (const char *extension)
{
  VkPhysicalDeviceVulkan12Features older = { .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                             .drawIndirectCount = VK_TRUE,
                                             .imagelessFramebuffer = VK_TRUE,
                                             .bufferDeviceAddress = VK_TRUE };

  device_features = INFO (PhysicalDeviceVulkan13Features, PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                          .pNext = &older, .synchronization2 = VK_TRUE, .dynamicRendering = VK_TRUE);
  open_device (extension, false);
  device_features = NULL;
  check (vkCreateCommandPool (device,
                              INFO (CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT),
                              NULL, &command_pool));
}

static VkDeviceMemory
allocate_for (VkMemoryRequirements needs)
{
  VkDeviceMemory memory;

  check (vkAllocateMemory (device,
                           INFO (MemoryAllocateInfo, MEMORY_ALLOCATE_INFO,
                                 .pNext = INFO (MemoryAllocateFlagsInfo, MEMORY_ALLOCATE_FLAGS_INFO,
                                                .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT),
                                 .allocationSize = needs.size,
                                 .memoryTypeIndex = (uint32_t) __builtin_ctz (needs.memoryTypeBits)),
                           NULL, &memory));
  return memory;
}

VkBuffer
make_buffer (const char *name, VkBufferUsageFlags usage)
{
  VkBuffer buffer = create_buffer (name, 4096, usage, NULL);
  VkMemoryRequirements needs;

  vkGetBufferMemoryRequirements (device, buffer, &needs);
  check (vkBindBufferMemory (device, buffer, allocate_for (needs), 0));
  return buffer;
}

Picture
make_tiled_picture (const char *name, uint32_t side, VkImageTiling tiling)
{
  Picture self = { .side = side };
  VkMemoryRequirements needs;

  self.image = create_tiled_image (name, side, COLOUR, PICTURE_USAGE, tiling);
  vkGetImageMemoryRequirements (device, self.image, &needs);
  self.memory = allocate_for (needs);
  check (vkBindImageMemory (device, self.image, self.memory, 0));
  check (vkCreateImageView (device,
                            INFO (ImageViewCreateInfo, IMAGE_VIEW_CREATE_INFO, .image = self.image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = COLOUR,
                                  .subresourceRange = whole),
                            NULL, &self.view));
  return self;
}

Picture
make_picture (const char *name, uint32_t side)
{
  return make_tiled_picture (name, side, VK_IMAGE_TILING_OPTIMAL);
}

void
destroy_picture (Picture picture)
{
  vkDestroyImageView (device, picture.view, NULL);
  vkDestroyImage (device, picture.image, NULL);
  vkFreeMemory (device, picture.memory, NULL);
}

/* A main() that returns at once. */
static VkPipelineShaderStageCreateInfo
make_stage (VkShaderStageFlagBits stage)
{
  static const uint32_t body[] = { 0x20013, 2, 0x30021, 3,       2, 0x50036, 2,
                                   1,       0, 3,       0x200f8, 4, 0x100fd, 0x10038 };
  bool computes = stage == VK_SHADER_STAGE_COMPUTE_BIT;
  uint32_t code[64] = { 0x07230203, 0x10000,          0, 5,          0, 0x20011, 1, 0x3000e, 0, 1,
                        0x5000f,    computes ? 5 : 0, 1, 0x6e69616d, 0, 0x60010, 1, 17,      1, 1,
                        1 };
  size_t n_head = computes ? 21 : 15;
  VkShaderModule module;

  memcpy (code + n_head, body, sizeof body);
  check (vkCreateShaderModule (device,
                               INFO (ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                     .codeSize = n_head * sizeof *code + sizeof body, .pCode = code),
                               NULL, &module));
  return *INFO (PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage,
                .module = module, .pName = "main");
}

static void
make_pipelines (Program *self)
{
  VkPipelineShaderStageCreateInfo vertices = make_stage (VK_SHADER_STAGE_VERTEX_BIT);

  check (vkCreateComputePipelines (device, VK_NULL_HANDLE, 1,
                                   INFO (ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = make_stage (VK_SHADER_STAGE_COMPUTE_BIT),
                                         .layout = self->layout),
                                   NULL, &self->compute));
  check (vkCreateGraphicsPipelines (
      device, VK_NULL_HANDLE, 1,
      INFO (GraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO,
            .pNext = INFO (PipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, .viewMask = 0),
            .stageCount = 1, .pStages = &vertices,
            .pVertexInputState = INFO (PipelineVertexInputStateCreateInfo,
                                       PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, .flags = 0),
            .pInputAssemblyState =
                INFO (PipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
            .pRasterizationState =
                INFO (PipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                      .rasterizerDiscardEnable = VK_TRUE, .lineWidth = 1),
            .layout = self->layout),
      NULL, &self->graphics));
}

Program
make_program (VkDescriptorType type, const uint32_t *counts, VkDescriptorSetLayoutCreateFlags flags,
              uint32_t most_sets)
{
  VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
  VkDescriptorPoolSize size = { .type = type };
  uint32_t length = 0;
  Program self;

  while (counts[length] != 0)
    length++;
  /* Bindings may come in any order. */
  for (uint32_t i = 0; i < length; i++)
    {
      bindings[length - 1 - i] = (VkDescriptorSetLayoutBinding){
        .binding = i,
        .descriptorType = type,
        .descriptorCount = counts[i],
        .stageFlags = VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT,
      };
      size.descriptorCount += counts[i] * most_sets;
    }
  check (vkCreateDescriptorSetLayout (device,
                                      INFO (DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .flags = flags, .bindingCount = length, .pBindings = bindings),
                                      NULL, &self.set_layout));
  check (vkCreatePipelineLayout (device,
                                 INFO (PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1, .pSetLayouts = &self.set_layout),
                                 NULL, &self.layout));
  check (vkCreateDescriptorPool (device,
                                 INFO (DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO,
                                       .flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT,
                                       .maxSets = most_sets, .poolSizeCount = 1, .pPoolSizes = &size),
                                 NULL, &self.pool));
  make_pipelines (&self);
  return self;
}

VkDescriptorSet
make_set (const Program *program)
{
  VkDescriptorSet set;

  check (vkAllocateDescriptorSets (device,
                                   INFO (DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = program->pool, .descriptorSetCount = 1,
                                         .pSetLayouts = &program->set_layout),
                                   &set));
  return set;
}

void
write_views (VkDescriptorSet set, uint32_t binding, uint32_t element, uint32_t count,
             const VkImageView *views)
{
  VkDescriptorImageInfo images[MOST_VIEWS];

  for (uint32_t i = 0; i < count; i++)
    images[i] = (VkDescriptorImageInfo){ .imageView = views[i], .imageLayout = VK_IMAGE_LAYOUT_GENERAL };
  vkUpdateDescriptorSets (device, 1,
                          INFO (WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set,
                                .dstBinding = binding, .dstArrayElement = element, .descriptorCount = count,
                                .descriptorType = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, .pImageInfo = images),
                          0, NULL);
}

void
give_up (VkCommandBuffer commands, Picture picture)
{
  vkCmdPipelineBarrier2 (
      commands, INFO (DependencyInfo, DEPENDENCY_INFO, .imageMemoryBarrierCount = 1,
                      .pImageMemoryBarriers = INFO (ImageMemoryBarrier2, IMAGE_MEMORY_BARRIER_2,
                                                    .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                                    .image = picture.image, .subresourceRange = whole)));
}

void
dispatch (VkCommandBuffer commands, const Program *program, VkDescriptorSet set)
{
  vkCmdBindPipeline (commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->compute);
  if (set != VK_NULL_HANDLE)
    vkCmdBindDescriptorSets (commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->layout, 0, 1, &set, 0, NULL);
  vkCmdDispatch (commands, 1, 1, 1);
}

void
begin_rendering (VkCommandBuffer commands, Picture target, VkAttachmentLoadOp load, uint32_t side)
{
  vkCmdBeginRendering (
      commands, INFO (RenderingInfo, RENDERING_INFO, .renderArea.extent = { .width = side, .height = side },
                      .layerCount = 1, .colorAttachmentCount = target.view != VK_NULL_HANDLE ? 1 : 0,
                      .pColorAttachments =
                          INFO (RenderingAttachmentInfo, RENDERING_ATTACHMENT_INFO, .imageView = target.view,
                                .imageLayout = VK_IMAGE_LAYOUT_GENERAL, .loadOp = load)));
}

void
resubmit (VkCommandBuffer commands)
{
  check (
      vkQueueSubmit2 (queue, 1,
                      INFO (SubmitInfo2, SUBMIT_INFO_2, .commandBufferInfoCount = 1,
                            .pCommandBufferInfos = INFO (CommandBufferSubmitInfo, COMMAND_BUFFER_SUBMIT_INFO,
                                                         .commandBuffer = commands)),
                      VK_NULL_HANDLE));
  check (vkQueueWaitIdle (queue));
}

void
end_frame (void)
{
  CALL (vkQueueInsertDebugUtilsLabelEXT)
  (queue, INFO (DebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT, .pLabelName = "tidemark:frame"));
}
