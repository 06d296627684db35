/* SPDX-License-Identifier: MIT */

#pragma once

/* What kind of thing a resource is. A trace keeps each distinct description once. */

#include "describe/tdm-usages.h"
#include "tdm-cell.h"
#include "tdm-key-set.h"

/* Sizes and counts are 0 for what is not an image, or is not known. It has no padding. */
typedef struct
{
  const char *format_name; /* as programmers write it; interned by GLib, or NULL */
  const char *object;      /* in a recording, the Vulkan type; interned too */
  uint32_t usage_flags;    /* bits of tdm_image_usage_words or tdm_buffer_usage_words */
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
  bool is_object;    /* has no memory */
  bool is_drivers;   /* in a recording: memory that the driver took for itself */
  uint8_t unused[2];
} TdmDescription;

extern const TdmWord tdm_resource_type_words[TDM_N_RESOURCE_TYPES];
extern const TdmWord tdm_image_usage_words[12];
extern const TdmWord tdm_buffer_usage_words[14];

TdmUsage tdm_description_find_usage (const TdmDescription *self);

/* As in 1920×1080, with the depth if it is more than 1. */
void tdm_description_append_dimensions (const TdmDescription *self, GString *out);
/* The same for people, with the layers of an array, as in “1024×1024 (12 layers)”. */
void tdm_description_append_shape (const TdmDescription *self, GString *out);
/* In RMV's words, as in X8Y8Z8W8_UNORM. */
void tdm_description_append_format (const TdmDescription *self, GString *out);
/* Null for what has no usage flags. Its text replaces @text's. */
TdmCell tdm_description_get_flags (const TdmDescription *self, GString *text);
/* Interned, as in B8G8R8A8_UNORM. @swizzle has three bits for each of red, green, blue and alpha, which
 * choose 0, 1, X, Y, Z or W. */
const char *tdm_image_format_spell (uint32_t code, uint32_t swizzle, bool for_depth);

/* NULL for an unknown code. */
const char *tdm_image_format_name (uint64_t code);

static inline bool
tdm_description_has_shape (const TdmDescription *self)
{
  return self->width > 0;
}

/* Whether a second bind replaces the first. For the others it adds a part, which is not followed. */
static inline bool
tdm_description_can_move (const TdmDescription *self)
{
  return self->type == TDM_RESOURCE_BUFFER || self->type == TDM_RESOURCE_HEAP
         || self->type == TDM_RESOURCE_COMMAND_ALLOCATOR;
}

/* The same for resources that differ at most in their size, in every trace. */
static inline uint64_t
tdm_description_get_kind_key (const TdmDescription *self)
{
  return tdm_key_join ((uintptr_t) self->format_name ^ (uint64_t) (uintptr_t) self->object << 16,
                       (uint64_t) self->type << 32 | self->usage_flags);
}
