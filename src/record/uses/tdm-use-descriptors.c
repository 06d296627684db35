/* SPDX-License-Identifier: MIT */

/* The hooks that make, write, bind and push descriptors. */

#include <string.h>

#include "uses/tdm-descriptors.h"

#define GRAPHICS_STAGES                                                                                      \
  (VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_TASK_BIT_NV | VK_SHADER_STAGE_MESH_BIT_NV)
#define RAY_STAGES                                                                                           \
  (VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_ANY_HIT_BIT_KHR | VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR    \
   | VK_SHADER_STAGE_MISS_BIT_KHR | VK_SHADER_STAGE_INTERSECTION_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR)

typedef struct
{
  TdmTracked tracked;
  VkPipelineBindPoint point; /* of one that pushes */
  uint32_t n_entries;
  VkDescriptorUpdateTemplateEntry entries[];
} Template;

/* The starts of three structures that are newer than our headers. */
typedef struct
{
  VkStructureType sType;
  const void *pNext;
  VkShaderStageFlags stageFlags;
  VkPipelineLayout layout;
  uint32_t firstSet;
  uint32_t descriptorSetCount;
  const VkDescriptorSet *pDescriptorSets;
} BindDescriptorSetsInfo;

typedef struct
{
  VkStructureType sType;
  const void *pNext;
  VkShaderStageFlags stageFlags;
  VkPipelineLayout layout;
  uint32_t set;
  uint32_t descriptorWriteCount;
  const VkWriteDescriptorSet *pDescriptorWrites;
} PushDescriptorSetInfo;

typedef struct
{
  VkStructureType sType;
  const void *pNext;
  VkDescriptorUpdateTemplate descriptorUpdateTemplate;
  VkPipelineLayout layout;
  uint32_t set;
  const void *pData;
} PushDescriptorSetWithTemplateInfo;

/* A bit for each TdmBindPoint. */
typedef uint32_t Points;

static VkResult
use_CreateDescriptorSetLayout (VkDevice device, const VkDescriptorSetLayoutCreateInfo *info,
                               const VkAllocationCallbacks *allocator, VkDescriptorSetLayout *layout)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateDescriptorSetLayout) (device, info, allocator, layout);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;
  tdm_set_layout_add (tracker, *layout, info);
  tdm_recorder_leave ();
  return result;
}

static VkResult
use_AllocateDescriptorSets (VkDevice device, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *sets)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, AllocateDescriptorSets) (device, info, sets);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;
  tdm_sets_add (tracker, info, sets);
  tdm_recorder_leave ();
  return result;
}

static VkResult
use_FreeDescriptorSets (VkDevice device, VkDescriptorPool pool, uint32_t count, const VkDescriptorSet *sets)
{
  TdmTracker *tracker = tdm_tracker_of (device);

  for (uint32_t i = 0; i < count; i++)
    tdm_tracker_destroy (tracker, TDM_REFERENCE (SET, sets[i]));
  return TDM_NEXT (tracker, FreeDescriptorSets) (device, pool, count, sets);
}

static VkResult
use_ResetDescriptorPool (VkDevice device, VkDescriptorPool pool, VkDescriptorPoolResetFlags flags)
{
  TdmTracker *tracker = tdm_tracker_of (device);

  tdm_tracker_destroy (tracker, TDM_REFERENCE (DESCRIPTOR_POOL, pool));
  return TDM_NEXT (tracker, ResetDescriptorPool) (device, pool, flags);
}

static void
use_UpdateDescriptorSets (VkDevice device, uint32_t n_writes, const VkWriteDescriptorSet *writes,
                          uint32_t n_copies, const VkCopyDescriptorSet *copies)
{
  TdmTracker *tracker = tdm_tracker_of (device);

  if (tdm_tracker_lock (tracker))
    {
      for (uint32_t i = 0; i < n_writes; i++)
        {
          TdmDescriptorRow row = tdm_descriptor_row_of_write (&writes[i]);

          tdm_sets_write (tracker, writes[i].dstSet, &row);
        }
      for (uint32_t i = 0; i < n_copies; i++)
        tdm_sets_copy (tracker, &copies[i]);
      tdm_recorder_leave ();
    }
  TDM_NEXT (tracker, UpdateDescriptorSets) (device, n_writes, writes, n_copies, copies);
}

static VkResult
use_CreateDescriptorUpdateTemplate (VkDevice device, const VkDescriptorUpdateTemplateCreateInfo *info,
                                    const VkAllocationCallbacks *allocator,
                                    VkDescriptorUpdateTemplate *handle)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  VkResult result = TDM_NEXT (tracker, CreateDescriptorUpdateTemplate) (device, info, allocator, handle);
  size_t size = info->descriptorUpdateEntryCount * sizeof (VkDescriptorUpdateTemplateEntry);

  if (result != VK_SUCCESS || !tdm_tracker_lock (tracker))
    return result;

  Template *self = tdm_tracker_add (tracker, TDM_REFERENCE (TEMPLATE, *handle), sizeof *self + size, NULL);

  if (self != NULL && size > 0)
    {
      self->point = info->pipelineBindPoint;
      self->n_entries = info->descriptorUpdateEntryCount;
      memcpy (self->entries, info->pDescriptorUpdateEntries, size);
    }
  tdm_recorder_leave ();
  return result;
}

static void
use_UpdateDescriptorSetWithTemplate (VkDevice device, VkDescriptorSet set, VkDescriptorUpdateTemplate handle,
                                     const void *data)
{
  TdmTracker *tracker = tdm_tracker_of (device);
  const Template *template = tdm_tracker_find (tracker, TDM_REFERENCE (TEMPLATE, handle));

  if (template != NULL && tdm_tracker_lock (tracker))
    {
      for (uint32_t i = 0; i < template->n_entries; i++)
        {
          TdmDescriptorRow row = tdm_descriptor_row_of_entry (&template->entries[i], data);

          tdm_sets_write (tracker, set, &row);
        }
      tdm_recorder_leave ();
    }
  TDM_NEXT (tracker, UpdateDescriptorSetWithTemplate) (device, set, handle, data);
}

/* What runs at any other point is an unknown command. */
static Points
get_point (VkPipelineBindPoint point)
{
  switch (point)
    {
    case VK_PIPELINE_BIND_POINT_GRAPHICS:
      return 1u << TDM_POINT_GRAPHICS;
    case VK_PIPELINE_BIND_POINT_COMPUTE:
      return 1u << TDM_POINT_COMPUTE;
    case VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR:
      return 1u << TDM_POINT_RAY_TRACING;
    default:
      return 0;
    }
}

static Points
get_points_of_stages (VkShaderStageFlags stages)
{
  Points points = 0;

  if (stages & GRAPHICS_STAGES)
    points |= 1u << TDM_POINT_GRAPHICS;
  if (stages & VK_SHADER_STAGE_COMPUTE_BIT)
    points |= 1u << TDM_POINT_COMPUTE;
  if (stages & RAY_STAGES)
    points |= 1u << TDM_POINT_RAY_TRACING;
  return points;
}

static inline void
bind_at (TdmCommands *self, Points points, TdmDescriptorPlace place, TdmReference object)
{
  for (; points != 0; points &= points - 1)
    tdm_commands_bind (self, (TdmBindPoint) __builtin_ctz (points), place, object);
}

static void
bind_sets (TdmCommands *self, Points points, uint32_t first, uint32_t count, const VkDescriptorSet *sets)
{
  for (uint32_t i = 0; i < count; i++)
    bind_at (self, points, (TdmDescriptorPlace){ .set = first + i, .binding = TDM_WHOLE_SET },
             TDM_REFERENCE (SET, sets[i]));
}

static void
push_row (TdmCommands *self, Points points, uint32_t set, TdmDescriptorRow row)
{
  for (uint32_t i = 0; i < row.count && row.kind != TDM_N_TRACKED_KINDS; i++)
    bind_at (self, points,
             (TdmDescriptorPlace){ .set = set, .binding = row.binding, .element = row.element + i },
             tdm_descriptor_row_get (&row, i));
}

static void
push_writes (TdmCommands *self, Points points, uint32_t set, uint32_t count,
             const VkWriteDescriptorSet *writes)
{
  for (uint32_t i = 0; i < count; i++)
    push_row (self, points, set, tdm_descriptor_row_of_write (&writes[i]));
}

static void
push_template (TdmCommands *self, const TdmTracker *tracker, VkDescriptorUpdateTemplate handle, uint32_t set,
               const void *data)
{
  const Template *template = tdm_tracker_find (tracker, TDM_REFERENCE (TEMPLATE, handle));

  for (uint32_t i = 0; template != NULL && i < template->n_entries; i++)
    push_row (self, get_point (template->point), set,
              tdm_descriptor_row_of_entry (&template->entries[i], data));
}

/* clang-format off */
TDM_DEFINE_DESTROY_HOOK (DestroyDescriptorSetLayout, SET_LAYOUT)
TDM_DEFINE_DESTROY_HOOK (DestroyDescriptorPool, DESCRIPTOR_POOL)
TDM_DEFINE_DESTROY_HOOK (DestroyDescriptorUpdateTemplate, TEMPLATE)

TDM_DEFINE_COMMAND_HOOK (CmdBindDescriptorSets,
  (VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first, uint32_t count,
   const VkDescriptorSet *sets, uint32_t n_offsets, const uint32_t *offsets),
  (point, layout, first, count, sets, n_offsets, offsets),
  bind_sets (self, get_point (point), first, count, sets))
TDM_DEFINE_COMMAND_HOOK (CmdBindDescriptorSets2, (const BindDescriptorSetsInfo *info), (info),
  bind_sets (self, get_points_of_stages (info->stageFlags), info->firstSet, info->descriptorSetCount,
             info->pDescriptorSets))
TDM_DEFINE_COMMAND_HOOK (CmdPushDescriptorSet,
  (VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t set, uint32_t count,
   const VkWriteDescriptorSet *writes),
  (point, layout, set, count, writes),
  push_writes (self, get_point (point), set, count, writes))
TDM_DEFINE_COMMAND_HOOK (CmdPushDescriptorSet2, (const PushDescriptorSetInfo *info), (info),
  push_writes (self, get_points_of_stages (info->stageFlags), info->set, info->descriptorWriteCount,
               info->pDescriptorWrites))
TDM_DEFINE_COMMAND_HOOK (CmdPushDescriptorSetWithTemplate,
  (VkDescriptorUpdateTemplate template, VkPipelineLayout layout, uint32_t set, const void *data),
  (template, layout, set, data),
  push_template (self, tracker, template, set, data))
TDM_DEFINE_COMMAND_HOOK (CmdPushDescriptorSetWithTemplate2, (const PushDescriptorSetWithTemplateInfo *info), (info),
  push_template (self, tracker, info->descriptorUpdateTemplate, info->set, info->pData))

const TdmHook tdm_use_descriptor_hooks[] = { TDM_USE_DESCRIPTOR_CALLS (TDM_LIST_USE_HOOK) { NULL } };
/* clang-format on */
