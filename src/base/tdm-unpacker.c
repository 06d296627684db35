/* SPDX-License-Identifier: MIT */

#include "tdm-unpacker.h"

#include <gio/gio.h>
#include <string.h>
#include <zstd_errors.h>

#define GZIP_MAGIC "\x1f\x8b\x08"

/* The start of a zstd frame, from RFC 8878, section 3.1.1.1. */
#define DESCRIPTOR_AT 4
#define WINDOW_AT 5
#define START_BYTES 6
#define SINGLE_SEGMENT 0x20    /* the window has no byte, and is as large as the content */
#define LONG_CONTENT_SIZE 0x80 /* the content's size takes four or eight bytes */
#define SHORTEST_WINDOW_LOG 10
#define LONGEST_WINDOW_LOG 31 /* zstd --long=31 */
#define WINDOW_MANTISSA_BITS 3

struct TdmUnpacker
{
  GZlibDecompressor *gzip; /* one of these two */
  ZSTD_DCtx *zstd;
  uint8_t widest_window;          /* as a frame spells it */
  uint8_t start[START_BYTES + 1]; /* of the current frame, with room to insert a window */
  size_t start_length;
};

static bool
is_gzip (const uint8_t *start)
{
  return memcmp (start, GZIP_MAGIC, strlen (GZIP_MAGIC)) == 0;
}

static uint32_t
magic_of (const uint8_t *start)
{
  uint32_t magic;

  memcpy (&magic, start, sizeof magic);
  return magic;
}

/* pzstd starts with a frame that is to be skipped. */
static bool
is_zstd (const uint8_t *start)
{
  return magic_of (start) == ZSTD_MAGICNUMBER
         || (magic_of (start) & ZSTD_MAGIC_SKIPPABLE_MASK) == ZSTD_MAGIC_SKIPPABLE_START;
}

bool
tdm_is_packed (const uint8_t magic[static TDM_MAGIC_BYTES])
{
  return is_gzip (magic) || is_zstd (magic);
}

TdmUnpacker *
tdm_unpacker_new (const uint8_t magic[static TDM_MAGIC_BYTES], uint64_t max_bytes)
{
  g_autoptr (TdmUnpacker) self = g_new0 (TdmUnpacker, 1);
  unsigned window_log = g_bit_storage (max_bytes + ZSTD_BLOCKSIZE_MAX);

  if (is_gzip (magic))
    self->gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  else if ((self->zstd = ZSTD_createDCtx ()) != NULL)
    ZSTD_DCtx_setParameter (self->zstd, ZSTD_d_windowLogMax, LONGEST_WINDOW_LOG);
  else
    return NULL;
  self->widest_window = (MIN (window_log, LONGEST_WINDOW_LOG) - SHORTEST_WINDOW_LOG) << WINDOW_MANTISSA_BITS;
  return g_steal_pointer (&self);
}

void
tdm_unpacker_free (TdmUnpacker *self)
{
  g_clear_object (&self->gzip);
  ZSTD_freeDCtx (self->zstd);
  g_free (self);
}

/* libzstd allocates the window that a frame declares, up to 2 GiB, before it decodes a byte. Honest small
 * files declare that too, when `zstd --long` reads a pipe. Nothing can refer back further than what has
 * been unpacked, so the frame decodes the same with a window of that size. */
static void
narrow_window (TdmUnpacker *self)
{
  uint8_t *start = self->start;

  if (magic_of (start) != ZSTD_MAGICNUMBER)
    return;
  if ((start[DESCRIPTOR_AT] & SINGLE_SEGMENT) == 0)
    start[WINDOW_AT] = MIN (start[WINDOW_AT], self->widest_window);
  else if ((start[DESCRIPTOR_AT] & LONG_CONTENT_SIZE) != 0)
    {
      /* libzstd allocates the smaller of the window and the content. */
      start[DESCRIPTOR_AT] ^= SINGLE_SEGMENT;
      start[self->start_length++] = start[WINDOW_AT];
      start[WINDOW_AT] = self->widest_window;
    }
}

static TdmUnpackResult
decode_zstd (TdmUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  size_t result = ZSTD_decompressStream (self->zstd, out, in);

  if (ZSTD_isError (result))
    return ZSTD_getErrorCode (result) == ZSTD_error_memory_allocation ? TDM_UNPACK_NO_MEMORY
                                                                      : TDM_UNPACK_BROKEN;
  if (result != 0)
    return TDM_UNPACK_MORE;
  self->start_length = 0;
  return TDM_UNPACK_FRAME_END;
}

static TdmUnpackResult
step_zstd (TdmUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  if (self->start_length >= START_BYTES)
    return decode_zstd (self, in, out);

  while (self->start_length < START_BYTES && in->pos < in->size)
    self->start[self->start_length++] = ((const uint8_t *) in->src)[in->pos++];
  if (self->start_length < START_BYTES)
    return TDM_UNPACK_MORE;
  if (!is_zstd (self->start))
    return TDM_UNPACK_BROKEN;
  narrow_window (self);
  return decode_zstd (self, &(ZSTD_inBuffer){ self->start, self->start_length, 0 }, out);
}

static TdmUnpackResult
step_gzip (TdmUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  gsize taken = 0;
  gsize given = 0;
  g_autoptr (GError) error = NULL;
  GConverterResult result =
      g_converter_convert (G_CONVERTER (self->gzip), (const char *) in->src + in->pos, in->size - in->pos,
                           out->dst, out->size, G_CONVERTER_NO_FLAGS, &taken, &given, &error);

  in->pos += taken;
  out->pos += given;
  if (result == G_CONVERTER_ERROR)
    return g_error_matches (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT) ? TDM_UNPACK_MORE
                                                                         : TDM_UNPACK_BROKEN;
  if (result != G_CONVERTER_FINISHED)
    return TDM_UNPACK_MORE;
  g_converter_reset (G_CONVERTER (self->gzip));
  return TDM_UNPACK_FRAME_END;
}

TdmUnpackResult
tdm_unpacker_step (TdmUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  return self->gzip != NULL ? step_gzip (self, in, out) : step_zstd (self, in, out);
}
