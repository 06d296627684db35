/* SPDX-License-Identifier: MIT */

/* Submits, presents, and the labels through which a program asks for a snapshot. */

#include <stdio.h>

#include "tdm-objects.h"
#include "tdm-record-protocol.h"

static void
note_queue (const TdmDevice *device, VkQueue queue, uint32_t family)
{
  VkQueueFlags flags = device->families[family % TDM_MAX_QUEUE_FAMILIES].queueFlags;

  if (queue == NULL || tdm_recorder_enter () == NULL)
    return;

  TdmObject *object = tdm_objects_find (device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue)) == NULL
                          ? tdm_objects_add (device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue))
                          : NULL;
  if (object != NULL && !(flags & VK_QUEUE_GRAPHICS_BIT))
    object->submit_kind = flags & VK_QUEUE_COMPUTE_BIT ? TDM_MISC_COMPUTE_SUBMIT : TDM_MISC_COPY_SUBMIT;
  tdm_recorder_leave ();
}

static void
get_queue (VkDevice handle, uint32_t family, uint32_t index, VkQueue *queue)
{
  const TdmDevice *device = tdm_device_of (handle);

  device->GetDeviceQueue (handle, family, index, queue);
  note_queue (device, *queue, family);
}

static void
get_queue2 (VkDevice handle, const VkDeviceQueueInfo2 *info, VkQueue *queue)
{
  const TdmDevice *device = tdm_device_of (handle);

  device->GetDeviceQueue2 (handle, info, queue);
  note_queue (device, *queue, info->queueFamilyIndex);
}

/* Returns the queue's device. */
static const TdmDevice *
record_beat (VkQueue queue, bool is_present)
{
  const TdmDevice *device = tdm_device_of (queue);
  TdmTokenWriter *out = tdm_recorder_enter ();

  if (out == NULL)
    return device;

  const TdmObject *object = tdm_objects_find (device, VK_OBJECT_TYPE_QUEUE, TDM_HANDLE (queue));
  TdmMiscKind submit_kind = object != NULL ? object->submit_kind : TDM_MISC_GRAPHICS_SUBMIT;
  tdm_write_misc (out, is_present ? TDM_MISC_PRESENT : submit_kind);
  tdm_recorder_leave ();
  return device;
}

static VkResult
submit (VkQueue queue, uint32_t count, const VkSubmitInfo *submits, VkFence fence)
{
  return record_beat (queue, false)->QueueSubmit (queue, count, submits, fence);
}

static VkResult
submit2 (VkQueue queue, uint32_t count, const VkSubmitInfo2 *submits, VkFence fence)
{
  return record_beat (queue, false)->QueueSubmit2 (queue, count, submits, fence);
}

static VkResult
present (VkQueue queue, const VkPresentInfoKHR *info)
{
  return record_beat (queue, true)->QueuePresentKHR (queue, info);
}

static void
record_label (const VkDebugUtilsLabelEXT *label)
{
  static unsigned n_unnamed;
  const char *text = label->pLabelName;
  size_t length = strlen (TDM_SNAPSHOT_LABEL);
  char numbered[32];

  if (text == NULL || strncmp (text, TDM_SNAPSHOT_LABEL, length) != 0
      || (text[length] != ' ' && text[length] != '\0'))
    return;

  const char *name = text + length + strspn (text + length, " ");
  TdmTokenWriter *out = tdm_recorder_enter ();
  if (out == NULL)
    return;
  if (*name == '\0')
    snprintf (numbered, sizeof numbered, "Label %u", ++n_unnamed);
  tdm_write_snapshot (out, *name != '\0' ? name : numbered);
  tdm_recorder_leave ();
}

#define DEFINE_LABEL(function, Call, Handle)                                                                 \
  static void function (Handle handle, const VkDebugUtilsLabelEXT *label)                                    \
  {                                                                                                          \
    const TdmDevice *device = tdm_device_of (handle);                                                        \
    record_label (label);                                                                                    \
    if (device->Call != NULL)                                                                                \
      device->Call (handle, label);                                                                          \
  }

/* clang-format off */
DEFINE_LABEL (insert_queue_label, QueueInsertDebugUtilsLabelEXT, VkQueue)
DEFINE_LABEL (begin_queue_label, QueueBeginDebugUtilsLabelEXT, VkQueue)
DEFINE_LABEL (insert_command_label, CmdInsertDebugUtilsLabelEXT, VkCommandBuffer)
DEFINE_LABEL (begin_command_label, CmdBeginDebugUtilsLabelEXT, VkCommandBuffer)

const TdmHook tdm_queue_hooks[] = {
  TDM_HOOK (GetDeviceQueue, get_queue),
  TDM_HOOK (GetDeviceQueue2, get_queue2),
  TDM_HOOK (QueueSubmit, submit),
  TDM_HOOK (QueueSubmit2, submit2),
  TDM_HOOK (QueuePresentKHR, present),
  TDM_HOOK (QueueInsertDebugUtilsLabelEXT, insert_queue_label),
  TDM_HOOK (QueueBeginDebugUtilsLabelEXT, begin_queue_label),
  TDM_HOOK (CmdInsertDebugUtilsLabelEXT, insert_command_label),
  TDM_HOOK (CmdBeginDebugUtilsLabelEXT, begin_command_label),
  { NULL },
};
/* clang-format on */
