/* SPDX-License-Identifier: MIT */

#include "events/tdm-field-info.h"

#include <glib/gi18n.h>
#include <inttypes.h>

#define SWIZZLE_BITS 3

TdmCell
tdm_field_info_read_value (const TdmFieldInfo *self, uint64_t value, bool for_people, GString *text)
{
  g_string_truncate (text, 0);
  switch (self->reading)
    {
    case TDM_READ_ID:
      return tdm_cell_id (value);
    case TDM_READ_PLUS_ONE:
      return tdm_cell_id (value + 1);
    case TDM_READ_LOG2:
      return tdm_cell_count (UINT64_C (1) << value);
    case TDM_READ_BYTES:
    case TDM_READ_PAGE_RUN:
      return tdm_cell_bytes (value);
    case TDM_READ_LOG2_BYTES:
      return tdm_cell_bytes (UINT64_C (1) << value);
    case TDM_READ_PAGES_LESS_ONE:
      return tdm_cell_bytes ((value + 1) * TDM_PAGE_BYTES);
    case TDM_READ_PAGE_SIZE:
      return tdm_cell_bytes (tdm_page_size_bytes (value));
    case TDM_READ_ADDRESS:
      return tdm_cell_address (value);
    case TDM_READ_PAGE_ADDRESS:
      return tdm_cell_address (value * TDM_PAGE_BYTES);
    case TDM_READ_HASH:
      g_string_printf (text, "%016" PRIx64, value);
      return tdm_cell_text (text->str);
    case TDM_READ_FLAG:
      return tdm_cell_flag (value);
    case TDM_READ_CHOICE:
      return value < self->n_words && self->words[value].key != NULL ? tdm_cell_word (&self->words[value])
                                                                     : tdm_cell_id (value);
    case TDM_READ_FLAGS:
      return tdm_cell_of_flags (value, self->words, self->n_words, for_people, text);
    case TDM_READ_FORMAT:
      return tdm_image_format_name (value) != NULL ? tdm_cell_text (tdm_image_format_name (value))
                                                   : tdm_cell_id (value);
    case TDM_READ_SWIZZLE:
      for (unsigned channel = 0; channel < 4; channel++)
        g_string_append_c (text, "01XYZW67"[(value >> channel * SWIZZLE_BITS) % 8]);
      return tdm_cell_text (text->str);
    default:
      return tdm_cell_count (value);
    }
}

TdmCell
tdm_field_info_read (const TdmFieldInfo *self, const uint8_t *bytes, bool for_people, GString *text)
{
  uint64_t value =
      self->reading == TDM_READ_PAGE_RUN ? tdm_token_pages_bytes (bytes) : tdm_field_get (bytes, self->field);

  return tdm_field_info_read_value (self, value, for_people, text);
}
