/* SPDX-License-Identifier: MIT */

#include "writer/tdm-container-writer.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <zstd.h>

#include "container/tdm-legacy-file.h"
#include "container/tdm-rdf-file.h"
#include "tdm-error.h"
#include "time/tdm-snapshots.h"

#define USUAL_CHUNK_BYTES ((size_t) 4 << 20)
#define COMPRESSION_LEVEL 3
#define VERSION_1_0 TDM_STREAM_VERSION (1, 0)

typedef struct
{
  FILE *file;
  GString *pending;
  GArray *index; /* TdmRdfEntry */
} Output;

static void
flush (Output *out)
{
  fwrite (out->pending->str, 1, out->pending->len, out->file);
  g_string_truncate (out->pending, 0);
}

static TdmRdfEntry *
put_rdf_chunk (Output *out, const char *name, const void *header, size_t header_size, const void *data,
               size_t size)
{
  TdmRdfEntry entry =
      tdm_rdf_append_chunk (out->pending, ftello (out->file), name, header, header_size, data, size);

  flush (out);
  g_array_append_val (out->index, entry);
  return &g_array_index (out->index, TdmRdfEntry, out->index->len - 1);
}

static void
put_rdf_stream (Output *out, const TdmContents *self, uint32_t index)
{
  const TdmTokenWriter *stream = &self->streams[index];
  size_t step = self->chunk_bytes > 0 ? self->chunk_bytes : USUAL_CHUNK_BYTES;
  g_autofree void *packed = self->compress ? g_malloc (ZSTD_compressBound (step)) : NULL;

  for (size_t at = 0; at < stream->length; at += step)
    {
      size_t size = MIN (step, stream->length - at);
      TdmRdfTokensHeader header = { .process_id = stream->process_id,
                                    .thread_id = 0,
                                    .size = size,
                                    .stream = index,
                                    .major = stream->version >> 16,
                                    .minor = stream->version & 0xffff };
      size_t stored = packed != NULL ? ZSTD_compress (packed, ZSTD_compressBound (step), stream->bytes + at,
                                                      size, COMPRESSION_LEVEL)
                                     : 0;

      if (packed == NULL || ZSTD_isError (stored))
        {
          put_rdf_chunk (out, TDM_RDF_TOKENS, &header, sizeof header, stream->bytes + at, size);
          continue;
        }

      TdmRdfEntry *entry = put_rdf_chunk (out, TDM_RDF_TOKENS, &header, sizeof header, packed, stored);
      entry->compression = TDM_RDF_ZSTD;
      entry->unpacked_size = size;
    }
}

static void
put_rdf (Output *out, const TdmContents *self)
{
  TdmRdfHeader header = { .version = TDM_RDF_VERSION };
  TdmRdfSegment segments[TDM_N_SEGMENTS];

  memcpy (header.magic, TDM_RDF_MAGIC, sizeof header.magic);
  fwrite (&header, sizeof header, 1, out->file);
  for (TdmHeap heap = 0; heap < TDM_N_SEGMENTS; heap++)
    segments[heap] = (TdmRdfSegment){
      .heap = heap, .padding = 0, .base = self->segments[heap].base, .size = self->segments[heap].size
    };
  put_rdf_chunk (out, TDM_RDF_SEGMENTS, "", 0, segments, sizeof segments);
  put_rdf_chunk (out, TDM_RDF_ADAPTER, "", 0, &self->adapter, sizeof self->adapter);
  if (self->system_json != NULL)
    put_rdf_chunk (out, TDM_RDF_SYSTEM, "", 0, self->system_json, strlen (self->system_json));
  if (self->overrides_json != NULL)
    put_rdf_chunk (out, TDM_RDF_OVERRIDES, "", 0, self->overrides_json, strlen (self->overrides_json));
  for (uint32_t i = 0; i < self->n_streams; i++)
    put_rdf_stream (out, self, i);
  if (self->journal != NULL && self->journal->out.length > 0)
    put_rdf_chunk (out, TDM_RDF_JOURNAL, "", 0, self->journal->out.bytes, self->journal->out.length);
  for (guint i = 0; self->snapshots != NULL && i < self->snapshots->len; i++)
    {
      const TdmSnapshot *snapshot = tdm_snapshots_get (self->snapshots, i);
      TdmRdfSnapshot record = tdm_rdf_snapshot_record (snapshot->name, snapshot->stored_ticks);

      put_rdf_chunk (out, TDM_RDF_SNAPSHOT, "", 0, &record, sizeof record);
    }

  header.index_offset = ftello (out->file);
  header.index_size = out->index->len * sizeof (TdmRdfEntry);
  fwrite (out->index->data, 1, header.index_size, out->file);
  fseeko (out->file, 0, SEEK_SET);
  fwrite (&header, sizeof header, 1, out->file);
}

static void
put_legacy_chunk (Output *out, TdmLegacyChunkType type, uint32_t version, const void *body, size_t size,
                  size_t more)
{
  tdm_legacy_append_header (out->pending, type, 0, version, size + more);
  g_string_append_len (out->pending, body, (gssize) size);
  flush (out);
}

static void
put_legacy (Output *out, const TdmContents *self)
{
  TdmLegacyHeader header = { .major = 1, .first_chunk = sizeof header };

  memcpy (header.magic, TDM_LEGACY_MAGIC, sizeof header.magic);
  fwrite (&header, sizeof header, 1, out->file);
  for (int32_t heap = 0; heap < TDM_N_SEGMENTS; heap++)
    put_legacy_chunk (out, TDM_LEGACY_SEGMENT, VERSION_1_0,
                      &(TdmLegacySegment){ .base = self->segments[heap].base,
                                           .size = self->segments[heap].size,
                                           .heap = heap },
                      sizeof (TdmLegacySegment), 0);
  put_legacy_chunk (out, TDM_LEGACY_ADAPTER, VERSION_1_0, &self->adapter, sizeof self->adapter, 0);
  for (size_t i = 0; i < self->n_streams; i++)
    {
      const TdmTokenWriter *stream = &self->streams[i];

      put_legacy_chunk (out, TDM_LEGACY_TOKENS, stream->version,
                        &(TdmLegacyTokens){ .process_id = stream->process_id }, sizeof (TdmLegacyTokens),
                        stream->length);
      fwrite (stream->bytes, 1, stream->length, out->file);
    }
  for (guint i = 0; self->snapshots != NULL && i < self->snapshots->len; i++)
    tdm_legacy_append_snapshot (out->pending, tdm_snapshots_get (self->snapshots, i)->name,
                                tdm_snapshots_get (self->snapshots, i)->stored_ticks);
  flush (out);
}

bool
tdm_contents_write (const TdmContents *self, const char *path, GError **error)
{
  for (size_t i = 0; i < self->n_streams; i++)
    if (self->streams[i].failed)
      return tdm_fail_no_memory (error);
    else if (self->kind == TDM_CONTAINER_LEGACY
             && self->streams[i].length > INT32_MAX - sizeof (TdmLegacyChunk) - sizeof (TdmLegacyTokens))
      return tdm_fail (error, TDM_ERROR_LIMIT, _ ("A stream is too long for the legacy container"));

  g_autoptr (GString) pending = g_string_new (NULL);
  g_autoptr (GArray) index = g_array_new (FALSE, FALSE, sizeof (TdmRdfEntry));
  Output out = { .file = fopen (path, "wbe"), .pending = pending, .index = index };
  if (out.file == NULL)
    return tdm_fail_errno (error);

  (self->kind == TDM_CONTAINER_RDF ? put_rdf : put_legacy) (&out, self);
  bool written = !ferror (out.file);
  return (fclose (out.file) == 0 && written) || tdm_fail_errno (error);
}
