/* SPDX-License-Identifier: MIT */

#pragma once

/* Small Vulkan programs for the recorder's tests: `vulkan-scene NAME`. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan.h>

#define MIB ((VkDeviceSize) 1 << 20)
/* The exit status where the driver lacks what a scene needs. */
#define UNSUPPORTED 77
#define CALL(name) ((PFN_##name) vkGetDeviceProcAddr (device, #name))

typedef struct
{
  const char *name;
  void (*play) (void);
} Scene;

extern const Scene feature_scenes[], engine_scenes[], object_scenes[], shared_scenes[], timed_scenes[];
extern const Scene driver_scenes[], target_scenes[], use_scenes[], use_cost_scenes[];
extern const void *device_features;
extern const char *engine_name;
extern VkInstance instance;
extern VkPhysicalDevice gpu;
extern VkDevice device;
extern VkQueue queue;

void check (VkResult result);
double now_ns (void);
void open_device (const char *extension, bool sparse);
void name_object (VkObjectType type, uint64_t handle, const char *name);
VkDeviceMemory allocate (VkDeviceSize size);
VkBuffer create_buffer (const char *name, VkDeviceSize size, VkBufferUsageFlags usage, const void *chain);
VkImage create_image (const char *name, uint32_t side, VkFormat format, VkImageUsageFlags usage);
VkImage create_tiled_image (const char *name, uint32_t side, VkFormat format, VkImageUsageFlags usage,
                            VkImageTiling tiling);
VkCommandPool create_command_pool (void);
VkCommandBuffer begin_commands (VkCommandPool pool);
void submit (VkCommandBuffer commands);
