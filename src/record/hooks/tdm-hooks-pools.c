/* SPDX-License-Identifier: MIT */

/* Pipelines, pools and events: resources whose memory the driver keeps to itself. They have a size only where
 * it reports its addresses. */

#include "driver/tdm-address-reports.h"
#include "hooks/tdm-hooks.h"

/* What a kind of object says about itself: at most one field, or a descriptor pool's sizes. */
typedef struct
{
  VkObjectType type;
  TdmResourceType resource;
  TdmField field;
  uint64_t value;
  const VkDescriptorPoolCreateInfo *pool;
  const VkCommandPoolCreateInfo *commands;
} Creation;

/* Begins a call that makes an object, and logs that as @name. Returns false if nothing is being recorded. */
static bool
begin_create (const char *call, const char *name, TdmCapture *capture, bool is_last, uint64_t handle,
              Creation creation)
{
  const TdmDevice *device = capture->device;
  TdmTokenWriter *out = tdm_call_begin_traced (call);
  TdmObject *object = out != NULL && handle != 0 ? tdm_objects_add (device, creation.type, handle) : NULL;

  if (object != NULL && creation.commands != NULL)
    {
      object->pool.family = creation.commands->queueFamilyIndex;
      object->pool.is_protected = (creation.commands->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT) != 0;
    }
  if (object != NULL && creation.pool != NULL)
    tdm_write_descriptor_pool (out, tdm_object_take_id (object), creation.pool);
  else if (object != NULL)
    {
      uint8_t *description = tdm_write_description (out, tdm_object_take_id (object), creation.resource, 0);

      if (description != NULL)
        tdm_field_set (description, creation.field, creation.value);
    }
  if (out == NULL)
    return false;
  tdm_capture_write (capture, object, is_last, out);
  tdm_log_object (name, object);
  return true;
}

/* Of several pipelines, those that failed are null, whatever the call returns. */
static void
record_pipeline (const char *call, TdmCapture *capture, bool is_last, VkResult result, VkPipeline pipeline,
                 VkPipelineCreateFlags flags, VkShaderStageFlags stages)
{
  if (!begin_create (call, "pipeline", capture, is_last, TDM_HANDLE (pipeline),
                     (Creation){ .type = VK_OBJECT_TYPE_PIPELINE,
                                 .resource = TDM_RESOURCE_PIPELINE,
                                 .field = TDM_PIPELINE_STAGES,
                                 .value = tdm_stages_from (stages) }))
    return;
  tdm_log_flags ("stages", TDM_VK_SHADER_STAGE, stages);
  tdm_log_flags ("flags", TDM_VK_PIPELINE_CREATE, flags);
  tdm_log_device (capture->device);
  tdm_call_end (result);
}

static VkResult
create_graphics_pipelines (VkDevice handle, VkPipelineCache cache, uint32_t count,
                           const VkGraphicsPipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                           VkPipeline *pipelines)
{
  const TdmDevice *device = tdm_device_of (handle);
  TDM_AUTO_CAPTURE capture;
  VkResult result = TDM_CAPTURED (
      &capture, device, device->CreateGraphicsPipelines (handle, cache, count, infos, allocator, pipelines));

  for (uint32_t i = 0; i < count; i++)
    {
      /* A library or a link of libraries may leave its stages pointing anywhere. */
      VkPipelineCreateFlags flags = tdm_get_flags (infos[i].pNext, TDM_PIPELINE_FLAGS_2, infos[i].flags);
      bool has_stages =
          !(flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)
          && tdm_find_in_chain (infos[i].pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR) == NULL;
      VkShaderStageFlags stages = 0;

      for (uint32_t stage = 0; has_stages && infos[i].pStages != NULL && stage < infos[i].stageCount; stage++)
        stages |= infos[i].pStages[stage].stage;
      record_pipeline ("vkCreateGraphicsPipelines", &capture, i + 1 == count, result, pipelines[i], flags,
                       stages);
    }
  return result;
}

static VkResult
create_compute_pipelines (VkDevice handle, VkPipelineCache cache, uint32_t count,
                          const VkComputePipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                          VkPipeline *pipelines)
{
  const TdmDevice *device = tdm_device_of (handle);
  TDM_AUTO_CAPTURE capture;
  VkResult result = TDM_CAPTURED (
      &capture, device, device->CreateComputePipelines (handle, cache, count, infos, allocator, pipelines));

  for (uint32_t i = 0; i < count; i++)
    record_pipeline ("vkCreateComputePipelines", &capture, i + 1 == count, result, pipelines[i],
                     tdm_get_flags (infos[i].pNext, TDM_PIPELINE_FLAGS_2, infos[i].flags),
                     VK_SHADER_STAGE_COMPUTE_BIT);
  return result;
}

/* The handles of a deferred creation are not there yet, so those go unrecorded. */
static VkResult
create_ray_tracing_pipelines (VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache,
                              uint32_t count, const VkRayTracingPipelineCreateInfoKHR *infos,
                              const VkAllocationCallbacks *allocator, VkPipeline *pipelines)
{
  const TdmDevice *device = tdm_device_of (handle);
  TDM_AUTO_CAPTURE capture;
  VkResult result = TDM_CAPTURED (
      &capture, device,
      device->CreateRayTracingPipelinesKHR (handle, operation, cache, count, infos, allocator, pipelines));

  for (uint32_t i = 0; i < count && result != VK_OPERATION_DEFERRED_KHR; i++)
    record_pipeline ("vkCreateRayTracingPipelinesKHR", &capture, i + 1 == count, result, pipelines[i],
                     tdm_get_flags (infos[i].pNext, TDM_PIPELINE_FLAGS_2, infos[i].flags),
                     VK_SHADER_STAGE_RAYGEN_BIT_KHR);
  return result;
}

static Creation
describe_descriptor_pool (const VkDescriptorPoolCreateInfo *info)
{
  return (Creation){ .type = VK_OBJECT_TYPE_DESCRIPTOR_POOL, .pool = info };
}

static Creation
describe_command_pool (const VkCommandPoolCreateInfo *info)
{
  return (Creation){ .type = VK_OBJECT_TYPE_COMMAND_POOL,
                     .resource = TDM_RESOURCE_COMMAND_ALLOCATOR,
                     .commands = info };
}

static Creation
describe_query_pool (const VkQueryPoolCreateInfo *info)
{
  /* As a trace numbers them. */
  enum
  {
    OCCLUSION,
    PIPELINE_STATISTICS,
    STREAM_OUTPUT,
  };
  Creation creation = { .type = VK_OBJECT_TYPE_QUERY_POOL,
                        .resource = TDM_RESOURCE_QUERY_HEAP,
                        .field = TDM_QUERY_KIND };

  if (info->queryType == VK_QUERY_TYPE_TIMESTAMP)
    creation.resource = TDM_RESOURCE_TIMESTAMP;
  else if (info->queryType == VK_QUERY_TYPE_OCCLUSION)
    creation.value = OCCLUSION;
  else if (info->queryType == VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT)
    creation.value = STREAM_OUTPUT;
  else
    creation.value = PIPELINE_STATISTICS;
  return creation;
}

static Creation
describe_event (const VkEventCreateInfo *info)
{
  return (Creation){ .type = VK_OBJECT_TYPE_EVENT,
                     .resource = TDM_RESOURCE_GPU_EVENT,
                     .field = TDM_EVENT_GPU_ONLY,
                     .value = (info->flags & VK_EVENT_CREATE_DEVICE_ONLY_BIT) != 0 };
}

static void
log_descriptor_pool (const VkDescriptorPoolCreateInfo *info)
{
  uint64_t descriptors = 0;

  for (uint32_t i = 0; i < info->poolSizeCount; i++)
    descriptors += info->pPoolSizes[i].descriptorCount;
  tdm_log_number ("maxSets", info->maxSets);
  tdm_log_number ("descriptorCount", descriptors);
  tdm_log_flags ("flags", TDM_VK_DESCRIPTOR_POOL_CREATE, info->flags);
}

static void
log_command_pool (const VkCommandPoolCreateInfo *info)
{
  tdm_log_number ("queueFamilyIndex", info->queueFamilyIndex);
  tdm_log_flags ("flags", TDM_VK_COMMAND_POOL_CREATE, info->flags);
}

static void
log_query_pool (const VkQueryPoolCreateInfo *info)
{
  tdm_log_words ("queryType", TDM_VK_QUERY_TYPE, info->queryType);
  tdm_log_number ("queryCount", info->queryCount);
}

static void
log_event (const VkEventCreateInfo *info)
{
  tdm_log_flags ("flags", TDM_VK_EVENT_CREATE, info->flags);
}

/* These differ only in their types. Each kind has its describe_KIND() and log_KIND() above. */
#define DEFINE_CREATE(kind, Kind, name)                                                                      \
  static VkResult create_##kind (VkDevice handle, const Vk##Kind##CreateInfo *info,                          \
                                 const VkAllocationCallbacks *allocator, Vk##Kind *object)                   \
  {                                                                                                          \
    const TdmDevice *device = tdm_device_of (handle);                                                        \
    TDM_AUTO_CAPTURE capture;                                                                                \
    VkResult result =                                                                                        \
        TDM_CAPTURED (&capture, device, device->Create##Kind (handle, info, allocator, object));             \
    if (!begin_create ("vkCreate" #Kind, name, &capture, true,                                               \
                       result == VK_SUCCESS ? TDM_HANDLE (*object) : 0, describe_##kind (info)))             \
      return result;                                                                                         \
    log_##kind (info);                                                                                       \
    tdm_log_device (device);                                                                                 \
    return tdm_call_end (result);                                                                            \
  }

#define DEFINE_DESTROY(kind, Kind, name, type)                                                               \
  static void destroy_##kind (VkDevice handle, Vk##Kind object, const VkAllocationCallbacks *allocator)      \
  {                                                                                                          \
    const TdmDevice *device = tdm_device_of (handle);                                                        \
    tdm_record_destroy ("vkDestroy" #Kind, name, device, type, TDM_HANDLE (object));                         \
    device->Destroy##Kind (handle, object, allocator);                                                       \
  }

/* clang-format off */
DEFINE_CREATE (descriptor_pool, DescriptorPool, "descriptorPool")
DEFINE_CREATE (command_pool, CommandPool, "commandPool")
DEFINE_CREATE (query_pool, QueryPool, "queryPool")
DEFINE_CREATE (event, Event, "event")
DEFINE_DESTROY (pipeline, Pipeline, "pipeline", VK_OBJECT_TYPE_PIPELINE)
DEFINE_DESTROY (descriptor_pool, DescriptorPool, "descriptorPool", VK_OBJECT_TYPE_DESCRIPTOR_POOL)
DEFINE_DESTROY (command_pool, CommandPool, "commandPool", VK_OBJECT_TYPE_COMMAND_POOL)
DEFINE_DESTROY (query_pool, QueryPool, "queryPool", VK_OBJECT_TYPE_QUERY_POOL)
DEFINE_DESTROY (event, Event, "event", VK_OBJECT_TYPE_EVENT)
/* clang-format on */

const TdmHook tdm_pool_hooks[] = {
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

  { NULL },
};
