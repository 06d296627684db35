/* SPDX-License-Identifier: MIT */

#pragma once

/* What resources are used for. */

#include "tdm-kinds.h"
#include "tdm-text.h"

/* From the highest aliasing priority down. */
typedef enum
{
  TDM_USAGE_EVENT,
  TDM_USAGE_SHADER_PIPELINE,
  TDM_USAGE_DESCRIPTORS,
  TDM_USAGE_COMMAND_BUFFER,
  TDM_USAGE_INTERNAL,
  TDM_USAGE_DEPTH_STENCIL,
  TDM_USAGE_RENDER_TARGET,
  TDM_USAGE_TEXTURE,
  TDM_USAGE_ACCELERATION_STRUCTURE,
  TDM_USAGE_BUFFER,
  TDM_USAGE_HEAP,   /* lies under the others and holds no bytes */
  TDM_USAGE_OBJECT, /* a Vulkan object without memory, which is in no total */
} TdmUsage;

/* The usages that hold bytes. */
#define TDM_N_USAGES TDM_USAGE_HEAP

extern const TdmWord tdm_usage_words[TDM_USAGE_OBJECT + 1];
extern const TdmWord tdm_unbound_word;

/* A translated sentence. */
const char *tdm_usage_explain (TdmUsage usage);

/* Whether it is that of a heap resource, which only stands for the allocation under the other resources. */
static inline bool
tdm_usage_is_heap (TdmUsage usage)
{
  return usage == TDM_USAGE_HEAP;
}

static inline TdmUsage
tdm_usage_of_buffer (uint64_t usage_flags)
{
  return usage_flags == TDM_BUFFER_FOR_RAY_TRACING ? TDM_USAGE_ACCELERATION_STRUCTURE : TDM_USAGE_BUFFER;
}
