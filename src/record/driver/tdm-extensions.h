/* SPDX-License-Identifier: MIT */

#pragma once

/* The device extensions that the layer turns on for itself, each only where the GPU has it. */

#include "objects/tdm-device.h"

typedef struct
{
  VkPhysicalDevice gpu;
  PFN_vkEnumerateDeviceExtensionProperties list_extensions;
  PFN_vkGetPhysicalDeviceFeatures2 get_features; /* may be NULL */
} TdmGpuQueries;

/* The program's request for a device, with what the layer adds. It points into itself. */
typedef struct
{
  VkDeviceCreateInfo info;
  TdmExtensions enabled; /* by either */
  TdmExtensions added;   /* the program did not name these */
  const char **names;    /* owned */
  VkPhysicalDeviceAddressBindingReportFeaturesEXT address_report;
  VkPhysicalDeviceFaultFeaturesEXT fault;
} TdmDeviceRequest;

bool tdm_gpu_has_extension (const TdmGpuQueries *gpu, const char *name);

/* Adds those of the @wanted that the GPU has, unless the program says itself whether it wants the feature. */
void tdm_device_request_init (TdmDeviceRequest *self, const VkDeviceCreateInfo *info,
                              const TdmGpuQueries *gpu, TdmExtensions wanted);
void tdm_device_request_clear (TdmDeviceRequest *self);

/* Whether the call with that name comes with one of the @extensions. */
bool tdm_extensions_bring_call (TdmExtensions extensions, const char *name);
