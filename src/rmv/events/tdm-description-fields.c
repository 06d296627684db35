/* SPDX-License-Identifier: MIT */

#include "events/tdm-description-fields.h"

#include <glib/gi18n.h>

/* clang-format off */
#define SYMBOL(text) { text, text }

static const TdmWord buffer_create_flags[] = {
  TDM_WORD ("sparse binding"), TDM_WORD ("sparse residency"), TDM_WORD ("sparse aliasing"),
  TDM_WORD ("protected"), TDM_WORD ("device address capture and replay"),
};
static const TdmWord image_create_flags[] = {
  TDM_WORD ("invariant"), TDM_WORD ("cloneable"), TDM_WORD ("shareable"), TDM_WORD ("flippable"),
  TDM_WORD ("stereo"), TDM_WORD ("cube map"), TDM_WORD ("sparse"), { NULL, NULL },
  TDM_WORD ("read swizzle equations"), TDM_WORD ("per-subresource init"), TDM_WORD ("separate depth aspect"),
  TDM_WORD ("copy formats match"), TDM_WORD ("repetitive resolve"), TDM_WORD ("prefer swizzle equations"),
  TDM_WORD ("fixed tile swizzle"), TDM_WORD ("video reference only"), TDM_WORD ("optimal shareable"),
  TDM_WORD ("sample locations known"), TDM_WORD ("full resolve destination only"),
  TDM_WORD ("externally shared"),
};
static const TdmWord descriptor_types[] = {
  SYMBOL ("CBV/SRV/UAV"), TDM_WORD ("sampler"), SYMBOL ("RTV"), SYMBOL ("DSV"),
  TDM_WORD ("combined image sampler"), TDM_WORD ("sampled image"), TDM_WORD ("storage image"),
  TDM_WORD ("uniform texel buffer"), TDM_WORD ("storage texel buffer"), TDM_WORD ("uniform buffer"),
  TDM_WORD ("storage buffer"), TDM_WORD ("dynamic uniform buffer"), TDM_WORD ("dynamic storage buffer"),
  TDM_WORD ("input attachment"), TDM_WORD ("inline uniform block"), TDM_WORD ("acceleration structure"),
};
static const TdmWord engines[] = {
  TDM_WORD ("universal"), TDM_WORD ("compute"), TDM_WORD ("exclusive compute"), SYMBOL ("DMA"),
  TDM_WORD ("timer"), TDM_WORD ("VCE encode"), TDM_WORD ("UVD decode"), TDM_WORD ("UVD encode"),
  TDM_WORD ("VCN decode"), TDM_WORD ("VCN encode"), TDM_WORD ("high-priority 3D"),
};
static const TdmWord decoder_codecs[] = {
  SYMBOL ("H.264"), SYMBOL ("VC-1"), SYMBOL ("MPEG-2 IDCT"), SYMBOL ("MPEG-2 VLD"), SYMBOL ("MPEG-4"),
  SYMBOL ("WMV9"), SYMBOL ("MJPEG"), SYMBOL ("HEVC"), SYMBOL ("VP9"), SYMBOL ("HEVC 10-bit"),
  SYMBOL ("VP9 10-bit"), SYMBOL ("AV1"), SYMBOL ("AV1 12-bit"),
};
static const TdmWord stages[] = {
  SYMBOL ("PS"), SYMBOL ("HS"), SYMBOL ("DS"), SYMBOL ("VS"), SYMBOL ("GS"), SYMBOL ("CS"), SYMBOL ("TS"),
  SYMBOL ("MS"),
};
static const TdmWord query_kinds[] = {
  TDM_WORD ("occlusion"), TDM_WORD ("pipeline statistics"), TDM_WORD ("stream-out"), TDM_WORD ("video decode"),
};
static const TdmWord allocator_flags[] = {
  TDM_WORD ("reuse memory"), TDM_WORD ("no busy tracking"), TDM_WORD ("thread safe"),
};
static const TdmWord encoder_codecs[] = { SYMBOL ("H.264"), SYMBOL ("H.265") };
static const TdmWord dimensionalities[] = { SYMBOL ("1D"), SYMBOL ("2D"), SYMBOL ("3D") };
static const TdmWord tilings[] = { TDM_WORD ("linear"), TDM_WORD ("optimal"), TDM_WORD ("standard swizzle") };
/* Translators: what an image's tiling is optimised for */
static const TdmWord tiling_goals[] = { TDM_WORD ("balanced"), TDM_WORD ("space"), TDM_WORD ("speed") };
static const TdmWord metadata_modes[] = { TDM_WORD ("default"), TDM_WORD ("texture prefetch"), TDM_WORD ("off") };
static const TdmWord pipeline_flags[] = { TDM_WORD ("internal"), TDM_WORD ("heap override") };
/* clang-format on */

static const TdmFieldInfo image_fields[] = {
  { "dimensionality", N_ ("Dimensionality"), TDM_IMAGE_DIMENSIONALITY, TDM_READ_CHOICE,
    TDM_WORDS (dimensionalities) },
  { "width", N_ ("Width"), TDM_IMAGE_WIDTH_LESS_ONE, TDM_READ_PLUS_ONE },
  { "height", N_ ("Height"), TDM_IMAGE_HEIGHT_LESS_ONE, TDM_READ_PLUS_ONE },
  { "depth", N_ ("Depth"), TDM_IMAGE_DEPTH_LESS_ONE, TDM_READ_PLUS_ONE },
  { "format", N_ ("Format"), TDM_IMAGE_FORMAT, TDM_READ_FORMAT },
  { "usage_flags", N_ ("Usage flags"), TDM_IMAGE_USAGE_FLAGS, TDM_READ_FLAGS,
    TDM_WORDS (tdm_image_usage_words) },
  { "create_flags", N_ ("Create flags"), TDM_IMAGE_CREATE_FLAGS, TDM_READ_FLAGS,
    TDM_WORDS (image_create_flags) },
  { "swizzle", N_ ("Swizzle"), TDM_IMAGE_SWIZZLE, TDM_READ_SWIZZLE },
  { "mip_levels", N_ ("Mip levels"), TDM_IMAGE_MIP_LEVELS },
  { "slices", N_ ("Slices"), TDM_IMAGE_SLICES_LESS_ONE, TDM_READ_PLUS_ONE },
  { "samples", N_ ("Samples"), TDM_IMAGE_LOG2_SAMPLES, TDM_READ_LOG2 },
  { "fragments", N_ ("Fragments"), TDM_IMAGE_LOG2_FRAGMENTS, TDM_READ_LOG2 },
  { "tiling", N_ ("Tiling"), TDM_IMAGE_TILING, TDM_READ_CHOICE, TDM_WORDS (tilings) },
  { "tiling_goal", N_ ("Tiling goal"), TDM_IMAGE_TILING_GOAL, TDM_READ_CHOICE, TDM_WORDS (tiling_goals) },
  { "metadata_mode", N_ ("Metadata mode"), TDM_IMAGE_METADATA_MODE, TDM_READ_CHOICE,
    TDM_WORDS (metadata_modes) },
  { "base_alignment_bytes", N_ ("Base alignment"), TDM_IMAGE_LOG2_BASE_ALIGNMENT, TDM_READ_LOG2_BYTES },
  { "presentable", N_ ("Presentable"), TDM_IMAGE_PRESENTABLE, TDM_READ_FLAG },
  { "fullscreen", N_ ("Fullscreen"), TDM_IMAGE_FULLSCREEN, TDM_READ_FLAG },
  { "image_bytes", N_ ("Image size"), TDM_IMAGE_BYTES, TDM_READ_BYTES },
  { "image_alignment_bytes", N_ ("Image alignment"), TDM_IMAGE_LOG2_ALIGNMENT, TDM_READ_LOG2_BYTES },
  { "metadata_offset_bytes", N_ ("Metadata offset"), TDM_IMAGE_METADATA_OFFSET, TDM_READ_BYTES },
  { "metadata_bytes", N_ ("Metadata size"), TDM_IMAGE_METADATA_BYTES, TDM_READ_BYTES },
  { "metadata_alignment_bytes", N_ ("Metadata alignment"), TDM_IMAGE_LOG2_METADATA_ALIGNMENT,
    TDM_READ_LOG2_BYTES },
  { "header_offset_bytes", N_ ("Metadata header offset"), TDM_IMAGE_HEADER_OFFSET, TDM_READ_BYTES },
  { "header_bytes", N_ ("Metadata header size"), TDM_IMAGE_HEADER_BYTES, TDM_READ_BYTES },
  { "header_alignment_bytes", N_ ("Metadata header alignment"), TDM_IMAGE_LOG2_HEADER_ALIGNMENT,
    TDM_READ_LOG2_BYTES },
  { NULL },
};

static const TdmFieldInfo buffer_fields[] = {
  { "buffer_bytes", N_ ("Buffer size"), TDM_BUFFER_SIZE, TDM_READ_BYTES },
  { "usage_flags", N_ ("Usage flags"), TDM_BUFFER_USAGE_FLAGS, TDM_READ_FLAGS,
    TDM_WORDS (tdm_buffer_usage_words) },
  { "create_flags", N_ ("Create flags"), TDM_BUFFER_CREATE_FLAGS, TDM_READ_FLAGS,
    TDM_WORDS (buffer_create_flags) },
  { NULL },
};

static const TdmFieldInfo event_fields[] = {
  { "gpu_only", N_ ("GPU only"), TDM_EVENT_GPU_ONLY, TDM_READ_FLAG },
  { NULL },
};

static const TdmFieldInfo palette_fields[] = {
  { "entries", N_ ("Entries"), TDM_FIELD (0, 8) },
  { NULL },
};

static const TdmFieldInfo experiment_fields[] = {
  { "spm_bytes", N_ ("SPM memory"), TDM_FIELD (0, 32), TDM_READ_BYTES },
  { "sqtt_bytes", N_ ("SQTT memory"), TDM_FIELD (32, 32), TDM_READ_BYTES },
  { "counter_bytes", N_ ("Counter memory"), TDM_FIELD (64, 32), TDM_READ_BYTES },
  { NULL },
};

static const TdmFieldInfo query_fields[] = {
  { "kind", N_ ("Kind"), TDM_QUERY_KIND, TDM_READ_CHOICE, TDM_WORDS (query_kinds) },
  { "cpu_access", N_ ("CPU access"), TDM_FIELD (2, 1), TDM_READ_FLAG },
  { NULL },
};

static const TdmFieldInfo decoder_fields[] = {
  { "engine", N_ ("Engine"), TDM_FIELD (0, 4), TDM_READ_CHOICE, TDM_WORDS (engines) },
  { "codec", N_ ("Codec"), TDM_FIELD (4, 4), TDM_READ_CHOICE, TDM_WORDS (decoder_codecs) },
  { "width", N_ ("Width"), TDM_FIELD (8, 12), TDM_READ_PLUS_ONE },
  { "height", N_ ("Height"), TDM_FIELD (20, 12), TDM_READ_PLUS_ONE },
  { NULL },
};

static const TdmFieldInfo encoder_fields[] = {
  { "engine", N_ ("Engine"), TDM_FIELD (0, 4), TDM_READ_CHOICE, TDM_WORDS (engines) },
  { "codec", N_ ("Codec"), TDM_FIELD (4, 1), TDM_READ_CHOICE, TDM_WORDS (encoder_codecs) },
  { "width", N_ ("Width"), TDM_FIELD (5, 12), TDM_READ_PLUS_ONE },
  { "height", N_ ("Height"), TDM_FIELD (17, 12), TDM_READ_PLUS_ONE },
  { "format", N_ ("Format"), TDM_FIELD (29, 19), TDM_READ_ID },
  { NULL },
};

static const TdmFieldInfo heap_fields[] = {
  { "heap_bytes", N_ ("Heap size"), TDM_HEAP_SIZE, TDM_READ_BYTES },
  { "alignment_bytes", N_ ("Alignment"), TDM_HEAP_ALIGNMENT, TDM_READ_PAGE_SIZE },
  { "segment", N_ ("Segment"), TDM_HEAP_SEGMENT },
  { "flags", N_ ("Flags"), TDM_HEAP_FLAGS, TDM_READ_FLAGS },
  { NULL },
};

static const TdmFieldInfo pipeline_fields[] = {
  { "stages", N_ ("Stages"), TDM_PIPELINE_STAGES, TDM_READ_FLAGS, TDM_WORDS (stages) },
  { "hash_high", N_ ("Hash, high half"), TDM_FIELD (8, 64), TDM_READ_HASH },
  { "hash_low", N_ ("Hash, low half"), TDM_FIELD (72, 64), TDM_READ_HASH },
  { "flags", N_ ("Flags"), TDM_FIELD (0, 8), TDM_READ_FLAGS, TDM_WORDS (pipeline_flags) },
  { "ngg", N_ ("NGG"), TDM_FIELD (144, 1), TDM_READ_FLAG },
  { NULL },
};

static const TdmFieldInfo descriptor_heap_fields[] = {
  { "descriptor_type", N_ ("Descriptor type"), TDM_FIELD (0, 4), TDM_READ_CHOICE,
    TDM_WORDS (descriptor_types) },
  { "descriptors", N_ ("Descriptors"), TDM_FIELD (13, 16) },
  { "shader_visible", N_ ("Shader visible"), TDM_FIELD (4, 1), TDM_READ_FLAG },
  { "gpu_mask", N_ ("GPU mask"), TDM_FIELD (5, 8), TDM_READ_ID },
  { NULL },
};

static const TdmFieldInfo pool_fields[] = {
  /* Translators: the highest number of descriptor sets in a pool */
  { "max_sets", N_ ("Most sets"), TDM_POOL_MAX_SETS },
  { NULL },
};

static const TdmFieldInfo allocator_fields[] = {
  { "flags", N_ ("Flags"), TDM_FIELD (0, 4), TDM_READ_FLAGS, TDM_WORDS (allocator_flags) },
  { "command_heap", N_ ("Command heap"), TDM_FIELD (4, 4) },
  { "command_allocation_bytes", N_ ("Command allocation size"), TDM_FIELD (8, 56), TDM_READ_BYTES },
  { "command_chunk_bytes", N_ ("Command chunk size"), TDM_FIELD (64, 56), TDM_READ_BYTES },
  { "embedded_heap", N_ ("Embedded data heap"), TDM_FIELD (120, 4) },
  { "embedded_allocation_bytes", N_ ("Embedded data allocation size"), TDM_FIELD (124, 56), TDM_READ_BYTES },
  { "embedded_chunk_bytes", N_ ("Embedded data chunk size"), TDM_FIELD (180, 56), TDM_READ_BYTES },
  { "scratch_heap", N_ ("Scratch heap"), TDM_FIELD (236, 4) },
  { "scratch_allocation_bytes", N_ ("Scratch allocation size"), TDM_FIELD (240, 56), TDM_READ_BYTES },
  { "scratch_chunk_bytes", N_ ("Scratch chunk size"), TDM_FIELD (296, 56), TDM_READ_BYTES },
  { NULL },
};

static const TdmFieldInfo internal_fields[] = {
  { "kind", N_ ("Kind"), TDM_FIELD (0, 8), TDM_READ_ID },
  { NULL },
};

static const TdmFieldInfo work_graph_fields[] = {
  { "hash_high", N_ ("Hash, high half"), TDM_FIELD (72, 64), TDM_READ_HASH },
  { "hash_low", N_ ("Hash, low half"), TDM_FIELD (8, 64), TDM_READ_HASH },
  { "flags", N_ ("Flags"), TDM_FIELD (0, 8), TDM_READ_FLAGS },
  { NULL },
};

const TdmFieldInfo *
tdm_description_get_fields (TdmResourceType type)
{
  static const TdmFieldInfo no_fields[] = { { NULL } };
  static const TdmFieldInfo *const fields[TDM_N_RESOURCE_TYPES] = {
    [TDM_RESOURCE_IMAGE] = image_fields,
    [TDM_RESOURCE_BUFFER] = buffer_fields,
    [TDM_RESOURCE_GPU_EVENT] = event_fields,
    [TDM_RESOURCE_BORDER_PALETTE] = palette_fields,
    [TDM_RESOURCE_EXPERIMENT] = experiment_fields,
    [TDM_RESOURCE_QUERY_HEAP] = query_fields,
    [TDM_RESOURCE_VIDEO_DECODER] = decoder_fields,
    [TDM_RESOURCE_VIDEO_ENCODER] = encoder_fields,
    [TDM_RESOURCE_HEAP] = heap_fields,
    [TDM_RESOURCE_PIPELINE] = pipeline_fields,
    [TDM_RESOURCE_DESCRIPTOR_HEAP] = descriptor_heap_fields,
    [TDM_RESOURCE_DESCRIPTOR_POOL] = pool_fields,
    [TDM_RESOURCE_COMMAND_ALLOCATOR] = allocator_fields,
    [TDM_RESOURCE_INTERNAL] = internal_fields,
    [TDM_RESOURCE_WORK_GRAPH] = work_graph_fields,
  };

  return fields[type] != NULL ? fields[type] : no_fields;
}

static TdmCell
read_pool_sizes (const uint8_t *description, bool for_people, GString *text)
{
  const uint8_t *size = description + tdm_description_bytes[TDM_RESOURCE_DESCRIPTOR_POOL];

  g_string_truncate (text, 0);
  for (size_t i = 0; i < tdm_field_get (description, TDM_POOL_N_SIZES); i++, size += TDM_POOL_SIZE_BYTES)
    {
      unsigned type = tdm_field_get (size, TDM_POOL_SIZE_TYPE);

      g_string_append_printf (text, "%s%u × ", i > 0 ? ", " : "",
                              (unsigned) tdm_field_get (size, TDM_POOL_SIZE_COUNT));
      if (type < G_N_ELEMENTS (descriptor_types))
        g_string_append (text, for_people ? _ (descriptor_types[type].title) : descriptor_types[type].key);
      else
        g_string_append_printf (text, "%u", type);
    }
  return tdm_cell_text (text->str);
}

void
tdm_description_visit_fields (const uint8_t *token, bool narrow, const TdmFieldVisitor *visitor)
{
  static const TdmFieldInfo pool_sizes = { .key = "sizes", .title = N_ ("Descriptors") };
  TdmResourceType type = tdm_field_get (token, TDM_CREATE_TYPE);
  const uint8_t *description = token + TDM_CREATE_BYTES;

  for (const TdmFieldInfo *info = tdm_description_get_fields (type); info->key != NULL; info++)
    {
      uint64_t value =
          tdm_field_get (description, tdm_image_field (info->field, narrow && type == TDM_RESOURCE_IMAGE));

      tdm_visit (visitor, info, tdm_field_info_read_value (info, value, visitor->for_people, visitor->text));
    }
  if (type == TDM_RESOURCE_DESCRIPTOR_POOL)
    tdm_visit (visitor, &pool_sizes, read_pool_sizes (description, visitor->for_people, visitor->text));
}
