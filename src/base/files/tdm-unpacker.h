/* SPDX-License-Identifier: MIT */

#pragma once

/* Decodes gzip or zstd, a step at a time. */

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <zstd.h>

#define TDM_MAGIC_BYTES 4

typedef enum
{
  TDM_UNPACK_MORE,
  TDM_UNPACK_FRAME_END,
  TDM_UNPACK_BROKEN,
  TDM_UNPACK_NO_MEMORY,
} TdmUnpackResult;

typedef struct TdmUnpacker TdmUnpacker;

bool tdm_is_packed (const uint8_t magic[static TDM_MAGIC_BYTES]);

/* NULL without memory. */
TdmUnpacker *tdm_unpacker_new (const uint8_t magic[static TDM_MAGIC_BYTES]);
void tdm_unpacker_free (TdmUnpacker *self);

/* Moves both buffers' positions. @out must be empty. */
TdmUnpackResult tdm_unpacker_step (TdmUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (TdmUnpacker, tdm_unpacker_free)
