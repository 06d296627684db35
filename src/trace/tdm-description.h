/* SPDX-License-Identifier: MIT */

#pragma once

/* What a RESOURCE_CREATE says about its resource. */

#include "tdm-field-info.h"

extern const TdmWord tdm_resource_type_words[TDM_N_RESOURCE_TYPES];
extern const TdmWord tdm_buffer_usage_words[14];

/* The fields of a description, as they lie from version 1.6 on. */
const TdmFieldInfo *tdm_description_get_fields (TdmResourceType type);
/* @token is the whole RESOURCE_CREATE; @narrow, whether it is older than version 1.6. */
void tdm_description_for_each (const uint8_t *token, bool narrow, bool for_people, GString *text,
                               TdmFieldFunc func, void *data);

/* NULL for an unknown code. */
const char *tdm_image_format_name (uint64_t code);

typedef struct
{
  uint16_t width;
  uint16_t height;
  uint16_t depth;
  uint8_t format;
  uint8_t mip_levels;
} TdmImageShape;

TdmImageShape tdm_description_get_shape (const uint8_t *token, bool narrow);
/* As in 1920×1080, with the depth if it is more than 1. */
void tdm_image_shape_append_dimensions (TdmImageShape shape, GString *out);
void tdm_image_shape_append_format (TdmImageShape shape, GString *out);
