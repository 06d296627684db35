/* SPDX-License-Identifier: MIT */

#pragma once

/* Writes what is known when a device is lost: where it faulted, and which submits had not finished. */

#include "driver/tdm-progress.h"
#include "objects/tdm-device.h"

/* Without the recorder's lock. @call, a literal, returned VK_ERROR_DEVICE_LOST. */
void tdm_record_device_loss (const TdmDevice *device, const char *call, const TdmProgress *progress);
