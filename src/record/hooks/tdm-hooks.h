/* SPDX-License-Identifier: MIT */

#pragma once

/* The calls that the layer takes over. */

#include "journal/tdm-call.h"

/* Each list ends with a hook without a name. A hook also serves its name with KHR or EXT appended. */
typedef struct
{
  const char *name;
  PFN_vkVoidFunction function;
} TdmHook;

#define TDM_HOOK(name, function)                                                                             \
  {                                                                                                          \
    "vk" #name, (PFN_vkVoidFunction) (function)                                                              \
  }

/* Takes the parentheses off a list of parameters or arguments. */
#define TDM_UNWRAP(...) __VA_ARGS__

extern const TdmHook tdm_command_hooks[];
extern const TdmHook tdm_memory_hooks[];
extern const TdmHook tdm_pass_hooks[];
extern const TdmHook tdm_resource_hooks[];
extern const TdmHook tdm_object_hooks[];
extern const TdmHook tdm_pool_hooks[];
extern const TdmHook tdm_queue_hooks[];
extern const TdmHook tdm_sparse_hooks[];
extern const TdmHook tdm_swapchain_hooks[];
/* These two only for GPU times. */
extern const TdmHook tdm_transfer_hooks[];
extern const TdmHook tdm_wait_hooks[];

/* What the hooks of several files share. */
/* Keeps what a render pass needs of a new view's or framebuffer's create info. */
void tdm_object_note_attachments (TdmObject *self, const void *info);
/* A whole call that makes @count objects, of which those that failed are null. With a @pool, they end with
 * that. */
void tdm_record_objects (const char *call, const TdmDevice *device, VkResult result, VkObjectType type,
                         const void *handles, uint32_t count, uint64_t pool);
/* A whole call that ends @count objects. */
void tdm_record_ends (const char *call, const TdmDevice *device, VkObjectType type, const void *handles,
                      uint32_t count);

bool tdm_label_ends_frame (const VkDebugUtilsLabelEXT *label);
/* Logs the call only if its label asks for a snapshot. */
void tdm_record_snapshot_label (const char *call, const VkDebugUtilsLabelEXT *label);

/* Asks the driver for its budgets if they are due. Hooks call it, without the lock: our own thread could call
 * a driver that is being shut down. */
void tdm_record_budgets (const TdmDevice *device);
