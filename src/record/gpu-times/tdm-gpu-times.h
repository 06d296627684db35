/* SPDX-License-Identifier: MIT */

#pragma once

/* Times submitted work. Before a submit the layer resets its queries, around each command buffer it writes
 * timestamps, and after the submit it copies the results to memory. They are read once a fence says that they
 * are there, and never waited for. */

#include <vulkan/vk_layer.h>

#include "gpu-times/tdm-batches.h"

bool tdm_gpu_times_are_wanted (void);
/* For a device with calibrated timestamps. */
void tdm_gpu_times_start (TdmDevice *device, PFN_vkSetDeviceLoaderData set_loader_data);
/* Before the device's objects are forgotten, and after. */
void tdm_gpu_times_finish (const TdmDevice *device);
void tdm_gpu_times_free (TdmDevice *device);

/* Calls the driver. Takes @executions, which may be NULL. */
VkResult tdm_gpu_times_submit (const TdmDevice *device, VkQueue handle, const TdmBatches *batches,
                               VkFence fence, TdmExecution *executions);
