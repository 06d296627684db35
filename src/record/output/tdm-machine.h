/* SPDX-License-Identifier: MIT */

#pragma once

/* The GPU, the computer and the program, in the forms that a trace stores. */

#include <vulkan/vulkan_core.h>

#include "tdm-chunks.h"
#include "tdm-token.h"

#define TDM_MAX_ENGINE_BYTES 64

typedef struct
{
  VkPhysicalDeviceProperties properties;
  VkPhysicalDeviceDriverProperties driver; /* empty before Vulkan 1.2 */
  VkPhysicalDeviceMemoryProperties memory;
  uint64_t max_allocation_bytes; /* 0 before Vulkan 1.1 */
  bool has_true_addresses;
  char engine[TDM_MAX_ENGINE_BYTES];
} TdmGpu;

static inline bool
tdm_gpu_is_same_model (const TdmGpu *self, const TdmGpu *other)
{
  return self->properties.vendorID == other->properties.vendorID
         && self->properties.deviceID == other->properties.deviceID;
}

/* What a trace calls the Vulkan heap with that index. */
TdmHeap tdm_gpu_classify_heap (const TdmGpu *self, uint32_t index);
TdmAdapterRecord tdm_gpu_get_adapter (const TdmGpu *self);
void tdm_gpu_get_segments (const TdmGpu *self, TdmRdfSegment segments[TDM_N_SEGMENTS]);
/* The SystemInfo chunk, to release with free(); NULL when out of memory. */
char *tdm_gpu_describe_system (const TdmGpu *self);

/* What to put before the path of one of the system's files. Only tests make it anything but "". */
const char *tdm_get_system_root (void);
bool tdm_process_is_wine (void);
