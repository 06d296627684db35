/* SPDX-License-Identifier: MIT */

#include "driver/tdm-progress.h"

TdmQueueProgress *
tdm_progress_get_queue (TdmProgress *self, VkQueue handle)
{
  for (uint32_t i = 0; i < self->n_queues; i++)
    if (self->queues[i].handle == handle)
      return &self->queues[i];
  if (self->n_queues == TDM_MAX_FOLLOWED_QUEUES)
    return NULL;
  self->queues[self->n_queues].handle = handle;
  return &self->queues[self->n_queues++];
}

void
tdm_progress_expect (TdmProgress *self, const TdmQueueProgress *queue, TdmSignal signal)
{
  signal.queue = (uint32_t) (queue - self->queues);
  signal.submit = queue->submitted;
  self->signals[self->n_signals++ % TDM_KEPT_SIGNALS] = signal;
}

/* A fence or a handle can be used again only once its earlier work is over, so older signals count too. */
void
tdm_progress_see (TdmProgress *self, VkObjectType type, uint64_t handle, uint64_t value)
{
  for (const TdmSignal *signal = self->signals; signal < self->signals + TDM_KEPT_SIGNALS; signal++)
    if (signal->handle == handle && signal->type == type && signal->value <= value
        && signal->submit > self->queues[signal->queue].finished)
      self->queues[signal->queue].finished = signal->submit;
}

void
tdm_progress_see_idle (TdmProgress *self, VkQueue handle)
{
  for (TdmQueueProgress *queue = self->queues; queue < self->queues + self->n_queues; queue++)
    if (handle == VK_NULL_HANDLE || queue->handle == handle)
      queue->finished = queue->submitted;
}
