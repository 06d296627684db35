/* SPDX-License-Identifier: MIT */

#pragma once

/* Learns which buffers and images each submit could touch. docs/uses.md says what counts.
 *
 * Its hooks lie above the recorder's own, and are handed out only if uses are wanted. */

#include "gpu-times/tdm-batches.h"
#include "objects/tdm-objects.h"

bool tdm_uses_are_wanted (void);

/* Our hook for the call @name, or else @next, which is what the program would get without uses. */
PFN_vkVoidFunction tdm_uses_choose_call (const char *name, PFN_vkVoidFunction next);

/* Sets the device's uses. @get_next gives what lies below the hooks. Returns false when out of memory. */
bool tdm_uses_start (TdmDevice *device, PFN_vkGetDeviceProcAddr get_next);
/* Before the device is destroyed. */
void tdm_uses_finish (TdmDevice *device);

/* The rest needs the recorder's lock, and a device that has uses. Each comes after its call has been written,
 * and takes that call's number. */
void tdm_uses_submit (const TdmDevice *device, uint32_t call, const TdmObject *queue,
                      const TdmBatches *batches, bool ends_frame);
void tdm_uses_present (const TdmDevice *device, uint32_t call, const VkPresentInfoKHR *info);
void tdm_uses_end_frame (const TdmDevice *device);

/* For a forked child, whose journal has none of the parent's objects. */
void tdm_uses_forget_all (void);
