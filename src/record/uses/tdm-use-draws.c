/* SPDX-License-Identifier: MIT */

/* Command buffers, and the draws, dispatches and traces in them with the buffers that those read. */

#include "uses/tdm-commands.h"

static VkResult
use_AllocateCommandBuffers (VkDevice device, const VkCommandBufferAllocateInfo *info,
                            VkCommandBuffer *buffers)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, AllocateCommandBuffers) (device, info, buffers);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;

  TdmTracked *pool = tdm_tracker_get_owner (tracker, TDM_REFERENCE (COMMAND_POOL, info->commandPool));

  for (uint32_t i = 0; i < info->commandBufferCount; i++)
    tdm_commands_add (tracker, buffers[i], pool);
  tdm_recorder_leave ();
  return result;
}

static void
use_FreeCommandBuffers (VkDevice device, VkCommandPool pool, uint32_t count, const VkCommandBuffer *buffers)
{
  TdmTracker *tracker = tdm_tracker_of (device);

  for (uint32_t i = 0; i < count; i++)
    tdm_tracker_destroy (tracker, TDM_REFERENCE (COMMAND_BUFFER, buffers[i]));
  TDM_NEXT (tracker, FreeCommandBuffers) (device, pool, count, buffers);
}

static VkResult
use_BeginCommandBuffer (VkCommandBuffer handle, const VkCommandBufferBeginInfo *info)
{
  TdmTracker *tracker = tdm_tracker_of (handle);
  TdmCommands *self = tdm_tracker_find (tracker, TDM_REFERENCE (COMMAND_BUFFER, handle));

  if (self != NULL)
    tdm_commands_reset (self);
  return TDM_NEXT (tracker, BeginCommandBuffer) (handle, info);
}

static void
execute (TdmCommands *self, const TdmTracker *tracker, uint32_t count, const VkCommandBuffer *handles)
{
  for (uint32_t i = 0; i < count; i++)
    {
      const TdmCommands *secondary = tdm_tracker_find (tracker, TDM_REFERENCE (COMMAND_BUFFER, handles[i]));

      if (secondary != NULL)
        tdm_commands_execute (self, secondary);
      else
        self->is_blind = true;
    }
}

static void
read_buffer (TdmCommands *self, VkBuffer buffer)
{
  tdm_commands_touch (self, TDM_REFERENCE (BUFFER, buffer), TDM_ACCESS_ANY);
}

/* @buffers may be NULL. */
static void
read_buffers (TdmCommands *self, uint32_t count, const VkBuffer *buffers)
{
  for (uint32_t i = 0; buffers != NULL && i < count; i++)
    read_buffer (self, buffers[i]);
}

static void
draw (TdmCommands *self)
{
  tdm_commands_run (self, TDM_POINT_GRAPHICS);
}

static void
draw_indirect (TdmCommands *self, VkBuffer arguments, VkBuffer count)
{
  read_buffer (self, arguments);
  read_buffer (self, count);
  draw (self);
}

static void
dispatch (TdmCommands *self, TdmBindPoint point, VkBuffer arguments)
{
  tdm_commands_begin_step (self);
  read_buffer (self, arguments);
  tdm_commands_run (self, point);
}

/* They can be of any kind, inside a pass or outside. Their own buffers go by address. */
static void
run_generated (TdmCommands *self)
{
  for (TdmBindPoint point = 0; point < TDM_N_POINTS; point++)
    tdm_commands_run (self, point);
}

/* clang-format off */
#define DEFINE_INDIRECT(Name) \
  TDM_DEFINE_COMMAND_HOOK (Name, (VkBuffer buffer, VkDeviceSize b, uint32_t c, uint32_t d), (buffer, b, c, d), \
    draw_indirect (self, buffer, VK_NULL_HANDLE))
#define DEFINE_INDIRECT_COUNT(Name) \
  TDM_DEFINE_COMMAND_HOOK (Name, \
    (VkBuffer buffer, VkDeviceSize b, VkBuffer count, VkDeviceSize d, uint32_t e, uint32_t f), \
    (buffer, b, count, d, e, f), draw_indirect (self, buffer, count))
#define DEFINE_FEEDBACK(Name) \
  TDM_DEFINE_COMMAND_HOOK (Name, (uint32_t a, uint32_t count, const VkBuffer *buffers, const VkDeviceSize *d), \
    (a, count, buffers, d), read_buffers (self, count, buffers))

TDM_DEFINE_DESTROY_HOOK (DestroyCommandPool, COMMAND_POOL)

TDM_DEFINE_COMMAND_HOOK (CmdExecuteCommands, (uint32_t count, const VkCommandBuffer *secondaries),
  (count, secondaries), execute (self, tracker, count, secondaries))

TDM_DEFINE_COMMAND_HOOK (CmdBindIndexBuffer, (VkBuffer buffer, VkDeviceSize b, VkIndexType c), (buffer, b, c),
  read_buffer (self, buffer))
TDM_DEFINE_COMMAND_HOOK (CmdBindIndexBuffer2, (VkBuffer buffer, VkDeviceSize b, VkDeviceSize c, VkIndexType d),
  (buffer, b, c, d), read_buffer (self, buffer))
TDM_DEFINE_COMMAND_HOOK (CmdBindVertexBuffers,
  (uint32_t a, uint32_t count, const VkBuffer *buffers, const VkDeviceSize *d), (a, count, buffers, d),
  read_buffers (self, count, buffers))
TDM_DEFINE_COMMAND_HOOK (CmdBindVertexBuffers2,
  (uint32_t a, uint32_t count, const VkBuffer *buffers, const VkDeviceSize *d, const VkDeviceSize *e,
   const VkDeviceSize *f),
  (a, count, buffers, d, e, f), read_buffers (self, count, buffers))
TDM_DEFINE_COMMAND_HOOK (CmdBindTransformFeedbackBuffersEXT,
  (uint32_t a, uint32_t count, const VkBuffer *buffers, const VkDeviceSize *d, const VkDeviceSize *e),
  (a, count, buffers, d, e), read_buffers (self, count, buffers))
DEFINE_FEEDBACK (CmdBeginTransformFeedbackEXT)
DEFINE_FEEDBACK (CmdEndTransformFeedbackEXT)
TDM_DEFINE_COMMAND_HOOK (CmdBeginConditionalRenderingEXT, (const VkConditionalRenderingBeginInfoEXT *info), (info),
  read_buffer (self, info->buffer))

TDM_DEFINE_COMMAND_HOOK (CmdDraw, (uint32_t a, uint32_t b, uint32_t c, uint32_t d), (a, b, c, d), draw (self))
TDM_DEFINE_COMMAND_HOOK (CmdDrawIndexed, (uint32_t a, uint32_t b, uint32_t c, int32_t d, uint32_t e),
  (a, b, c, d, e), draw (self))
TDM_DEFINE_COMMAND_HOOK (CmdDrawMultiEXT,
  (uint32_t a, const VkMultiDrawInfoEXT *b, uint32_t c, uint32_t d, uint32_t e), (a, b, c, d, e), draw (self))
TDM_DEFINE_COMMAND_HOOK (CmdDrawMultiIndexedEXT,
  (uint32_t a, const VkMultiDrawIndexedInfoEXT *b, uint32_t c, uint32_t d, uint32_t e, const int32_t *f),
  (a, b, c, d, e, f), draw (self))
TDM_DEFINE_COMMAND_HOOK (CmdDrawMeshTasksEXT, (uint32_t a, uint32_t b, uint32_t c), (a, b, c), draw (self))
TDM_DEFINE_COMMAND_HOOK (CmdDrawMeshTasksNV, (uint32_t a, uint32_t b), (a, b), draw (self))
TDM_DEFINE_COMMAND_HOOK (CmdDrawIndirectByteCountEXT,
  (uint32_t a, uint32_t b, VkBuffer counter, VkDeviceSize d, uint32_t e, uint32_t f), (a, b, counter, d, e, f),
  draw_indirect (self, counter, VK_NULL_HANDLE))
DEFINE_INDIRECT (CmdDrawIndirect)
DEFINE_INDIRECT (CmdDrawIndexedIndirect)
DEFINE_INDIRECT (CmdDrawMeshTasksIndirectEXT)
DEFINE_INDIRECT (CmdDrawMeshTasksIndirectNV)
DEFINE_INDIRECT_COUNT (CmdDrawIndirectCount)
DEFINE_INDIRECT_COUNT (CmdDrawIndexedIndirectCount)
DEFINE_INDIRECT_COUNT (CmdDrawIndirectCountAMD)
DEFINE_INDIRECT_COUNT (CmdDrawIndexedIndirectCountAMD)
DEFINE_INDIRECT_COUNT (CmdDrawMeshTasksIndirectCountEXT)
DEFINE_INDIRECT_COUNT (CmdDrawMeshTasksIndirectCountNV)

TDM_DEFINE_COMMAND_HOOK (CmdDispatch, (uint32_t a, uint32_t b, uint32_t c), (a, b, c),
  dispatch (self, TDM_POINT_COMPUTE, VK_NULL_HANDLE))
TDM_DEFINE_COMMAND_HOOK (CmdDispatchBase, (uint32_t a, uint32_t b, uint32_t c, uint32_t d, uint32_t e, uint32_t f),
  (a, b, c, d, e, f), dispatch (self, TDM_POINT_COMPUTE, VK_NULL_HANDLE))
TDM_DEFINE_COMMAND_HOOK (CmdDispatchIndirect, (VkBuffer buffer, VkDeviceSize b), (buffer, b),
  dispatch (self, TDM_POINT_COMPUTE, buffer))
TDM_DEFINE_COMMAND_HOOK (CmdTraceRaysKHR,
  (TDM_REGION a, TDM_REGION b, TDM_REGION c, TDM_REGION d, uint32_t e, uint32_t f, uint32_t g),
  (a, b, c, d, e, f, g), dispatch (self, TDM_POINT_RAY_TRACING, VK_NULL_HANDLE))
TDM_DEFINE_COMMAND_HOOK (CmdTraceRaysIndirectKHR,
  (TDM_REGION a, TDM_REGION b, TDM_REGION c, TDM_REGION d, VkDeviceAddress e), (a, b, c, d, e),
  dispatch (self, TDM_POINT_RAY_TRACING, VK_NULL_HANDLE))
TDM_DEFINE_COMMAND_HOOK (CmdTraceRaysIndirect2KHR, (VkDeviceAddress a), (a),
  dispatch (self, TDM_POINT_RAY_TRACING, VK_NULL_HANDLE))
TDM_DEFINE_COMMAND_HOOK (CmdExecuteGeneratedCommandsEXT, (VkBool32 a, const void *b), (a, b), run_generated (self))

#define BY_ADDRESS_DRAWS draw (self)
#define BY_ADDRESS_DISPATCHES dispatch (self, TDM_POINT_COMPUTE, VK_NULL_HANDLE)
#define DEFINE_BY_ADDRESS(Name, field) TDM_DEFINE_COMMAND_HOOK (Name, (const void *a), (a), BY_ADDRESS_##field)

TDM_COUNTED_BY_ADDRESS (DEFINE_BY_ADDRESS)

const TdmHook tdm_use_draw_hooks[] = { TDM_USE_DRAW_CALLS (TDM_LIST_USE_HOOK) { NULL } };
/* clang-format on */
