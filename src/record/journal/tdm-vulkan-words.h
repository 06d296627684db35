/* SPDX-License-Identifier: MIT */

#pragma once

/* Vulkan's enums and flags in words. The names come from the header that the layer is built with. */

#include <stddef.h>
#include <stdint.h>

typedef enum
{
  TDM_VK_RESULT,
  TDM_VK_OBJECT_TYPE,
  TDM_VK_FORMAT,
  TDM_VK_IMAGE_TYPE,
  TDM_VK_IMAGE_TILING,
  TDM_VK_SHARING_MODE,
  TDM_VK_QUERY_TYPE,
  TDM_VK_PRESENT_MODE,
  /* From here on, they are flags. */
  TDM_VK_BUFFER_CREATE,
  TDM_VK_BUFFER_USAGE,
  TDM_VK_IMAGE_CREATE,
  TDM_VK_IMAGE_USAGE,
  TDM_VK_IMAGE_ASPECT,
  TDM_VK_MEMORY_PROPERTY,
  TDM_VK_MEMORY_ALLOCATE,
  TDM_VK_EXTERNAL_MEMORY,
  TDM_VK_PIPELINE_CREATE,
  TDM_VK_SHADER_STAGE,
  TDM_VK_COMMAND_POOL_CREATE,
  TDM_VK_DESCRIPTOR_POOL_CREATE,
  TDM_VK_EVENT_CREATE,
  TDM_VK_MESSAGE_TYPE,
} TdmVulkanFamily;

/* As in R8G8B8A8_SRGB or SAMPLED|TRANSFER_DST. What has no name is a number. */
void tdm_vulkan_spell (TdmVulkanFamily family, uint32_t value, char *text, size_t size);
