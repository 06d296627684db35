/* SPDX-License-Identifier: MIT */

/* Copies, clears and barriers. None may lie between a suspended pass and its resumption, so after one of them
 * a command buffer can take timestamps. */

#include "hooks/tdm-hooks.h"

static const TdmDevice *
note_action (VkCommandBuffer handle)
{
  const TdmDevice *device = tdm_device_of (handle);
  TdmWorkList *work = tdm_objects_get_work (device, handle);

  if (work != NULL)
    work->timing.has_acted = true;
  return device;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DEFINE_HOOK(Call, parameters, arguments)                                                             \
  static void note_##Call (VkCommandBuffer handle, TDM_UNWRAP parameters)                                    \
  {                                                                                                          \
    note_action (handle)->Call (handle, TDM_UNWRAP arguments);                                               \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

#define LIST_HOOK(Call, parameters, arguments) TDM_HOOK (Call, note_##Call),

TDM_TRANSFER_CALLS (DEFINE_HOOK)

/* clang-format off */
const TdmHook tdm_transfer_hooks[] = {
  TDM_TRANSFER_CALLS (LIST_HOOK)
  { NULL },
};
/* clang-format on */
