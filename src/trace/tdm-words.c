/* SPDX-License-Identifier: MIT */

#include "tdm-words.h"

#include <glib/gi18n.h>

const TdmWord tdm_usage_words[TDM_N_USAGES + 1] = {
  { "event", N_ ("Event") },
  { "shader_pipeline", N_ ("Shader pipeline") },
  { "descriptors", N_ ("Descriptors") },
  { "command_buffer", N_ ("Command buffer") },
  { "internal", N_ ("Internal") },
  { "depth_stencil", N_ ("Depth stencil") },
  { "render_target", N_ ("Render target") },
  { "texture", N_ ("Texture") },
  { "acceleration_structure", N_ ("Acceleration structure") },
  { "buffer", N_ ("Buffer") },
  { "heap", N_ ("Heap") },
};

const TdmWord tdm_heap_words[TDM_N_HEAPS] = {
  { "local", N_ ("Local") },
  { "invisible", N_ ("Invisible") },
  { "host", N_ ("Host") },
  { "unspecified", N_ ("Unspecified") },
};

const TdmWord tdm_unbound_word = { "unbound", N_ ("Unbound") };

const char *
tdm_usage_explain (TdmUsage usage)
{
  static const char *const explanations[TDM_N_USAGES + 1] = {
    N_ ("Small flags that the GPU and the CPU set and wait on."),
    N_ ("Compiled shaders and the state that goes with them."),
    N_ ("Descriptor heaps and pools: the tables through which shaders find resources."),
    N_ ("Memory that recorded GPU commands are written to."),
    N_ ("What the driver makes for itself, and query pools. A GPU profile taken during the capture shows as a spike of this."),
    N_ ("Images that hold depth or stencil values."),
    N_ ("Images that the GPU draws colour into."),
    N_ ("Images that are read or written by shaders, but not drawn into."),
    N_ ("Buffers that hold the scene for ray tracing."),
    N_ ("Vertices, indices, constants and any other plain data."),
    N_ ("The API’s handle on an allocation. It lies under the other resources and holds no bytes itself."),
  };

  return _ (explanations[usage]);
}

const char *
tdm_heap_explain (TdmHeap heap)
{
  static const char *const explanations[TDM_N_HEAPS] = {
    N_ ("Video memory that the CPU can see. Fast for the GPU, and the place for data that the CPU rewrites often."),
    N_ ("Video memory that the CPU cannot see. Fast for the GPU, and the place for textures and render targets."),
    N_ ("System memory that the GPU reaches over the bus. Slower, and the place for uploads and readbacks."),
    N_ ("Address space without a preferred heap, such as ranges reserved for sparse resources. It need not use any memory."),
  };

  return _ (explanations[heap]);
}

int
tdm_words_find (const TdmWord *words, size_t n_words, const char *key)
{
  for (size_t i = 0; i < n_words; i++)
    if (words[i].key != NULL && g_ascii_strcasecmp (words[i].key, key) == 0)
      return (int) i;
  return -1;
}

char *
tdm_words_list (const TdmWord *words, size_t n_words)
{
  GString *list = g_string_new (NULL);

  for (size_t i = 0; i < n_words; i++)
    if (words[i].key != NULL)
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", words[i].key);
  return g_string_free (list, FALSE);
}

TdmUsage
tdm_usage_of_create (const uint8_t *token)
{
  const uint8_t *description = token + TDM_CREATE_BYTES;

  switch (tdm_field_get (token, TDM_CREATE_TYPE))
    {
    case TDM_RESOURCE_IMAGE:
      if (tdm_field_get (description, TDM_IMAGE_USAGE_FLAGS) & TDM_IMAGE_FOR_COLOR)
        return TDM_USAGE_RENDER_TARGET;
      return tdm_field_get (description, TDM_IMAGE_USAGE_FLAGS) & TDM_IMAGE_FOR_DEPTH
                 ? TDM_USAGE_DEPTH_STENCIL
                 : TDM_USAGE_TEXTURE;
    case TDM_RESOURCE_BUFFER:
      return tdm_usage_of_buffer (tdm_field_get (description, TDM_BUFFER_USAGE_FLAGS));
    case TDM_RESOURCE_GPU_EVENT:
      return TDM_USAGE_EVENT;
    case TDM_RESOURCE_PIPELINE:
      return TDM_USAGE_SHADER_PIPELINE;
    case TDM_RESOURCE_DESCRIPTOR_HEAP:
    case TDM_RESOURCE_DESCRIPTOR_POOL:
      return TDM_USAGE_DESCRIPTORS;
    case TDM_RESOURCE_COMMAND_ALLOCATOR:
      return TDM_USAGE_COMMAND_BUFFER;
    case TDM_RESOURCE_HEAP:
      return TDM_USAGE_HEAP;
    default:
      return TDM_USAGE_INTERNAL;
    }
}
