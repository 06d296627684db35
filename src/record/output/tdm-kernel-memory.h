/* SPDX-License-Identifier: MIT */

#pragma once

/* What the kernel says of the process's GPU memory, in the fdinfo files of its DRM descriptors. */

#include <stdbool.h>
#include <stdint.h>

typedef struct
{
  bool is_known;
  bool knows_evicted;
  uint64_t in_video_memory; /* these two are resident */
  uint64_t in_system_memory;
  uint64_t evicted; /* from video memory */
} TdmKernelMemory;

/* Looks for the descriptors anew. A driver has opened them by the time that it has made a device. */
void tdm_kernel_memory_find_descriptors (void);
TdmKernelMemory tdm_kernel_memory_read (void);
