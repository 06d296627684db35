/* SPDX-License-Identifier: MIT */

/* A Vulkan layer that lies under the recorder and makes lavapipe look like a graphics card. It has heaps,
 * budgets, address reports, faults and some newer calls. It serves one instance, on one thread.
 *
 * With MOCK_RESIZABLE_BAR set, the CPU sees all video memory. MOCK_WITHOUT lists extensions to leave out.
 * Once the program sets MOCK_FAULT to "TYPE ADDRESS PRECISION", every wait finds the device lost. */

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vk_layer.h>

#define KIB ((VkDeviceSize) 1 << 10)
#define MIB (KIB << 10)
#define N_ELEMENTS(array) (sizeof (array) / sizeof *(array))
/* Whatever has an address takes the first free slot, so that tests know where it is. */
#define FIRST_MEMORY UINT64_C (0xffff800100000000)
#define FIRST_INTERNAL UINT64_C (0xffff800000000000)
#define SLOT_BYTES (64 * MIB)
#define N_SLOTS 64
/* The budget of heap 0 falls from the first to the second as it refuses, as if another program had started.
 */
#define HEAP_BYTES (256 * MIB)
#define SHRUNK_BUDGET (64 * MIB)

typedef struct
{
  VkObjectType type;
  uint64_t handle;
  VkDeviceSize size; /* 0 in a free slot */
  uint32_t heap;
} Slot;

/* VkBindMemoryStatus */
typedef struct
{
  VkStructureType type;
  const void *next;
  VkResult *result;
} BindStatus;

static VkInstance instance;
static PFN_vkGetInstanceProcAddr next_of_instance;
static PFN_vkGetDeviceProcAddr next_of_device;
static PFN_vkEnumerateDeviceExtensionProperties next_list_extensions;
static PFN_vkGetPhysicalDeviceProperties next_get_properties;
static PFN_vkGetPhysicalDeviceFeatures2 next_get_features;
static PFN_vkCreateDebugUtilsMessengerEXT next_create_messenger;
static PFN_vkBeginCommandBuffer next_begin_commands;
static VkDebugUtilsMessengerCreateInfoEXT messengers[8];
static size_t n_messengers;
static Slot memories[N_SLOTS];
static Slot internals[N_SLOTS];
static bool reports;
static bool tells_faults;
static bool has_refused;

#define BELOW_INSTANCE(name) ((PFN_vk##name) next_of_instance (instance, "vk" #name))
#define BELOW(name) ((PFN_vk##name) next_of_device (device, "vk" #name))

static void *
find_in_chain (const void *chain, VkStructureType type)
{
  const VkBaseInStructure *item = chain;

  while (item != NULL && item->sType != type)
    item = item->pNext;
  return (void *) item;
}

static void *
find_link (const void *chain, VkStructureType type)
{
  VkLayerInstanceCreateInfo *link = find_in_chain (chain, type);

  while (link->function != VK_LAYER_LINK_INFO)
    link = find_in_chain (link->pNext, type);
  return link;
}

static bool
has_extension (const char *name)
{
  const char *left_out = getenv ("MOCK_WITHOUT");

  return left_out == NULL || strstr (left_out, name) == NULL;
}

static void
report (const Slot *slots, size_t place, VkDeviceAddressBindingTypeEXT binding)
{
  VkDeviceAddressBindingCallbackDataEXT range = {
    .sType = VK_STRUCTURE_TYPE_DEVICE_ADDRESS_BINDING_CALLBACK_DATA_EXT,
    .baseAddress = (slots == memories ? FIRST_MEMORY : FIRST_INTERNAL) + place * SLOT_BYTES,
    .size = slots[place].size,
    .bindingType = binding
  };
  VkDebugUtilsObjectNameInfoEXT object = { .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                           .objectType = slots[place].type,
                                           .objectHandle = slots[place].handle };
  VkDebugUtilsMessengerCallbackDataEXT message = {
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CALLBACK_DATA_EXT,
    .pNext = &range,
    .objectCount = 1,
    .pObjects = &object
  };

  for (size_t i = 0; reports && i < n_messengers; i++)
    if (messengers[i].messageType & VK_DEBUG_UTILS_MESSAGE_TYPE_DEVICE_ADDRESS_BINDING_BIT_EXT)
      messengers[i].pfnUserCallback (VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT,
                                     VK_DEBUG_UTILS_MESSAGE_TYPE_DEVICE_ADDRESS_BINDING_BIT_EXT, &message,
                                     messengers[i].pUserData);
}

static void
bind_slot (Slot *slots, Slot slot)
{
  size_t place = 0;

  while (slots[place].size != 0)
    if (++place == N_SLOTS)
      abort ();
  slots[place] = slot;
  report (slots, place, VK_DEVICE_ADDRESS_BINDING_TYPE_BIND_EXT);
}

static void
unbind_slots (Slot *slots, uint64_t handle)
{
  for (size_t place = 0; place < N_SLOTS; place++)
    if (slots[place].size != 0 && slots[place].handle == handle)
      {
        report (slots, place, VK_DEVICE_ADDRESS_BINDING_TYPE_UNBIND_EXT);
        slots[place].size = 0;
      }
}

static VkResult
create_instance (const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *handle)
{
  VkLayerInstanceCreateInfo *link = find_link (info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);

  next_of_instance = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;

  VkResult result = BELOW_INSTANCE (CreateInstance) (info, allocator, handle);

  instance = *handle;
  next_list_extensions = BELOW_INSTANCE (EnumerateDeviceExtensionProperties);
  next_get_properties = BELOW_INSTANCE (GetPhysicalDeviceProperties);
  next_get_features = BELOW_INSTANCE (GetPhysicalDeviceFeatures2);
  next_create_messenger = BELOW_INSTANCE (CreateDebugUtilsMessengerEXT);
  return result;
}

static VkResult
create_messenger (VkInstance handle, const VkDebugUtilsMessengerCreateInfoEXT *info,
                  const VkAllocationCallbacks *allocator, VkDebugUtilsMessengerEXT *messenger)
{
  messengers[n_messengers++ % N_ELEMENTS (messengers)] = *info;
  return next_create_messenger (handle, info, allocator, messenger);
}

static VkResult
list_extensions (VkPhysicalDevice gpu, const char *layer, uint32_t *count, VkExtensionProperties *extensions)
{
  static const char *const names[] = { VK_EXT_MEMORY_BUDGET_EXTENSION_NAME,
                                       VK_EXT_DEVICE_FAULT_EXTENSION_NAME,
                                       VK_EXT_DEVICE_ADDRESS_BINDING_REPORT_EXTENSION_NAME };
  VkResult result = next_list_extensions (gpu, layer, count, extensions);

  /* In place of some that no scene uses. */
  for (size_t i = 0; extensions != NULL && i < N_ELEMENTS (names) && i < *count; i++)
    if (has_extension (names[i]))
      snprintf (extensions[*count - 1 - i].extensionName, VK_MAX_EXTENSION_NAME_SIZE, "%s", names[i]);
  return result;
}

static void
get_features (VkPhysicalDevice gpu, VkPhysicalDeviceFeatures2 *features)
{
  VkPhysicalDeviceAddressBindingReportFeaturesEXT *addresses =
      find_in_chain (features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ADDRESS_BINDING_REPORT_FEATURES_EXT);
  VkPhysicalDeviceFaultFeaturesEXT *faults =
      find_in_chain (features, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FAULT_FEATURES_EXT);

  next_get_features (gpu, features);
  if (addresses != NULL)
    addresses->reportAddressBinding = VK_TRUE;
  if (faults != NULL)
    faults->deviceFault = faults->deviceFaultVendorBinary = VK_TRUE;
}

static void
get_properties (VkPhysicalDevice gpu, VkPhysicalDeviceProperties *properties)
{
  next_get_properties (gpu, properties);
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
}

static void
get_memory (VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties *memory)
{
  const VkMemoryPropertyFlags mappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  bool is_resizable = getenv ("MOCK_RESIZABLE_BAR") != NULL;

  *memory = (VkPhysicalDeviceMemoryProperties){
    .memoryTypeCount = 4,
    .memoryTypes = { { .propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, .heapIndex = 0 },
                     { .propertyFlags = mappable, .heapIndex = 1 },
                     { .propertyFlags = mappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, .heapIndex = 1 },
                     { .propertyFlags = mappable | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT,
                       .heapIndex = is_resizable ? 0 : 2 } },
    .memoryHeapCount = is_resizable ? 2 : 3,
    .memoryHeaps = { { .size = HEAP_BYTES, .flags = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT },
                     { .size = 4 * HEAP_BYTES },
                     { .size = HEAP_BYTES / 8, .flags = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT } },
  };
}

static VkDeviceSize
get_usage (uint32_t heap)
{
  VkDeviceSize usage = 0;

  for (size_t place = 0; place < N_SLOTS; place++)
    usage += memories[place].heap == heap ? memories[place].size : 0;
  return usage;
}

static void
get_memory2 (VkPhysicalDevice gpu, VkPhysicalDeviceMemoryProperties2 *properties)
{
  VkPhysicalDeviceMemoryBudgetPropertiesEXT *budgets = properties->pNext;

  get_memory (gpu, &properties->memoryProperties);
  for (uint32_t heap = 0; budgets != NULL && heap < properties->memoryProperties.memoryHeapCount; heap++)
    {
      budgets->heapUsage[heap] = get_usage (heap);
      budgets->heapBudget[heap] =
          heap == 0 && has_refused ? SHRUNK_BUDGET : properties->memoryProperties.memoryHeaps[heap].size;
    }
}

static bool
is_enabled (const VkDeviceCreateInfo *info, const char *name)
{
  for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
    if (strcmp (info->ppEnabledExtensionNames[i], name) == 0)
      return has_extension (name);
  return false;
}

static VkResult
create_device (VkPhysicalDevice gpu, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
               VkDevice *handle)
{
  VkLayerDeviceCreateInfo *link = find_link (info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  PFN_vkCreateDevice create =
      (PFN_vkCreateDevice) link->u.pLayerInfo->pfnNextGetInstanceProcAddr (instance, "vkCreateDevice");
  VkPhysicalDeviceAddressBindingReportFeaturesEXT *addresses =
      find_in_chain (info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ADDRESS_BINDING_REPORT_FEATURES_EXT);
  VkPhysicalDeviceFaultFeaturesEXT *faults =
      find_in_chain (info, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FAULT_FEATURES_EXT);

  reports = addresses != NULL && addresses->reportAddressBinding;
  tells_faults = faults != NULL && faults->deviceFault;
  if (reports != is_enabled (info, VK_EXT_DEVICE_ADDRESS_BINDING_REPORT_EXTENSION_NAME)
      || tells_faults != is_enabled (info, VK_EXT_DEVICE_FAULT_EXTENSION_NAME)
      || (faults != NULL && find_in_chain (faults->pNext, faults->sType) != NULL))
    return VK_ERROR_INITIALIZATION_FAILED;
  next_of_device = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;

  VkDeviceCreateInfo plain = *info;

  /* lavapipe refuses these, so they are off for the length of its call. */
  plain.enabledExtensionCount = 0;
  if (addresses != NULL)
    addresses->reportAddressBinding = VK_FALSE;
  if (faults != NULL)
    faults->deviceFault = VK_FALSE;

  VkResult result = create (gpu, &plain, allocator, handle);

  if (addresses != NULL)
    addresses->reportAddressBinding = reports;
  if (faults != NULL)
    faults->deviceFault = tells_faults;
  memset (memories, 0, sizeof memories);
  memset (internals, 0, sizeof internals);
  if (result != VK_SUCCESS)
    return result;
  next_begin_commands = (PFN_vkBeginCommandBuffer) next_of_device (*handle, "vkBeginCommandBuffer");
  bind_slot (internals, (Slot){ .type = VK_OBJECT_TYPE_DEVICE, .handle = (uint64_t) *handle, .size = 704 });
  return result;
}

static void
destroy_device (VkDevice device, const VkAllocationCallbacks *allocator)
{
  unbind_slots (internals, (uint64_t) device);
  BELOW (DestroyDevice) (device, allocator);
}

static VkResult
allocate_memory (VkDevice device, const VkMemoryAllocateInfo *info, const VkAllocationCallbacks *allocator,
                 VkDeviceMemory *memory)
{
  VkMemoryAllocateInfo plain = { .sType = info->sType, .allocationSize = info->allocationSize };
  VkPhysicalDeviceMemoryProperties properties;

  get_memory (VK_NULL_HANDLE, &properties);

  uint32_t heap = properties.memoryTypes[info->memoryTypeIndex].heapIndex;

  if (heap == 0 && get_usage (heap) + info->allocationSize > SHRUNK_BUDGET)
    {
      has_refused = true;
      return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }

  VkResult result = BELOW (AllocateMemory) (device, &plain, allocator, memory);

  if (result == VK_SUCCESS)
    bind_slot (memories, (Slot){ .type = VK_OBJECT_TYPE_DEVICE_MEMORY,
                                 .handle = (uint64_t) *memory,
                                 .size = info->allocationSize,
                                 .heap = heap });
  return result;
}

static void
free_memory (VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *allocator)
{
  unbind_slots (memories, (uint64_t) memory);
  BELOW (FreeMemory) (device, memory, allocator);
}

static void
get_buffer_needs (VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs)
{
  BELOW (GetBufferMemoryRequirements) (device, buffer, needs);
  needs->memoryTypeBits = 0xf;
}

static void
get_image_needs (VkDevice device, VkImage image, VkMemoryRequirements *needs)
{
  BELOW (GetImageMemoryRequirements) (device, image, needs);
  needs->memoryTypeBits = 0xf;
}

static VkResult
create_descriptor_pool (VkDevice device, const VkDescriptorPoolCreateInfo *info,
                        const VkAllocationCallbacks *allocator, VkDescriptorPool *pool)
{
  VkResult result = BELOW (CreateDescriptorPool) (device, info, allocator, pool);

  if (result == VK_SUCCESS)
    bind_slot (
        internals,
        (Slot){ .type = VK_OBJECT_TYPE_DESCRIPTOR_POOL, .handle = (uint64_t) *pool, .size = 32 * KIB });
  return result;
}

static void
destroy_descriptor_pool (VkDevice device, VkDescriptorPool pool, const VkAllocationCallbacks *allocator)
{
  unbind_slots (internals, (uint64_t) pool);
  BELOW (DestroyDescriptorPool) (device, pool, allocator);
}

static VkResult
begin_commands (VkCommandBuffer commands, const VkCommandBufferBeginInfo *info)
{
  bind_slot (
      internals,
      (Slot){ .type = VK_OBJECT_TYPE_COMMAND_BUFFER, .handle = (uint64_t) commands, .size = 16 * KIB });
  return next_begin_commands (commands, info);
}

static VkResult
wait_for_fences (VkDevice device, uint32_t count, const VkFence *fences, VkBool32 for_all, uint64_t timeout)
{
  VkResult result = BELOW (WaitForFences) (device, count, fences, for_all, timeout);

  return getenv ("MOCK_FAULT") != NULL ? VK_ERROR_DEVICE_LOST : result;
}

static VkResult
get_fault (VkDevice device, VkDeviceFaultCountsEXT *counts, VkDeviceFaultInfoEXT *info)
{
  char *rest = getenv ("MOCK_FAULT");

  if (rest == NULL || !tells_faults)
    abort ();

  VkDeviceFaultAddressInfoEXT address = { .addressType = strtoul (rest, &rest, 0) };

  address.reportedAddress = strtoull (rest, &rest, 0);
  address.addressPrecision = strtoull (rest, &rest, 0);
  if (info != NULL)
    snprintf (info->description, sizeof info->description, "Pretended");
  if (info != NULL && counts->addressInfoCount > 0)
    info->pAddressInfos[0] = address;
  counts->addressInfoCount = address.addressType != VK_DEVICE_FAULT_ADDRESS_TYPE_NONE_EXT ? 1 : 0;
  return VK_SUCCESS;
}

/* All but the first fail. */
static VkResult
bind_buffers (VkDevice device, uint32_t count, const VkBindBufferMemoryInfo *binds)
{
  for (uint32_t i = 0; i < count; i++)
    *((const BindStatus *) binds[i].pNext)->result = i == 0 ? VK_SUCCESS : VK_ERROR_OUT_OF_DEVICE_MEMORY;
  return VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

static VkResult
create_anything (VkDevice device, const void *info, const void *allocator, uint64_t *handle)
{
  static uint64_t last;

  *handle = ++last;
  return VK_SUCCESS;
}

static void
destroy_anything (VkDevice device, uint64_t handle, const void *allocator)
{
}

static VkResult
bind_session (VkDevice device, VkVideoSessionKHR session, uint32_t count,
              const VkBindVideoSessionMemoryInfoKHR *binds)
{
  return VK_SUCCESS;
}

static void
do_nothing (VkCommandBuffer commands, const void *info)
{
}

PFN_vkVoidFunction mock_get_instance_proc_addr (VkInstance handle, const char *name);
PFN_vkVoidFunction mock_get_device_proc_addr (VkDevice device, const char *name);

#define HOOK(call, hook)                                                                                     \
  {                                                                                                          \
    .name = "vk" #call, .function = (PFN_vkVoidFunction) (hook)                                              \
  }

static PFN_vkVoidFunction
find_hook (const char *name)
{
  static const struct
  {
    const char *name;
    PFN_vkVoidFunction function;
  } hooks[] = {
    HOOK (GetInstanceProcAddr, mock_get_instance_proc_addr),
    HOOK (GetDeviceProcAddr, mock_get_device_proc_addr),
    HOOK (CreateInstance, create_instance),
    HOOK (CreateDebugUtilsMessengerEXT, create_messenger),
    HOOK (EnumerateDeviceExtensionProperties, list_extensions),
    HOOK (GetPhysicalDeviceFeatures2, get_features),
    HOOK (GetPhysicalDeviceProperties, get_properties),
    HOOK (GetPhysicalDeviceMemoryProperties, get_memory),
    HOOK (GetPhysicalDeviceMemoryProperties2, get_memory2),
    HOOK (CreateDevice, create_device),
    HOOK (DestroyDevice, destroy_device),
    HOOK (AllocateMemory, allocate_memory),
    HOOK (FreeMemory, free_memory),
    HOOK (GetBufferMemoryRequirements, get_buffer_needs),
    HOOK (GetImageMemoryRequirements, get_image_needs),
    HOOK (CreateDescriptorPool, create_descriptor_pool),
    HOOK (DestroyDescriptorPool, destroy_descriptor_pool),
    HOOK (BeginCommandBuffer, begin_commands),
    HOOK (WaitForFences, wait_for_fences),
    HOOK (GetDeviceFaultInfoEXT, get_fault),
    HOOK (BindBufferMemory2, bind_buffers),
    HOOK (CreateAccelerationStructure2KHR, create_anything),
    HOOK (CreateVideoSessionKHR, create_anything),
    HOOK (DestroyVideoSessionKHR, destroy_anything),
    HOOK (BindVideoSessionMemoryKHR, bind_session),
    HOOK (CmdDrawIndirect2KHR, do_nothing),
    HOOK (CmdDispatchIndirect2KHR, do_nothing),
  };

  for (size_t i = 0; i < N_ELEMENTS (hooks); i++)
    if (strcmp (hooks[i].name, name) == 0)
      return hooks[i].function;
  return NULL;
}

PFN_vkVoidFunction
mock_get_instance_proc_addr (VkInstance handle, const char *name)
{
  return find_hook (name) != NULL || next_of_instance == NULL ? find_hook (name)
                                                              : next_of_instance (handle, name);
}

PFN_vkVoidFunction
mock_get_device_proc_addr (VkDevice device, const char *name)
{
  return find_hook (name) != NULL ? find_hook (name) : next_of_device (device, name);
}
