/* SPDX-License-Identifier: MIT */

#include "gpu-times/tdm-gpu-times.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "hooks/tdm-hooks.h"
#include "tdm-record-protocol.h"

#define TICK_NANOSECONDS (1000000000 / TDM_RECORD_RATE)
#define CALIBRATION_TICKS TDM_RECORD_RATE
#define FINAL_WAIT_NANOSECONDS 1000000000

enum
{
  RESET,
  START,
  END,
  N_OWN_BUFFERS
};

/* The layer's command buffers for one execution. Its first two queries take the start and the end. */
typedef struct Bracket
{
  struct Bracket *next;
  VkCommandBuffer buffers[N_OWN_BUFFERS];
  TdmQueryBlock *block;
} Bracket;

struct TdmExecution
{
  TdmExecution *next;
  VkCommandBuffer buffer;
  TdmWorkTiming timing;
  Bracket *bracket;
  uint32_t submission; /* 0 once it is in the journal */
  bool has_start;
  bool has_end;
  size_t n_spans;
  TdmWorkSpan spans[];
};

/* One call's executions, until a fence of ours says that they are over. */
typedef struct Flight
{
  struct Flight *next;
  VkFence fence;
  VkFence programs_fence;
  TdmExecution *executions;
} Flight;

/* Its lock may be held while the driver is called or the recorder's is taken, and never the other way. */
typedef struct TdmGpuTimes
{
  pthread_mutex_t lock;
  TdmQuerySupply queries;
  PFN_vkSetDeviceLoaderData set_loader_data;
  VkCommandPool pools[TDM_MAX_QUEUE_FAMILIES];
  Bracket *spare_brackets[TDM_MAX_QUEUE_FAMILIES];
  Flight *flights;
  uint64_t pair[2]; /* one moment on the GPU's clock, and in nanoseconds on ours */
} Times;

bool
tdm_gpu_times_are_wanted (void)
{
  const char *wanted = secure_getenv (TDM_ENV_GPU_TIMES);

  return tdm_recorder_is_wanted () && wanted != NULL && strcmp (wanted, "1") == 0;
}

static bool
calibrate (const TdmDevice *device, Times *self)
{
  static const VkCalibratedTimestampInfoEXT domains[] = {
    { VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_DEVICE_EXT },
    { VK_STRUCTURE_TYPE_CALIBRATED_TIMESTAMP_INFO_EXT, NULL, VK_TIME_DOMAIN_CLOCK_MONOTONIC_EXT }
  };
  uint64_t pair[2];

  if (device->GetCalibratedTimestamps == NULL
      || device->GetCalibratedTimestamps (device->handle, 2, domains, pair, &(uint64_t){ 0 }) != VK_SUCCESS)
    return false;
  memcpy (self->pair, pair, sizeof pair);
  return true;
}

void
tdm_gpu_times_start (TdmDevice *device, PFN_vkSetDeviceLoaderData set_loader_data)
{
  Times *self = set_loader_data != NULL ? malloc (sizeof *self) : NULL;

  if (self != NULL)
    *self = (Times){ PTHREAD_MUTEX_INITIALIZER, { PTHREAD_MUTEX_INITIALIZER }, set_loader_data };
  if (self == NULL || !calibrate (device, self))
    {
      free (self);
      return;
    }
  device->times = self;
  device->queries = &self->queries;
}

/* The clock has only so many bits, and may have wrapped since it was paired with ours. */
static uint64_t
to_ticks (const TdmDevice *device, uint32_t family, uint64_t timestamp)
{
  unsigned spare_bits = 64 - TDM_MIN (device->families[family].timestampValidBits, 64u);
  int64_t since = (int64_t) ((timestamp - device->times->pair[0]) << spare_bits) >> spare_bits;

  return (device->times->pair[1]
          + (uint64_t) (int64_t) ((double) since * (double) device->facts.properties.limits.timestampPeriod))
         / TICK_NANOSECONDS;
}

/* 0 if it is not known. */
static uint64_t
read_moment (const TdmDevice *device, const TdmExecution *execution, uint32_t moment)
{
  uint32_t query = moment - (moment >= TDM_FIRST_QUERY ? TDM_FIRST_QUERY : TDM_AT_START);
  uint64_t result[2] = { 0 };

  if (moment == TDM_UNTIMED || (moment == TDM_AT_START && !execution->has_start)
      || (moment == TDM_AT_END && !execution->has_end))
    return 0;
  device->GetQueryPoolResults (device->handle,
                               moment >= TDM_FIRST_QUERY
                                   ? execution->timing.stamps->blocks[query / TDM_BLOCK_QUERIES]->pool
                                   : execution->bracket->block->pool,
                               query % TDM_BLOCK_QUERIES, 1, sizeof result, result, sizeof result,
                               VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WITH_AVAILABILITY_BIT);
  return result[1] != 0 ? to_ticks (device, execution->timing.family, result[0]) : 0;
}

/* Only for one that is over: until its reset has run, its queries have older results. */
static void
write_times (const TdmDevice *device, TdmExecution *execution)
{
  size_t n_fields = 2 + 2 * (execution->n_spans + 1);
  uint64_t *fields =
      execution->submission != 0 && execution->bracket != NULL ? calloc (n_fields, sizeof *fields) : NULL;

  if (fields == NULL)
    return;
  fields[0] = execution->submission;
  fields[1] = UINT64_MAX;
  for (size_t i = 0; i <= execution->n_spans; i++)
    {
      TdmWorkSpan span = i > 0 ? execution->spans[i - 1] : (TdmWorkSpan){ TDM_AT_START, TDM_AT_END };
      uint64_t from = read_moment (device, execution, span.from);
      uint64_t to = from != 0 ? read_moment (device, execution, span.to) : 0;

      if (from == 0 || to < from)
        continue;
      fields[1] = TDM_MIN (fields[1], from);
      fields[2 + 2 * i] = from;
      fields[3 + 2 * i] = to - from;
    }
  for (size_t i = 2; i < n_fields; i += 2)
    fields[i] -= fields[i] != 0 ? fields[1] - 1 : 0;
  if (fields[1] != UINT64_MAX && tdm_recorder_enter () != NULL)
    {
      tdm_journal_put (tdm_recorder_get_journal (), TDM_RECORD_TIMING, fields, n_fields);
      tdm_recorder_leave ();
    }
  execution->submission = 0;
  free (fields);
}

static void
free_executions (Times *self, TdmExecution *list)
{
  for (TdmExecution *next; list != NULL; list = next)
    {
      next = list->next;
      if (list->bracket != NULL)
        {
          list->bracket->next = self->spare_brackets[list->timing.family];
          self->spare_brackets[list->timing.family] = list->bracket;
        }
      tdm_stamps_release (list->timing.stamps);
      free (list);
    }
}

static bool
is_among (VkFence fence, const VkFence *fences, uint32_t count)
{
  while (count > 0 && fences[count - 1] != fence)
    count--;
  return count > 0;
}

/* With the lock held. The program knows that those with one of the @signalled fences are over. */
static void
collect (const TdmDevice *device, const VkFence *signalled, uint32_t n_signalled)
{
  Times *self = device->times;

  if (self->flights != NULL && tdm_record_get_ticks () - self->pair[1] / TICK_NANOSECONDS > CALIBRATION_TICKS)
    calibrate (device, self);
  for (Flight **link = &self->flights, *flight; (flight = *link) != NULL;)
    {
      bool is_over = device->GetFenceStatus (device->handle, flight->fence) == VK_SUCCESS;

      for (TdmExecution *execution = flight->executions;
           execution != NULL && (is_over || is_among (flight->programs_fence, signalled, n_signalled));
           execution = execution->next)
        write_times (device, execution);
      if (!is_over)
        {
          link = &flight->next;
          continue;
        }
      *link = flight->next;
      free_executions (self, flight->executions);
      device->destroy[TDM_KIND_Fence](device->handle, TDM_HANDLE (flight->fence), NULL);
      free (flight);
    }
}

static VkResult
collect_after (const TdmDevice *device, VkResult result, const VkFence *signalled, uint32_t n_signalled)
{
  if (device->times == NULL || result != VK_SUCCESS)
    return result;
  pthread_mutex_lock (&device->times->lock);
  collect (device, signalled, n_signalled);
  pthread_mutex_unlock (&device->times->lock);
  return result;
}

TdmExecution **
tdm_execution_append (TdmExecution **end, VkCommandBuffer buffer, const TdmWorkList *work,
                      const TdmWorkList *defined, uint32_t submission)
{
  TdmExecution *self = work->timing.is_timed ? malloc (sizeof *self + defined->spans.length) : NULL;

  if (self == NULL)
    return end;
  *self = (TdmExecution){ NULL, buffer,     work->timing,
                          NULL, submission, .n_spans = defined->spans.length / sizeof (TdmWorkSpan) };
  if (self->n_spans > 0)
    memcpy (self->spans, defined->spans.bytes, defined->spans.length);
  if (self->timing.stamps != NULL)
    self->timing.stamps->n_users++;
  *end = self;
  return &self->next;
}

static Bracket *
take_bracket (const TdmDevice *device, uint32_t family)
{
  Times *self = device->times;
  Bracket *bracket = self->spare_brackets[family];

  if (bracket != NULL)
    {
      self->spare_brackets[family] = bracket->next;
      return bracket;
    }
  if (self->pools[family] == VK_NULL_HANDLE
      && device->CreateCommandPool (
             device->handle,
             &(VkCommandPoolCreateInfo){ VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                         VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, family },
             NULL, &self->pools[family])
             != VK_SUCCESS)
    self->pools[family] = VK_NULL_HANDLE;
  if (self->pools[family] == VK_NULL_HANDLE || (bracket = calloc (1, sizeof *bracket)) == NULL
      || (bracket->block = tdm_query_supply_take (device)) == NULL
      || device->AllocateCommandBuffers (
             device->handle,
             &(VkCommandBufferAllocateInfo){ VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL,
                                             self->pools[family], .commandBufferCount = N_OWN_BUFFERS },
             bracket->buffers)
             != VK_SUCCESS)
    {
      free (bracket);
      return NULL;
    }
  for (uint32_t i = RESET; i < N_OWN_BUFFERS; i++)
    self->set_loader_data (device->handle, bracket->buffers[i]);
  for (uint32_t i = START; i <= END; i++)
    {
      device->BeginCommandBuffer (bracket->buffers[i],
                                  &(VkCommandBufferBeginInfo){ VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO });
      device->CmdWriteTimestamp (bracket->buffers[i], VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                 bracket->block->pool, i - START);
      device->EndCommandBuffer (bracket->buffers[i]);
    }
  return bracket;
}

/* A command buffer can be submitted again only once it is over, so its last results are there to be saved. */
static void
prepare (const TdmDevice *device, TdmExecution *execution)
{
  const TdmStamps *stamps = execution->timing.stamps;

  for (const Flight *flight = device->times->flights; flight != NULL && stamps != NULL; flight = flight->next)
    for (TdmExecution *earlier = flight->executions; earlier != NULL; earlier = earlier->next)
      if (earlier->timing.stamps == stamps)
        write_times (device, earlier);
  execution->bracket = take_bracket (device, execution->timing.family);
  if (execution->bracket == NULL)
    return;

  VkCommandBuffer reset = execution->bracket->buffers[RESET];

  device->BeginCommandBuffer (reset,
                              &(VkCommandBufferBeginInfo){ VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO });
  device->CmdResetQueryPool (reset, execution->bracket->block->pool, 0, 2);
  for (uint32_t first = 0; stamps != NULL && first < stamps->n_queries; first += TDM_BLOCK_QUERIES)
    device->CmdResetQueryPool (reset, stamps->blocks[first / TDM_BLOCK_QUERIES]->pool, 0,
                               TDM_MIN (stamps->n_queries - first, TDM_BLOCK_QUERIES));
  device->EndCommandBuffer (reset);
}

/* The batches as they go to the driver: one of resets, and then the program's with brackets in them. */
typedef struct
{
  VkSubmitInfo *first;
  VkSubmitInfo2 *second;
  VkCommandBuffer *buffers;
  VkCommandBufferSubmitInfo *infos;
  uint32_t n_buffers;
} Plan;

static void
add_buffer (Plan *plan, uint32_t batch, VkCommandBufferSubmitInfo info, VkCommandBuffer buffer)
{
  info.commandBuffer = plan->buffers[plan->n_buffers] = buffer;
  plan->infos[plan->n_buffers++] = info;
  plan->first[batch].commandBufferCount++;
  plan->second[batch].commandBufferInfoCount++;
}

static void
begin_batch (Plan *plan, uint32_t batch, VkSubmitInfo first, VkSubmitInfo2 second)
{
  first.commandBufferCount = second.commandBufferInfoCount = 0;
  first.pCommandBuffers = plan->buffers + plan->n_buffers;
  second.pCommandBufferInfos = plan->infos + plan->n_buffers;
  plan->first[batch] = first;
  plan->second[batch] = second;
}

static uint32_t
count_buffers (TdmBatches batches, uint32_t batch)
{
  return batches.first != NULL ? batches.first[batch].commandBufferCount
                               : batches.second[batch].commandBufferInfoCount;
}

/* Nothing may come between a suspended pass and its resumption. */
static void
fill_plan (Plan *plan, TdmBatches batches, TdmExecution *execution)
{
  static const VkCommandBufferSubmitInfo plain = { VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO };

  begin_batch (plan, 0, (VkSubmitInfo){ VK_STRUCTURE_TYPE_SUBMIT_INFO },
               (VkSubmitInfo2){ VK_STRUCTURE_TYPE_SUBMIT_INFO_2 });
  for (const TdmExecution *each = execution; each != NULL; each = each->next)
    if (each->bracket != NULL)
      add_buffer (plan, 0, plain, each->bracket->buffers[RESET]);
  for (uint32_t batch = 0; batch < batches.count; batch++)
    {
      VkSubmitInfo first = batches.first != NULL ? batches.first[batch] : (VkSubmitInfo){ 0 };
      /* That has a mask for each command buffer. */
      bool is_fixed = tdm_find_in_chain (first.pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO) != NULL;

      begin_batch (plan, batch + 1, first,
                   batches.first == NULL ? batches.second[batch] : (VkSubmitInfo2){ 0 });
      for (uint32_t i = 0; i < count_buffers (batches, batch); i++)
        {
          VkCommandBufferSubmitInfo info =
              batches.first != NULL ? plain : batches.second[batch].pCommandBufferInfos[i];
          VkCommandBuffer buffer = batches.first != NULL ? first.pCommandBuffers[i] : info.commandBuffer;
          TdmExecution *own = execution != NULL && execution->buffer == buffer ? execution : NULL;
          bool is_bracketed = own != NULL && own->bracket != NULL && !is_fixed;

          if (is_bracketed && (own->has_start = !own->timing.resumes))
            add_buffer (plan, batch + 1, plain, own->bracket->buffers[START]);
          add_buffer (plan, batch + 1, info, buffer);
          if (is_bracketed && (own->has_end = !own->timing.is_suspended))
            add_buffer (plan, batch + 1, plain, own->bracket->buffers[END]);
          execution = own != NULL ? own->next : execution;
        }
    }
}

static VkResult
submit (const TdmDevice *device, VkQueue queue, TdmBatches batches, VkFence fence)
{
  return batches.second != NULL ? device->QueueSubmit2 (queue, batches.count, batches.second, fence)
                                : device->QueueSubmit (queue, batches.count, batches.first, fence);
}

static VkResult
submit_plan (const TdmDevice *device, VkQueue queue, TdmBatches batches, VkFence fence,
             TdmExecution *executions)
{
  size_t most = 0;

  for (uint32_t batch = 0; batch < batches.count; batch++)
    most += (size_t) count_buffers (batches, batch) * (N_OWN_BUFFERS + 1);

  Plan plan = { calloc (batches.count + 1, sizeof (VkSubmitInfo)),
                calloc (batches.count + 1, sizeof (VkSubmitInfo2)),
                calloc (most + 1, sizeof (VkCommandBuffer)),
                calloc (most + 1, sizeof (VkCommandBufferSubmitInfo)) };
  VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY;

  if (plan.first != NULL && plan.second != NULL && plan.buffers != NULL && plan.infos != NULL)
    {
      fill_plan (&plan, batches, executions);
      result = submit (
          device, queue,
          (TdmBatches){ batches.count + 1, plan.first, batches.second != NULL ? plan.second : NULL }, fence);
    }
  free (plan.first);
  free (plan.second);
  free (plan.buffers);
  free (plan.infos);
  return result;
}

VkResult
tdm_gpu_times_submit (const TdmDevice *device, VkQueue queue, TdmBatches batches, VkFence fence,
                      TdmExecution *executions)
{
  Times *self = device->times;
  uint64_t own_fence;

  if (executions == NULL)
    return submit (device, queue, batches, fence);
  pthread_mutex_lock (&self->lock);
  collect (device, NULL, 0);
  for (TdmExecution *execution = executions; execution != NULL; execution = execution->next)
    prepare (device, execution);
  pthread_mutex_unlock (&self->lock);

  VkResult result = submit_plan (device, queue, batches, fence, executions);
  Flight *flight = result == VK_SUCCESS ? malloc (sizeof *flight) : NULL;
  bool flies = flight != NULL
               && device->create[TDM_KIND_Fence](device->handle,
                                                 &(VkFenceCreateInfo){ VK_STRUCTURE_TYPE_FENCE_CREATE_INFO },
                                                 NULL, &own_fence)
                      == VK_SUCCESS;

  if (flies)
    {
      *flight = (Flight){ NULL, .programs_fence = fence, executions };
      memcpy (&flight->fence, &own_fence, sizeof own_fence);
      device->QueueSubmit (queue, 0, NULL, flight->fence);
    }
  pthread_mutex_lock (&self->lock);
  if (flies)
    {
      flight->next = self->flights;
      self->flights = flight;
    }
  else
    {
      free_executions (self, executions);
      free (flight);
    }
  pthread_mutex_unlock (&self->lock);
  return result;
}

/* The program's own work is over, so ours ends within moments. */
void
tdm_gpu_times_finish (const TdmDevice *device)
{
  for (const Flight *flight = device->times != NULL ? device->times->flights : NULL; flight != NULL;
       flight = flight->next)
    device->WaitForFences (device->handle, 1, &flight->fence, VK_TRUE, FINAL_WAIT_NANOSECONDS);
  collect_after (device, VK_SUCCESS, NULL, 0);
}

void
tdm_gpu_times_free (TdmDevice *device)
{
  Times *self = device->times;

  if (self == NULL)
    return;
  for (size_t family = 0; family < TDM_MAX_QUEUE_FAMILIES; family++)
    {
      for (Bracket *next, *bracket = self->spare_brackets[family]; bracket != NULL; bracket = next)
        {
          next = bracket->next;
          free (bracket);
        }
      device->DestroyCommandPool (device->handle, self->pools[family], NULL);
    }
  for (TdmQueryBlock *next, *block = self->queries.all; block != NULL; block = next)
    {
      next = block->next;
      device->DestroyQueryPool (device->handle, block->pool, NULL);
      free (block);
    }
  device->times = NULL;
  device->queries = NULL;

  free (self);
}

static VkResult
wait_for_fences (VkDevice handle, uint32_t count, const VkFence *fences, VkBool32 for_all, uint64_t timeout)
{
  const TdmDevice *device = tdm_device_of (handle);

  return collect_after (device, device->WaitForFences (handle, count, fences, for_all, timeout), fences,
                        for_all || count == 1 ? count : 0);
}

static VkResult
wait_for_queue (VkQueue queue)
{
  return collect_after (tdm_device_of (queue), tdm_device_of (queue)->QueueWaitIdle (queue), NULL, 0);
}

static VkResult
wait_for_device (VkDevice handle)
{
  return collect_after (tdm_device_of (handle), tdm_device_of (handle)->DeviceWaitIdle (handle), NULL, 0);
}

const TdmHook tdm_wait_hooks[] = { TDM_HOOK (WaitForFences, wait_for_fences),
                                   TDM_HOOK (QueueWaitIdle, wait_for_queue),
                                   TDM_HOOK (DeviceWaitIdle, wait_for_device),
                                   { NULL } };
