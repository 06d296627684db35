/* SPDX-License-Identifier: MIT */

#pragma once

/* Writes one stream of tokens to memory. */

#include "tdm-token.h"

typedef struct
{
  uint8_t *bytes;
  size_t length;
  size_t capacity;
  uint64_t n_events;
  uint64_t units; /* the stream's clock */
  uint32_t version;
  uint32_t process_id;
  bool failed; /* ran out of memory: the bytes end with the last whole token before that */
} TdmTokenWriter;

typedef struct
{
  uint32_t create_flags;
  uint32_t usage_flags;
  uint32_t width;
  uint32_t height;
  uint32_t depth; /* 0 for a 2D image */
  uint8_t format;
  uint8_t mip_levels;
} TdmImage;

/* Starts the stream with a TIMESTAMP. Ticks are absolute, and round down to whole units. */
void tdm_token_writer_init (TdmTokenWriter *self, uint32_t version, uint32_t process_id, uint64_t ticks,
                            uint32_t ticks_per_second);
void tdm_token_writer_clear (TdmTokenWriter *self);

void tdm_write_timestamp (TdmTokenWriter *self, uint64_t ticks, uint32_t ticks_per_second);
/* Moves the clock forward to @ticks, if it is behind. */
void tdm_write_time (TdmTokenWriter *self, uint64_t ticks);
void tdm_write_bytes (TdmTokenWriter *self, const void *bytes, size_t length);

/* @size rounds up to whole pages. */
void tdm_write_allocate (TdmTokenWriter *self, uint64_t address, uint64_t size, TdmHeap heap);
/* The same for memory that is shared with another API or process. */
void tdm_write_external_allocate (TdmTokenWriter *self, uint64_t address, uint64_t size, TdmHeap heap);
void tdm_write_free (TdmTokenWriter *self, uint64_t address);
/* A resource whose description is all zeros. */
void tdm_write_create (TdmTokenWriter *self, uint32_t id, TdmResourceType type);
/* The same, with @extra bytes after the description's fixed part. Returns the description, to set fields
 * in until the next write, or NULL once the writer has failed. */
uint8_t *tdm_write_description (TdmTokenWriter *self, uint32_t id, TdmResourceType type, size_t extra);
/* One that the driver made for itself, whose description is all zeros. */
void tdm_write_drivers_resource (TdmTokenWriter *self, uint32_t id, TdmResourceType type);
/* Returns the description too. */
uint8_t *tdm_write_image (TdmTokenWriter *self, uint32_t id, const TdmImage *image);
void tdm_write_buffer (TdmTokenWriter *self, uint32_t id, uint64_t size, uint32_t usage_flags);
void tdm_write_bind (TdmTokenWriter *self, uint32_t id, uint64_t address, uint64_t size);
void tdm_write_update (TdmTokenWriter *self, uint32_t id, uint32_t usage_flags);
void tdm_write_destroy (TdmTokenWriter *self, uint32_t id);
/* @size is a whole number, under 2^20, of one of the page sizes. Physical address 0 is host memory. */
void tdm_write_pages (TdmTokenWriter *self, uint64_t address, uint64_t physical, uint64_t size, bool unmap);
void tdm_write_cpu_map (TdmTokenWriter *self, uint64_t address, bool unmap);
void tdm_write_reference (TdmTokenWriter *self, uint64_t address, bool evict);
void tdm_write_misc (TdmTokenWriter *self, TdmMiscKind kind);
void tdm_write_userdata (TdmTokenWriter *self, TdmUserdataKind kind, const void *payload, size_t length);
/* @lag is how many ticks ago the name was given. */
void tdm_write_name (TdmTokenWriter *self, uint32_t id, const char *name, uint64_t lag);
void tdm_write_snapshot (TdmTokenWriter *self, const char *name);
void tdm_write_failed_allocation (TdmTokenWriter *self, uint64_t size, TdmHeap heap);

/* @name is NULL unless the object is named. */
void tdm_write_object_mark (TdmTokenWriter *self, TdmObjectMark mark, uint32_t number, const char *name);
