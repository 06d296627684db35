/* SPDX-License-Identifier: MIT */

#pragma once

/* The GPU, the computer and the program, in the forms that a trace stores. */

#include <vulkan/vulkan_core.h>

#include "tdm-chunks.h"
#include "tdm-token.h"

typedef struct
{
  VkPhysicalDeviceProperties properties;
  VkPhysicalDeviceDriverProperties driver; /* empty before Vulkan 1.2 */
  VkPhysicalDeviceMemoryProperties memory;
} TdmGpu;

TdmHeap tdm_heap_of_memory (VkMemoryPropertyFlags flags);
TdmAdapterRecord tdm_gpu_get_adapter (const TdmGpu *self);
void tdm_gpu_get_segments (const TdmGpu *self, TdmRdfSegment segments[TDM_N_SEGMENTS]);
/* The SystemInfo chunk, to release with free(); NULL when out of memory. */
char *tdm_gpu_describe_system (const TdmGpu *self);
