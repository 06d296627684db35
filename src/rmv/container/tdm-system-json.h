/* SPDX-License-Identifier: MIT */

#pragma once

/* The two JSON chunks. Malformed JSON is ignored; only JSON past our limits is an error. */

#include "describe/tdm-system.h"

/* The adapter record and the process id must be in @self already: they pick the GPU and the program. */
bool tdm_system_read_info (TdmSystem *self, GBytes *json, GError **error);
bool tdm_system_read_overrides (TdmSystem *self, GBytes *json, GError **error);
