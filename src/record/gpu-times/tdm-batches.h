/* SPDX-License-Identifier: MIT */

#pragma once

/* The batches of vkQueueSubmit() or of vkQueueSubmit2(), and adding the layer's command buffers to them. */

#include "gpu-times/tdm-execution.h"

typedef struct
{
  uint32_t count;
  bool is_submit2;
  const VkSubmitInfo *submits;
  const VkSubmitInfo2 *submits2;
} TdmBatches;

uint32_t tdm_batches_count_buffers (const TdmBatches *self, uint32_t batch);
VkCommandBuffer tdm_batches_get_buffer (const TdmBatches *self, uint32_t batch, uint32_t index);

/* Decides which halves of their brackets the @executions can have. */
void tdm_batches_place_brackets (const TdmBatches *self, TdmExecution *executions);

VkResult tdm_batches_submit (const TdmBatches *self, const TdmDevice *device, VkQueue queue, VkFence fence);
/* Submits @before, then the batches with the brackets of @executions in them, and then @after. */
VkResult tdm_batches_submit_timed (const TdmBatches *self, const TdmDevice *device, VkQueue queue,
                                   VkFence fence, VkCommandBuffer before, const TdmExecution *executions,
                                   VkCommandBuffer after);
