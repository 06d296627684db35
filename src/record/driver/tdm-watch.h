/* SPDX-License-Identifier: MIT */

#pragma once

/* Watches the calls that can tell that a device is lost, or that work has finished. The watchers take the
 * place of the driver's calls in the device, so they also see those that other hooks and the layer make. */

#include "objects/tdm-device.h"

/* Before the driver makes the device. Returns false when out of memory. */
bool tdm_watch_reserve (TdmDevice *device);
/* Once the device has the driver's calls. */
void tdm_watch_start (TdmDevice *device);

/* The watcher for a call that no hook takes over, or NULL. */
PFN_vkVoidFunction tdm_watch_find_call (const char *name);
