/* SPDX-License-Identifier: MIT */

#include "gpu-times/tdm-batches.h"

#include <stdlib.h>

#define N_OWN_BATCHES 2
#define BUFFERS_WITH_BRACKET 3

/* The batches as they go to the driver, in both forms. */
typedef struct
{
  VkSubmitInfo *submits;
  VkSubmitInfo2 *submits2;
  uint32_t n_batches;
  VkCommandBuffer *buffers;
  VkCommandBufferSubmitInfo *infos;
  uint32_t n_buffers;
} Plan;

uint32_t
tdm_batches_count_buffers (const TdmBatches *self, uint32_t batch)
{
  return self->is_submit2 ? self->submits2[batch].commandBufferInfoCount
                          : self->submits[batch].commandBufferCount;
}

VkCommandBuffer
tdm_batches_get_buffer (const TdmBatches *self, uint32_t batch, uint32_t index)
{
  return self->is_submit2 ? self->submits2[batch].pCommandBufferInfos[index].commandBuffer
                          : self->submits[batch].pCommandBuffers[index];
}

/* A device group's batch has a mask for each command buffer, and so takes no more of them. */
static bool
takes_more_buffers (const TdmBatches *self, uint32_t batch)
{
  return self->is_submit2
         || tdm_find_in_chain (self->submits[batch].pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO)
                == NULL;
}

/* Nothing may come between a suspended pass and its resumption, however many idle command buffers lie there.
 */
void
tdm_batches_place_brackets (const TdmBatches *self, TdmExecution *executions)
{
  TdmExecution *execution = executions;
  bool is_suspended = false;

  for (uint32_t batch = 0; batch < self->count; batch++)
    for (uint32_t i = 0; i < tdm_batches_count_buffers (self, batch); i++)
      {
        if (execution == NULL || execution->buffer != tdm_batches_get_buffer (self, batch, i))
          continue;

        bool has_bracket = execution->bracket != NULL && takes_more_buffers (self, batch);

        execution->has_start = has_bracket && !is_suspended && !execution->timing.resumes;
        if (execution->timing.has_acted)
          is_suspended = execution->timing.is_suspended;
        execution->has_end = has_bracket && !is_suspended;
        execution = execution->next;
      }
}

VkResult
tdm_batches_submit (const TdmBatches *self, const TdmDevice *device, VkQueue queue, VkFence fence)
{
  if (self->is_submit2)
    return device->QueueSubmit2 (queue, self->count, self->submits2, fence);
  return device->QueueSubmit (queue, self->count, self->submits, fence);
}

/* Like the program's @batch, or without @original a plain one, but with no command buffers yet. */
static void
begin_batch (Plan *plan, const TdmBatches *original, uint32_t batch)
{
  VkSubmitInfo submit = { .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO };
  VkSubmitInfo2 submit2 = { .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2 };

  if (original != NULL && original->is_submit2)
    submit2 = original->submits2[batch];
  else if (original != NULL)
    submit = original->submits[batch];
  submit.commandBufferCount = 0;
  submit.pCommandBuffers = plan->buffers + plan->n_buffers;
  submit2.commandBufferInfoCount = 0;
  submit2.pCommandBufferInfos = plan->infos + plan->n_buffers;
  plan->submits[plan->n_batches] = submit;
  plan->submits2[plan->n_batches] = submit2;
  plan->n_batches++;
}

static void
add_info (Plan *plan, VkCommandBufferSubmitInfo info)
{
  plan->buffers[plan->n_buffers] = info.commandBuffer;
  plan->infos[plan->n_buffers] = info;
  plan->n_buffers++;
  plan->submits[plan->n_batches - 1].commandBufferCount++;
  plan->submits2[plan->n_batches - 1].commandBufferInfoCount++;
}

static void
add_buffer (Plan *plan, VkCommandBuffer buffer)
{
  add_info (plan, (VkCommandBufferSubmitInfo){ .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                               .commandBuffer = buffer });
}

/* Takes the batch's executions off the list at *@next. */
static void
add_batch (Plan *plan, const TdmBatches *batches, uint32_t batch, const TdmExecution **next)
{
  begin_batch (plan, batches, batch);
  for (uint32_t i = 0; i < tdm_batches_count_buffers (batches, batch); i++)
    {
      VkCommandBuffer buffer = tdm_batches_get_buffer (batches, batch, i);
      const TdmExecution *execution = *next;
      bool is_timed = execution != NULL && execution->buffer == buffer;

      if (is_timed && execution->has_start)
        add_buffer (plan, execution->bracket->start);
      if (batches->is_submit2)
        add_info (plan, batches->submits2[batch].pCommandBufferInfos[i]);
      else
        add_buffer (plan, buffer);
      if (is_timed && execution->has_end)
        add_buffer (plan, execution->bracket->end);
      if (is_timed)
        *next = execution->next;
    }
}

VkResult
tdm_batches_submit_timed (const TdmBatches *self, const TdmDevice *device, VkQueue queue, VkFence fence,
                          VkCommandBuffer before, const TdmExecution *executions, VkCommandBuffer after)
{
  size_t most_buffers = N_OWN_BATCHES;

  for (uint32_t batch = 0; batch < self->count; batch++)
    most_buffers += (size_t) tdm_batches_count_buffers (self, batch) * BUFFERS_WITH_BRACKET;

  Plan plan = {
    .submits = calloc (self->count + N_OWN_BATCHES, sizeof (VkSubmitInfo)),
    .submits2 = calloc (self->count + N_OWN_BATCHES, sizeof (VkSubmitInfo2)),
    .buffers = calloc (most_buffers, sizeof (VkCommandBuffer)),
    .infos = calloc (most_buffers, sizeof (VkCommandBufferSubmitInfo)),
  };
  VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;

  if (plan.submits != NULL && plan.submits2 != NULL && plan.buffers != NULL && plan.infos != NULL)
    {
      begin_batch (&plan, NULL, 0);
      add_buffer (&plan, before);
      for (uint32_t batch = 0; batch < self->count; batch++)
        add_batch (&plan, self, batch, &executions);
      begin_batch (&plan, NULL, 0);
      add_buffer (&plan, after);

      TdmBatches timed = { .count = plan.n_batches,
                           .is_submit2 = self->is_submit2,
                           .submits = plan.submits,
                           .submits2 = plan.submits2 };

      result = tdm_batches_submit (&timed, device, queue, fence);
    }
  free (plan.submits);
  free (plan.submits2);
  free (plan.buffers);
  free (plan.infos);
  return result;
}
