/* SPDX-License-Identifier: MIT */

#include "gpu-times/tdm-gpu-times.h"

#include <stdlib.h>
#include <string.h>

#include "hooks/tdm-hooks.h"
#include "tdm-record-protocol.h"

/* The two clocks drift apart, so they are paired again after a second. */
#define CALIBRATION_TICKS TDM_RECORD_RATE
#define FINAL_WAIT_NANOSECONDS 1000000000

/* What the layer adds to one call of vkQueueSubmit(). */
typedef struct Submit
{
  struct Submit *next;
  VkCommandBuffer resets;
  VkCommandBuffer copies;
  VkFence fence;
  TdmExecution *executions;
} Submit;

/* A queue's submits end in order, so only the oldest needs a look. */
typedef struct Queue
{
  struct Queue *next;
  VkQueue handle;
  VkCommandPool pool;
  Submit *oldest;
  Submit *newest;
  Submit *spare_submits;
  TdmBracket *spare_brackets;
} Queue;

/* Its lock may be held while the driver is called or the recorder's is taken, and never the other way. */
typedef struct TdmGpuTimes
{
  pthread_mutex_t lock;
  TdmQuerySupply queries;
  TdmResultPool results;
  PFN_vkSetDeviceLoaderData set_loader_data;
  Queue *queues;
  TdmCalibration calibration;
} TdmGpuTimes;

static const VkCommandBufferBeginInfo plain_begin = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO };

bool
tdm_gpu_times_are_wanted (void)
{
  const char *wanted = secure_getenv (TDM_ENV_GPU_TIMES);

  return tdm_recorder_is_wanted () && wanted != NULL && strcmp (wanted, "1") == 0;
}

static bool
calibrate (const TdmDevice *device, TdmCalibration *calibration)
{
  static const VkCalibratedTimestampInfoEXT domains[] = {
    { .sType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, .timeDomain = VK_TIME_DOMAIN_DEVICE_EXT },
    { .sType = VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT,
      .timeDomain = VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT },
  };
  uint64_t times[TDM_N_ELEMENTS (domains)];
  uint64_t deviation;

  if (device->GetCalibratedTimestamps == NULL
      || device->GetCalibratedTimestamps (device->handle, TDM_N_ELEMENTS (domains), domains, times,
                                          &deviation)
             != VK_SUCCESS)
    return false;
  *calibration = (TdmCalibration){ .timestamp = times[0], .nanoseconds = times[1] };
  return true;
}

void
tdm_gpu_times_start (TdmDevice *device, PFN_vkSetDeviceLoaderData set_loader_data)
{
  TdmCalibration calibration;

  if (set_loader_data == NULL || !calibrate (device, &calibration))
    return;

  TdmGpuTimes *self = malloc (sizeof *self);

  if (self == NULL)
    return;
  *self = (TdmGpuTimes){
    .lock = PTHREAD_MUTEX_INITIALIZER,
    .queries.lock = PTHREAD_MUTEX_INITIALIZER,
    .set_loader_data = set_loader_data,
    .calibration = calibration,
  };
  device->times = self;
  device->queries = &self->queries;
}

/* From here on, the static functions need the lock unless they take it, and return NULL if the driver
 * refuses.
 */

static Queue *
get_queue (const TdmDevice *device, VkQueue handle, uint32_t family)
{
  VkCommandPoolCreateInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                   .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                   .queueFamilyIndex = family };

  for (Queue *known = device->times->queues; known != NULL; known = known->next)
    if (known->handle == handle)
      return known;

  Queue *queue = calloc (1, sizeof *queue);

  if (queue == NULL || device->CreateCommandPool (device->handle, &info, NULL, &queue->pool) != VK_SUCCESS)
    {
      free (queue);
      return NULL;
    }
  queue->handle = handle;
  queue->next = device->times->queues;
  device->times->queues = queue;
  return queue;
}

/* It lasts as long as the queue's pool. */
static bool
allocate_commands (const TdmDevice *device, const Queue *queue, VkCommandBuffer *commands)
{
  VkCommandBufferAllocateInfo info = { .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                       .commandPool = queue->pool,
                                       .commandBufferCount = 1 };

  return device->AllocateCommandBuffers (device->handle, &info, commands) == VK_SUCCESS
         && device->times->set_loader_data (device->handle, *commands) == VK_SUCCESS;
}

static bool
record_timestamp (const TdmDevice *device, VkCommandBuffer commands, VkQueryPool pool, uint32_t query)
{
  if (device->BeginCommandBuffer (commands, &plain_begin) != VK_SUCCESS)
    return false;
  device->CmdWriteTimestamp (commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool, query);
  return device->EndCommandBuffer (commands) == VK_SUCCESS;
}

static TdmBracket *
take_bracket (const TdmDevice *device, Queue *queue)
{
  TdmBracket *bracket = queue->spare_brackets;

  if (bracket != NULL)
    {
      queue->spare_brackets = bracket->next_spare;
      return bracket;
    }
  bracket = calloc (1, sizeof *bracket);
  if (bracket == NULL)
    return NULL;
  bracket->block = tdm_query_supply_take (device);
  if (bracket->block != NULL && allocate_commands (device, queue, &bracket->start)
      && allocate_commands (device, queue, &bracket->end)
      && record_timestamp (device, bracket->start, bracket->block->pool, TDM_START_QUERY)
      && record_timestamp (device, bracket->end, bracket->block->pool, TDM_END_QUERY))
    return bracket;
  free (bracket);
  return NULL;
}

static Submit *
take_submit (const TdmDevice *device, Queue *queue)
{
  VkFenceCreateInfo fence_info = { .sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO };
  Submit *submit = queue->spare_submits;

  if (submit != NULL)
    {
      if (device->ResetFences (device->handle, 1, &submit->fence) != VK_SUCCESS)
        return NULL;
      queue->spare_submits = submit->next;
      return submit;
    }
  submit = calloc (1, sizeof *submit);
  if (submit != NULL && allocate_commands (device, queue, &submit->resets)
      && allocate_commands (device, queue, &submit->copies)
      && device->CreateFence (device->handle, &fence_info, NULL, &submit->fence) == VK_SUCCESS)
    return submit;
  free (submit);
  return NULL;
}

/* @queue may be NULL if none of them has a bracket. */
static void
free_executions (const TdmDevice *device, Queue *queue, TdmExecution *list)
{
  while (list != NULL)
    {
      TdmExecution *execution = list;

      list = execution->next;
      if (queue != NULL && execution->bracket != NULL)
        {
          execution->bracket->next_spare = queue->spare_brackets;
          queue->spare_brackets = execution->bracket;
        }
      tdm_execution_free (execution, &device->times->results);
    }
}

static void
give_back (const TdmDevice *device, Queue *queue, Submit *submit)
{
  free_executions (device, queue, submit->executions);
  submit->executions = NULL;
  submit->next = queue->spare_submits;
  queue->spare_submits = submit;
}

/* Writes the times of the submits that are over. */
static void
collect (const TdmDevice *device)
{
  TdmGpuTimes *self = device->times;

  if (tdm_record_get_ticks () - self->calibration.nanoseconds / TDM_TICK_NANOSECONDS > CALIBRATION_TICKS)
    calibrate (device, &self->calibration);
  for (Queue *queue = self->queues; queue != NULL; queue = queue->next)
    while (queue->oldest != NULL
           && device->GetFenceStatus (device->handle, queue->oldest->fence) == VK_SUCCESS)
      {
        Submit *submit = queue->oldest;

        queue->oldest = submit->next;
        for (const TdmExecution *execution = submit->executions; execution != NULL;
             execution = execution->next)
          tdm_execution_write_times (execution, device, self->calibration);
        give_back (device, queue, submit);
      }
}

static bool
record_resets (const TdmDevice *device, const Submit *submit)
{
  if (device->BeginCommandBuffer (submit->resets, &plain_begin) != VK_SUCCESS)
    return false;
  for (const TdmExecution *execution = submit->executions; execution != NULL; execution = execution->next)
    tdm_execution_reset_queries (execution, device, submit->resets);
  return device->EndCommandBuffer (submit->resets) == VK_SUCCESS;
}

static bool
record_copies (const TdmDevice *device, const Submit *submit)
{
  VkMemoryBarrier to_host = { .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_HOST_READ_BIT };

  if (device->BeginCommandBuffer (submit->copies, &plain_begin) != VK_SUCCESS)
    return false;
  for (TdmExecution *execution = submit->executions; execution != NULL; execution = execution->next)
    tdm_execution_copy_results (execution, device, submit->copies, &device->times->results);
  device->CmdPipelineBarrier (submit->copies, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0,
                              1, &to_host, 0, NULL, 0, NULL);
  return device->EndCommandBuffer (submit->copies) == VK_SUCCESS;
}

/* Takes @executions. @queue may be NULL. */
static Submit *
prepare (const TdmDevice *device, Queue *queue, const TdmBatches *batches, TdmExecution *executions)
{
  Submit *submit = queue != NULL ? take_submit (device, queue) : NULL;

  if (submit == NULL)
    {
      free_executions (device, queue, executions);
      return NULL;
    }
  submit->next = NULL;
  submit->executions = executions;
  for (TdmExecution *execution = executions; execution != NULL; execution = execution->next)
    execution->bracket = take_bracket (device, queue);
  tdm_batches_place_brackets (batches, executions);
  if (record_resets (device, submit) && record_copies (device, submit))
    return submit;
  give_back (device, queue, submit);
  return NULL;
}

static void
enqueue (Queue *queue, Submit *submit)
{
  if (queue->oldest == NULL)
    queue->oldest = submit;
  else
    queue->newest->next = submit;
  queue->newest = submit;
}

VkResult
tdm_gpu_times_submit (const TdmDevice *device, VkQueue handle, const TdmBatches *batches, VkFence fence,
                      TdmExecution *executions)
{
  TdmGpuTimes *self = device->times;

  if (executions == NULL)
    return tdm_batches_submit (batches, device, handle, fence);

  pthread_mutex_lock (&self->lock);
  collect (device);

  Queue *queue = get_queue (device, handle, executions->timing.family);
  Submit *submit = prepare (device, queue, batches, executions);

  pthread_mutex_unlock (&self->lock);
  if (submit == NULL)
    return tdm_batches_submit (batches, device, handle, fence);

  VkResult result = tdm_batches_submit_timed (batches, device, handle, submit->fence, submit->resets,
                                              submit->executions, submit->copies);

  pthread_mutex_lock (&self->lock);
  if (result == VK_SUCCESS)
    enqueue (queue, submit);
  else
    give_back (device, queue, submit);
  pthread_mutex_unlock (&self->lock);
  /* The program's fence follows ours, so the times are there whenever it has waited for its work. */
  if (result == VK_SUCCESS && fence != VK_NULL_HANDLE)
    return device->QueueSubmit (handle, 0, NULL, fence);
  return result;
}

/* Takes the lock, and returns @result. */
static VkResult
collect_after (const TdmDevice *device, VkResult result)
{
  if (device->times == NULL || result != VK_SUCCESS)
    return result;
  pthread_mutex_lock (&device->times->lock);
  collect (device);
  pthread_mutex_unlock (&device->times->lock);
  return result;
}

/* The program's own work is over, so ours ends within moments. */
void
tdm_gpu_times_finish (const TdmDevice *device)
{
  if (device->times == NULL)
    return;
  for (const Queue *queue = device->times->queues; queue != NULL; queue = queue->next)
    if (queue->oldest != NULL)
      device->WaitForFences (device->handle, 1, &queue->newest->fence, VK_TRUE, FINAL_WAIT_NANOSECONDS);
  collect_after (device, VK_SUCCESS);
}

static void
free_queue (const TdmDevice *device, Queue *queue)
{
  while (queue->oldest != NULL)
    {
      Submit *submit = queue->oldest;

      queue->oldest = submit->next;
      give_back (device, queue, submit);
    }
  while (queue->spare_submits != NULL)
    {
      Submit *submit = queue->spare_submits;

      queue->spare_submits = submit->next;
      device->DestroyFence (device->handle, submit->fence, NULL);
      free (submit);
    }
  while (queue->spare_brackets != NULL)
    {
      TdmBracket *bracket = queue->spare_brackets;

      queue->spare_brackets = bracket->next_spare;
      free (bracket);
    }
  device->DestroyCommandPool (device->handle, queue->pool, NULL);
  free (queue);
}

void
tdm_gpu_times_free (TdmDevice *device)
{
  TdmGpuTimes *self = device->times;

  if (self == NULL)
    return;
  while (self->queues != NULL)
    {
      Queue *queue = self->queues;

      self->queues = queue->next;
      free_queue (device, queue);
    }
  tdm_result_pool_clear (&self->results, device);
  tdm_query_supply_clear (device);
  device->times = NULL;
  device->queries = NULL;
  free (self);
}

static VkResult
wait_for_fences (VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 for_all, uint64_t timeout)
{
  const TdmDevice *device = tdm_device_of (handle);

  return collect_after (device, device->WaitForFences (handle, count, fences, for_all, timeout));
}

static VkResult
wait_for_queue (VkQueue queue)
{
  const TdmDevice *device = tdm_device_of (queue);

  return collect_after (device, device->QueueWaitIdle (queue));
}

static VkResult
wait_for_device (VkDevice handle)
{
  const TdmDevice *device = tdm_device_of (handle);

  return collect_after (device, device->DeviceWaitIdle (handle));
}

const TdmHook tdm_wait_hooks[] = {
  TDM_HOOK (WaitForFences, wait_for_fences),
  TDM_HOOK (QueueWaitIdle, wait_for_queue),
  TDM_HOOK (DeviceWaitIdle, wait_for_device),
  { NULL },
};
