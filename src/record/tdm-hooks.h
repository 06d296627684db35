/* SPDX-License-Identifier: MIT */

#pragma once

/* The calls that the layer takes over. */

#include "tdm-call.h"

/* Each list ends with a hook without a name. A hook also serves its name with KHR appended. */
typedef struct
{
  const char *name;
  PFN_vkVoidFunction function;
} TdmHook;

#define TDM_HOOK(name, function)                                                                             \
  {                                                                                                          \
    "vk" #name, (PFN_vkVoidFunction) (function)                                                              \
  }

extern const TdmHook tdm_command_hooks[];
extern const TdmHook tdm_memory_hooks[];
extern const TdmHook tdm_pass_hooks[];
extern const TdmHook tdm_resource_hooks[];
extern const TdmHook tdm_object_hooks[];
extern const TdmHook tdm_queue_hooks[];
extern const TdmHook tdm_sparse_hooks[];
extern const TdmHook tdm_swapchain_hooks[];

/* What the hooks of several files share. */
/* Returns the command buffer's device. */
const TdmDevice *tdm_record_group_end (VkCommandBuffer handle, TdmWorkKind kind);
/* Logs the call only if its label asks for a snapshot. */
void tdm_record_snapshot_label (const char *call, const VkDebugUtilsLabelEXT *label);

/* Asks the driver for its budgets if they are due. Hooks call it, without the lock: our own thread could call
 * a driver that is being shut down. */
void tdm_record_budgets (const TdmDevice *device);
