/* SPDX-License-Identifier: MIT */

#pragma once

/* Times submitted work. Command buffers of the layer's own go around each of the program's, and reset its
 * queries beforehand. Results are read once they are there, and never waited for. */

#include <vulkan/vk_layer.h>

#include "gpu-times/tdm-stamps.h"

/* One submit of one command buffer. */
typedef struct TdmExecution TdmExecution;

/* The batches of vkQueueSubmit() or of vkQueueSubmit2(). */
typedef struct
{
  uint32_t count;
  const VkSubmitInfo *first;
  const VkSubmitInfo2 *second;
} TdmBatches;

bool tdm_gpu_times_are_wanted (void);
/* For a device with calibrated timestamps. */
void tdm_gpu_times_start (TdmDevice *device, PFN_vkSetDeviceLoaderData set_loader_data);
/* Before the device's objects are forgotten, and after. */
void tdm_gpu_times_finish (const TdmDevice *device);
void tdm_gpu_times_free (TdmDevice *device);

/* With the recorder's lock held: puts the next command buffer of a submit, @buffer, at the list's @end, and
 * returns the new end. @defined is what its SUBMISSION record holds. */
TdmExecution **tdm_execution_append (TdmExecution **end, VkCommandBuffer buffer, const TdmWorkList *work,
                                     const TdmWorkList *defined, uint32_t submission);
/* Calls the driver. Takes @executions, which may be NULL. */
VkResult tdm_gpu_times_submit (const TdmDevice *device, VkQueue queue, TdmBatches batches, VkFence fence,
                               TdmExecution *executions);
