/* SPDX-License-Identifier: MIT */

/* Objects whose memory the driver keeps to itself, so that only their number shows; and names. */

#include "tdm-objects.h"

/* What a kind of object says about itself: at most one field, or a descriptor pool's sizes. */
typedef struct
{
  VkObjectType type;
  TdmResourceType resource;
  TdmField field;
  uint64_t value;
  const VkDescriptorPoolCreateInfo *pool;
} Creation;

static void
record_create (const TdmDevice *device, uint64_t handle, Creation creation)
{
  TdmTokenWriter *out = handle != 0 ? tdm_recorder_enter () : NULL;

  if (out == NULL)
    return;

  TdmObject *object = tdm_objects_add (device, creation.type, handle);
  if (object != NULL && creation.pool != NULL)
    tdm_write_descriptor_pool (out, tdm_object_take_id (object), creation.pool);
  else if (object != NULL)
    {
      uint8_t *description = tdm_write_description (out, tdm_object_take_id (object), creation.resource, 0);

      if (description != NULL)
        tdm_field_set (description, creation.field, creation.value);
    }
  tdm_recorder_leave ();
}

/* Of several pipelines, those that failed are null, whatever the call returns. */
static void
record_pipeline (const TdmDevice *device, VkPipeline pipeline, uint8_t stages)
{
  record_create (device, TDM_HANDLE (pipeline),
                 (Creation){ VK_OBJECT_TYPE_PIPELINE, TDM_RESOURCE_PIPELINE, TDM_PIPELINE_STAGES, stages });
}

static VkResult
create_graphics_pipelines (VkDevice handle, VkPipelineCache cache, uint32_t count,
                           const VkGraphicsPipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                           VkPipeline *pipelines)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateGraphicsPipelines (handle, cache, count, infos, allocator, pipelines);

  for (uint32_t i = 0; i < count; i++)
    {
      /* A library or a link of libraries may leave its stages pointing anywhere. */
      bool has_stages =
          !(infos[i].flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)
          && tdm_find_in_chain (infos[i].pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR) == NULL;
      uint8_t stages = 0;

      for (uint32_t stage = 0; has_stages && infos[i].pStages != NULL && stage < infos[i].stageCount; stage++)
        stages |= tdm_stage_from (infos[i].pStages[stage].stage);
      record_pipeline (device, pipelines[i], stages);
    }
  return result;
}

static VkResult
create_compute_pipelines (VkDevice handle, VkPipelineCache cache, uint32_t count,
                          const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                          VkPipeline *pipelines)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateComputePipelines (handle, cache, count, infos, allocator, pipelines);

  for (uint32_t i = 0; i < count; i++)
    record_pipeline (device, pipelines[i], tdm_stage_from (VK_SHADER_STAGE_COMPUTE_BIT));
  return result;
}

/* The handles of a deferred creation are not there yet, so those go unrecorded. */
static VkResult
create_ray_tracing_pipelines (VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache,
                              uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                              const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result =
      device->CreateRayTracingPipelinesKHR (handle, operation, cache, count, infos, allocator, pipelines);

  for (uint32_t i = 0; i < count && result != VK_OPERATION_DEFERRED_KHR; i++)
    record_pipeline (device, pipelines[i], tdm_stage_from (VK_SHADER_STAGE_COMPUTE_BIT));
  return result;
}

static uint64_t
query_kind_of (VkQueryType type)
{
  return type == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT ? 2 : type != VK_QUERY_TYPE_OCCLUSION;
}

/* These differ only in their types. The last arguments are a Creation, and may use `info`. */
#define DEFINE_CREATE(function, Kind, ...)                                                                   \
  static VkResult function (VkDevice handle, const Vk##Kind##CreateInfo *info,                               \
                            const VkAllocationCallbacks *allocator, Vk##Kind *object)                        \
  {                                                                                                          \
    const TdmDevice *device = tdm_device_of (handle);                                                        \
    VkResult result = device->Create##Kind (handle, info, allocator, object);                                \
    if (result == VK_SUCCESS)                                                                                \
      record_create (device, TDM_HANDLE (*object), (Creation){ __VA_ARGS__ });                               \
    return result;                                                                                           \
  }

#define DEFINE_DESTROY(function, Kind, type)                                                                 \
  static void function (VkDevice handle, Vk##Kind object, const VkAllocationCallbacks *allocator)            \
  {                                                                                                          \
    const TdmDevice *device = tdm_device_of (handle);                                                        \
    tdm_record_destroy (device, type, TDM_HANDLE (object));                                                  \
    device->Destroy##Kind (handle, object, allocator);                                                       \
  }

/* clang-format off */
DEFINE_CREATE (create_descriptor_pool, DescriptorPool, VK_OBJECT_TYPE_DESCRIPTOR_POOL, .pool = info)
DEFINE_CREATE (create_command_pool, CommandPool, VK_OBJECT_TYPE_COMMAND_POOL, TDM_RESOURCE_COMMAND_ALLOCATOR)
DEFINE_CREATE (create_query_pool, QueryPool, VK_OBJECT_TYPE_QUERY_POOL,
               info->queryType == VK_QUERY_TYPE_TIMESTAMP ? TDM_RESOURCE_TIMESTAMP : TDM_RESOURCE_QUERY_HEAP,
               TDM_QUERY_KIND, info->queryType == VK_QUERY_TYPE_TIMESTAMP ? 0 : query_kind_of (info->queryType))
DEFINE_CREATE (create_event, Event, VK_OBJECT_TYPE_EVENT, TDM_RESOURCE_GPU_EVENT, TDM_EVENT_GPU_ONLY,
               (info->flags & VK_EVENT_CREATE_DEVICE_ONLY_BIT) != 0)
DEFINE_DESTROY (destroy_pipeline, Pipeline, VK_OBJECT_TYPE_PIPELINE)
DEFINE_DESTROY (destroy_descriptor_pool, DescriptorPool, VK_OBJECT_TYPE_DESCRIPTOR_POOL)
DEFINE_DESTROY (destroy_command_pool, CommandPool, VK_OBJECT_TYPE_COMMAND_POOL)
DEFINE_DESTROY (destroy_query_pool, QueryPool, VK_OBJECT_TYPE_QUERY_POOL)
DEFINE_DESTROY (destroy_event, Event, VK_OBJECT_TYPE_EVENT)
/* clang-format on */

static void
record_name (const TdmDevice *device, VkObjectType type, uint64_t handle, const char *name)
{
  TdmTokenWriter *out = name != NULL && *name != '\0' ? tdm_recorder_enter () : NULL;

  if (out == NULL)
    return;

  const TdmObject *object = tdm_objects_find (device, type, handle);
  if (object != NULL)
    tdm_object_name (object, out, name);
  tdm_recorder_leave ();
}

static VkResult
set_name (VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
  const TdmDevice *device = tdm_device_of (handle);

  record_name (device, info->objectType, info->objectHandle, info->pObjectName);
  return device->SetDebugUtilsObjectNameEXT != NULL ? device->SetDebugUtilsObjectNameEXT (handle, info)
                                                    : VK_SUCCESS;
}

/* The older extension numbers the kinds of object that we record in the same way. */
static VkResult
set_marker_name (VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
  const TdmDevice *device = tdm_device_of (handle);

  record_name (device, (VkObjectType) info->objectType, info->object, info->pObjectName);
  return device->DebugMarkerSetObjectNameEXT != NULL ? device->DebugMarkerSetObjectNameEXT (handle, info)
                                                     : VK_SUCCESS;
}

const TdmHook tdm_object_hooks[] = {
  TDM_HOOK (CreateGraphicsPipelines, create_graphics_pipelines),
  TDM_HOOK (CreateComputePipelines, create_compute_pipelines),
  TDM_HOOK (CreateRayTracingPipelinesKHR, create_ray_tracing_pipelines),
  TDM_HOOK (DestroyPipeline, destroy_pipeline),
  TDM_HOOK (CreateDescriptorPool, create_descriptor_pool),
  TDM_HOOK (DestroyDescriptorPool, destroy_descriptor_pool),
  TDM_HOOK (CreateCommandPool, create_command_pool),
  TDM_HOOK (DestroyCommandPool, destroy_command_pool),
  TDM_HOOK (CreateQueryPool, create_query_pool),
  TDM_HOOK (DestroyQueryPool, destroy_query_pool),
  TDM_HOOK (CreateEvent, create_event),
  TDM_HOOK (DestroyEvent, destroy_event),
  TDM_HOOK (SetDebugUtilsObjectNameEXT, set_name),
  TDM_HOOK (DebugMarkerSetObjectNameEXT, set_marker_name),
  { NULL },
};
