/* SPDX-License-Identifier: MIT */

#pragma once

#include <vulkan/vulkan.h>

/* What the layer reads of Vulkan that is newer than our oldest headers. */

/* VkMemoryMapInfo. VkMemoryUnmapInfo ends after the memory. */
typedef struct
{
  VkStructureType sType;
  const void *pNext;
  VkFlags flags;
  VkDeviceMemory memory;
  VkDeviceSize offset;
  VkDeviceSize size;
} TdmMapInfo;

/* VkPipelineBinaryHandlesInfoKHR */
typedef struct
{
  VkStructureType sType;
  const void *pNext;
  uint32_t count;
  uint64_t *handles;
} TdmBinaryHandles;

/* Each of these structures has 64 flags, which replace the 32 of the structure that it extends. */
typedef struct
{
  VkStructureType sType;
  const void *pNext;
  uint64_t flags;
} TdmFlags2;

typedef enum
{
  TDM_PIPELINE_FLAGS_2 = 1000470005,
  TDM_BUFFER_USAGE_2 = 1000470006,
  TDM_IMAGE_FLAGS_2 = 1000668001,
  TDM_IMAGE_USAGE_2 = 1000668002,
} TdmFlags2Type;

/* VkBindMemoryStatus */
#define TDM_BIND_STATUS 1000545002
typedef struct
{
  VkStructureType sType;
  const void *pNext;
  VkResult *result;
} TdmBindStatus;

/* A descriptor buffer of samplers, one of other descriptors, and a descriptor heap. */
#define TDM_DESCRIPTOR_BUFFER_USAGES 0x10600000

/* Each call's name, result and parameters. */
/* clang-format off */
#define TDM_NEWER_CALLS(CALL)                                                                                \
  CALL (MapMemory2, VkResult, (VkDevice, const TdmMapInfo *, void **))                                       \
  CALL (UnmapMemory2, VkResult, (VkDevice, const TdmMapInfo *))                                              \
  CALL (CreateShadersEXT, VkResult, (VkDevice, uint32_t, const void *, const void *, uint64_t *))            \
  CALL (CreatePipelineBinariesKHR, VkResult, (VkDevice, const void *, const void *, TdmBinaryHandles *))     \
  CALL (CreateAccelerationStructure2KHR, VkResult, (VkDevice, const void *, const void *, uint64_t *))       \
  CALL (GetCalibratedTimestamps, VkResult,                                                                   \
        (VkDevice, uint32_t, const VkCalibratedTimestampInfoEXT *, uint64_t *, uint64_t *))                  \
  CALL (CmdEndRendering2, void, (VkCommandBuffer, const void *))                                             \
  CALL (CmdExecuteGeneratedCommandsEXT, void, (VkCommandBuffer, VkBool32, const void *))
/* clang-format on */
