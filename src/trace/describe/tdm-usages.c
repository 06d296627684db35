/* SPDX-License-Identifier: MIT */

#include "describe/tdm-usages.h"

#include <glib/gi18n.h>

const TdmWord tdm_usage_words[TDM_USAGE_OBJECT + 1] = {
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
  { "object", N_ ("Object") },
};

const TdmWord tdm_unbound_word = { "unbound", N_ ("Unbound") };

const char *
tdm_usage_explain (TdmUsage usage)
{
  static const char *const explanations[TDM_USAGE_OBJECT + 1] = {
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
    N_ ("A Vulkan object that takes no memory of ours to count, such as a fence or a descriptor set."),
  };

  return _ (explanations[usage]);
}
