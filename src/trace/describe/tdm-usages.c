/* SPDX-License-Identifier: MIT */

#include "describe/tdm-usages.h"

#include <glib/gi18n.h>

const TdmWord tdm_usage_words[TDM_USAGE_OBJECT + 1] = {
  [TDM_USAGE_EVENT] = {
    .key = "event",
    .title = N_ ("Event"),
    .explanation = N_ ("Small flags that the GPU and the CPU set and wait on."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_SHADER_PIPELINE] = {
    .key = "shader_pipeline",
    .title = N_ ("Shader pipeline"),
    .explanation = N_ ("Compiled shaders and the state that goes with them."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_DESCRIPTORS] = {
    .key = "descriptors",
    .title = N_ ("Descriptors"),
    .explanation = N_ ("Descriptor heaps and pools: the tables through which shaders find resources."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_COMMAND_BUFFER] = {
    .key = "command_buffer",
    .title = N_ ("Command buffer"),
    .explanation = N_ ("Memory that recorded GPU commands are written to."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_INTERNAL] = {
    .key = "internal",
    .title = N_ ("Internal"),
    .explanation = N_ ("What the driver makes for itself, and query pools. A GPU profile taken during the capture shows as a spike of this."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_DEPTH_STENCIL] = {
    .key = "depth_stencil",
    .title = N_ ("Depth stencil"),
    .explanation = N_ ("Images that hold depth or stencil values."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_RENDER_TARGET] = {
    .key = "render_target",
    .title = N_ ("Render target"),
    .explanation = N_ ("Images that the GPU draws colour into."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_TEXTURE] = {
    .key = "texture",
    .title = N_ ("Texture"),
    .explanation = N_ ("Images that are read or written by shaders, but not drawn into."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_ACCELERATION_STRUCTURE] = {
    .key = "acceleration_structure",
    .title = N_ ("Acceleration structure"),
    .explanation = N_ ("Buffers that hold the scene for ray tracing."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_BUFFER] = {
    .key = "buffer",
    .title = N_ ("Buffer"),
    .explanation = N_ ("Vertices, indices, constants and any other plain data."),
    .noun = TDM_NOUN_BUFFER,
  },
  [TDM_USAGE_HEAP] = {
    .key = "heap",
    .title = N_ ("Heap"),
    .explanation = N_ ("The API’s handle on an allocation. It lies under the other resources and holds no bytes itself."),
    .needs = TDM_HAS_USAGES,
  },
  [TDM_USAGE_OBJECT] = {
    .key = "object",
    .title = N_ ("Object"),
    .explanation = N_ ("A Vulkan object that takes no memory of ours to count, such as a fence or a descriptor set."),
    .needs = TDM_HAS_USAGES,
  },
};

const TdmWord tdm_unbound_word = { .key = "unbound", .title = N_ ("Unbound"), .noun = TDM_NOUN_UNBOUND };

const char *
tdm_usage_explain (TdmUsage usage)
{
  return _ (tdm_usage_words[usage].explanation);
}
