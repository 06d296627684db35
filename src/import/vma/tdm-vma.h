/* SPDX-License-Identifier: MIT */

#pragma once

/* Dumps of the Vulkan and Direct3D 12 Memory Allocators. See docs/allocator-dumps.md. */

#include "tdm-file-format.h"

extern const TdmFormat tdm_vma_format;
