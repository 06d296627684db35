/* SPDX-License-Identifier: MIT */

/* The layer's place in the Vulkan loader's chain. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver/tdm-address-reports.h"
#include "driver/tdm-extensions.h"
#include "driver/tdm-watch.h"
#include "gpu-times/tdm-gpu-times.h"
#include "hooks/tdm-hooks.h"
#include "journal/tdm-messages.h"
#include "objects/tdm-address-space.h"
#include "objects/tdm-shared-memory.h"
#include "tdm-record-protocol.h"
#include "uses/tdm-use-tracking.h"

typedef struct
{
  TdmEntry entry;
  VkInstance handle;
  char engine[TDM_MAX_ENGINE_BYTES];
  VkDebugUtilsMessengerEXT messenger;
  VkDebugUtilsMessengerEXT report_messenger; /* of addresses, from the first device that has them */
  atomic_bool program_takes_reports;
  atomic_bool reports_are_ours; /* a device makes them only because the layer asked */
  PFN_vkCreateDebugUtilsMessengerEXT create_messenger;
  PFN_vkGetPhysicalDeviceFeatures2 get_features2;
  PFN_vkGetInstanceProcAddr get_proc_addr;
  PFN_vkDestroyInstance destroy;
  PFN_vkSubmitDebugUtilsMessageEXT submit_message;
  PFN_vkGetPhysicalDeviceProperties get_properties;
  PFN_vkGetPhysicalDeviceProperties2 get_properties2;
  PFN_vkGetPhysicalDeviceMemoryProperties get_memory;
  PFN_vkGetPhysicalDeviceMemoryProperties2 get_memory2;
  PFN_vkGetPhysicalDeviceQueueFamilyProperties get_families;
  PFN_vkEnumerateDeviceExtensionProperties list_extensions;
} Instance;

static TdmEntry *_Atomic instances;
static PFN_vkVoidFunction get_instance_proc_addr (VkInstance instance, const char *name);
static PFN_vkVoidFunction get_device_proc_addr (VkDevice device, const char *name);
static PFN_vkVoidFunction get_call_without_uses (VkDevice device, const char *name);
static void destroy_device (VkDevice handle, const VkAllocationCallbacks *allocator);

static void *
find_link (const void *chain, VkStructureType type, VkLayerFunction function)
{
  const VkLayerInstanceCreateInfo *link = tdm_find_in_chain (chain, type);

  while (link != NULL && link->function != function)
    link = tdm_find_in_chain (link->pNext, type);
  return (void *) link;
}

static bool
has_vulkan_1_1 (const VkInstanceCreateInfo *info)
{
  return info->pApplicationInfo != NULL && info->pApplicationInfo->apiVersion >= VK_API_VERSION_1_1;
}

static void
add_extension (const char **names, uint32_t *count, const char *name)
{
  for (uint32_t i = 0; i < *count; i++)
    if (strcmp (names[i], name) == 0)
      return;
  names[(*count)++] = name;
}

/* Adds the extensions that messages and budgets need. The loader gives a driver only those that it has. */
static VkResult
create_with_extensions (PFN_vkCreateInstance create, const VkInstanceCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkInstance *handle)
{
  const char **names = calloc (info->enabledExtensionCount + 2, sizeof (const char *));
  VkDebugUtilsMessengerCreateInfoEXT messenger = tdm_messenger_info;
  VkInstanceCreateInfo extended = *info;

  if (names == NULL)
    return VK_ERROR_OUT_OF_HOST_MEMORY;
  for (uint32_t i = 0; i < extended.enabledExtensionCount; i++)
    names[i] = info->ppEnabledExtensionNames[i];
  add_extension (names, &extended.enabledExtensionCount, VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
  if (!has_vulkan_1_1 (info))
    add_extension (names, &extended.enabledExtensionCount,
                   VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME);
  extended.ppEnabledExtensionNames = names;
  messenger.pNext = info->pNext;
  extended.pNext = &messenger;

  VkResult result = create (&extended, allocator, handle);

  free (names);
  return result;
}

#define INSTANCE_CALL(self, name, suffix)                                                                    \
  ((PFN_vk##name) (self)->get_proc_addr ((self)->handle, "vk" #name suffix))

static void
load_instance (Instance *self, const VkInstanceCreateInfo *info)
{
  snprintf (self->engine, sizeof self->engine, "%s",
            info->pApplicationInfo != NULL && info->pApplicationInfo->pEngineName != NULL
                ? info->pApplicationInfo->pEngineName
                : "");
  self->report_messenger = VK_NULL_HANDLE;
  self->program_takes_reports = false;
  self->reports_are_ours = false;
  self->create_messenger = INSTANCE_CALL (self, CreateDebugUtilsMessengerEXT, "");
  self->get_features2 = has_vulkan_1_1 (info) ? INSTANCE_CALL (self, GetPhysicalDeviceFeatures2, "")
                                              : INSTANCE_CALL (self, GetPhysicalDeviceFeatures2, "KHR");
  self->destroy = INSTANCE_CALL (self, DestroyInstance, "");
  self->submit_message = INSTANCE_CALL (self, SubmitDebugUtilsMessageEXT, "");
  self->get_properties = INSTANCE_CALL (self, GetPhysicalDeviceProperties, "");
  self->get_memory = INSTANCE_CALL (self, GetPhysicalDeviceMemoryProperties, "");
  self->get_families = INSTANCE_CALL (self, GetPhysicalDeviceQueueFamilyProperties, "");
  self->list_extensions = INSTANCE_CALL (self, EnumerateDeviceExtensionProperties, "");
  self->get_properties2 = has_vulkan_1_1 (info) ? INSTANCE_CALL (self, GetPhysicalDeviceProperties2, "")
                                                : INSTANCE_CALL (self, GetPhysicalDeviceProperties2, "KHR");
  self->get_memory2 = has_vulkan_1_1 (info) ? INSTANCE_CALL (self, GetPhysicalDeviceMemoryProperties2, "")
                                            : INSTANCE_CALL (self, GetPhysicalDeviceMemoryProperties2, "KHR");
  if (!tdm_recorder_is_wanted () || self->create_messenger == NULL
      || self->create_messenger (self->handle, &tdm_messenger_info, NULL, &self->messenger) != VK_SUCCESS)
    self->messenger = VK_NULL_HANDLE;
}

static VkResult
create_instance (const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *handle)
{
  VkLayerInstanceCreateInfo *link =
      find_link (info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO, VK_LAYER_LINK_INFO);
  Instance *self = link != NULL ? tdm_entry_claim (&instances, sizeof *self) : NULL;

  if (self == NULL)
    return VK_ERROR_INITIALIZATION_FAILED;

  PFN_vkGetInstanceProcAddr next = self->get_proc_addr = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;

  PFN_vkCreateInstance create = (PFN_vkCreateInstance) next (NULL, "vkCreateInstance");
  VkResult result = tdm_recorder_is_wanted () ? create_with_extensions (create, info, allocator, handle)
                                              : create (info, allocator, handle);

  if (result == VK_SUCCESS)
    {
      self->handle = *handle;
      load_instance (self, info);
    }
  self->entry.key = result == VK_SUCCESS ? *(void **) *handle : NULL;
  return result;
}

static void
destroy_instance (VkInstance handle, const VkAllocationCallbacks *allocator)
{
  Instance *self = handle != NULL ? tdm_entry_find (instances, handle) : NULL;
  void *key = self != NULL ? self->entry.key : NULL;

  if (self == NULL)
    return;
  if (self->messenger != VK_NULL_HANDLE)
    INSTANCE_CALL (self, DestroyDebugUtilsMessengerEXT, "") (handle, self->messenger, NULL);
  if (self->report_messenger != VK_NULL_HANDLE)
    INSTANCE_CALL (self, DestroyDebugUtilsMessengerEXT, "") (handle, self->report_messenger, NULL);
  self->destroy (handle, allocator);
  atomic_compare_exchange_strong (&self->entry.key, &key, NULL);
}

/* Address reports have no text, which can crash a callback that was written for messages. */
static VkResult
create_messenger (VkInstance handle, const VkDebugUtilsMessengerCreateInfoEXT *given,
                  const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *messenger)
{
  const VkDebugUtilsMessageTypeFlagsEXT reports = VK_DEBUG_UTILS_MESSAGE_TYPE_DEVICE_ADDRESS_BINDING_BIT_EXT;
  Instance *self = tdm_entry_find (instances, handle);
  VkDebugUtilsMessengerCreateInfoEXT info = *given;

  if (self == NULL || self->create_messenger == NULL)
    return VK_ERROR_EXTENSION_NOT_PRESENT;
  if (info.messageType & reports)
    self->program_takes_reports = true;
  /* A messenger must take some type of message. */
  if (self->reports_are_ours && info.messageType != reports)
    info.messageType &= ~reports;
  return self->create_messenger (handle, &info, allocator, messenger);
}

static void
submit_message (VkInstance handle, VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                VkDebugUtilsMessageTypeFlagsEXT types, const VkDebugUtilsMessengerCallbackDataEXT *message)
{
  const Instance *self = tdm_entry_find (instances, handle);

  tdm_messages_submit (self != NULL ? self->submit_message : NULL, handle, severity, types, message);
}

static void
load_device (TdmDevice *self, const Instance *instance, VkPhysicalDevice gpu, PFN_vkGetDeviceProcAddr next)
{
  uint32_t n_families = TDM_MAX_QUEUE_FAMILIES;

#define LOAD(member, name)                                                                                   \
  self->member = (__typeof__ (self->member)) tdm_load_call (next, self->handle, name);
#define LOAD_CALL(name, ...) LOAD (name, "vk" #name)
#define LOAD_CREATE(Name, type) LOAD (create[TDM_KIND_##Name], "vkCreate" #Name)
#define LOAD_DESTROY(Name, type) LOAD (destroy[TDM_KIND_##Name], "vkDestroy" #Name)
  TDM_DEVICE_CALLS (LOAD_CALL)
  TDM_NEWER_CALLS (LOAD_CALL)
  TDM_COUNTED_BY_ADDRESS (LOAD_CALL)
  TDM_PLAIN_OBJECT_KINDS (LOAD_CREATE)
  TDM_DESTROYED_OBJECT_KINDS (LOAD_DESTROY)
  self->GetDeviceProcAddr = next;
  self->gpu = gpu;
  instance->get_families (gpu, &n_families, self->families);
}

static TdmGpu
describe_gpu (const Instance *instance, VkPhysicalDevice gpu)
{
  TdmGpu facts = { .driver.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES };
  VkPhysicalDeviceMaintenance3Properties limits = {
    .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_3_PROPERTIES
  };

  instance->get_properties (gpu, &facts.properties);
  instance->get_memory (gpu, &facts.memory);
  limits.pNext = facts.properties.apiVersion >= VK_API_VERSION_1_2 ? &facts.driver : NULL;
  if (instance->get_properties2 != NULL && facts.properties.apiVersion >= VK_API_VERSION_1_1)
    instance->get_properties2 (
        gpu, &(VkPhysicalDeviceProperties2){ .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                             .pNext = &limits });
  facts.max_allocation_bytes = limits.maxMemoryAllocationSize;
  memcpy (facts.engine, instance->engine, sizeof facts.engine);
  return facts;
}

static void
forget_parent (void)
{
  tdm_call_log_reset ();
  tdm_shared_memory_forget_all ();
  tdm_uses_forget_all ();
  tdm_driver_memory_forget_all ();
  tdm_address_space_forget_all ();
}

/* @capture has what the driver bound while it made the device. */
static void
start_recording (TdmDevice *device, TdmCapture *capture)
{
  tdm_recorder_start (&device->facts, forget_parent);
  tdm_record_budgets (device);
  if (device->get_budgets != NULL)
    tdm_recorder_take_sample ();

  TdmTokenWriter *out = tdm_call_begin_traced ("vkCreateDevice");

  if (out == NULL)
    return;
  if (device->facts.has_true_addresses)
    tdm_address_space_make_way ();
  tdm_log_object (
      "device",
      tdm_object_begin (tdm_objects_add (device, VK_OBJECT_TYPE_DEVICE, TDM_HANDLE (device->handle)), out));
  tdm_capture_write (capture, NULL, true, out);
  tdm_call_end (VK_SUCCESS);
}

static TdmExtensions
choose_extensions (const Instance *instance)
{
  TdmExtensions wanted = 0;

  if (!tdm_recorder_is_wanted ())
    return wanted;
  wanted |= TDM_EXTENSION_FAULT;
  if (tdm_gpu_times_are_wanted ())
    wanted |= TDM_EXTENSION_CALIBRATION;
  /* The program's own messenger would get reports that it does not expect. */
  if (!instance->program_takes_reports)
    wanted |= TDM_EXTENSION_ADDRESS_REPORT;
  return wanted;
}

/* Returns whether it does. Only now is it known that such a messenger is allowed. */
static bool
listen_to_reports (Instance *self)
{
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  VkDebugUtilsMessengerCreateInfoEXT info = tdm_address_reports_describe_messenger (self);
  VkDebugUtilsMessengerEXT messenger;

  pthread_mutex_lock (&lock);
  if (self->report_messenger == VK_NULL_HANDLE && self->messenger != VK_NULL_HANDLE
      && self->create_messenger (self->handle, &info, NULL, &messenger) == VK_SUCCESS)
    self->report_messenger = messenger;

  bool listens = self->report_messenger != VK_NULL_HANDLE;

  pthread_mutex_unlock (&lock);
  return listens;
}

/* Fills in what @device can know before the driver has made it. */
static void
prepare_device (TdmDevice *device, Instance *instance, VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                TdmDeviceRequest *request)
{
  TdmGpuQueries queries = { .gpu = gpu,
                            .list_extensions = instance->list_extensions,
                            .get_features = instance->get_features2 };
  bool has_budgets =
      tdm_recorder_is_wanted () && tdm_gpu_has_extension (&queries, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);

  tdm_device_request_init (request, info, &queries, choose_extensions (instance));
  device->get_budgets = has_budgets ? instance->get_memory2 : NULL;
  device->extensions = request->enabled;
  device->hidden_extensions = request->added;
  device->facts = describe_gpu (instance, gpu);
  device->facts.has_true_addresses =
      (request->enabled & TDM_EXTENSION_ADDRESS_REPORT) && listen_to_reports (instance);
  if (request->address_report.reportAddressBinding)
    instance->reports_are_ours = true;
}

static void
start_timing (TdmDevice *device, const VkDeviceCreateInfo *info)
{
  const VkLayerDeviceCreateInfo *loader =
      find_link (info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LOADER_DATA_CALLBACK);
  const VkDeviceGroupDeviceCreateInfo *group =
      tdm_find_in_chain (info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_DEVICE_CREATE_INFO);
  /* One of them would wait for ever for a timestamp that only another writes. */
  bool has_several_gpus = group != NULL && group->physicalDeviceCount > 1;

  if (!tdm_gpu_times_are_wanted ())
    return;
  if (loader != NULL && !has_several_gpus)
    tdm_gpu_times_start (device, loader->u.pfnSetDeviceLoaderData);

  TdmTokenWriter *out = device->times == NULL ? tdm_recorder_enter () : NULL;

  if (out == NULL)
    return;
  tdm_messages_remark (out, TDM_UNTIMED_MESSAGE,
                       has_several_gpus
                           ? "The device is a group of GPUs, so its work has no times."
                           : "The device has no calibrated timestamps, so its work has no times.");
  tdm_recorder_leave ();
}

static VkResult
create_device (VkPhysicalDevice gpu, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
               VkDevice *handle)
{
  VkLayerDeviceCreateInfo *link =
      find_link (info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO, VK_LAYER_LINK_INFO);
  Instance *instance = tdm_entry_find (instances, gpu);
  TdmDevice *self = link != NULL && instance != NULL ? tdm_entry_claim (&tdm_devices, sizeof *self) : NULL;

  if (self == NULL || !tdm_watch_reserve (self))
    return VK_ERROR_INITIALIZATION_FAILED;

  VkLayerDeviceLink next = *link->u.pLayerInfo;
  link->u.pLayerInfo = next.pNext;

  PFN_vkCreateDevice create =
      (PFN_vkCreateDevice) next.pfnNextGetInstanceProcAddr (instance->handle, "vkCreateDevice");
  TdmDeviceRequest request;

  prepare_device (self, instance, gpu, info, &request);

  TDM_AUTO_CAPTURE capture;
  VkResult result = TDM_CAPTURED (&capture, self, create (gpu, &request.info, allocator, handle));

  tdm_device_request_clear (&request);
  if (result == VK_SUCCESS)
    {
      self->handle = *handle;
      load_device (self, instance, gpu, next.pfnNextGetDeviceProcAddr);
      tdm_watch_start (self);
      start_recording (self, &capture);
      self->reports_to = self->facts.has_true_addresses ? instance : NULL;
      start_timing (self, info);
    }
  self->entry.key = result == VK_SUCCESS ? *(void **) *handle : NULL;
  if (result != VK_SUCCESS || tdm_uses_start (self, get_call_without_uses))
    return result;
  destroy_device (*handle, allocator);
  return VK_ERROR_OUT_OF_HOST_MEMORY;
}

/* What the program did not destroy stays alive in the trace: that is a leak. */
static void
destroy_device (VkDevice handle, const VkAllocationCallbacks *allocator)
{
  TdmDevice *self = handle != NULL ? tdm_entry_find (tdm_devices, handle) : NULL;

  if (self == NULL)
    return;

  tdm_gpu_times_finish (self);
  tdm_uses_finish (self);
  self->reports_to = NULL;

  TdmTokenWriter *out = tdm_call_begin ("vkDestroyDevice");

  if (out != NULL)
    {
      TdmObject *object = tdm_log_handle ("device", self, VK_OBJECT_TYPE_DEVICE, TDM_HANDLE (handle));

      tdm_driver_memory_end_device (self, out);
      if (object != NULL)
        tdm_object_destroy (object, out);
      tdm_objects_forget (self);
      tdm_recorder_note_likely_end ();
      tdm_call_end (TDM_NO_RESULT);
    }

  tdm_gpu_times_free (self);

  /* The driver may hand the same key to a new device as soon as this one is gone. */
  PFN_vkDestroyDevice destroy = self->DestroyDevice;
  self->entry.key = NULL;
  destroy (handle, allocator);
}

static PFN_vkVoidFunction
find_hook (const TdmHook *hooks, const char *name)
{
  for (; hooks->name != NULL; hooks++)
    if (tdm_call_is_named (name, hooks->name))
      return hooks->function;
  return NULL;
}

/* Our hook for a call that the chain below has too; else whatever that has. */
static PFN_vkVoidFunction
choose_device_call (const char *name, PFN_vkVoidFunction below)
{
  static const TdmHook own[] = { TDM_HOOK (GetDeviceProcAddr, get_device_proc_addr),
                                 TDM_HOOK (DestroyDevice, destroy_device),
                                 { NULL } };
  static const TdmHook *const lists[] = { own,
                                          tdm_command_hooks,
                                          tdm_memory_hooks,
                                          tdm_pass_hooks,
                                          tdm_resource_hooks,
                                          tdm_object_hooks,
                                          tdm_pool_hooks,
                                          tdm_queue_hooks,
                                          tdm_sparse_hooks,
                                          tdm_swapchain_hooks };
  static const TdmHook *const timing_lists[] = { tdm_transfer_hooks, tdm_wait_hooks };

  for (size_t i = 0; i < TDM_N_ELEMENTS (lists); i++)
    {
      PFN_vkVoidFunction hook = find_hook (lists[i], name);

      /* Names and labels are ours to take even if no driver wants them. */
      if (hook != NULL && (below != NULL || strstr (name, "DebugUtils") != NULL))
        return hook;
    }
  for (size_t i = 0; i < TDM_N_ELEMENTS (timing_lists) && below != NULL && tdm_gpu_times_are_wanted (); i++)
    {
      PFN_vkVoidFunction hook = find_hook (timing_lists[i], name);

      if (hook != NULL)
        return hook;
    }

  PFN_vkVoidFunction watcher = below != NULL ? tdm_watch_find_call (name) : NULL;

  return watcher != NULL ? watcher : below;
}

static PFN_vkVoidFunction
get_call_without_uses (VkDevice device, const char *name)
{
  const TdmDevice *self = device != NULL ? tdm_device_of (device) : NULL;

  if (self == NULL || tdm_extensions_bring_call (self->hidden_extensions, name))
    return NULL;
  return choose_device_call (name, self->GetDeviceProcAddr (device, name));
}

static PFN_vkVoidFunction
get_device_proc_addr (VkDevice device, const char *name)
{
  return tdm_uses_choose_call (name, get_call_without_uses (device, name));
}

static PFN_vkVoidFunction
get_instance_proc_addr (VkInstance instance, const char *name)
{
  static const TdmHook own[] = {
    TDM_HOOK (GetInstanceProcAddr, get_instance_proc_addr),
    TDM_HOOK (GetDeviceProcAddr, get_device_proc_addr),
    TDM_HOOK (CreateInstance, create_instance),
    TDM_HOOK (DestroyInstance, destroy_instance),
    TDM_HOOK (CreateDevice, create_device),
    TDM_HOOK (CreateDebugUtilsMessengerEXT, create_messenger),
    TDM_HOOK (SubmitDebugUtilsMessageEXT, submit_message),
    { NULL },
  };
  PFN_vkVoidFunction hook = find_hook (own, name);
  const Instance *self = hook == NULL && instance != NULL ? tdm_entry_find (instances, instance) : NULL;

  if (self == NULL)
    return hook;
  return tdm_uses_choose_call (name, choose_device_call (name, self->get_proc_addr (instance, name)));
}

__attribute__ ((visibility ("default"))) VKAPI_ATTR VkResult VKAPI_CALL
vkNegotiateLoaderLayerInterfaceVersion (VkNegotiateLayerInterface *pVersionStruct)
{
  if (pVersionStruct->loaderLayerInterfaceVersion < 2)
    return VK_ERROR_INITIALIZATION_FAILED;
  pVersionStruct->loaderLayerInterfaceVersion = 2;
  pVersionStruct->pfnGetInstanceProcAddr = get_instance_proc_addr;
  pVersionStruct->pfnGetDeviceProcAddr = get_device_proc_addr;
  pVersionStruct->pfnGetPhysicalDeviceProcAddr = NULL;
  return VK_SUCCESS;
}
