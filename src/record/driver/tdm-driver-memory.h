/* SPDX-License-Identifier: MIT */

#pragma once

/* The memory that the driver takes for itself and for objects such as pipelines and command buffers. Each
 * block is a resource, in an allocation without a heap, because the driver does not say which heap it used.
 * All of this needs the recorder's lock. */

#include "objects/tdm-objects.h"

typedef struct
{
  uint64_t address;
  uint64_t size;
  VkObjectType type; /* of the object that the driver names with it */
} TdmReportedRange;

/* A block that is there @for_kind of object. With an @owner, it is that object's resource and has none of
 * its own. Returns false for a range that lies in memory that the trace has already. */
bool tdm_driver_memory_add (const TdmDevice *device, TdmReportedRange range, VkObjectType for_kind,
                            const TdmObject *owner, TdmTokenWriter *out);
void tdm_driver_memory_remove (TdmReportedRange range, TdmTokenWriter *out);

/* Ends the device's blocks, but for those of the objects that the program has not destroyed. */
void tdm_driver_memory_end_device (const TdmDevice *device, TdmTokenWriter *out);
/* For a forked child. */
void tdm_driver_memory_forget_all (void);
