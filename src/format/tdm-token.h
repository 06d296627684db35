/* SPDX-License-Identifier: MIT */

#pragma once

/* The bit layout of tokens, shared by the reader and the writer. See docs/file-format.md. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "tdm-kinds.h"

#define TDM_TICKS_PER_UNIT 32
#define TDM_PAGE_BYTES UINT64_C (4096)
/* Fields are read a word at a time, so this many bytes past a token must be readable. */
#define TDM_TOKEN_PADDING 64
#define TDM_CREATE_BYTES 7
#define TDM_USERDATA_BYTES 4
/* The most that one token can allocate. */
#define TDM_MAX_ALLOCATION (TDM_PAGE_BYTES << 24)
#define TDM_MAX_USERDATA ((1u << 20) - 1)

/* A stream's version, which compares as a number. */
#define TDM_STREAM_VERSION(major, minor) ((uint32_t) (major) << 16 | (uint32_t) (minor))
#define TDM_VERSION_1_6 TDM_STREAM_VERSION (1, 6)
#define TDM_VERSION_1_8 TDM_STREAM_VERSION (1, 8)

typedef enum
{
  TDM_TOKEN_TIMESTAMP,
  TDM_TOKEN_RESOURCE_UPDATE,
  TDM_TOKEN_RESERVED,
  TDM_TOKEN_PAGE_TABLE_UPDATE,
  TDM_TOKEN_USERDATA,
  TDM_TOKEN_MISC,
  TDM_TOKEN_RESOURCE_REFERENCE,
  TDM_TOKEN_RESOURCE_BIND,
  TDM_TOKEN_PROCESS_EVENT,
  TDM_TOKEN_PAGE_REFERENCE,
  TDM_TOKEN_CPU_MAP,
  TDM_TOKEN_VIRTUAL_FREE,
  TDM_TOKEN_VIRTUAL_ALLOCATE,
  TDM_TOKEN_RESOURCE_CREATE,
  TDM_TOKEN_TIME_DELTA,
  TDM_TOKEN_RESOURCE_DESTROY,
  TDM_N_TOKEN_TYPES
} TdmTokenType;

typedef enum
{
  TDM_USERDATA_NAME = 0,
  TDM_USERDATA_SNAPSHOT = 1,
  TDM_USERDATA_BINARY = 2,
  TDM_USERDATA_CORRELATION = 4,
  TDM_USERDATA_IMPLICIT = 5,
  TDM_USERDATA_LATE_NAME = 6,
  TDM_USERDATA_LATE_IMPLICIT = 7,
} TdmUserdataKind;

typedef enum
{
  TDM_MISC_GRAPHICS_SUBMIT,
  TDM_MISC_COMPUTE_SUBMIT,
  TDM_MISC_COPY_SUBMIT,
  TDM_MISC_PRESENT,
} TdmMiscKind;

typedef enum
{
  TDM_PAGES_DISCARD,
  TDM_PAGES_UPDATE,
  TDM_PAGES_TRANSFER,
} TdmPagesKind;

enum
{
  TDM_IMAGE_IS_SHAREABLE = 1 << 2,
  TDM_IMAGE_IS_SPARSE = 1 << 6,
  TDM_BUFFER_IS_SPARSE = 1 << 0,
  TDM_MARK_HIDES_HEAP = 1,
  TDM_OWNED_BY_DRIVER = 2,
};

#define TDM_FIELD(bit, width) ((bit) << 8 | (width))

/* Where a value lies: its first bit and its width. */
typedef enum
{
  /* From the start of the token. */
  TDM_ANY_TYPE = TDM_FIELD (0, 4),
  TDM_ANY_DELTA = TDM_FIELD (4, 4),
  TDM_TIMESTAMP_UNITS = TDM_FIELD (4, 60),
  TDM_TIMESTAMP_RATE = TDM_FIELD (64, 32),
  TDM_DELTA_BYTES = TDM_FIELD (4, 3),
  TDM_UPDATE_ID = TDM_FIELD (8, 32),
  TDM_UPDATE_SUBRESOURCE = TDM_FIELD (40, 32),
  TDM_UPDATE_TYPE = TDM_FIELD (72, 6),
  TDM_UPDATE_BEFORE = TDM_FIELD (78, 15),
  TDM_UPDATE_AFTER = TDM_FIELD (93, 15),
  TDM_PAGES_VIRTUAL = TDM_FIELD (8, 36),
  TDM_PAGES_PHYSICAL = TDM_FIELD (44, 36),
  TDM_PAGES_COUNT = TDM_FIELD (80, 20),
  TDM_PAGES_SIZE = TDM_FIELD (100, 3),
  TDM_PAGES_UNMAP = TDM_FIELD (103, 1),
  TDM_PAGES_PID = TDM_FIELD (104, 32),
  TDM_PAGES_KIND = TDM_FIELD (136, 2),
  TDM_PAGES_BY_KERNEL = TDM_FIELD (138, 1),
  TDM_USERDATA_KIND = TDM_FIELD (8, 4),
  TDM_USERDATA_LENGTH = TDM_FIELD (12, 20),
  TDM_FAILURE_MAGIC = TDM_FIELD (32, 48), /* these five in binary USERDATA */
  TDM_MARK_KIND = TDM_FIELD (72, 8),
  TDM_MARK_NUMBER = TDM_FIELD (80, 32),
  TDM_FAILURE_HEAP = TDM_FIELD (80, 2),
  TDM_FAILURE_SIZE = TDM_FIELD (96, 64),
  TDM_MISC_KIND = TDM_FIELD (8, 4),
  TDM_REFERENCE_EVICT = TDM_FIELD (8, 1),
  TDM_REFERENCE_ADDRESS = TDM_FIELD (9, 48),
  TDM_REFERENCE_QUEUE = TDM_FIELD (57, 7),
  TDM_BIND_ADDRESS = TDM_FIELD (8, 48),
  TDM_BIND_SIZE = TDM_FIELD (56, 44),
  TDM_BIND_IN_SYSTEM_MEMORY = TDM_FIELD (100, 1),
  TDM_BIND_ID = TDM_FIELD (104, 32),
  TDM_PROCESS_PID = TDM_FIELD (8, 32),
  TDM_PROCESS_STOP = TDM_FIELD (40, 8),
  TDM_MAP_ADDRESS = TDM_FIELD (8, 48),
  TDM_MAP_UNMAP = TDM_FIELD (56, 1),
  TDM_FREE_ADDRESS = TDM_FIELD (8, 48),
  TDM_ALLOCATE_PAGES_LESS_ONE = TDM_FIELD (8, 24),
  TDM_ALLOCATE_OWNER = TDM_FIELD (32, 2),
  TDM_ALLOCATE_ADDRESS = TDM_FIELD (34, 48),
  TDM_ALLOCATE_HEAP = TDM_FIELD (82, 2),
  TDM_ALLOCATE_PREFERENCES = TDM_FIELD (82, 8),
  TDM_ALLOCATE_N_PREFERENCES = TDM_FIELD (90, 3),
  TDM_ALLOCATE_EXTERNAL = TDM_FIELD (93, 1),
  TDM_CREATE_ID = TDM_FIELD (8, 32),
  TDM_CREATE_OWNER = TDM_FIELD (40, 2),
  TDM_CREATE_COMMIT = TDM_FIELD (46, 2),
  TDM_CREATE_TYPE = TDM_FIELD (48, 6),
  TDM_DESTROY_ID = TDM_FIELD (8, 32),

  /* From the start of a description. An image's are those of version 1.6: see tdm_image_field(). */
  TDM_IMAGE_CREATE_FLAGS = TDM_FIELD (0, 20),
  TDM_IMAGE_USAGE_FLAGS = TDM_FIELD (20, 15),
  TDM_IMAGE_DIMENSIONALITY = TDM_FIELD (35, 2),
  TDM_IMAGE_WIDTH_LESS_ONE = TDM_FIELD (37, 14),
  TDM_IMAGE_HEIGHT_LESS_ONE = TDM_FIELD (51, 14),
  TDM_IMAGE_DEPTH_LESS_ONE = TDM_FIELD (65, 14),
  TDM_IMAGE_SWIZZLE = TDM_FIELD (79, 12),
  TDM_IMAGE_FORMAT = TDM_FIELD (91, 8),
  TDM_IMAGE_MIP_LEVELS = TDM_FIELD (99, 4),
  TDM_IMAGE_SLICES_LESS_ONE = TDM_FIELD (103, 11),
  TDM_IMAGE_LOG2_SAMPLES = TDM_FIELD (114, 3),
  TDM_IMAGE_LOG2_FRAGMENTS = TDM_FIELD (117, 2),
  TDM_IMAGE_TILING = TDM_FIELD (119, 2),
  TDM_IMAGE_TILING_GOAL = TDM_FIELD (121, 2),
  TDM_IMAGE_METADATA_MODE = TDM_FIELD (123, 2),
  TDM_IMAGE_LOG2_BASE_ALIGNMENT = TDM_FIELD (125, 5),
  TDM_IMAGE_PRESENTABLE = TDM_FIELD (130, 1),
  TDM_IMAGE_BYTES = TDM_FIELD (131, 32),
  TDM_IMAGE_METADATA_OFFSET = TDM_FIELD (163, 32),
  TDM_IMAGE_METADATA_BYTES = TDM_FIELD (195, 32),
  TDM_IMAGE_HEADER_OFFSET = TDM_FIELD (227, 32),
  TDM_IMAGE_HEADER_BYTES = TDM_FIELD (259, 32),
  TDM_IMAGE_LOG2_ALIGNMENT = TDM_FIELD (291, 5),
  TDM_IMAGE_LOG2_METADATA_ALIGNMENT = TDM_FIELD (296, 5),
  TDM_IMAGE_LOG2_HEADER_ALIGNMENT = TDM_FIELD (301, 5),
  TDM_IMAGE_FULLSCREEN = TDM_FIELD (306, 1),
  TDM_BUFFER_CREATE_FLAGS = TDM_FIELD (0, 8),
  TDM_BUFFER_USAGE_FLAGS = TDM_FIELD (8, 16),
  TDM_BUFFER_SIZE = TDM_FIELD (24, 64),
  TDM_HEAP_FLAGS = TDM_FIELD (0, 5),
  TDM_HEAP_SIZE = TDM_FIELD (5, 64),
  TDM_HEAP_ALIGNMENT = TDM_FIELD (69, 5),
  TDM_HEAP_SEGMENT = TDM_FIELD (74, 4),
  TDM_EVENT_GPU_ONLY = TDM_FIELD (0, 1),
  TDM_QUERY_KIND = TDM_FIELD (0, 2),
  TDM_PIPELINE_STAGES = TDM_FIELD (136, 8),
  TDM_POOL_SIZE_TYPE = TDM_FIELD (0, 16), /* these two from the start of one of a pool's sizes */
  TDM_POOL_SIZE_COUNT = TDM_FIELD (16, 16),
  TDM_POOL_MAX_SETS = TDM_FIELD (0, 16),
  TDM_POOL_N_SIZES = TDM_FIELD (16, 8),
} TdmField;

/* A descriptor pool's description ends in this many bytes for each of its sizes. */
#define TDM_POOL_SIZE_BYTES 4

/* The fixed part of each token and description, in bytes. */
extern const uint8_t tdm_token_bytes[TDM_N_TOKEN_TYPES];
extern const uint8_t tdm_description_bytes[TDM_N_RESOURCE_TYPES];

static inline uint64_t
tdm_field_get (const uint8_t *bytes, TdmField field)
{
  unsigned shift = (field >> 8) % 8;
  unsigned width = field & 0xff;
  const uint8_t *first = bytes + (field >> 8) / 8;
  uint64_t word;

  memcpy (&word, first, sizeof word);
  word >>= shift;
  if (shift != 0 && shift + width > 64)
    word |= (uint64_t) first[8] << (64 - shift);
  return width < 64 ? word & ((UINT64_C (1) << width) - 1) : word;
}

/* The field must still be zero. Bits of @value that do not fit are dropped. */
static inline void
tdm_field_set (uint8_t *bytes, TdmField field, uint64_t value)
{
  unsigned shift = (field >> 8) % 8;
  unsigned width = field & 0xff;
  uint8_t *first = bytes + (field >> 8) / 8;
  uint64_t word;

  value &= width < 64 ? (UINT64_C (1) << width) - 1 : UINT64_MAX;
  memcpy (&word, first, sizeof word);
  word |= value << shift;
  memcpy (first, &word, sizeof word);
  if (shift != 0 && shift + width > 64)
    first[8] |= (uint8_t) (value >> (64 - shift));
}

static inline void
tdm_field_clear (uint8_t *bytes, TdmField field)
{
  for (unsigned bit = field >> 8; bit < (field >> 8) + (field & 0xff); bit++)
    bytes[bit / 8] &= ~(1u << bit % 8);
}

/* Where an image's field lies. Before version 1.6 (@narrow) its three dimensions have a bit less. */
TdmField tdm_image_field (TdmField field, bool narrow);

/* The bytes of a page size code; 0 for none. */
uint64_t tdm_page_size_bytes (uint64_t code);

static inline TdmTokenType
tdm_token_type (const uint8_t *token)
{
  return token[0] & 0xf;
}

static inline uint64_t
tdm_token_pages_bytes (const uint8_t *token)
{
  return tdm_field_get (token, TDM_PAGES_COUNT) * tdm_page_size_bytes (tdm_field_get (token, TDM_PAGES_SIZE));
}

/* The units that a token other than TIMESTAMP adds to its stream's clock. */
static inline uint64_t
tdm_token_delta (const uint8_t *token)
{
  if (tdm_token_type (token) != TDM_TOKEN_TIME_DELTA)
    return token[0] >> 4;
  return tdm_field_get (token, TDM_FIELD (8, 56))
         & ((UINT64_C (1) << 8 * tdm_field_get (token, TDM_DELTA_BYTES)) - 1);
}

/* The token's whole length, or 0 if its type or its resource's type is unknown. */
static inline size_t
tdm_token_length (const uint8_t *token, bool narrow)
{
  TdmTokenType type = tdm_token_type (token);

  if (type == TDM_TOKEN_TIME_DELTA)
    return 1 + tdm_field_get (token, TDM_DELTA_BYTES);
  if (type == TDM_TOKEN_USERDATA)
    return TDM_USERDATA_BYTES + tdm_field_get (token, TDM_USERDATA_LENGTH);
  if (type != TDM_TOKEN_RESOURCE_CREATE)
    return tdm_token_bytes[type];

  uint64_t resource = tdm_field_get (token, TDM_CREATE_TYPE);
  if (resource >= TDM_N_RESOURCE_TYPES)
    return 0;

  size_t length =
      TDM_CREATE_BYTES + tdm_description_bytes[resource] - (narrow & (resource == TDM_RESOURCE_IMAGE));
  if (resource == TDM_RESOURCE_DESCRIPTOR_POOL)
    length += TDM_POOL_SIZE_BYTES * tdm_field_get (token + TDM_CREATE_BYTES, TDM_POOL_N_SIZES);
  return length;
}

/* A failed allocation is binary USERDATA that starts with "TDMK", the version 1 and the kind 1. */
#define TDM_FAILURE_SIGNATURE UINT64_C (0x01014b4d4454)
#define TDM_FAILURE_BYTES 16

static inline bool
tdm_token_is_failure (const uint8_t *token)
{
  return tdm_token_type (token) == TDM_TOKEN_USERDATA
         && tdm_field_get (token, TDM_USERDATA_KIND) == TDM_USERDATA_BINARY
         && tdm_field_get (token, TDM_USERDATA_LENGTH) >= TDM_FAILURE_BYTES
         && tdm_field_get (token, TDM_FAILURE_MAGIC) == TDM_FAILURE_SIGNATURE;
}

/* What happens to an object without a resource is binary USERDATA of the same form. Its number is a
 * VkObjectType in the first kind, and else says which object it is: they count from 0 as they begin. */
typedef enum
{
  TDM_OBJECT_MARK_NONE,
  TDM_OBJECT_BEGINS = 2,
  TDM_OBJECT_ENDS,
  TDM_OBJECT_IS_NAMED, /* the name follows */
} TdmObjectMark;

#define TDM_MARK_SIGNATURE (TDM_FAILURE_SIGNATURE & UINT64_C (0xffffffffff))
#define TDM_OBJECT_MARK_BYTES 10

static inline TdmObjectMark
tdm_token_get_object_mark (const uint8_t *token)
{
  uint64_t kind = tdm_field_get (token, TDM_MARK_KIND);

  return tdm_token_type (token) == TDM_TOKEN_USERDATA
                 && tdm_field_get (token, TDM_USERDATA_KIND) == TDM_USERDATA_BINARY
                 && tdm_field_get (token, TDM_USERDATA_LENGTH) >= TDM_OBJECT_MARK_BYTES
                 && (uint32_t) kind - TDM_OBJECT_BEGINS <= TDM_OBJECT_IS_NAMED - TDM_OBJECT_BEGINS
                 && tdm_field_get (token, TDM_FAILURE_MAGIC) == (TDM_MARK_SIGNATURE | kind << 40)
             ? kind
             : TDM_OBJECT_MARK_NONE;
}

/* The name in such a token, which is not terminated. */
static inline const char *
tdm_token_get_object_name (const uint8_t *token, size_t *length)
{
  const char *name = (const char *) token + TDM_USERDATA_BYTES + TDM_OBJECT_MARK_BYTES;

  *length = strnlen (name, tdm_field_get (token, TDM_USERDATA_LENGTH) - TDM_OBJECT_MARK_BYTES);
  return name;
}

/* As in VkFence. An unknown one is VkObject. */
const char *tdm_object_type_get_name (uint32_t type);

/* A USERDATA token's payload, taken apart. */
typedef struct
{
  TdmUserdataKind kind;
  const char *text; /* not terminated, and perhaps not UTF-8 */
  uint32_t text_length;
  uint32_t id;
  uint32_t correlation_id;
  uint64_t lag;
  bool hides_heap;
} TdmUserdata;

/* Returns false if the payload is too short for its kind. */
bool tdm_userdata_decode (const uint8_t *token, TdmUserdata *userdata);
