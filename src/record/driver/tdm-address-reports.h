/* SPDX-License-Identifier: MIT */

#pragma once

/* VK_EXT_device_address_binding_report: the driver tells of every range of GPU addresses that it binds or
 * unbinds. It does so inside its call and on that thread, before the program or the layer has the handle of
 * a new object. */

#include "driver/tdm-driver-memory.h"

/* What the driver bound during one call that makes objects. It lies on the hook's stack. */
typedef struct
{
  const TdmDevice *device;
  TdmBuffer reports;
} TdmCapture;

/* For the messenger that takes the reports. @instance only tells instances apart. */
VkDebugUtilsMessengerCreateInfoEXT tdm_address_reports_describe_messenger (void *instance);

void tdm_capture_begin (TdmCapture *self, const TdmDevice *device);
/* Returns @result. */
VkResult tdm_capture_end (TdmCapture *self, VkResult result);
void tdm_capture_clear (TdmCapture *self);

/* The type of a variable that clears itself, and the driver's @call with what it binds kept in that. */
#define TDM_AUTO_CAPTURE __attribute__ ((cleanup (tdm_capture_clear))) TdmCapture
#define TDM_CAPTURED(capture, device, call)                                                                  \
  (tdm_capture_begin ((capture), (device)), tdm_capture_end ((capture), (call)))

/* The rest needs the recorder's lock. */

/* Takes out the address of the memory or image with that handle, which has at least @size bytes. Returns 0 if
 * there is none. */
uint64_t tdm_capture_take_address (TdmCapture *self, VkObjectType type, uint64_t handle, uint64_t size);
/* Writes the blocks that belong to a new @object, which may be NULL. The last object of the call also brings
 * those that name no object of the call. */
void tdm_capture_write (TdmCapture *self, const TdmObject *object, bool is_last, TdmTokenWriter *out);
