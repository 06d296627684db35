/* SPDX-License-Identifier: MIT */

/* Objects that have no resource in a trace, and the names of all objects. */

#include "hooks/tdm-hooks.h"
#include "journal/tdm-call.h"
#include "output/tdm-recorder.h"

#include <stdlib.h>

/* A call can make thousands. */
#define MOST_LOGGED 8

/* Of these kinds, only a command buffer's handle is a pointer. */
static uint64_t
get_handle (VkObjectType type, const void *handles, uint32_t index)
{
  return type == VK_OBJECT_TYPE_COMMAND_BUFFER ? TDM_HANDLE (((const VkCommandBuffer *) handles)[index])
                                               : ((const uint64_t *) handles)[index];
}

void
tdm_record_objects (const char *call, const TdmDevice *device, VkResult result, VkObjectType type,
                    const void *handles, uint32_t count, uint64_t pool)
{
  TdmTokenWriter *out = tdm_call_begin_traced (call);

  if (out == NULL)
    return;

  VkObjectType pool_type =
      type == VK_OBJECT_TYPE_COMMAND_BUFFER ? VK_OBJECT_TYPE_COMMAND_POOL : VK_OBJECT_TYPE_DESCRIPTOR_POOL;
  TdmObject *owner = pool != 0 ? tdm_objects_find (device, pool_type, pool) : NULL;

  for (uint32_t i = 0; i < count; i++)
    {
      uint64_t handle = get_handle (type, handles, i);

      if (handle == 0 || (pool != 0 && owner == NULL))
        continue;

      TdmObject *object =
          owner != NULL ? tdm_object_add_part (owner, type, handle) : tdm_objects_add (device, type, handle);

      tdm_object_begin (object, out);
      if (object != NULL && type == VK_OBJECT_TYPE_COMMAND_BUFFER)
        {
          object->work = calloc (1, sizeof *object->work);
          tdm_define_object (object);
        }
      if (i < MOST_LOGGED)
        tdm_log_object ("object", object);
    }
  if (count != 1)
    tdm_log_number ("count", count);
  if (owner != NULL)
    tdm_log_object ("pool", owner);
  tdm_call_end (result);
}

void
tdm_record_ends (const char *call, const TdmDevice *device, VkObjectType type, const void *handles,
                 uint32_t count)
{
  TdmTokenWriter *out = tdm_call_begin (call);

  if (out == NULL)
    return;
  for (uint32_t i = 0; i < count; i++)
    {
      TdmObject *object = tdm_objects_find (device, type, get_handle (type, handles, i));

      if (i < MOST_LOGGED)
        tdm_log_object ("object", object);
      if (object != NULL)
        tdm_object_destroy (object, out);
    }
  if (count != 1)
    tdm_log_number ("count", count);
  tdm_call_end (TDM_NO_RESULT);
}

/* Returns @result. */
static VkResult
record_object (const char *call, const TdmDevice *device, VkResult result, VkObjectType type,
               const uint64_t *handle, const void *info)
{
  TdmTokenWriter *out = tdm_call_begin_traced (call);

  if (out == NULL)
    return result;

  TdmObject *object =
      result == VK_SUCCESS ? tdm_object_begin (tdm_objects_add (device, type, *handle), out) : NULL;

  if (object != NULL)
    tdm_object_note_attachments (object, info);
  tdm_log_object ("object", object);
  tdm_log_device (device);
  return tdm_call_end (result);
}

#define DEFINE_CREATE(Name, type)                                                                            \
  static VkResult create_##Name (VkDevice handle, const void *info, const void *allocator, uint64_t *object) \
  {                                                                                                          \
    const TdmDevice *device = tdm_device_of (handle);                                                        \
    return record_object ("vkCreate" #Name, device,                                                          \
                          device->create[TDM_KIND_##Name](handle, info, allocator, object), type, object,    \
                          info);                                                                             \
  }

#define DEFINE_DESTROY(Name, type)                                                                           \
  static void destroy_##Name (VkDevice handle, uint64_t object, const void *allocator)                       \
  {                                                                                                          \
    const TdmDevice *device = tdm_device_of (handle);                                                        \
    tdm_record_destroy ("vkDestroy" #Name, "object", device, type, object);                                  \
    device->destroy[TDM_KIND_##Name](handle, object, allocator);                                             \
  }

#define NAME_TYPE(Name, type) TYPE_OF_##Name = (type),

TDM_PLAIN_OBJECT_KINDS (DEFINE_CREATE)
TDM_DESTROYED_OBJECT_KINDS (DEFINE_DESTROY)

enum
{
  TDM_DESTROYED_OBJECT_KINDS (NAME_TYPE)
};

static VkResult
create_pass2 (VkDevice handle, const VkRenderPassCreateInfo2 *info, const VkAllocationCallbacks *allocator,
              VkRenderPass *pass)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateRenderPass2 (handle, info, allocator, pass);
  uint64_t created = result == VK_SUCCESS ? TDM_HANDLE (*pass) : 0;

  return record_object ("vkCreateRenderPass2", device, result, VK_OBJECT_TYPE_RENDER_PASS, &created, info);
}

static VkResult
create_structure2 (VkDevice handle, const void *info, const void *allocator, uint64_t *structure)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateAccelerationStructure2KHR (handle, info, allocator, structure);

  return record_object ("vkCreateAccelerationStructure2KHR", device, result,
                        VK_OBJECT_TYPE_ACCELERATION_STRUCTURE_KHR, structure, info);
}

static VkResult
create_operation (VkDevice handle, const VkAllocationCallbacks *allocator, VkDeferredOperationKHR *operation)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateDeferredOperationKHR (handle, allocator, operation);

  tdm_record_objects ("vkCreateDeferredOperationKHR", device, result, VK_OBJECT_TYPE_DEFERRED_OPERATION_KHR,
                      &(uint64_t){ result == VK_SUCCESS ? TDM_HANDLE (*operation) : 0 }, 1, 0);
  return result;
}

static VkResult
create_shaders (VkDevice handle, uint32_t count, const void *infos, const void *allocator, uint64_t *shaders)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreateShadersEXT (handle, count, infos, allocator, shaders);

  tdm_record_objects ("vkCreateShadersEXT", device, result, (VkObjectType) TYPE_OF_ShaderEXT, shaders, count,
                      0);
  return result;
}

static VkResult
create_binaries (VkDevice handle, const void *info, const void *allocator, TdmBinaryHandles *binaries)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->CreatePipelineBinariesKHR (handle, info, allocator, binaries);

  if (binaries->handles != NULL)
    tdm_record_objects ("vkCreatePipelineBinariesKHR", device, result,
                        (VkObjectType) TYPE_OF_PipelineBinaryKHR, binaries->handles,
                        result >= VK_SUCCESS ? binaries->count : 0, 0);
  return result;
}

static VkResult
allocate_sets (VkDevice handle, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *sets)
{
  const TdmDevice *device = tdm_device_of (handle);
  VkResult result = device->AllocateDescriptorSets (handle, info, sets);

  /* A full pool is how programs learn that they need another. */
  if (result == VK_SUCCESS)
    tdm_record_objects ("vkAllocateDescriptorSets", device, result, VK_OBJECT_TYPE_DESCRIPTOR_SET, sets,
                        info->descriptorSetCount, TDM_HANDLE (info->descriptorPool));
  return result;
}

static VkResult
free_sets (VkDevice handle, VkDescriptorPool pool, uint32_t count, const VkDescriptorSet *sets)
{
  const TdmDevice *device = tdm_device_of (handle);

  tdm_record_ends ("vkFreeDescriptorSets", device, VK_OBJECT_TYPE_DESCRIPTOR_SET, sets, count);
  return device->FreeDescriptorSets (handle, pool, count, sets);
}

static VkResult
reset_pool (VkDevice handle, VkDescriptorPool pool, VkDescriptorPoolResetFlags flags)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmTokenWriter *out = tdm_call_begin ("vkResetDescriptorPool");

  if (out != NULL)
    {
      TdmObject *object =
          tdm_log_handle ("descriptorPool", device, VK_OBJECT_TYPE_DESCRIPTOR_POOL, TDM_HANDLE (pool));

      if (object != NULL)
        tdm_object_destroy_parts (object, out);
      tdm_call_end (VK_SUCCESS);
    }
  return device->ResetDescriptorPool (handle, pool, flags);
}

static void
record_name (const char *call, const TdmDevice *device, VkObjectType type, uint64_t handle, const char *name)
{
  TdmTokenWriter *out = name != NULL && *name != '\0' ? tdm_call_begin (call) : NULL;

  if (out == NULL)
    return;

  TdmObject *object = tdm_objects_find (device, type, handle);

  if (object == NULL)
    {
      tdm_recorder_leave ();
      return;
    }
  object->name = tdm_journal_define_text (tdm_recorder_get_journal (), name);
  tdm_object_name (object, out, name);
  tdm_log_object ("object", object);
  tdm_log_text ("pObjectName", name);
  tdm_call_end (VK_SUCCESS);
}

static VkResult
set_name (VkDevice handle, const VkDebugUtilsObjectNameInfoEXT *info)
{
  const TdmDevice *device = tdm_device_of (handle);

  record_name ("vkSetDebugUtilsObjectNameEXT", device, info->objectType, info->objectHandle,
               info->pObjectName);
  return device->SetDebugUtilsObjectNameEXT != NULL ? device->SetDebugUtilsObjectNameEXT (handle, info)
                                                    : VK_SUCCESS;
}

/* The older extension numbers the kinds of object in the same way, but for swapchains. */
static VkResult
set_marker_name (VkDevice handle, const VkDebugMarkerObjectNameInfoEXT *info)
{
  const TdmDevice *device = tdm_device_of (handle);

  record_name ("vkDebugMarkerSetObjectNameEXT", device,
               info->objectType == VK_DEBUG_REPORT_OBJECT_TYPE_SWAPCHAIN_KHR_EXT
                   ? VK_OBJECT_TYPE_SWAPCHAIN_KHR
                   : (VkObjectType) info->objectType,
               info->object, info->pObjectName);
  return device->DebugMarkerSetObjectNameEXT != NULL ? device->DebugMarkerSetObjectNameEXT (handle, info)
                                                     : VK_SUCCESS;
}

#define CREATE_HOOK(Name, type) TDM_HOOK (Create##Name, create_##Name),
#define DESTROY_HOOK(Name, type) TDM_HOOK (Destroy##Name, destroy_##Name),

/* clang-format off */
const TdmHook tdm_object_hooks[] = {
  TDM_PLAIN_OBJECT_KINDS (CREATE_HOOK)
  TDM_DESTROYED_OBJECT_KINDS (DESTROY_HOOK)
  TDM_HOOK (CreateRenderPass2, create_pass2),
  TDM_HOOK (CreateAccelerationStructure2KHR, create_structure2),
  TDM_HOOK (CreateDeferredOperationKHR, create_operation),
  TDM_HOOK (CreateShadersEXT, create_shaders),
  TDM_HOOK (CreatePipelineBinariesKHR, create_binaries),
  TDM_HOOK (AllocateDescriptorSets, allocate_sets),
  TDM_HOOK (FreeDescriptorSets, free_sets),
  TDM_HOOK (ResetDescriptorPool, reset_pool),
  TDM_HOOK (SetDebugUtilsObjectNameEXT, set_name),
  TDM_HOOK (DebugMarkerSetObjectNameEXT, set_marker_name),
  { NULL },
};
/* clang-format on */
