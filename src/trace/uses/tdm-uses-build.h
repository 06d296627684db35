/* SPDX-License-Identifier: MIT */

#pragma once

#include "tdm-trace.h"

/* For the builder, once all else is done: turns the changes of the trace's uses into each resource's runs.
 * Returns false when out of memory. */
bool tdm_trace_seal_uses (TdmTrace *trace);
