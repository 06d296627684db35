/* SPDX-License-Identifier: MIT */

#include "driver/tdm-address-reports.h"

#include <stdlib.h>

#include "objects/tdm-address-space.h"

typedef struct
{
  TdmReportedRange range; /* without a size once it has been dealt with */
  uint64_t handle;
} Report;

static _Thread_local TdmCapture *current;

static Report *
get_reports (const TdmCapture *self, size_t *count)
{
  *count = self->reports.length / sizeof (Report);
  return (Report *) self->reports.bytes;
}

/* Those are the program's, which its own calls tell of. A sparse resource has addresses, but no memory. */
static bool
is_programs_memory (VkObjectType type)
{
  return type == VK_OBJECT_TYPE_DEVICE_MEMORY || type == VK_OBJECT_TYPE_BUFFER
         || type == VK_OBJECT_TYPE_IMAGE;
}

static void
capture_bind (TdmCapture *self, Report report)
{
  uint8_t *place = tdm_buffer_reserve (&self->reports, sizeof report);

  if (place == NULL)
    return;
  memcpy (place, &report, sizeof report);
  self->reports.length += sizeof report;
}

/* Returns whether the range was bound in this call too. */
static bool
capture_unbind (TdmCapture *self, TdmReportedRange range)
{
  size_t count;
  Report *reports = get_reports (self, &count);

  for (size_t i = 0; i < count; i++)
    if (reports[i].range.size > 0 && reports[i].range.address == range.address
        && reports[i].range.type == range.type)
      {
        reports[i].range.size = 0;
        return true;
      }
  return false;
}

/* With the lock held. A report does not name its device, and the driver's objects are unknown to us. */
static const TdmDevice *
find_device (const void *instance, Report report)
{
  const TdmDevice *likeliest = NULL;

  for (const TdmEntry *entry = tdm_devices; entry != NULL; entry = entry->next)
    {
      const TdmDevice *device = (const TdmDevice *) entry;

      if (device->reports_to != instance)
        continue;
      if (tdm_objects_find (device, report.range.type, report.handle) != NULL)
        return device;
      likeliest = device;
    }
  return likeliest;
}

static void
write_report (const void *instance, Report report, bool is_bind)
{
  TdmTokenWriter *out = tdm_recorder_enter ();

  if (out == NULL)
    return;

  const TdmDevice *device = is_bind ? find_device (instance, report) : NULL;

  if (device != NULL)
    tdm_driver_memory_add (device, report.range, report.range.type, NULL, out);
  else if (!is_bind)
    tdm_driver_memory_remove (report.range, out);
  tdm_recorder_leave ();
}

static VkBool32
on_report (VkDebugUtilsMessageSeverityFlagBitsEXT severity, VkDebugUtilsMessageTypeFlagsEXT types,
           const VkDebugUtilsMessengerCallbackDataEXT *message, void *instance)
{
  const VkDeviceAddressBindingCallbackDataEXT *binding =
      tdm_find_in_chain (message->pNext, VK_STRUCTURE_TYPE_DEVICE_ADDRESS_BINDING_CALLBACK_DATA_EXT);

  if (binding == NULL)
    return VK_FALSE;

  Report report = { .range = { .address = binding->baseAddress % TDM_ADDRESS_LIMIT, .size = binding->size } };
  bool is_bind = binding->bindingType == VK_DEVICE_ADDRESS_BINDING_TYPE_BIND_EXT;

  if (message->objectCount > 0)
    {
      report.range.type = message->pObjects[0].objectType;
      report.handle = message->pObjects[0].objectHandle;
    }
  if (current != NULL && is_bind)
    capture_bind (current, report);
  else if ((current == NULL || !capture_unbind (current, report.range))
           && !is_programs_memory (report.range.type))
    write_report (instance, report, is_bind);
  return VK_FALSE;
}

VkDebugUtilsMessengerCreateInfoEXT
tdm_address_reports_describe_messenger (void *instance)
{
  return (VkDebugUtilsMessengerCreateInfoEXT){
    .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
    .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_INFO_BIT_EXT,
    .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_DEVICE_ADDRESS_BINDING_BIT_EXT,
    .pfnUserCallback = on_report,
    .pUserData = instance,
  };
}

void
tdm_capture_begin (TdmCapture *self, const TdmDevice *device)
{
  *self = (TdmCapture){ .device = device };
  current = self;
}

VkResult
tdm_capture_end (TdmCapture *self, VkResult result)
{
  current = NULL;
  /* Some drivers report for all of an instance's devices once one has asked. */
  if (!self->device->facts.has_true_addresses)
    self->reports.length = 0;
  return result;
}

/* A layer below may have replaced the driver's handles by its own. Then the order must tell. */
static Report *
find_report (const TdmCapture *self, VkObjectType type, uint64_t handle, uint64_t size)
{
  size_t count;
  Report *reports = get_reports (self, &count);
  Report *first = NULL;

  for (size_t i = 0; i < count; i++)
    {
      if (reports[i].range.type != type || reports[i].range.size < size)
        continue;
      if (reports[i].handle == handle)
        return &reports[i];
      if (first == NULL)
        first = &reports[i];
    }
  return first;
}

uint64_t
tdm_capture_take_address (TdmCapture *self, VkObjectType type, uint64_t handle, uint64_t size)
{
  Report *report = find_report (self, type, handle, size > 0 ? size : 1);

  if (report == NULL)
    return 0;
  report->range.size = 0;
  return report->range.address;
}

void
tdm_capture_write (TdmCapture *self, const TdmObject *object, bool is_last, TdmTokenWriter *out)
{
  size_t count;
  Report *reports = get_reports (self, &count);
  bool has_resource = object != NULL && object->id != 0 && !is_programs_memory (object->type);
  Report *own = has_resource ? find_report (self, object->type, object->handle, 1) : NULL;

  if (own != NULL && (own->handle == object->handle || is_last))
    {
      tdm_driver_memory_add (self->device, own->range, object->type, object, out);
      own->range.size = 0;
    }
  for (size_t i = 0; is_last && i < count; i++)
    if (!is_programs_memory (reports[i].range.type))
      tdm_driver_memory_add (self->device, reports[i].range,
                             object != NULL ? object->type : reports[i].range.type, NULL, out);
}

void
tdm_capture_clear (TdmCapture *self)
{
  free (self->reports.bytes);
  self->reports = (TdmBuffer){ 0 };
}
