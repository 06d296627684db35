/* SPDX-License-Identifier: MIT */

#include "driver/tdm-watch.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "driver/tdm-device-loss.h"
#include "objects/tdm-objects.h"

/* Each call, and the suffix that it had before it became part of Vulkan. */
/* clang-format off */
#define WATCHED_CALLS(CALL) \
  CALL (QueueSubmit, "") CALL (QueueSubmit2, "KHR") CALL (QueueBindSparse, "") CALL (QueuePresentKHR, "") \
  CALL (QueueWaitIdle, "") CALL (DeviceWaitIdle, "") CALL (WaitForFences, "") CALL (GetFenceStatus, "") \
  CALL (WaitSemaphores, "KHR") CALL (GetSemaphoreCounterValue, "KHR") CALL (AcquireNextImageKHR, "") \
  CALL (AcquireNextImage2KHR, "") CALL (WaitForPresentKHR, "") CALL (GetQueryPoolResults, "") \
  CALL (GetEventStatus, "")
/* clang-format on */

typedef struct TdmWatch
{
  const TdmDevice *device;
  pthread_mutex_t lock; /* for the two below; nothing else is locked or called under it */
  TdmProgress progress;
  bool is_lost;
#define DECLARE_CALL(name, suffix) PFN_vk##name name;
  WATCHED_CALLS (DECLARE_CALL)
} TdmWatch;

static TdmWatch *
watch_of (const void *handle)
{
  return tdm_device_of (handle)->watch;
}

/* Returns @result. */
static VkResult
check (TdmWatch *self, const char *call, VkResult result)
{
  if (result != VK_ERROR_DEVICE_LOST)
    return result;
  pthread_mutex_lock (&self->lock);

  bool is_news = !self->is_lost;
  TdmProgress progress = self->progress;

  self->is_lost = true;
  pthread_mutex_unlock (&self->lock);
  if (is_news)
    tdm_record_device_loss (self->device, call, &progress);
  return result;
}

static void
see (TdmWatch *self, VkObjectType type, uint64_t handle, uint64_t value)
{
  pthread_mutex_lock (&self->lock);
  tdm_progress_see (&self->progress, type, handle, value);
  pthread_mutex_unlock (&self->lock);
}

static void
see_idle (TdmWatch *self, VkQueue queue)
{
  pthread_mutex_lock (&self->lock);
  tdm_progress_see_idle (&self->progress, queue);
  pthread_mutex_unlock (&self->lock);
}

static void
expect_value (TdmProgress *progress, const TdmQueueProgress *queue, VkSemaphore semaphore, uint64_t value)
{
  /* A binary semaphore has no value, and the host cannot wait for it. */
  if (value != 0)
    tdm_progress_expect (
        progress, queue,
        (TdmSignal){ .type = VK_OBJECT_TYPE_SEMAPHORE, .handle = TDM_HANDLE (semaphore), .value = value });
}

static void
expect_batch (TdmProgress *progress, const TdmQueueProgress *queue, const VkSubmitInfo *batch)
{
  const VkTimelineSemaphoreSubmitInfo *values =
      tdm_find_in_chain (batch->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  uint32_t count = values != NULL && values->pSignalSemaphoreValues != NULL
                       ? TDM_MIN (values->signalSemaphoreValueCount, batch->signalSemaphoreCount)
                       : 0;

  for (uint32_t i = 0; i < count; i++)
    expect_value (progress, queue, batch->pSignalSemaphores[i], values->pSignalSemaphoreValues[i]);
}

static void
expect_batch2 (TdmProgress *progress, const TdmQueueProgress *queue, const VkSubmitInfo2 *batch)
{
  for (uint32_t i = 0; i < batch->signalSemaphoreInfoCount; i++)
    expect_value (progress, queue, batch->pSignalSemaphoreInfos[i].semaphore,
                  batch->pSignalSemaphoreInfos[i].value);
}

/* One of @batches and @batches2 is given. A batch's signals speak for the whole submit only if no later
 * batch has work, and else for the submit before. */
static void
note_submit (TdmWatch *self, VkQueue handle, uint32_t count, const VkSubmitInfo *batches,
             const VkSubmitInfo2 *batches2, VkFence fence)
{
  uint32_t submit = tdm_recorder_count_calls ();
  uint32_t last_with_work = 0;

  for (uint32_t i = 0; i < count; i++)
    if ((batches != NULL ? batches[i].commandBufferCount : batches2[i].commandBufferInfoCount) > 0)
      last_with_work = i;
  pthread_mutex_lock (&self->lock);

  TdmQueueProgress *queue = tdm_progress_get_queue (&self->progress, handle);

  for (uint32_t i = 0; queue != NULL && i < count; i++)
    {
      if (i == last_with_work)
        queue->submitted = submit;
      if (batches != NULL)
        expect_batch (&self->progress, queue, &batches[i]);
      else
        expect_batch2 (&self->progress, queue, &batches2[i]);
    }
  if (queue != NULL && fence != VK_NULL_HANDLE)
    tdm_progress_expect (&self->progress, queue,
                         (TdmSignal){ .type = VK_OBJECT_TYPE_FENCE, .handle = TDM_HANDLE (fence) });
  pthread_mutex_unlock (&self->lock);
}

static VkResult
watch_QueueSubmit (VkQueue queue, uint32_t count, const VkSubmitInfo *batches, VkFence fence)
{
  TdmWatch *self = watch_of (queue);
  VkResult result = self->QueueSubmit (queue, count, batches, fence);

  if (result == VK_SUCCESS)
    note_submit (self, queue, count, batches, NULL, fence);
  return check (self, "vkQueueSubmit", result);
}

static VkResult
watch_QueueSubmit2 (VkQueue queue, uint32_t count, const VkSubmitInfo2 *batches, VkFence fence)
{
  TdmWatch *self = watch_of (queue);
  VkResult result = self->QueueSubmit2 (queue, count, batches, fence);

  if (result == VK_SUCCESS)
    note_submit (self, queue, count, NULL, batches, fence);
  return check (self, "vkQueueSubmit2", result);
}

static VkResult
watch_QueueWaitIdle (VkQueue queue)
{
  TdmWatch *self = watch_of (queue);
  VkResult result = self->QueueWaitIdle (queue);

  if (result == VK_SUCCESS)
    see_idle (self, queue);
  return check (self, "vkQueueWaitIdle", result);
}

static VkResult
watch_DeviceWaitIdle (VkDevice device)
{
  TdmWatch *self = watch_of (device);
  VkResult result = self->DeviceWaitIdle (device);

  if (result == VK_SUCCESS)
    see_idle (self, VK_NULL_HANDLE);
  return check (self, "vkDeviceWaitIdle", result);
}

static VkResult
watch_WaitForFences (VkDevice device, uint32_t count, const VkFence *fences, VkBool32 for_all,
                     uint64_t timeout)
{
  TdmWatch *self = watch_of (device);
  VkResult result = self->WaitForFences (device, count, fences, for_all, timeout);

  for (uint32_t i = 0; result == VK_SUCCESS && (for_all || count == 1) && i < count; i++)
    see (self, VK_OBJECT_TYPE_FENCE, TDM_HANDLE (fences[i]), 0);
  return check (self, "vkWaitForFences", result);
}

static VkResult
watch_GetFenceStatus (VkDevice device, VkFence fence)
{
  TdmWatch *self = watch_of (device);
  VkResult result = self->GetFenceStatus (device, fence);

  if (result == VK_SUCCESS)
    see (self, VK_OBJECT_TYPE_FENCE, TDM_HANDLE (fence), 0);
  return check (self, "vkGetFenceStatus", result);
}

static VkResult
watch_WaitSemaphores (VkDevice device, const VkSemaphoreWaitInfo *info, uint64_t timeout)
{
  TdmWatch *self = watch_of (device);
  VkResult result = self->WaitSemaphores (device, info, timeout);
  bool for_all = !(info->flags & VK_SEMAPHORE_WAIT_ANY_BIT) || info->semaphoreCount == 1;

  for (uint32_t i = 0; result == VK_SUCCESS && for_all && i < info->semaphoreCount; i++)
    see (self, VK_OBJECT_TYPE_SEMAPHORE, TDM_HANDLE (info->pSemaphores[i]), info->pValues[i]);
  return check (self, "vkWaitSemaphores", result);
}

static VkResult
watch_GetSemaphoreCounterValue (VkDevice device, VkSemaphore semaphore, uint64_t *value)
{
  TdmWatch *self = watch_of (device);
  VkResult result = self->GetSemaphoreCounterValue (device, semaphore, value);

  /* Some drivers release those who wait for a lost device by signalling the highest value. */
  if (result == VK_SUCCESS && *value != UINT64_MAX)
    see (self, VK_OBJECT_TYPE_SEMAPHORE, TDM_HANDLE (semaphore), *value);
  return check (self, "vkGetSemaphoreCounterValue", result);
}

/* These can only tell of a loss. Their first parameter is called a. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_CHECKED(Call, parameters, arguments)                                                          \
  static VkResult watch_##Call parameters                                                                    \
  {                                                                                                          \
    TdmWatch *self = watch_of (a);                                                                           \
    return check (self, "vk" #Call, self->Call arguments);                                                   \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
DEFINE_CHECKED (QueueBindSparse, (VkQueue a, uint32_t b, const VkBindSparseInfo *c, VkFence d), (a, b, c, d))
DEFINE_CHECKED (QueuePresentKHR, (VkQueue a, const VkPresentInfoKHR *b), (a, b))
DEFINE_CHECKED (AcquireNextImageKHR,
                (VkDevice a, VkSwapchainKHR b, uint64_t c, VkSemaphore d, VkFence e, uint32_t *f),
                (a, b, c, d, e, f))
DEFINE_CHECKED (AcquireNextImage2KHR, (VkDevice a, const VkAcquireNextImageInfoKHR *b, uint32_t *c), (a, b, c))
DEFINE_CHECKED (WaitForPresentKHR, (VkDevice a, VkSwapchainKHR b, uint64_t c, uint64_t d), (a, b, c, d))
DEFINE_CHECKED (GetQueryPoolResults,
                (VkDevice a, VkQueryPool b, uint32_t c, uint32_t d, size_t e, void *f, VkDeviceSize g,
                 VkQueryResultFlags h),
                (a, b, c, d, e, f, g, h))
DEFINE_CHECKED (GetEventStatus, (VkDevice a, VkEvent b), (a, b))
/* clang-format on */

/* Like its device's entry, a watch is used again and never freed. */
bool
tdm_watch_reserve (TdmDevice *device)
{
  if (device->watch == NULL)
    device->watch = malloc (sizeof *device->watch);
  return device->watch != NULL;
}

void
tdm_watch_start (TdmDevice *device)
{
  TdmWatch *self = device->watch;

  *self = (TdmWatch){ .device = device, .lock = PTHREAD_MUTEX_INITIALIZER };
#define STEP_IN(name, suffix)                                                                                \
  self->name = device->name;                                                                                 \
  device->name = self->name != NULL ? watch_##name : NULL;
  WATCHED_CALLS (STEP_IN)
}

PFN_vkVoidFunction
tdm_watch_find_call (const char *name)
{
#define LIST_CALL(Call, suffix)                                                                              \
  { .name = "vk" #Call, .older_name = "vk" #Call suffix, .watcher = (PFN_vkVoidFunction) watch_##Call },
  static const struct
  {
    const char *name;
    const char *older_name;
    PFN_vkVoidFunction watcher;
  } calls[] = { WATCHED_CALLS (LIST_CALL) };

  for (size_t i = 0; i < TDM_N_ELEMENTS (calls); i++)
    if (strcmp (name, calls[i].name) == 0 || strcmp (name, calls[i].older_name) == 0)
      return calls[i].watcher;
  return NULL;
}
