/* SPDX-License-Identifier: MIT */

#pragma once

/* Vulkan's descriptions in the trace's terms. */

#include <vulkan/vulkan_core.h>

#include "tdm-token-writer.h"

typedef struct
{
  TdmImage image;
  VkFormat format;
  VkExtent3D extent;
  uint16_t slices;
  uint8_t log2_samples;
  bool is_1d;
  bool is_linear;
  bool is_presentable;
  bool is_disjoint;
} TdmImageInfo;

typedef struct
{
  uint64_t size;
  uint16_t usage_flags;
  uint8_t create_flags;
  bool holds_descriptors;
} TdmBufferInfo;

TdmImageInfo tdm_image_info_from (const VkImageCreateInfo *info);
TdmBufferInfo tdm_buffer_info_from (const VkBufferCreateInfo *info);
/* Of an uncompressed colour format. */
uint32_t tdm_format_get_texel_bytes (VkFormat format);
/* The trace's stage bits. Ray tracing counts as compute. */
uint8_t tdm_stages_from (VkShaderStageFlags flags);

void tdm_write_image_info (TdmTokenWriter *out, uint32_t id, const TdmImageInfo *info, uint64_t size,
                           uint64_t alignment);
void tdm_write_buffer_info (TdmTokenWriter *out, uint32_t id, const TdmBufferInfo *info);
void tdm_write_descriptor_pool (TdmTokenWriter *out, uint32_t id, const VkDescriptorPoolCreateInfo *info);
