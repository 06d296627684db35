/* SPDX-License-Identifier: MIT */

#include "describe/tdm-description.h"

#include <glib/gi18n.h>

#include "tdm-cell.h"

const TdmWord tdm_resource_type_words[TDM_N_RESOURCE_TYPES] = {
  { .key = "image", .title = N_ ("Image") },
  { .key = "buffer", .title = N_ ("Buffer") },
  { .key = "gpu_event", .title = N_ ("GPU event") },
  { .key = "border_color_palette", .title = N_ ("Border colour palette") },
  { .key = "indirect_command_generator", .title = N_ ("Indirect command generator") },
  { .key = "motion_estimator", .title = N_ ("Motion estimator") },
  { .key = "performance_experiment", .title = N_ ("Performance experiment") },
  { .key = "query_heap", .title = N_ ("Query heap") },
  { .key = "video_decoder", .title = N_ ("Video decoder") },
  { .key = "video_encoder", .title = N_ ("Video encoder") },
  { .key = "timestamp", .title = N_ ("Timestamp") },
  { .key = "heap", .title = N_ ("Heap") },
  { .key = "pipeline", .title = N_ ("Pipeline") },
  { .key = "descriptor_heap", .title = N_ ("Descriptor heap") },
  { .key = "descriptor_pool", .title = N_ ("Descriptor pool") },
  { .key = "command_allocator", .title = N_ ("Command allocator") },
  { .key = "internal", .title = N_ ("Internal") },
  { .key = "work_graph", .title = N_ ("Work graph") },
};

/* clang-format off */
const TdmWord tdm_buffer_usage_words[14] = {
  TDM_WORD ("transfer source"), TDM_WORD ("transfer destination"), TDM_WORD ("uniform texel"),
  TDM_WORD ("storage texel"), TDM_WORD ("uniform"), TDM_WORD ("storage"), TDM_WORD ("index"),
  TDM_WORD ("vertex"), TDM_WORD ("indirect"), TDM_WORD ("transform feedback"),
  TDM_WORD ("transform feedback counter"), TDM_WORD ("conditional rendering"), TDM_WORD ("ray tracing"),
  TDM_WORD ("device address"),
};

const TdmWord tdm_image_usage_words[12] = {
  TDM_WORD ("shader read"), TDM_WORD ("shader write"), TDM_WORD ("resolve source"),
  TDM_WORD ("resolve destination"), TDM_WORD ("colour target"), TDM_WORD ("depth-stencil"),
  TDM_WORD ("no stencil shader read"), TDM_WORD ("HiZ never invalid"), TDM_WORD ("depth as Z24"),
  TDM_WORD ("first shader-writable mip"), TDM_WORD ("corner sampling"), TDM_WORD ("VRS depth"),
};

/* clang-format on */

TdmUsage
tdm_description_find_usage (const TdmDescription *self)
{
  if (self->is_object)
    return TDM_USAGE_OBJECT;
  switch (self->type)
    {
    case TDM_RESOURCE_IMAGE:
      if (self->usage_flags & TDM_IMAGE_FOR_COLOR)
        return TDM_USAGE_RENDER_TARGET;
      return self->usage_flags & TDM_IMAGE_FOR_DEPTH ? TDM_USAGE_DEPTH_STENCIL : TDM_USAGE_TEXTURE;
    case TDM_RESOURCE_BUFFER:
      return tdm_usage_of_buffer (self->usage_flags);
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

void
tdm_description_append_dimensions (const TdmDescription *self, GString *out)
{
  g_string_append_printf (out, "%u×%u", self->width, self->height);
  if (self->depth > 1)
    g_string_append_printf (out, "×%u", self->depth);
}

void
tdm_description_append_shape (const TdmDescription *self, GString *out)
{
  tdm_description_append_dimensions (self, out);
  if (self->slices > 1)
    /* Translators: follows the dimensions of an array of images */
    g_string_append_printf (out, ngettext (" (%u layer)", " (%u layers)", self->slices), self->slices);
}

void
tdm_description_append_format (const TdmDescription *self, GString *out)
{
  if (self->format == 0 && self->format_name != NULL)
    g_string_append (out, self->format_name);
  else if (tdm_image_format_name (self->format) != NULL)
    g_string_append (out, tdm_image_format_name (self->format));
  else
    g_string_append_printf (out, "%u", self->format);
}

TdmCell
tdm_description_get_flags (const TdmDescription *self, GString *text)
{
  if (self->usage_flags == 0)
    return TDM_NULL_CELL;
  return self->type == TDM_RESOURCE_IMAGE
             ? tdm_cell_of_flags (self->usage_flags, TDM_WORDS (tdm_image_usage_words), true, text)
             : tdm_cell_of_flags (self->usage_flags, TDM_WORDS (tdm_buffer_usage_words), true, text);
}
