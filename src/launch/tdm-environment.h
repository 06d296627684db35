/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-recording.h"

/* Gives @launcher the variables that load the layer from its folder @layer, and get the most out of a
 * program. */
void tdm_environment_set_up (GSubprocessLauncher *launcher, const TdmRecordingOptions *options,
                             const char *layer, const char *output, const char *socket_name);
