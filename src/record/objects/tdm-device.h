/* SPDX-License-Identifier: MIT */

#pragma once

/* The program's devices, each with the calls below the layer in the Vulkan loader's chain. */

#include "hooks/tdm-counted-calls.h"
#include "hooks/tdm-transfer-calls.h"
#include "output/tdm-machine.h"
#include "tdm-journal-format.h"
#include "tdm-newer-vulkan.h"
#include "tdm-object-kinds.h"
#include <stdatomic.h>

#include <stdbool.h>
#include <vulkan/vk_layer.h>

#define TDM_N_ELEMENTS(array) (sizeof (array) / sizeof *(array))
#define TDM_MIN(a, b) ((a) < (b) ? (a) : (b))

/* clang-format off */
#define TDM_DEVICE_CALLS(CALL) \
  CALL (GetDeviceProcAddr) CALL (DestroyDevice) CALL (AllocateMemory) CALL (FreeMemory) CALL (MapMemory) \
  CALL (UnmapMemory) CALL (CreateBuffer) CALL (DestroyBuffer) CALL (CreateImage) CALL (DestroyImage) \
  CALL (BindBufferMemory) CALL (BindImageMemory) CALL (BindBufferMemory2) CALL (BindImageMemory2) \
  CALL (GetBufferMemoryRequirements) CALL (GetImageMemoryRequirements) CALL (GetImageMemoryRequirements2) \
  CALL (GetImageSparseMemoryRequirements) CALL (QueueBindSparse) CALL (CreateGraphicsPipelines) \
  CALL (CreateComputePipelines) CALL (CreateRayTracingPipelinesKHR) CALL (DestroyPipeline) \
  CALL (CreateDescriptorPool) CALL (DestroyDescriptorPool) CALL (CreateQueryPool) CALL (DestroyQueryPool) \
  CALL (CreateEvent) CALL (DestroyEvent) CALL (CreateCommandPool) CALL (DestroyCommandPool) \
  CALL (GetDeviceQueue) CALL (GetDeviceQueue2) CALL (QueueSubmit) CALL (QueueSubmit2) CALL (QueuePresentKHR) \
  CALL (CreateSwapchainKHR) CALL (DestroySwapchainKHR) CALL (GetSwapchainImagesKHR) \
  CALL (SetDebugUtilsObjectNameEXT) CALL (DebugMarkerSetObjectNameEXT) CALL (QueueInsertDebugUtilsLabelEXT) \
  CALL (QueueBeginDebugUtilsLabelEXT) CALL (CmdInsertDebugUtilsLabelEXT) CALL (CmdBeginDebugUtilsLabelEXT) \
  CALL (QueueEndDebugUtilsLabelEXT) CALL (CmdEndDebugUtilsLabelEXT) CALL (CmdDebugMarkerBeginEXT) \
  CALL (CmdDebugMarkerEndEXT) CALL (SetDeviceMemoryPriorityEXT) CALL (AllocateCommandBuffers) \
  CALL (FreeCommandBuffers) CALL (BeginCommandBuffer) CALL (CmdExecuteCommands) CALL (CmdBeginRenderPass)    \
  CALL (CmdBeginRenderPass2) CALL (CmdBeginRendering) CALL (CmdEndRenderPass) CALL (CmdEndRenderPass2)       \
  CALL (CmdEndRendering) CALL (CreateRenderPass2) CALL (CreateDeferredOperationKHR) CALL (GetMemoryFdKHR)    \
  CALL (AllocateDescriptorSets) CALL (FreeDescriptorSets) CALL (ResetDescriptorPool) CALL (EndCommandBuffer) \
  CALL (CmdWriteTimestamp) CALL (CmdResetQueryPool) CALL (CmdCopyQueryPoolResults) CALL (GetFenceStatus)     \
  CALL (WaitForFences) CALL (QueueWaitIdle) CALL (DeviceWaitIdle) CALL (CmdNextSubpass)                      \
  CALL (CmdNextSubpass2) CALL (CreateFence) CALL (ResetFences) CALL (DestroyFence) \
  CALL (GetDeviceFaultInfoEXT) CALL (WaitSemaphores) CALL (GetSemaphoreCounterValue) CALL (GetEventStatus) \
  CALL (AcquireNextImageKHR) CALL (AcquireNextImage2KHR) CALL (WaitForPresentKHR) CALL (GetQueryPoolResults) \
  CALL (BindVideoSessionMemoryKHR) \
  TDM_COUNTED_CALLS (CALL) TDM_TRANSFER_CALLS (CALL)
/* clang-format on */

#define TDM_MAX_QUEUE_FAMILIES 32

/* The extensions that the layer can turn on for itself. */
typedef enum
{
  TDM_EXTENSION_CALIBRATION = 1 << 0,
  TDM_EXTENSION_ADDRESS_REPORT = 1 << 1,
  TDM_EXTENSION_FAULT = 1 << 2,
} TdmExtensions;

#define TDM_NUMBER_KIND(Name, type) TDM_KIND_##Name,

typedef enum
{
  TDM_DESTROYED_OBJECT_KINDS (TDM_NUMBER_KIND) TDM_N_DESTROYED_KINDS
} TdmObjectKind;

typedef VkResult (*TdmCreateFunc) (VkDevice device, const void *info, const void *allocator,
                                   uint64_t *object);
typedef void (*TdmDestroyFunc) (VkDevice device, uint64_t object, const void *allocator);

/* Entries of the lists of instances and devices are reused but never freed, so they are read without a lock.
 */
typedef struct TdmEntry
{
  void *_Atomic key; /* the loader's dispatch table; NULL in a free entry */
  struct TdmEntry *next;
} TdmEntry;

/* A call that the device lacks is NULL. */
typedef struct
{
  TdmEntry entry;
  VkDevice handle;
  VkPhysicalDevice gpu;
  PFN_vkGetPhysicalDeviceMemoryProperties2 get_budgets; /* if its GPU has budgets */
  TdmExtensions extensions;                             /* that the layer may use */
  TdmExtensions hidden_extensions;                      /* that the program did not ask for */
  const void *_Atomic reports_to; /* its instance, while that takes its address reports */
  struct TdmWatch *watch;
  TdmGpu facts;
  struct TdmGpuTimes *times; /* these two are NULL unless its work is timed */
  struct TdmQuerySupply *queries;
  struct TdmTracker *uses; /* NULL unless they are followed */
  VkQueueFamilyProperties families[TDM_MAX_QUEUE_FAMILIES];
#define TDM_DECLARE_CALL(name, ...) PFN_vk##name name;
  TDM_DEVICE_CALLS (TDM_DECLARE_CALL)
  /* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TDM_DECLARE_NEWER_CALL(name, Result, parameters) Result (*name) parameters;
  TDM_NEWER_CALLS (TDM_DECLARE_NEWER_CALL)
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define TDM_DECLARE_BY_ADDRESS(name, field) void (*name) (VkCommandBuffer, const void *);
  TDM_COUNTED_BY_ADDRESS (TDM_DECLARE_BY_ADDRESS)
  TdmCreateFunc create[TDM_N_DESTROYED_KINDS];
  TdmDestroyFunc destroy[TDM_N_DESTROYED_KINDS];
} TdmDevice;

/* The device of a VkDevice, a VkQueue or a VkCommandBuffer. */
const TdmDevice *tdm_device_of (const void *handle);

extern TdmEntry *_Atomic tdm_devices;

/* The entry of a dispatchable handle, or NULL. */
void *tdm_entry_find (TdmEntry *list, const void *handle);

/* An entry of that size that nobody can find until its key is set, or NULL. */
void *tdm_entry_claim (TdmEntry *_Atomic *list, size_t size);

/* A call that became part of Vulkan may be there only under its extension's name. So for these two, @name
 * also stands for itself with KHR or EXT appended. */
PFN_vkVoidFunction tdm_load_call (PFN_vkGetDeviceProcAddr next, VkDevice device, const char *name);
bool tdm_call_is_named (const char *call, const char *name);

/* The structure of that type in a pNext chain, or NULL. */
const void *tdm_find_in_chain (const void *chain, VkStructureType type);

/* The lower half of the flags in such a structure of the chain, or else @flags. */
uint32_t tdm_get_flags (const void *chain, TdmFlags2Type type, uint32_t flags);
