/* SPDX-License-Identifier: MIT */

/* Submits, presents, queue labels, and the labels through which a program asks for a snapshot. */

#include "gpu-times/tdm-gpu-times.h"
#include "hooks/tdm-hooks.h"
#include "tdm-record-protocol.h"
#include "uses/tdm-use-tracking.h"

#include <stdio.h>
#include <stdlib.h>

static void
note_queue (const char *call, const TdmDevice *device, VkQueue queue, uint32_t family, uint32_t index)
{
  VkQueueFlags flags = device->families[family % TDM_MAX_QUEUE_FAMILIES].queueFlags;

  if (queue == NULL || tdm_call_begin (call) == NULL)
    return;

  TdmObject *object = tdm_objects_find (device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue));

  if (object == NULL)
    object = tdm_objects_add (device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue));
  if (object != NULL && !(flags & VK_QUEUE_GRAPHICS_BIT))
    object->queue.submit_kind = flags & VK_QUEUE_COMPUTE_BIT ? TDM_MISC_COMPUTE_SUBMIT : TDM_MISC_COPY_SUBMIT;
  if (object != NULL && object->queue.labels == NULL)
    object->queue.labels = calloc (1, sizeof *object->queue.labels);
  tdm_log_object ("queue", object);
  tdm_log_number ("queueFamilyIndex", family);
  tdm_log_number ("queueIndex", index);
  tdm_log_device (device);
  tdm_call_end (TDM_NO_RESULT);
}

static void
get_queue (VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
  const TdmDevice *device = tdm_device_of (handle);

  device->GetDeviceQueue (handle, family, index, queue);
  note_queue ("vkGetDeviceQueue", device, *queue, family, index);
}

static void
get_queue2 (VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
  const TdmDevice *device = tdm_device_of (handle);

  device->GetDeviceQueue2 (handle, info, queue);
  note_queue ("vkGetDeviceQueue2", device, *queue, info->queueFamilyIndex, info->queueIndex);
}

typedef struct
{
  TdmOpenLabels *labels;
  bool ends_frame;
  TdmExecution **last_execution;
} Submit;

static void
for_each_buffer (const TdmDevice *device, const TdmBatches *batches,
                 void (*func) (TdmObject *buffer, Submit *submit), Submit *submit)
{
  for (uint32_t batch = 0; batch < batches->count; batch++)
    for (uint32_t i = 0; i < tdm_batches_count_buffers (batches, batch); i++)
      {
        VkCommandBuffer buffer = tdm_batches_get_buffer (batches, batch, i);

        func (tdm_objects_find (device, VK_OBJECT_TYPE_COMMAND_BUFFER, TDM_HANDLE (buffer)), submit);
      }
}

static void
log_buffer (TdmObject *buffer, Submit *submit)
{
  submit->ends_frame |= buffer != NULL && buffer->work != NULL && buffer->work->ends_frame;
  tdm_log_object ("commandBuffer", buffer);
}

static void
write_submission (TdmObject *buffer, Submit *submit)
{
  TdmJournalWriter *journal = tdm_recorder_get_journal ();

  if (buffer == NULL || buffer->work == NULL)
    return;

  const TdmWorkList *defined = tdm_work_list_define (buffer->work, submit->labels, journal);
  uint32_t submission = tdm_journal_put (journal, TDM_RECORD_SUBMISSION,
                                         TDM_FIELDS (buffer->number, buffer->name, defined->record));

  /* NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer */
  submit->last_execution =
      tdm_execution_append (submit->last_execution, (VkCommandBuffer) (uintptr_t) buffer->handle,
                            buffer->work, defined, submission);
}

/* This comes before the driver's call, after which another thread may reset the command buffers. Returns
 * the call's number, or 0. */
static uint32_t
record_submit (const char *name, const TdmDevice *device, VkQueue queue, const TdmBatches *batches,
               TdmExecution **executions)
{
  tdm_record_budgets (device);

  TdmTokenWriter *out = tdm_call_begin (name);

  if (out == NULL)
    return 0;

  TdmObject *object = tdm_log_handle ("queue", device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue));
  TdmOpenLabels none = { .length = 0 };
  Submit submit = { .labels = object != NULL && object->queue.labels != NULL ? object->queue.labels : &none,
                    .last_execution = executions };

  tdm_write_misc (out, object != NULL ? object->queue.submit_kind : TDM_MISC_GRAPHICS_SUBMIT);
  tdm_log_number ("submitCount", batches->count);
  for_each_buffer (device, batches, log_buffer, &submit);
  if (submit.ends_frame)
    tdm_write_misc (out, TDM_MISC_PRESENT);

  uint32_t call = tdm_call_write (VK_SUCCESS);

  for_each_buffer (device, batches, write_submission, &submit);
  if (device->uses != NULL)
    tdm_uses_submit (device, call, object, batches, submit.ends_frame);
  tdm_recorder_leave ();
  return call;
}

static VkResult
submit (VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence)
{
  const TdmDevice *device = tdm_device_of (queue);
  TdmBatches batches = { .count = count, .submits = submits };
  TdmExecution *executions = NULL;
  uint32_t call = record_submit ("vkQueueSubmit", device, queue, &batches, &executions);

  return tdm_call_amend (call, tdm_gpu_times_submit (device, queue, &batches, fence, executions));
}

static VkResult
submit2 (VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits, VkFence fence)
{
  const TdmDevice *device = tdm_device_of (queue);
  TdmBatches batches = { .count = count, .is_submit2 = true, .submits2 = submits };
  TdmExecution *executions = NULL;
  uint32_t call = record_submit ("vkQueueSubmit2", device, queue, &batches, &executions);

  return tdm_call_amend (call, tdm_gpu_times_submit (device, queue, &batches, fence, executions));
}

static VkResult
present (VkQueue queue, const VkPresentInfoKHR *info)
{
  const TdmDevice *device = tdm_device_of (queue);
  TdmTokenWriter *out = tdm_call_begin ("vkQueuePresentKHR");
  uint32_t call = 0;

  if (out != NULL)
    {
      tdm_write_misc (out, TDM_MISC_PRESENT);
      tdm_log_handle ("queue", device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue));
      for (uint32_t i = 0; i < info->swapchainCount; i++)
        tdm_log_handle ("swapchain", device, VK_OBJECT_TYPE_SWAPCHAIN_KHR, TDM_HANDLE (info->pSwapchains[i]));
      call = tdm_call_write (VK_SUCCESS);
      if (device->uses != NULL)
        tdm_uses_present (device, call, info);
      tdm_recorder_leave ();
    }
  return tdm_call_amend (call, device->QueuePresentKHR (queue, info));
}

/* The name that a label asks a snapshot to have, which may be empty; NULL for any other label. */
static const char *
get_snapshot_name (const VkDebugUtilsLabelEXT *label)
{
  const char *text = label != NULL ? label->pLabelName : NULL;
  size_t length = strlen (TDM_SNAPSHOT_LABEL);

  if (text == NULL || strncmp (text, TDM_SNAPSHOT_LABEL, length) != 0
      || (text[length] != ' ' && text[length] != '\0'))
    return NULL;
  return text + length + strspn (text + length, " ");
}

bool
tdm_label_ends_frame (const VkDebugUtilsLabelEXT *label)
{
  return label != NULL && label->pLabelName != NULL && strcmp (label->pLabelName, TDM_FRAME_LABEL) == 0;
}

static void
log_label (TdmTokenWriter *out, const VkDebugUtilsLabelEXT *label)
{
  static unsigned n_unnamed;
  const char *name = get_snapshot_name (label);
  char numbered[32];

  tdm_log_text ("pLabelName", label->pLabelName);
  if (tdm_label_ends_frame (label))
    tdm_write_misc (out, TDM_MISC_PRESENT);
  if (name == NULL)
    return;
  if (*name == '\0')
    snprintf (numbered, sizeof numbered, "Label %u", ++n_unnamed);
  tdm_write_snapshot (out, *name != '\0' ? name : numbered);
}

void
tdm_record_snapshot_label (const char *call, const VkDebugUtilsLabelEXT *label)
{
  TdmTokenWriter *out = get_snapshot_name (label) != NULL ? tdm_call_begin (call) : NULL;

  if (out == NULL)
    return;
  log_label (out, label);
  tdm_call_end (TDM_NO_RESULT);
}

/* Without a @label, a group ends. Returns the queue's device. */
static const TdmDevice *
record_label (const char *call, VkQueue queue, const VkDebugUtilsLabelEXT *label, bool is_group)
{
  const TdmDevice *device = tdm_device_of (queue);
  TdmTokenWriter *out = tdm_call_begin (call);

  if (out == NULL)
    return device;

  TdmJournalWriter *journal = tdm_recorder_get_journal ();
  const TdmObject *object = tdm_log_handle ("queue", device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue));
  uint32_t name = 0;

  if (label != NULL)
    {
      name = tdm_journal_define_text (journal, label->pLabelName != NULL ? label->pLabelName : "");
      log_label (out, label);
    }
  tdm_call_write (TDM_NO_RESULT);
  if (is_group && object != NULL)
    tdm_journal_put (journal, TDM_RECORD_LABEL, TDM_FIELDS (object->number, name));
  if (device->uses != NULL && tdm_label_ends_frame (label))
    tdm_uses_end_frame (device);
  tdm_recorder_leave ();
  return device;
}

static void
insert_label (VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
  const TdmDevice *device = record_label ("vkQueueInsertDebugUtilsLabelEXT", queue, label, false);

  if (device->QueueInsertDebugUtilsLabelEXT != NULL)
    device->QueueInsertDebugUtilsLabelEXT (queue, label);
}

static void
begin_label (VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
  const TdmDevice *device = record_label ("vkQueueBeginDebugUtilsLabelEXT", queue, label, true);

  if (device->QueueBeginDebugUtilsLabelEXT != NULL)
    device->QueueBeginDebugUtilsLabelEXT (queue, label);
}

static void
end_label (VkQueue queue)
{
  const TdmDevice *device = record_label ("vkQueueEndDebugUtilsLabelEXT", queue, NULL, true);

  if (device->QueueEndDebugUtilsLabelEXT != NULL)
    device->QueueEndDebugUtilsLabelEXT (queue);
}

const TdmHook tdm_queue_hooks[] = {
  TDM_HOOK (GetDeviceQueue, get_queue),
  TDM_HOOK (GetDeviceQueue2, get_queue2),
  TDM_HOOK (QueueSubmit, submit),
  TDM_HOOK (QueueSubmit2, submit2),
  TDM_HOOK (QueuePresentKHR, present),
  TDM_HOOK (QueueInsertDebugUtilsLabelEXT, insert_label),
  TDM_HOOK (QueueBeginDebugUtilsLabelEXT, begin_label),
  TDM_HOOK (QueueEndDebugUtilsLabelEXT, end_label),
  { NULL },
};
