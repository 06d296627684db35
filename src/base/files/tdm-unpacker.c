/* SPDX-License-Identifier: MIT */

#include "tdm-unpacker.h"

#include <gio/gio.h>
#include <string.h>
#include <zstd_errors.h>

#define GZIP_MAGIC "\x1f\x8b\x08"

/* A window is address space that only a file which fills it touches. The fuzzer would count all of it. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
#define LONGEST_WINDOW_LOG 27
#else
#define LONGEST_WINDOW_LOG 31 /* zstd --long=31 */
#endif

struct TdmUnpacker
{
  GZlibDecompressor *gzip; /* one of these two */
  ZSTD_DCtx *zstd;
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
tdm_unpacker_new (const uint8_t magic[static TDM_MAGIC_BYTES])
{
  g_autoptr (TdmUnpacker) self = g_new0 (TdmUnpacker, 1);

  if (is_gzip (magic))
    self->gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  else if ((self->zstd = ZSTD_createDCtx ()) != NULL)
    ZSTD_DCtx_setParameter (self->zstd, ZSTD_d_windowLogMax, LONGEST_WINDOW_LOG);
  else
    return NULL;
  return g_steal_pointer (&self);
}

void
tdm_unpacker_free (TdmUnpacker *self)
{
  g_clear_object (&self->gzip);
  ZSTD_freeDCtx (self->zstd);
  g_free (self);
}

static TdmUnpackResult
step_zstd (TdmUnpacker *self, ZSTD_inBuffer *in, ZSTD_outBuffer *out)
{
  size_t result = ZSTD_decompressStream (self->zstd, out, in);

  if (ZSTD_isError (result))
    return ZSTD_getErrorCode (result) == ZSTD_error_memory_allocation ? TDM_UNPACK_NO_MEMORY
                                                                      : TDM_UNPACK_BROKEN;
  return result == 0 ? TDM_UNPACK_FRAME_END : TDM_UNPACK_MORE;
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
