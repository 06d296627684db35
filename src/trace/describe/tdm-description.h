/* SPDX-License-Identifier: MIT */

#pragma once

/* What kind of thing a resource is. A trace keeps each distinct description once. */

#include "describe/tdm-usages.h"

/* Sizes and counts are 0 for what is not an image, or is not known. It has no padding. */
typedef struct
{
  uint32_t usage_flags; /* bits of tdm_image_usage_words or tdm_buffer_usage_words */
  uint16_t width;
  uint16_t height;
  uint16_t depth;
  uint16_t slices;
  uint16_t format; /* see tdm_image_format_name() */
  uint8_t mip_levels;
  uint8_t samples;
  TdmResourceType type : 8;
  TdmUsage usage : 8; /* the builder fills it in */
  bool is_sparse;
  bool is_shareable; /* an image whose memory may be another process's */
} TdmDescription;

extern const TdmWord tdm_resource_type_words[TDM_N_RESOURCE_TYPES];
extern const TdmWord tdm_image_usage_words[12];
extern const TdmWord tdm_buffer_usage_words[14];

TdmUsage tdm_description_find_usage (const TdmDescription *self);

/* As in 1920×1080, with the depth if it is more than 1. */
void tdm_description_append_dimensions (const TdmDescription *self, GString *out);
void tdm_description_append_format (const TdmDescription *self, GString *out);

/* NULL for an unknown code. */
const char *tdm_image_format_name (uint64_t code);

static inline bool
tdm_description_has_shape (const TdmDescription *self)
{
  return self->width > 0;
}
