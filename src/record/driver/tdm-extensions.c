/* SPDX-License-Identifier: MIT */

#include "driver/tdm-extensions.h"

#include <stdlib.h>
#include <string.h>

#define MOST_ADDED 3
#define CALIBRATION_KHR "VK_KHR_calibrated_timestamps"

bool
tdm_gpu_has_extension (const TdmGpuQueries *gpu, const char *name)
{
  uint32_t count = 0;
  VkExtensionProperties *extensions = gpu->list_extensions (gpu->gpu, NULL, &count, NULL) == VK_SUCCESS
                                          ? calloc (count + 1, sizeof *extensions)
                                          : NULL;
  bool found = false;

  if (extensions != NULL && gpu->list_extensions (gpu->gpu, NULL, &count, extensions) >= VK_SUCCESS)
    for (uint32_t i = 0; i < count; i++)
      found |= strcmp (extensions[i].extensionName, name) == 0;
  free (extensions);
  return found;
}

static bool
is_named (const TdmDeviceRequest *self, const char *name)
{
  for (uint32_t i = 0; i < self->info.enabledExtensionCount; i++)
    if (strcmp (self->names[i], name) == 0)
      return true;
  return false;
}

static void
enable (TdmDeviceRequest *self, TdmExtensions extension, const char *name)
{
  self->enabled |= extension;
  if (is_named (self, name))
    return;
  self->added |= extension;
  self->names[self->info.enabledExtensionCount++] = name;
}

static void
add_calibration (TdmDeviceRequest *self, const TdmGpuQueries *gpu)
{
  if (is_named (self, CALIBRATION_KHR) || is_named (self, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME))
    self->enabled |= TDM_EXTENSION_CALIBRATION;
  else if (tdm_gpu_has_extension (gpu, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME))
    enable (self, TDM_EXTENSION_CALIBRATION, VK_EXT_CALIBRATED_TIMESTAMPS_EXTENSION_NAME);
  else if (tdm_gpu_has_extension (gpu, CALIBRATION_KHR))
    enable (self, TDM_EXTENSION_CALIBRATION, CALIBRATION_KHR);
}

/* Fills in the structure @features, if the GPU has the extension that it belongs to. */
static void
query_features (const TdmGpuQueries *gpu, const char *name, void *features)
{
  if (gpu->get_features != NULL && tdm_gpu_has_extension (gpu, name))
    gpu->get_features (gpu->gpu,
                       &(VkPhysicalDeviceFeatures2){ .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
                                                     .pNext = features });
}

static void
add_address_report (TdmDeviceRequest *self, const TdmGpuQueries *gpu, bool is_wanted)
{
  const char *name = VK_EXT_DEVICE_ADDRESS_BINDING_REPORT_EXTENSION_NAME;
  const VkPhysicalDeviceAddressBindingReportFeaturesEXT *given =
      tdm_find_in_chain (self->info.pNext, self->address_report.sType);

  if (given != NULL && given->reportAddressBinding && is_named (self, name))
    self->enabled |= TDM_EXTENSION_ADDRESS_REPORT;
  if (given == NULL && is_wanted)
    query_features (gpu, name, &self->address_report);
  if (!self->address_report.reportAddressBinding)
    return;
  self->address_report.pNext = (void *) self->info.pNext;
  self->info.pNext = &self->address_report;
  enable (self, TDM_EXTENSION_ADDRESS_REPORT, name);
}

static void
add_fault (TdmDeviceRequest *self, const TdmGpuQueries *gpu, bool is_wanted)
{
  const char *name = VK_EXT_DEVICE_FAULT_EXTENSION_NAME;
  const VkPhysicalDeviceFaultFeaturesEXT *given = tdm_find_in_chain (self->info.pNext, self->fault.sType);

  if (given != NULL && given->deviceFault && is_named (self, name))
    self->enabled |= TDM_EXTENSION_FAULT;
  if (given == NULL && is_wanted)
    query_features (gpu, name, &self->fault);
  if (!self->fault.deviceFault)
    return;
  /* Keeping what such a binary needs can slow the driver down. */
  self->fault.deviceFaultVendorBinary = VK_FALSE;
  self->fault.pNext = (void *) self->info.pNext;
  self->info.pNext = &self->fault;
  enable (self, TDM_EXTENSION_FAULT, name);
}

void
tdm_device_request_init (TdmDeviceRequest *self, const VkDeviceCreateInfo *info, const TdmGpuQueries *gpu,
                         TdmExtensions wanted)
{
  *self = (TdmDeviceRequest){
    .info = *info,
    .names = calloc (info->enabledExtensionCount + MOST_ADDED, sizeof (const char *)),
    .address_report.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ADDRESS_BINDING_REPORT_FEATURES_EXT,
    .fault.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FAULT_FEATURES_EXT,
  };
  if (self->names == NULL)
    return;
  for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
    self->names[i] = info->ppEnabledExtensionNames[i];
  self->info.ppEnabledExtensionNames = self->names;
  if (wanted & TDM_EXTENSION_CALIBRATION)
    add_calibration (self, gpu);
  add_address_report (self, gpu, (wanted & TDM_EXTENSION_ADDRESS_REPORT) != 0);
  add_fault (self, gpu, (wanted & TDM_EXTENSION_FAULT) != 0);
}

void
tdm_device_request_clear (TdmDeviceRequest *self)
{
  free (self->names);
  self->names = NULL;
}

bool
tdm_extensions_bring_call (TdmExtensions extensions, const char *name)
{
  static const struct
  {
    TdmExtensions extension;
    const char *name;
  } calls[] = {
    { .extension = TDM_EXTENSION_CALIBRATION, .name = "vkGetCalibratedTimestampsEXT" },
    { .extension = TDM_EXTENSION_CALIBRATION, .name = "vkGetCalibratedTimestampsKHR" },
    { .extension = TDM_EXTENSION_FAULT, .name = "vkGetDeviceFaultInfoEXT" },
  };

  for (size_t i = 0; i < TDM_N_ELEMENTS (calls); i++)
    if ((extensions & calls[i].extension) && strcmp (name, calls[i].name) == 0)
      return true;
  return false;
}
