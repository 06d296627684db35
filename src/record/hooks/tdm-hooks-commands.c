/* SPDX-License-Identifier: MIT */

/* Command buffers, and the labels, draws and dispatches in them. */

#include "gpu-times/tdm-stamps.h"
#include "hooks/tdm-hooks.h"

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
        buffer->work->timing = (TdmWorkTiming){
          .family = family, .is_timed = is_timed, .is_primary = info->level == VK_COMMAND_BUFFER_LEVEL_PRIMARY
        };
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

/* Executes one secondary command buffer outside a render pass, with a timestamp on either side. It may resume
 * or suspend a pass itself. */
static TdmWorkSpan
execute_timed (const TdmDevice *device, VkCommandBuffer handle, TdmWorkList *work, VkCommandBuffer secondary)
{
  const TdmWorkList *inside = tdm_objects_get_work (device, secondary);
  bool acts = inside != NULL && inside->timing.has_acted;
  TdmWorkSpan span;

  if (acts)
    {
      work->timing.resumes |= inside->timing.resumes && !work->timing.has_acted;
      work->timing.is_suspended = inside->timing.resumes;
      work->timing.has_acted = true;
    }
  tdm_stamps_write (device, handle, work);
  span.from = work->now;
  device->CmdExecuteCommands (handle, 1, &secondary);
  if (acts)
    work->timing.is_suspended = inside->timing.is_suspended;
  tdm_stamps_write_end (device, handle, work);
  span.to = work->now;
  return span;
}

static void
record_secondary (const TdmDevice *device, TdmWorkList *work, VkCommandBuffer handle, TdmWorkSpan span)
{
  if (!tdm_recorder_lock ())
    return;

  const TdmObject *secondary = tdm_objects_find (device, VK_OBJECT_TYPE_COMMAND_BUFFER, TDM_HANDLE (handle));

  if (secondary != NULL && secondary->work != NULL)
    tdm_work_list_execute (work, secondary->work, secondary->number, secondary->name, span);
  tdm_recorder_leave ();
}

static void
execute_buffers (VkCommandBuffer handle, uint32_t count, const VkCommandBuffer *secondaries)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);
  bool goes_one_by_one = work != NULL && work->timing.is_timed && work->timing.n_views == 0;

  for (uint32_t i = 0; work != NULL && i < count; i++)
    {
      TdmWorkSpan span = { .from = TDM_UNTIMED, .to = TDM_UNTIMED };

      if (goes_one_by_one)
        span = execute_timed (device, handle, work, secondaries[i]);
      record_secondary (device, work, secondaries[i], span);
    }
  if (!goes_one_by_one)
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
  tdm_stamps_write_end (device, handle, work);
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

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_COUNTED(Call, field, parameters, arguments)                                                   \
  static void count_##Call (VkCommandBuffer handle, TDM_UNWRAP parameters)                                   \
  {                                                                                                          \
    count_command (handle, TDM_NODE_##field)->Call (handle, TDM_UNWRAP arguments);                           \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_BY_ADDRESS(Call, field) DEFINE_COUNTED (Call, field, (const void *a), (a))
#define COUNTED_HOOK(Call, ...) TDM_HOOK (Call, count_##Call),

TDM_COUNTED_CALLS (DEFINE_COUNTED)
TDM_COUNTED_BY_ADDRESS (DEFINE_BY_ADDRESS)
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
  TDM_COUNTED_BY_ADDRESS (COUNTED_HOOK)
  { NULL },
};
/* clang-format on */
