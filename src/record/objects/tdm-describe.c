/* SPDX-License-Identifier: MIT */

#include "objects/tdm-describe.h"

#include "objects/tdm-device.h"

#define MAX_DIMENSION 16384u
#define MAX_SLICES 2048u
#define MAX_MIP_LEVELS 15u
/* A buffer's first nine usages and five create flags have Vulkan's own bits in a trace. */
#define SHARED_BUFFER_USAGES 0x1ffu
#define SHARED_BUFFER_CREATE_FLAGS 0x1fu

/* The trace's descriptor types start with four of Direct3D 12's. */
enum
{
  DESCRIPTOR_OTHER = 0,
  DESCRIPTOR_SAMPLER = 1,
  FIRST_VULKAN_DESCRIPTOR_TYPE = 4,
  DESCRIPTOR_INLINE_UNIFORM_BLOCK = 14,
  DESCRIPTOR_ACCELERATION_STRUCTURE = 15,
};

/* A Vulkan flag and the trace's bit for it. */
typedef struct
{
  uint32_t flag;
  unsigned bit;
} FlagMap;

/* Runs of formats that Vulkan and the trace number in the same order. */
static const struct
{
  VkFormat first;
  VkFormat last;
  uint8_t code;
  uint8_t texel_bytes;
} formats[] = {
  { VK_FORMAT_R4G4_UNORM_PACK8, VK_FORMAT_R4G4_UNORM_PACK8, 3, 1 },
  { VK_FORMAT_R4G4B4A4_UNORM_PACK16, VK_FORMAT_R4G4B4A4_UNORM_PACK16, 6, 2 },
  { VK_FORMAT_B4G4R4A4_UNORM_PACK16, VK_FORMAT_B4G4R4A4_UNORM_PACK16, 6, 2 },
  { VK_FORMAT_R5G6B5_UNORM_PACK16, VK_FORMAT_R5G6B5_UNORM_PACK16, 8, 2 },
  { VK_FORMAT_B5G6R5_UNORM_PACK16, VK_FORMAT_B5G6R5_UNORM_PACK16, 8, 2 },
  { VK_FORMAT_A1R5G5B5_UNORM_PACK16, VK_FORMAT_A1R5G5B5_UNORM_PACK16, 10, 2 },
  { VK_FORMAT_R8_UNORM, VK_FORMAT_R8_SRGB, 14, 1 },
  { VK_FORMAT_R8G8_UNORM, VK_FORMAT_R8G8_SRGB, 24, 2 },
  { VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_SRGB, 32, 4 },
  { VK_FORMAT_B8G8R8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB, 32, 4 },
  { VK_FORMAT_A8B8G8R8_UNORM_PACK32, VK_FORMAT_A8B8G8R8_SRGB_PACK32, 32, 4 },
  { VK_FORMAT_A2R10G10B10_UNORM_PACK32, VK_FORMAT_A2R10G10B10_SINT_PACK32, 42, 4 },
  { VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_SINT_PACK32, 42, 4 },
  { VK_FORMAT_R16_UNORM, VK_FORMAT_R16_SFLOAT, 50, 2 },
  { VK_FORMAT_R16G16_UNORM, VK_FORMAT_R16G16_SFLOAT, 58, 4 },
  { VK_FORMAT_R16G16B16A16_UNORM, VK_FORMAT_R16G16B16A16_SFLOAT, 65, 8 },
  { VK_FORMAT_R32_UINT, VK_FORMAT_R32G32B32_SFLOAT, 72, 4 },
  { VK_FORMAT_R32G32B32A32_UINT, VK_FORMAT_R32G32B32A32_SFLOAT, 81, 16 },
  { VK_FORMAT_B10G11R11_UFLOAT_PACK32, VK_FORMAT_B10G11R11_UFLOAT_PACK32, 41, 4 },
  { VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, VK_FORMAT_E5B9G9R9_UFLOAT_PACK32, 86, 4 },
  { VK_FORMAT_D16_UNORM, VK_FORMAT_D16_UNORM, 50 },
  { VK_FORMAT_D32_SFLOAT, VK_FORMAT_D32_SFLOAT, 74 },
  { VK_FORMAT_S8_UINT, VK_FORMAT_S8_UINT, 18 },
  { VK_FORMAT_D16_UNORM_S8_UINT, VK_FORMAT_D16_UNORM_S8_UINT, 84 },
  { VK_FORMAT_D32_SFLOAT_S8_UINT, VK_FORMAT_D32_SFLOAT_S8_UINT, 85 },
  { VK_FORMAT_BC1_RGB_UNORM_BLOCK, VK_FORMAT_BC1_RGB_SRGB_BLOCK, 87 },
  { VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_ASTC_12x12_SRGB_BLOCK, 87 },
  { VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, VK_FORMAT_G8_B8R8_2PLANE_420_UNORM, 164 },
  { VK_FORMAT_G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16, VK_FORMAT_G10X6_B10X6R10X6_2PLANE_420_UNORM_3PACK16,
    167 },
};

static uint8_t
code_of (VkFormat format)
{
  for (size_t i = 0; i < TDM_N_ELEMENTS (formats); i++)
    if (format >= formats[i].first && format <= formats[i].last)
      return formats[i].code + (format - formats[i].first);
  return 0;
}

uint32_t
tdm_format_get_texel_bytes (VkFormat format)
{
  for (size_t i = 0; i < TDM_N_ELEMENTS (formats); i++)
    if (format >= formats[i].first && format <= formats[i].last && formats[i].texel_bytes != 0)
      return formats[i].texel_bytes;
  return 4;
}

static uint32_t
map_flags (uint32_t flags, const FlagMap *map, size_t length)
{
  uint32_t mapped = 0;

  for (size_t i = 0; i < length; i++)
    if (flags & map[i].flag)
      mapped |= 1u << map[i].bit;
  return mapped;
}

/* The sparse flag is left out: in a trace it would make the heap of the memory behind it unspecified. */
TdmImageInfo
tdm_image_info_from (const VkImageCreateInfo *info)
{
  static const FlagMap create[] = { { VK_IMAGE_CREATE_ALIAS_BIT, 0 },
                                    { VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT, 5 } };
  static const FlagMap usage[] = {
    { VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT, 0 },
    { VK_IMAGE_USAGE_STORAGE_BIT, 1 },
    { VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT, 4 },
    { VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT, 5 },
  };
  uint32_t depth = info->imageType == VK_IMAGE_TYPE_3D ? TDM_MIN (info->extent.depth, MAX_DIMENSION) : 0;

  return (TdmImageInfo){
    .image = {
      .create_flags = map_flags (info->flags, create, TDM_N_ELEMENTS (create)),
      .usage_flags = map_flags (info->usage, usage, TDM_N_ELEMENTS (usage)),
      .width = TDM_MIN (info->extent.width, MAX_DIMENSION),
      .height = TDM_MIN (info->extent.height, MAX_DIMENSION),
 .depth = depth,
      .format = code_of (info->format),
      .mip_levels = TDM_MIN (info->mipLevels, MAX_MIP_LEVELS),
    },
    .format = info->format, .extent = info->extent, .slices = TDM_MIN (info->arrayLayers, MAX_SLICES),
    .log2_samples = info->samples != 0 ? __builtin_ctz (info->samples) : 0,
    .is_1d = info->imageType == VK_IMAGE_TYPE_1D,
    .is_linear = info->tiling == VK_IMAGE_TILING_LINEAR,
    .is_disjoint = (info->flags & VK_IMAGE_CREATE_DISJOINT_BIT) != 0,
  };
}

TdmBufferInfo
tdm_buffer_info_from (const VkBufferCreateInfo *info)
{
  static const FlagMap usage[] = {
    { VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT, 9 },
    { VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_COUNTER_BUFFER_BIT_EXT, 10 },
    { VK_BUFFER_USAGE_CONDITIONAL_RENDERING_BIT_EXT, 11 },
    { VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT, 13 },
  };
  uint16_t flags =
      (info->usage & SHARED_BUFFER_USAGES) | map_flags (info->usage, usage, TDM_N_ELEMENTS (usage));

  /* vkd3d-proton lets every buffer hold anything, so a special usage counts only without the general ones. */
  bool is_general = (info->usage
                     & (VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT
                        | VK_BUFFER_USAGE_INDEX_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT))
                    != 0;

  /* A trace knows an acceleration structure by this bit standing alone. */
  if (info->usage & VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR)
    flags = (is_general ? flags : 0) | TDM_BUFFER_FOR_RAY_TRACING;
  return (TdmBufferInfo){ .size = info->size,
                          .usage_flags = flags,
                          .create_flags = info->flags & SHARED_BUFFER_CREATE_FLAGS,
                          .holds_descriptors = (info->usage & TDM_DESCRIPTOR_BUFFER_USAGES) && !is_general };
}

uint8_t
tdm_stages_from (VkShaderStageFlags flags)
{
  static const FlagMap stages[] = {
    { VK_SHADER_STAGE_FRAGMENT_BIT, 0 },
    { VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT, 1 },
    { VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT, 2 },
    { VK_SHADER_STAGE_VERTEX_BIT, 3 },
    { VK_SHADER_STAGE_GEOMETRY_BIT, 4 },
    { VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_RAYGEN_BIT_KHR, 5 },
    { VK_SHADER_STAGE_TASK_BIT_NV, 6 },
    { VK_SHADER_STAGE_MESH_BIT_NV, 7 },
  };

  return map_flags (flags, stages, TDM_N_ELEMENTS (stages));
}

void
tdm_write_image_info (TdmTokenWriter *out, uint32_t id, const TdmImageInfo *info, uint64_t size,
                      uint64_t alignment)
{
  uint8_t *description = tdm_write_image (out, id, &info->image);
  unsigned log2_alignment = alignment != 0 ? __builtin_ctzll (alignment) : 0;

  if (description == NULL)
    return;
  if (info->is_1d)
    tdm_field_clear (description, TDM_IMAGE_DIMENSIONALITY);
  if (info->is_linear)
    tdm_field_clear (description, TDM_IMAGE_TILING);
  tdm_field_set (description, TDM_IMAGE_SLICES_LESS_ONE, info->slices - 1);
  tdm_field_set (description, TDM_IMAGE_LOG2_SAMPLES, info->log2_samples);
  tdm_field_set (description, TDM_IMAGE_PRESENTABLE, info->is_presentable);
  tdm_field_set (description, TDM_IMAGE_BYTES, TDM_MIN (size, UINT32_MAX));
  tdm_field_set (description, TDM_IMAGE_LOG2_BASE_ALIGNMENT, log2_alignment);
  tdm_field_set (description, TDM_IMAGE_LOG2_ALIGNMENT, log2_alignment);
}

void
tdm_write_buffer_info (TdmTokenWriter *out, uint32_t id, const TdmBufferInfo *info)
{
  uint8_t *description = tdm_write_description (
      out, id, info->holds_descriptors ? TDM_RESOURCE_DESCRIPTOR_HEAP : TDM_RESOURCE_BUFFER, 0);

  if (description == NULL || info->holds_descriptors)
    return;
  tdm_field_set (description, TDM_BUFFER_CREATE_FLAGS, info->create_flags);
  tdm_field_set (description, TDM_BUFFER_USAGE_FLAGS, info->usage_flags);
  tdm_field_set (description, TDM_BUFFER_SIZE, info->size);
}

static uint16_t
descriptor_type_from (VkDescriptorType type)
{
  if (type == VK_DESCRIPTOR_TYPE_SAMPLER)
    return DESCRIPTOR_SAMPLER;
  if (type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)
    return FIRST_VULKAN_DESCRIPTOR_TYPE + type - VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
  if (type == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK)
    return DESCRIPTOR_INLINE_UNIFORM_BLOCK;
  return type == VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR ? DESCRIPTOR_ACCELERATION_STRUCTURE
                                                               : DESCRIPTOR_OTHER;
}

void
tdm_write_descriptor_pool (TdmTokenWriter *out, uint32_t id, const VkDescriptorPoolCreateInfo *info)
{
  size_t n_sizes = TDM_MIN (info->poolSizeCount, UINT8_MAX);
  uint8_t *description =
      tdm_write_description (out, id, TDM_RESOURCE_DESCRIPTOR_POOL, n_sizes * TDM_POOL_SIZE_BYTES);

  if (description == NULL)
    return;
  tdm_field_set (description, TDM_POOL_MAX_SETS, TDM_MIN (info->maxSets, UINT16_MAX));
  tdm_field_set (description, TDM_POOL_N_SIZES, n_sizes);
  for (size_t i = 0; i < n_sizes; i++)
    {
      uint8_t *size =
          description + tdm_description_bytes[TDM_RESOURCE_DESCRIPTOR_POOL] + i * TDM_POOL_SIZE_BYTES;

      tdm_field_set (size, TDM_POOL_SIZE_TYPE, descriptor_type_from (info->pPoolSizes[i].type));
      tdm_field_set (size, TDM_POOL_SIZE_COUNT, TDM_MIN (info->pPoolSizes[i].descriptorCount, UINT16_MAX));
    }
}
