/* SPDX-License-Identifier: MIT */

#pragma once

/* Commands of extensions that the layer does not know. A command buffer that has one could touch anything. */

#include "uses/tdm-commands.h"

/* A hook for the command @name, which passes it on whatever its parameters are. NULL if there are too many.
 */
PFN_vkVoidFunction tdm_hook_unknown_command (const char *name);
