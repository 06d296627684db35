/* SPDX-License-Identifier: MIT */

#pragma once

/* Dumps of the Vulkan and Direct3D 12 Memory Allocators. See docs/allocator-dumps.md. */

#include "build/tdm-load.h"
#include "tdm-source.h"
#include "tdm-trace.h"

/* Whether it could be a JSON object, in UTF-8 or UTF-16. */
bool tdm_vma_recognizes (const char *start);
/* Takes @source. */
TdmTrace *tdm_vma_read (TdmSource *source, const TdmLoad *load);
