/* SPDX-License-Identifier: MIT */

/* Command buffers, and the labels, draws and dispatches in them. */

#include "hooks/tdm-hooks.h"
#include "gpu-times/tdm-stamps.h"

#include <stdlib.h>

/* A queue that only transfers cannot reset queries. */
static void
note_pool (const TdmDevice *device, const VkCommandBufferAllocateInfo *info, const VkCommandBuffer *buffers)
{
  if (!tdm_recorder_lock ())
    return;

  const TdmObject *pool =
      tdm_objects_find (device, VK_OBJECT_TYPE_COMMAND_POOL, TDM_HANDLE (info->commandPool));
  uint32_t family = pool != NULL ? pool->pool.family % TDM_MAX_QUEUE_FAMILIES : 0;
  bool is_timed = pool != NULL && !pool->pool.is_protected && device->families[family].timestampValidBits > 0
                  && (device->families[family].queueFlags & (VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT));

  for (uint32_t i = 0; i < info->commandBufferCount; i++)
    {
      const TdmObject *buffer =
          tdm_objects_find (device, VK_OBJECT_TYPE_COMMAND_BUFFER, TDM_HANDLE (buffers[i]));

      if (buffer != NULL && buffer->work != NULL)
        buffer->work->timing =
            (TdmWorkTiming){ NULL, family, is_timed, info->level == VK_COMMAND_BUFFER_LEVEL_PRIMARY };
    }
  tdm_recorder_leave ();
}

static VkResult
allocate_buffers (VkDevice handle, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *buffers)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->AllocateCommandBuffers (handle, info, buffers);

  tdm_record_objects ("vkAllocateCommandBuffers", device, result, VK_OBJECT_TYPE_COMMAND_BUFFER, buffers,
                      result == VK_SUCCESS ? info->commandBufferCount : 0, TDM_HANDLE (info->commandPool));
  if (result == VK_SUCCESS && device->times != NULL)
    note_pool (device, info, buffers);
  return result;
}

static void
free_buffers (VkDevice handle, VkCommandPool pool, uint32_t count, const VkCommandBuffer *buffers)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_ends ("vkFreeCommandBuffers", device, VK_OBJECT_TYPE_COMMAND_BUFFER, buffers, count);
  device->FreeCommandBuffers (handle, pool, count, buffers);
}

static VkResult
begin_buffer (VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work != NULL)
    {
      tdm_stamps_release (work->timing.stamps);
      tdm_work_list_reset (work);
      tdm_stamps_begin (work, info);
    }
  return device->BeginCommandBuffer (handle, info);
}

/* Outside a render pass, a timed command buffer executes them one by one, with a timestamp on either side. */
static void
execute_buffers (VkCommandBuffer handle, uint32_t count, const VkCommandBuffer *secondaries)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);
  bool is_split = work != NULL && work->timing.is_stamped && work->timing.n_views == 0;

  for (uint32_t i = 0; work != NULL && i < count; i++)
    {
      const TdmWorkList *inside = tdm_objects_get_work (device, secondaries[i]);
      TdmWorkSpan span = { TDM_UNTIMED };

      if (inside != NULL && inside->timing.has_acted && work->timing.n_views == 0)
        {
          work->timing.resumes |= inside->timing.resumes && !work->timing.has_acted;
          work->timing.is_suspended = inside->timing.resumes;
          work->timing.has_acted = true;
        }
      if (is_split)
        {
          tdm_stamps_write (device, handle, work);
          span.from = work->now;
          device->CmdExecuteCommands (handle, 1, &secondaries[i]);
        }
      if (inside != NULL && inside->timing.has_acted && work->timing.n_views == 0)
        work->timing.is_suspended = inside->timing.is_suspended;
      if (is_split)
        {
          tdm_stamps_write (device, handle, work);
          span.to = work->now;
        }
      if (inside == NULL || !tdm_recorder_lock ())
        continue;

      const TdmObject *secondary =
          tdm_objects_find (device, VK_OBJECT_TYPE_COMMAND_BUFFER, TDM_HANDLE (secondaries[i]));

      if (secondary != NULL)
        tdm_work_list_execute (work, inside, secondary->number, secondary->name, span);
      tdm_recorder_leave ();
    }
  if (!is_split)
    device->CmdExecuteCommands (handle, count, secondaries);
}

static void
record_label (const TdmDevice *device, VkCommandBuffer handle, const char *name)
{
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work != NULL)
    tdm_stamps_write (device, handle, work);
  if (work == NULL || !tdm_recorder_lock ())
    return;
  tdm_work_list_begin (work, TDM_WORK_LABEL, tdm_journal_define_text (tdm_recorder_get_journal (), name));
  tdm_recorder_leave ();
}

/* Returns the command buffer's device. */
static const TdmDevice *
record_label_end (VkCommandBuffer handle)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work == NULL)
    return device;
  tdm_stamps_write (device, handle, work);
  tdm_work_list_end (work, TDM_WORK_LABEL);
  return device;
}

static void
insert_label (VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label)
{
  const TdmDevice *device = tdm_device_of (handle);

  TdmWorkList *work = tdm_label_ends_frame (label) ? tdm_objects_get_work (device, handle) : NULL;

  if (work != NULL)
    work->ends_frame = true;
  tdm_record_snapshot_label ("vkCmdInsertDebugUtilsLabelEXT", label);
  if (device->CmdInsertDebugUtilsLabelEXT != NULL)
    device->CmdInsertDebugUtilsLabelEXT (handle, label);
}

static void
begin_label (VkCommandBuffer handle, const VkDebugUtilsLabelEXT *label)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_snapshot_label ("vkCmdBeginDebugUtilsLabelEXT", label);
  record_label (device, handle, label->pLabelName);
  if (device->CmdBeginDebugUtilsLabelEXT != NULL)
    device->CmdBeginDebugUtilsLabelEXT (handle, label);
}

static void
end_label (VkCommandBuffer handle)
{
  const TdmDevice *device = record_label_end (handle);

  if (device->CmdEndDebugUtilsLabelEXT != NULL)
    device->CmdEndDebugUtilsLabelEXT (handle);
}

static void
begin_marker (VkCommandBuffer handle, const VkDebugMarkerMarkerInfoEXT *marker)
{
  const TdmDevice *device = tdm_device_of (handle);

  record_label (device, handle, marker->pMarkerName);
  device->CmdDebugMarkerBeginEXT (handle, marker);
}

static void
end_marker (VkCommandBuffer handle)
{
  record_label_end (handle)->CmdDebugMarkerEndEXT (handle);
}

static const TdmDevice *
count_command (VkCommandBuffer handle, unsigned field)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work == NULL)
    return device;
  tdm_work_list_count (work, field, 1);
  work->timing.has_acted = true;
  return device;
}

#define UNWRAP(...) __VA_ARGS__

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_COUNTED(Call, field, parameters, arguments)                                                   \
  static void count_##Call (VkCommandBuffer handle, UNWRAP parameters)                                       \
  {                                                                                                          \
    count_command (handle, TDM_NODE_##field)->Call (handle, UNWRAP arguments);                               \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#define COUNTED_HOOK(Call, field, parameters, arguments) TDM_HOOK (Call, count_##Call),

TDM_COUNTED_CALLS (DEFINE_COUNTED)
DEFINE_COUNTED (CmdExecuteGeneratedCommandsEXT, DRAWS, (VkBool32 a, const void *b), (a, b))

/* clang-format off */
const TdmHook tdm_command_hooks[] = {
  TDM_HOOK (AllocateCommandBuffers, allocate_buffers),
  TDM_HOOK (FreeCommandBuffers, free_buffers),
  TDM_HOOK (BeginCommandBuffer, begin_buffer),
  TDM_HOOK (CmdExecuteCommands, execute_buffers),
  TDM_HOOK (CmdInsertDebugUtilsLabelEXT, insert_label),
  TDM_HOOK (CmdBeginDebugUtilsLabelEXT, begin_label),
  TDM_HOOK (CmdEndDebugUtilsLabelEXT, end_label),
  TDM_HOOK (CmdDebugMarkerBeginEXT, begin_marker),
  TDM_HOOK (CmdDebugMarkerEndEXT, end_marker),
  TDM_HOOK (CmdExecuteGeneratedCommandsEXT, count_CmdExecuteGeneratedCommandsEXT),
  TDM_COUNTED_CALLS (COUNTED_HOOK)
  { NULL },
};
/* clang-format on */
