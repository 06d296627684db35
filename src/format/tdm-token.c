/* SPDX-License-Identifier: MIT */

#include "tdm-token.h"

#include "tdm-object-kinds.h"

const uint8_t tdm_token_bytes[TDM_N_TOKEN_TYPES] = {
  [TDM_TOKEN_TIMESTAMP] = 12,
  [TDM_TOKEN_RESOURCE_UPDATE] = 14,
  [TDM_TOKEN_PAGE_TABLE_UPDATE] = 18,
  [TDM_TOKEN_USERDATA] = TDM_USERDATA_BYTES,
  [TDM_TOKEN_MISC] = 2,
  [TDM_TOKEN_RESOURCE_REFERENCE] = 8,
  [TDM_TOKEN_RESOURCE_BIND] = 17,
  [TDM_TOKEN_PROCESS_EVENT] = 6,
  [TDM_TOKEN_PAGE_REFERENCE] = 10,
  [TDM_TOKEN_CPU_MAP] = 8,
  [TDM_TOKEN_VIRTUAL_FREE] = 7,
  [TDM_TOKEN_VIRTUAL_ALLOCATE] = 12,
  [TDM_TOKEN_RESOURCE_CREATE] = TDM_CREATE_BYTES,
  [TDM_TOKEN_TIME_DELTA] = 1,
  [TDM_TOKEN_RESOURCE_DESTROY] = 5,
};

const uint8_t tdm_description_bytes[TDM_N_RESOURCE_TYPES] = {
  [TDM_RESOURCE_IMAGE] = 39,
  [TDM_RESOURCE_BUFFER] = 11,
  [TDM_RESOURCE_GPU_EVENT] = 1,
  [TDM_RESOURCE_BORDER_PALETTE] = 1,
  [TDM_RESOURCE_EXPERIMENT] = 12,
  [TDM_RESOURCE_QUERY_HEAP] = 1,
  [TDM_RESOURCE_VIDEO_DECODER] = 4,
  [TDM_RESOURCE_VIDEO_ENCODER] = 6,
  [TDM_RESOURCE_HEAP] = 10,
  [TDM_RESOURCE_PIPELINE] = 19,
  [TDM_RESOURCE_DESCRIPTOR_HEAP] = 4,
  [TDM_RESOURCE_DESCRIPTOR_POOL] = 3,
  [TDM_RESOURCE_COMMAND_ALLOCATOR] = 44,
  [TDM_RESOURCE_INTERNAL] = 1,
  [TDM_RESOURCE_WORK_GRAPH] = 17,
};

TdmField
tdm_image_field (TdmField field, bool narrow)
{
  if (!narrow || field < TDM_IMAGE_WIDTH_LESS_ONE)
    return field;

  unsigned dimensions_before = (field > TDM_IMAGE_WIDTH_LESS_ONE) + (field > TDM_IMAGE_HEIGHT_LESS_ONE)
                               + (field > TDM_IMAGE_DEPTH_LESS_ONE);
  return field - TDM_FIELD (dimensions_before, dimensions_before < 3);
}

uint64_t
tdm_page_size_bytes (uint64_t code)
{
  static const uint32_t kibibytes[] = { 0, 4, 64, 256, 1024, 2048 };

  return code < sizeof kibibytes / sizeof *kibibytes ? (uint64_t) kibibytes[code] * 1024 : 0;
}

static bool
decode_name (const uint8_t *payload, uint32_t length, TdmUserdata *userdata)
{
  bool late = userdata->kind == TDM_USERDATA_LATE_NAME;
  uint32_t tail = sizeof userdata->id + (late ? sizeof userdata->lag : 0);

  if (length < tail)
    return false;
  userdata->text_length = strnlen (userdata->text, length - tail);
  memcpy (&userdata->id, payload + length - tail, sizeof userdata->id);
  if (late)
    memcpy (&userdata->lag, payload + length - sizeof userdata->lag, sizeof userdata->lag);
  return true;
}

bool
tdm_userdata_decode (const uint8_t *token, TdmUserdata *userdata)
{
  const uint8_t *payload = token + TDM_USERDATA_BYTES;
  uint32_t length = tdm_field_get (token, TDM_USERDATA_LENGTH);

  *userdata =
      (TdmUserdata){ .kind = tdm_field_get (token, TDM_USERDATA_KIND), .text = (const char *) payload };
  switch (userdata->kind)
    {
    case TDM_USERDATA_NAME:
    case TDM_USERDATA_LATE_NAME:
      return decode_name (payload, length, userdata);
    case TDM_USERDATA_SNAPSHOT:
      userdata->text_length = strnlen (userdata->text, length);
      return true;
    case TDM_USERDATA_CORRELATION:
      userdata->id = tdm_field_get (payload, TDM_FIELD (0, 32));
      userdata->correlation_id = tdm_field_get (payload, TDM_FIELD (32, 32));
      return length >= 8;
    case TDM_USERDATA_IMPLICIT:
      userdata->id = tdm_field_get (payload, TDM_FIELD (0, 32));
      return length >= 4;
    case TDM_USERDATA_LATE_IMPLICIT:
      userdata->id = tdm_field_get (payload, TDM_FIELD (0, 32));
      userdata->lag = tdm_field_get (payload, TDM_FIELD (32, 64));
      userdata->hides_heap = length > 12 && payload[12] == TDM_MARK_HIDES_HEAP;
      return length >= 12;
    default:
      return true;
    }
}

const char *
tdm_object_type_get_name (uint32_t type)
{
#define NAME_KIND(Name, number)                                                                              \
  case number:                                                                                               \
    return "Vk" #Name;

  switch (type)
    {
      TDM_OBJECT_KINDS (NAME_KIND) default : return "VkObject";
    }
}
