/* SPDX-License-Identifier: MIT */

#pragma once

/* The usages and heaps, with their names and what they are for. */

#include "tdm-text.h"
#include "tdm-token.h"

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
  TDM_USAGE_HEAP, /* lies under the others and holds no bytes */
} TdmUsage;

/* The usages that hold bytes. */
#define TDM_N_USAGES TDM_USAGE_HEAP

extern const TdmWord tdm_usage_words[TDM_N_USAGES + 1];
extern const TdmWord tdm_heap_words[TDM_N_HEAPS];
extern const TdmWord tdm_unbound_word;

/* Translated sentences. */
const char *tdm_usage_explain (TdmUsage usage);
const char *tdm_heap_explain (TdmHeap heap);

/* The place of @key among @words, or -1. */
int tdm_words_find (const TdmWord *words, size_t n_words, const char *key);
/* The keys, with commas between. */
char *tdm_words_list (const TdmWord *words, size_t n_words);

static inline TdmUsage
tdm_usage_of_buffer (uint64_t usage_flags)
{
  return usage_flags == TDM_BUFFER_FOR_RAY_TRACING ? TDM_USAGE_ACCELERATION_STRUCTURE : TDM_USAGE_BUFFER;
}

/* The usage of the resource that a RESOURCE_CREATE token makes. */
TdmUsage tdm_usage_of_create (const uint8_t *token);
