/* SPDX-License-Identifier: MIT */

#include "container/tdm-container.h"
#include "container/tdm-token-cache.h"

#include <glib/gi18n.h>
#include <zstd.h>

#include "tdm-error.h"
#include "tdm-limits.h"
#include "tdm-parallel.h"
#include "time/tdm-snapshots.h"

/* Large stored pieces are read in parts, to share them among cores and to read one of them again. */
#define PART_BYTES ((uint64_t) 128 << 10)
#define LEAST_CACHED_BYTES ((uint64_t) 8 << 20)
/* Part of a stored format: with other values, no trace would find its snapshots again. */
#define SAMPLE_BYTES UINT64_C (4096)
#define SAMPLES_PER_STREAM UINT64_C (64)
#define DIGEST_EDGE_BYTES 4096
#define MAX_SEGMENT_END (UINT64_C (1) << 60)

static bool
identify (const TdmSource *source, TdmContainerKind *kind, GError **error)
{
  char start[sizeof TDM_RDF_MAGIC] = "";

  tdm_source_read (source, 0, start, MIN (source->size, sizeof start - 1));
  *kind = g_str_has_prefix (start, TDM_RDF_MAGIC) ? TDM_CONTAINER_RDF : TDM_CONTAINER_LEGACY;
  return *kind == TDM_CONTAINER_RDF || g_str_has_prefix (start, TDM_LEGACY_MAGIC)
         || tdm_fail (error, TDM_ERROR_UNREADABLE,
                      _ ("It is not a memory trace (.rmv) or a crash dump (.rgd)"));
}

static void
free_context (void *context)
{
  ZSTD_freeDCtx (context);
}

TdmPieceResult
tdm_piece_read (const TdmPiece *piece, const TdmSource *source, void *out)
{
  static GPrivate context = G_PRIVATE_INIT (free_context);

  if (!piece->packed)
    return tdm_source_read (source, piece->file_offset, out, piece->size) ? TDM_PIECE_READ : TDM_PIECE_BAD;
  if (g_private_get (&context) == NULL)
    g_private_set (&context, ZSTD_createDCtx ());

  g_autofree void *stored = g_try_malloc (piece->stored_size);
  if (stored == NULL || g_private_get (&context) == NULL)
    return TDM_PIECE_NO_MEMORY;
  if (!tdm_source_read (source, piece->file_offset, stored, piece->stored_size))
    return TDM_PIECE_BAD;

  size_t size = ZSTD_decompressDCtx (g_private_get (&context), out, piece->size, stored, piece->stored_size);

  return size == piece->size ? TDM_PIECE_READ : TDM_PIECE_BAD;
}

typedef struct
{
  const TdmSource *source;
  GCancellable *cancellable;
  GArray *parts;
} Reading;

static void
read_part (size_t job, void *data)
{
  const Reading *reading = data;
  TdmPart *part = &g_array_index (reading->parts, TdmPart, job);

  if (!g_cancellable_is_cancelled (reading->cancellable))
    part->result = tdm_piece_read (&part->piece, reading->source, part->out);
}

/* Gives each stream its place in one buffer. */
static bool
allocate_tokens (TdmContainer *self, const GArray *pieces, GError **error)
{
  TdmStream *streams = (TdmStream *) self->streams->data;
  uint64_t limit = tdm_unpack_limit (self->weight);
  uint64_t total = 0;

  for (guint i = 0; i < pieces->len; i++)
    {
      const TdmPiece *piece = &g_array_index (pieces, TdmPiece, i);

      if (piece->size > limit - total)
        return tdm_fail (error, TDM_ERROR_LIMIT,
                         _ ("Its events unpack to more than %s, the limit for a file of its size"),
                         tdm_format_size (&(TdmUnits){ 0 }, limit).text);
      total += piece->size;
      streams[piece->stream].length += piece->size;
    }
  for (guint i = 1; i < self->streams->len; i++)
    streams[i].offset = streams[i - 1].offset + streams[i - 1].length;
  for (guint i = 0; i < self->streams->len; i++)
    streams[i].length = 0;

  self->tokens = tdm_try_new (uint8_t, total + TDM_TOKEN_PADDING);
  return self->tokens != NULL || tdm_fail_no_memory (error);
}

static GArray *
plan_parts (const TdmContainer *self, const GArray *pieces)
{
  GArray *parts = g_array_new (FALSE, FALSE, sizeof (TdmPart));
  g_autofree uint64_t *filled = g_new0 (uint64_t, self->streams->len + 1);

  for (guint i = 0; i < pieces->len; i++)
    {
      TdmPiece rest = g_array_index (pieces, TdmPiece, i);

      do
        {
          TdmPart part = { .piece = rest,
                           .out = self->tokens + g_array_index (self->streams, TdmStream, rest.stream).offset
                                  + filled[rest.stream] };

          if (!rest.packed && rest.size > PART_BYTES)
            {
              part.piece.size = PART_BYTES;
              part.piece.damage = TDM_DAMAGE_NONE;
            }
          g_array_append_val (parts, part);
          filled[rest.stream] += part.piece.size;
          rest.file_offset += part.piece.size;
          rest.size -= part.piece.size;
        }
      while (rest.size > 0);
    }
  return parts;
}

static bool
read_tokens (TdmContainer *self, const TdmSource *source, const GArray *pieces, GCancellable *cancellable,
             GError **error)
{
  if (!allocate_tokens (self, pieces, error))
    return false;
  if (!tdm_memory_has_room (2 * sizeof (TdmPart) * pieces->len))
    return tdm_fail_no_memory (error);

  g_autoptr (GArray) parts = plan_parts (self, pieces);
  uint64_t total = 0;

  tdm_parallel_run (parts->len, read_part,
                    &(Reading){ .source = source, .cancellable = cancellable, .parts = parts });

  for (guint i = 0; i < parts->len; i++)
    {
      const TdmPart *part = &g_array_index (parts, TdmPart, i);
      TdmStream *stream = &g_array_index (self->streams, TdmStream, part->piece.stream);

      if (stream->damage != TDM_DAMAGE_NONE)
        continue;
      if (part->result == TDM_PIECE_NO_MEMORY)
        return tdm_fail_no_memory (error);
      if (part->result == TDM_PIECE_READ)
        {
          stream->damage = part->piece.damage;
          stream->length += part->piece.size;
        }
      else
        stream->damage = TDM_DAMAGE_BAD_CHUNK;
      total += part->piece.size;
    }
  if (self->in_place && total >= LEAST_CACHED_BYTES)
    self->cache = tdm_token_cache_new (self, g_steal_pointer (&parts));
  return !g_cancellable_set_error_if_cancelled (cancellable, error);
}

static bool
read_directory (TdmContainer *self, const TdmSource *source, GArray *pieces, GError **error)
{
  *self = (TdmContainer){
    .streams = g_array_new (FALSE, FALSE, sizeof (TdmStream)),
    .snapshots = tdm_snapshots_new (),
    .damage = source->cut ? TDM_DAMAGE_CUT_CHUNK : TDM_DAMAGE_NONE,
    .in_place = !source->in_memory,
    .weight = source->stored_size,
  };
  tdm_system_init (&self->system);
  if (!identify (source, &self->kind, error))
    return false;
  if (self->kind == TDM_CONTAINER_RDF)
    return tdm_rdf_read (self, source, pieces, error);
  return tdm_legacy_read (self, source, pieces, error);
}

static char *
digest_pieces (const TdmSource *source, const GArray *pieces)
{
  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < pieces->len; i++)
    {
      const TdmPiece *piece = &g_array_index (pieces, TdmPiece, i);
      uint64_t length = MIN (piece->stored_size, DIGEST_EDGE_BYTES);
      uint64_t starts[] = { piece->file_offset, piece->file_offset + piece->stored_size - length };
      bool at_edge[] = { i < 2, i + 2 >= pieces->len };
      guchar bytes[DIGEST_EDGE_BYTES];

      g_checksum_update (digest, (const guchar *) &piece->size, sizeof piece->size);
      for (size_t edge = 0; edge < G_N_ELEMENTS (starts); edge++)
        if (at_edge[edge] && tdm_source_read (source, starts[edge], bytes, length))
          g_checksum_update (digest, bytes, (gssize) length);
    }
  return g_strdup (g_checksum_get_string (digest));
}

char *
tdm_container_digest_layout (const TdmSource *source, GError **error)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (TdmPiece));
  g_auto (TdmContainer) container = { 0 };

  return read_directory (&container, source, pieces, error) ? digest_pieces (source, pieces) : NULL;
}

char *
tdm_container_digest_events (const TdmContainer *self)
{
  if (self->events_digest != NULL)
    return g_strdup (self->events_digest);

  g_autoptr (GChecksum) digest = g_checksum_new (G_CHECKSUM_SHA256);

  for (guint i = 0; i < self->streams->len; i++)
    {
      const TdmStream *stream = &g_array_index (self->streams, TdmStream, i);
      uint64_t stride = MAX (SAMPLE_BYTES, stream->length / SAMPLES_PER_STREAM);

      g_checksum_update (digest, (const guchar *) &stream->length, sizeof stream->length);
      for (uint64_t at = 0; at < stream->length; at += stride)
        g_checksum_update (digest, self->tokens + stream->offset + at,
                           (gssize) MIN (SAMPLE_BYTES, stream->length - at));
    }
  return g_strdup (g_checksum_get_string (digest));
}

bool
tdm_container_read (TdmContainer *self, const TdmSource *source, GCancellable *cancellable, GError **error)
{
  g_autoptr (GArray) pieces = g_array_new (FALSE, FALSE, sizeof (TdmPiece));

  if (!read_directory (self, source, pieces, error))
    return false;
  self->layout_digest = digest_pieces (source, pieces);
  return read_tokens (self, source, pieces, cancellable, error)
         && (self->kind != TDM_CONTAINER_RDF || tdm_rdf_read_journal (self, source, cancellable, error));
}

void
tdm_container_clear (TdmContainer *self)
{
  g_clear_pointer (&self->cache, tdm_token_cache_free);
  g_clear_pointer (&self->events_digest, g_free);
  g_clear_pointer (&self->tokens, g_free);
  g_clear_pointer (&self->journal, g_free);
  g_clear_pointer (&self->streams, g_array_unref);
  g_clear_pointer (&self->snapshots, g_array_unref);
  g_clear_pointer (&self->layout_digest, g_free);
  tdm_system_clear (&self->system);
}

bool
tdm_container_add_stream (TdmContainer *self, const TdmStream *stream, GError **error)
{
  if (self->streams->len == TDM_MAX_STREAMS)
    return tdm_fail (error, TDM_ERROR_LIMIT, _ ("It has more than %u streams"), TDM_MAX_STREAMS);
  g_array_append_vals (self->streams, stream, 1);
  return true;
}

void
tdm_container_set_adapter (TdmContainer *self, const TdmAdapterRecord *record)
{
  static const char *const memory_types[] = { "",    "DDR2", "DDR3", "DDR4",   "GDDR5",  "GDDR6",
                                              "HBM", "HBM2", "HBM3", "LPDDR4", "LPDDR5", "DDR5" };
  g_autofree char *number = g_strdup_printf ("%u", record->memory_type);
  const char *type =
      record->memory_type < G_N_ELEMENTS (memory_types) ? memory_types[record->memory_type] : number;

  self->system.adapter = (TdmAdapter){ .family = record->family,
                                       .revision = record->revision,
                                       .device = record->device,
                                       .min_engine_mhz = record->min_engine_mhz,
                                       .max_engine_mhz = record->max_engine_mhz,
                                       .min_memory_mhz = record->min_memory_mhz,
                                       .max_memory_mhz = record->max_memory_mhz,
                                       .bus_bits = record->bus_bits,
                                       .megabytes_per_second = record->megabytes_per_second };
  tdm_system_set_text (&self->system.gpu, record->name, sizeof record->name);
  tdm_system_set_text (&self->system.memory_type, type, strlen (type));
}

void
tdm_container_set_segment (TdmContainer *self, uint64_t heap, uint64_t base, uint64_t size)
{
  if (heap >= TDM_N_SEGMENTS || base > MAX_SEGMENT_END || size > MAX_SEGMENT_END - base)
    return;
  self->heaps.segments[heap] = (TdmRange){ .base = base, .size = size };
  self->heaps.has_segments |= heap == TDM_HEAP_INVISIBLE;
}

void
tdm_container_find_process (TdmContainer *self)
{
  for (guint i = 0; i < self->streams->len && self->system.process_id == 0; i++)
    self->system.process_id = g_array_index (self->streams, TdmStream, i).process_id;
}
