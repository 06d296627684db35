/* SPDX-License-Identifier: MIT */

#pragma once

/* Vulkan's own heaps and memory types, by their indices. All zeros is a file that does not list them. */

#include "describe/tdm-heaps.h"

#define TDM_MAX_MEMORY_TYPES 32

/* Vulkan's bits. */
typedef enum
{
  TDM_MEMORY_DEVICE_LOCAL = 1 << 0,
  TDM_MEMORY_HOST_VISIBLE = 1 << 1,
  TDM_MEMORY_HOST_CACHED = 1 << 3,
} TdmMemoryFlags;

typedef struct
{
  TdmMemoryFlags flags;
  uint32_t heap_index;
} TdmMemoryType;

typedef struct
{
  TdmHeap heaps[TDM_MAX_SAMPLED_HEAPS]; /* what the trace counts each as */
  uint32_t n_heaps;
  TdmMemoryType types[TDM_MAX_MEMORY_TYPES];
  uint32_t n_types;
} TdmMemoryTypes;

/* NULL if the file does not say what the heap with that index is. */
const TdmWord *tdm_memory_types_get_heap_word (const TdmMemoryTypes *self, uint32_t index);
/* As in “Invisible”. It has the index too where that alone would not tell which heap it is. */
char *tdm_memory_types_name_heap (const TdmMemoryTypes *self, uint32_t index);
