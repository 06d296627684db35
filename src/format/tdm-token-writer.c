/* SPDX-License-Identifier: MIT */

#include "tdm-token-writer.h"

#include <stdlib.h>

#define MAX_DELTA ((UINT64_C (1) << 56) - 1)
#define MAX_TEXT (TDM_MAX_USERDATA - 16)
#define MAX_PAGE_COUNT ((UINT64_C (1) << 20) - 1)
#define SWIZZLE_XYZW 05432
#define IMAGE_2D 1
#define IMAGE_3D 2
#define TILING_OPTIMAL 1

/* Appends @length zeros and returns them, or NULL once the writer has failed. */
static uint8_t *
append (TdmTokenWriter *self, size_t length)
{
  size_t needed = self->length + length + TDM_TOKEN_PADDING;

  if (!self->failed && needed > self->capacity)
    {
      uint8_t *bytes = realloc (self->bytes, needed * 2);

      self->failed = bytes == NULL;
      if (bytes != NULL)
        {
          self->bytes = bytes;
          self->capacity = needed * 2;
        }
    }
  if (self->failed)
    return NULL;

  uint8_t *start = self->bytes + self->length;
  memset (start, 0, length + sizeof (uint64_t));
  self->length += length;
  return start;
}

typedef struct
{
  TdmField field;
  uint64_t value;
} Value;

#define VALUES(...) (const Value[]){ __VA_ARGS__ }, sizeof ((const Value[]){ __VA_ARGS__ }) / sizeof (Value)

/* Writes a token, and returns the @extra bytes that follow its fixed part, or NULL. */
static inline uint8_t *
put (TdmTokenWriter *self, TdmTokenType type, size_t extra, const Value *values, size_t n_values)
{
  uint8_t *token = append (self, tdm_token_bytes[type] + extra);

  if (token == NULL)
    return NULL;
  token[0] = type;
  for (size_t i = 0; i < n_values; i++)
    tdm_field_set (token, values[i].field, values[i].value);
  if (type != TDM_TOKEN_TIMESTAMP && type != TDM_TOKEN_TIME_DELTA)
    self->n_events++;
  return token + tdm_token_bytes[type];
}

void
tdm_token_writer_init (TdmTokenWriter *self, uint32_t version, uint32_t process_id, uint64_t ticks,
                       uint32_t ticks_per_second)
{
  *self = (TdmTokenWriter){ .version = version, .process_id = process_id };
  tdm_write_timestamp (self, ticks, ticks_per_second);
}

void
tdm_token_writer_clear (TdmTokenWriter *self)
{
  free (self->bytes);
  *self = (TdmTokenWriter){ 0 };
}

void
tdm_write_timestamp (TdmTokenWriter *self, uint64_t ticks, uint32_t ticks_per_second)
{
  self->units = ticks / TDM_TICKS_PER_UNIT;
  put (self, TDM_TOKEN_TIMESTAMP, 0,
       VALUES ({ TDM_TIMESTAMP_UNITS, self->units }, { TDM_TIMESTAMP_RATE, ticks_per_second }));
}

void
tdm_write_time (TdmTokenWriter *self, uint64_t ticks)
{
  while (self->units < ticks / TDM_TICKS_PER_UNIT)
    {
      uint64_t behind = ticks / TDM_TICKS_PER_UNIT - self->units;
      uint64_t delta = behind < MAX_DELTA ? behind : MAX_DELTA;
      size_t length = 8 - __builtin_clzll (delta) / 8;

      put (self, TDM_TOKEN_TIME_DELTA, length,
           VALUES ({ TDM_DELTA_BYTES, length }, { TDM_FIELD (8, 56), delta }));
      self->units += delta;
    }
}

void
tdm_write_bytes (TdmTokenWriter *self, const void *bytes, size_t length)
{
  uint8_t *start = append (self, length);

  if (start != NULL)
    memcpy (start, bytes, length);
}

void
tdm_write_allocate (TdmTokenWriter *self, uint64_t address, uint64_t size, TdmHeap heap)
{
  put (self, TDM_TOKEN_VIRTUAL_ALLOCATE, 0,
       VALUES ({ TDM_ALLOCATE_PAGES_LESS_ONE, (size - 1) / TDM_PAGE_BYTES },
               { TDM_ALLOCATE_ADDRESS, address }, { TDM_ALLOCATE_HEAP, heap },
               { TDM_ALLOCATE_N_PREFERENCES, heap != TDM_HEAP_UNSPECIFIED ? 1 : 0 }));
}

void
tdm_write_external_allocate (TdmTokenWriter *self, uint64_t address, uint64_t size, TdmHeap heap)
{
  tdm_write_allocate (self, address, size, heap);
  if (!self->failed)
    tdm_field_set (self->bytes + self->length - tdm_token_bytes[TDM_TOKEN_VIRTUAL_ALLOCATE],
                   TDM_ALLOCATE_EXTERNAL, 1);
}

void
tdm_write_free (TdmTokenWriter *self, uint64_t address)
{
  put (self, TDM_TOKEN_VIRTUAL_FREE, 0, VALUES ({ TDM_FREE_ADDRESS, address }));
}

uint8_t *
tdm_write_description (TdmTokenWriter *self, uint32_t id, TdmResourceType type, size_t extra)
{
  size_t length = tdm_description_bytes[type] + extra;

  /* Version 1.6 widened an image's dimensions, by a byte in all. */
  if (type == TDM_RESOURCE_IMAGE && self->version < TDM_VERSION_1_6)
    length--;
  return put (self, TDM_TOKEN_RESOURCE_CREATE, length,
              VALUES ({ TDM_CREATE_ID, id }, { TDM_CREATE_TYPE, type }));
}

void
tdm_write_create (TdmTokenWriter *self, uint32_t id, TdmResourceType type)
{
  tdm_write_description (self, id, type, 0);
}

void
tdm_write_drivers_resource (TdmTokenWriter *self, uint32_t id, TdmResourceType type)
{
  uint8_t *description = tdm_write_description (self, id, type, 0);

  if (description != NULL)
    tdm_field_set (description - TDM_CREATE_BYTES, TDM_CREATE_OWNER, TDM_OWNED_BY_DRIVER);
}

uint8_t *
tdm_write_image (TdmTokenWriter *self, uint32_t id, const TdmImage *image)
{
  bool is_3d = image->depth > 0;
  const Value values[] = {
    { TDM_IMAGE_CREATE_FLAGS, image->create_flags },
    { TDM_IMAGE_USAGE_FLAGS, image->usage_flags },
    { TDM_IMAGE_DIMENSIONALITY, is_3d ? IMAGE_3D : IMAGE_2D },
    { TDM_IMAGE_WIDTH_LESS_ONE, image->width - 1 },
    { TDM_IMAGE_HEIGHT_LESS_ONE, image->height - 1 },
    { TDM_IMAGE_DEPTH_LESS_ONE, is_3d ? image->depth - 1 : 0 },
    { TDM_IMAGE_SWIZZLE, SWIZZLE_XYZW },
    { TDM_IMAGE_FORMAT, image->format },
    { TDM_IMAGE_MIP_LEVELS, image->mip_levels },
    { TDM_IMAGE_TILING, TILING_OPTIMAL },
  };
  uint8_t *description = tdm_write_description (self, id, TDM_RESOURCE_IMAGE, 0);

  for (size_t i = 0; description != NULL && i < sizeof values / sizeof *values; i++)
    tdm_field_set (description, tdm_image_field (values[i].field, self->version < TDM_VERSION_1_6),
                   values[i].value);
  return description;
}

void
tdm_write_buffer (TdmTokenWriter *self, uint32_t id, uint64_t size, uint32_t usage_flags)
{
  uint8_t *description = tdm_write_description (self, id, TDM_RESOURCE_BUFFER, 0);

  if (description == NULL)
    return;
  tdm_field_set (description, TDM_BUFFER_USAGE_FLAGS, usage_flags);
  tdm_field_set (description, TDM_BUFFER_SIZE, size);
}

void
tdm_write_bind (TdmTokenWriter *self, uint32_t id, uint64_t address, uint64_t size)
{
  put (self, TDM_TOKEN_RESOURCE_BIND, 0,
       VALUES ({ TDM_BIND_ADDRESS, address }, { TDM_BIND_SIZE, size }, { TDM_BIND_ID, id }));
}

void
tdm_write_update (TdmTokenWriter *self, uint32_t id, uint32_t usage_flags)
{
  put (self, TDM_TOKEN_RESOURCE_UPDATE, 0,
       VALUES ({ TDM_UPDATE_ID, id }, { TDM_UPDATE_TYPE, TDM_RESOURCE_BUFFER },
               { TDM_UPDATE_AFTER, usage_flags }));
}

void
tdm_write_destroy (TdmTokenWriter *self, uint32_t id)
{
  put (self, TDM_TOKEN_RESOURCE_DESTROY, 0, VALUES ({ TDM_DESTROY_ID, id }));
}

void
tdm_write_pages (TdmTokenWriter *self, uint64_t address, uint64_t physical, uint64_t size, bool unmap)
{
  uint64_t code = 1;

  /* The smallest pages whose count fits the token. */
  while (size / tdm_page_size_bytes (code) > MAX_PAGE_COUNT && tdm_page_size_bytes (code + 1) != 0)
    code++;
  put (self, TDM_TOKEN_PAGE_TABLE_UPDATE, 0,
       VALUES ({ TDM_PAGES_VIRTUAL, address / TDM_PAGE_BYTES },
               { TDM_PAGES_PHYSICAL, physical / TDM_PAGE_BYTES },
               { TDM_PAGES_COUNT, size / tdm_page_size_bytes (code) }, { TDM_PAGES_SIZE, code },
               { TDM_PAGES_UNMAP, unmap }, { TDM_PAGES_PID, self->process_id },
               { TDM_PAGES_KIND, TDM_PAGES_UPDATE }));
}

void
tdm_write_cpu_map (TdmTokenWriter *self, uint64_t address, bool unmap)
{
  put (self, TDM_TOKEN_CPU_MAP, 0, VALUES ({ TDM_MAP_ADDRESS, address }, { TDM_MAP_UNMAP, unmap }));
}

void
tdm_write_reference (TdmTokenWriter *self, uint64_t address, bool evict)
{
  put (self, TDM_TOKEN_RESOURCE_REFERENCE, 0,
       VALUES ({ TDM_REFERENCE_ADDRESS, address }, { TDM_REFERENCE_EVICT, evict }));
}

void
tdm_write_misc (TdmTokenWriter *self, TdmMiscKind kind)
{
  put (self, TDM_TOKEN_MISC, 0, VALUES ({ TDM_MISC_KIND, kind }));
}

static uint8_t *
put_userdata (TdmTokenWriter *self, TdmUserdataKind kind, size_t length)
{
  if (length > TDM_MAX_USERDATA)
    return NULL;
  return put (self, TDM_TOKEN_USERDATA, length,
              VALUES ({ TDM_USERDATA_KIND, kind }, { TDM_USERDATA_LENGTH, length }));
}

void
tdm_write_userdata (TdmTokenWriter *self, TdmUserdataKind kind, const void *payload, size_t length)
{
  uint8_t *start = put_userdata (self, kind, length);

  if (start != NULL)
    memcpy (start, payload, length);
}

void
tdm_write_name (TdmTokenWriter *self, uint32_t id, const char *name, uint64_t lag)
{
  size_t length = strnlen (name, MAX_TEXT);
  size_t lag_length = lag > 0 ? sizeof lag : 0;
  uint8_t *payload = put_userdata (self, lag > 0 ? TDM_USERDATA_LATE_NAME : TDM_USERDATA_NAME,
                                   length + 1 + sizeof id + lag_length);

  if (payload == NULL)
    return;
  memcpy (payload, name, length);
  memcpy (payload + length + 1, &id, sizeof id);
  memcpy (payload + length + 1 + sizeof id, &lag, lag_length);
}

void
tdm_write_snapshot (TdmTokenWriter *self, const char *name)
{
  tdm_write_userdata (self, TDM_USERDATA_SNAPSHOT, name, strnlen (name, MAX_TEXT));
}

void
tdm_write_failed_allocation (TdmTokenWriter *self, uint64_t size, TdmHeap heap)
{
  put (self, TDM_TOKEN_USERDATA, TDM_FAILURE_BYTES,
       VALUES ({ TDM_USERDATA_KIND, TDM_USERDATA_BINARY }, { TDM_USERDATA_LENGTH, TDM_FAILURE_BYTES },
               { TDM_FAILURE_MAGIC, TDM_FAILURE_SIGNATURE }, { TDM_FAILURE_HEAP, heap },
               { TDM_FAILURE_SIZE, size }));
}

void
tdm_write_object_mark (TdmTokenWriter *self, TdmObjectMark mark, uint32_t number, const char *name)
{
  size_t length = name != NULL ? strnlen (name, MAX_TEXT) : 0;
  uint8_t *payload = put (self, TDM_TOKEN_USERDATA, TDM_OBJECT_MARK_BYTES + length,
                          VALUES ({ TDM_USERDATA_KIND, TDM_USERDATA_BINARY },
                                  { TDM_USERDATA_LENGTH, TDM_OBJECT_MARK_BYTES + length },
                                  { TDM_FAILURE_MAGIC, TDM_MARK_SIGNATURE | (uint64_t) mark << 40 },
                                  { TDM_MARK_NUMBER, number }));

  if (payload != NULL && length > 0)
    memcpy (payload + TDM_OBJECT_MARK_BYTES, name, length);
}
