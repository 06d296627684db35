/* SPDX-License-Identifier: MIT */

/* Command buffers, and the labels, draws and dispatches in them. */

#include "tdm-hooks.h"

#include <stdlib.h>

static VkResult
allocate_buffers (VkDevice handle, const VkCommandBufferAllocateInfo *info, VkCommandBuffer *buffers)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->AllocateCommandBuffers (handle, info, buffers);

  tdm_record_objects ("vkAllocateCommandBuffers", device, result, VK_OBJECT_TYPE_COMMAND_BUFFER, buffers,
                      result == VK_SUCCESS ? info->commandBufferCount : 0, TDM_HANDLE (info->commandPool));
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
    tdm_work_list_reset (work);
  return device->BeginCommandBuffer (handle, info);
}

static void
execute_buffers (VkCommandBuffer handle, uint32_t count, const VkCommandBuffer *secondaries)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  for (uint32_t i = 0; work != NULL && i < count && tdm_recorder_lock (); i++)
    {
      const TdmObject *secondary =
          tdm_objects_find (device, VK_OBJECT_TYPE_COMMAND_BUFFER, TDM_HANDLE (secondaries[i]));

      if (secondary != NULL && secondary->work != NULL)
        tdm_work_list_execute (work, secondary->work, secondary->number, secondary->name);
      tdm_recorder_leave ();
    }
  device->CmdExecuteCommands (handle, count, secondaries);
}

static void
record_label (const TdmDevice *device, VkCommandBuffer handle, const char *name)
{
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work == NULL || !tdm_recorder_lock ())
    return;
  tdm_work_list_begin (work, TDM_WORK_LABEL, tdm_journal_define_text (tdm_recorder_get_journal (), name));
  tdm_recorder_leave ();
}

const TdmDevice *
tdm_record_group_end (VkCommandBuffer handle, TdmWorkKind kind)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work != NULL)
    tdm_work_list_end (work, kind);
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
  const TdmDevice *device = tdm_record_group_end (handle, TDM_WORK_LABEL);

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
  tdm_record_group_end (handle, TDM_WORK_LABEL)->CmdDebugMarkerEndEXT (handle);
}

static const TdmDevice *
count_command (VkCommandBuffer handle, unsigned field)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work != NULL)
    tdm_work_list_count (work, field, 1);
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
