/* SPDX-License-Identifier: MIT */

#include <glib/gi18n.h>

#include "container/tdm-crash-chunks.h"
#include "container/tdm-rdf-file.h"
#include "container/tdm-system-json.h"
#include "tdm-error.h"
#include "tdm-id-map.h"
#include "tdm-limits.h"
#include "tdm-seal.h"
#include "tdm-sort.h"
#include "tdm-trace-file.h"

#define PROCESS_PATH_OFFSET 8

static int
compare_streams (const void *a, const void *b)
{
  return TDM_COMPARE (((const TdmStream *) a)->index, ((const TdmStream *) b)->index);
}

/* A chunk without a header could belong to any stream, so no stream may be read past it. */
static void
end_every_stream (TdmContainer *self, GArray *pieces)
{
  self->damage = TDM_DAMAGE_BAD_CHUNK;
  for (guint i = 0; i < self->streams->len; i++)
    {
      TdmPiece end = { .stream = g_array_index (self->streams, TdmStream, i).index,
                       .damage = TDM_DAMAGE_BAD_CHUNK };

      g_array_append_val (pieces, end);
    }
}

static bool
list_streams (TdmContainer *self, const TdmRdfFile *file, GArray *pieces, GError **error)
{
  g_auto (TdmIdMap) places = { 0 };

  for (size_t i = 0; i < file->n_entries; i++)
    {
      TdmRdfTokensHeader header;

      if (!tdm_rdf_entry_is (&file->entries[i], TDM_RDF_TOKENS))
        continue;
      if (!tdm_rdf_file_read_header (file, &file->entries[i], &header, sizeof header))
        {
          end_every_stream (self, pieces);
          break;
        }

      TdmStream stream = { .index = header.stream,
                           .process_id = header.process_id,
                           .version = TDM_STREAM_VERSION (header.major, header.minor) };
      if (tdm_id_map_get (&places, stream.index) == TDM_NONE
          && !tdm_container_add_stream (self, &stream, error))
        return false;
      if (!tdm_id_map_set (&places, stream.index, 0, NULL))
        return tdm_fail_no_memory (error);

      TdmPiece piece = tdm_rdf_file_get_piece (file, &file->entries[i]);
      piece.stream = stream.index;
      g_array_append_val (pieces, piece);
    }

  g_array_sort (self->streams, compare_streams);
  for (guint i = 0; i < self->streams->len; i++)
    tdm_id_map_set (&places, g_array_index (self->streams, TdmStream, i).index, i, NULL);
  for (guint i = 0; i < pieces->len; i++)
    g_array_index (pieces, TdmPiece, i).stream =
        tdm_id_map_get (&places, g_array_index (pieces, TdmPiece, i).stream);
  return true;
}

static const TdmRdfEntry *
find_entry (const TdmRdfFile *file, const char *name)
{
  for (size_t i = 0; i < file->n_entries; i++)
    if (tdm_rdf_entry_is (&file->entries[i], name))
      return &file->entries[i];
  return NULL;
}

/* The first such chunk's data, if it has at least @least bytes. */
static GBytes *
read_chunk (TdmRdfFile *file, const char *name, size_t least)
{
  const TdmRdfEntry *entry = find_entry (file, name);
  g_autoptr (GBytes) data = entry != NULL ? tdm_rdf_file_read_data (file, entry) : NULL;

  return data != NULL && g_bytes_get_size (data) >= least ? g_steal_pointer (&data) : NULL;
}

static bool
read_system (TdmContainer *self, TdmRdfFile *file, GError **error)
{
  g_autoptr (GBytes) segments = read_chunk (file, TDM_RDF_SEGMENTS, sizeof (TdmRdfSegment));
  g_autoptr (GBytes) adapter = read_chunk (file, TDM_RDF_ADAPTER, sizeof (TdmAdapterRecord));
  g_autoptr (GBytes) process = read_chunk (file, TDM_RDF_PROCESS, PROCESS_PATH_OFFSET);
  g_autoptr (GBytes) info = read_chunk (file, TDM_RDF_SYSTEM, 1);
  g_autoptr (GBytes) overrides = read_chunk (file, TDM_RDF_OVERRIDES, 1);

  for (size_t i = 0; segments != NULL && i < g_bytes_get_size (segments) / sizeof (TdmRdfSegment); i++)
    {
      const TdmRdfSegment *segment = (const TdmRdfSegment *) g_bytes_get_data (segments, NULL) + i;

      tdm_container_set_segment (self, i, segment->base, segment->size);
    }
  if (adapter != NULL)
    tdm_container_set_adapter (self, g_bytes_get_data (adapter, NULL));
  if (process != NULL)
    tdm_system_set_text (&self->system.program,
                         (const char *) g_bytes_get_data (process, NULL) + PROCESS_PATH_OFFSET,
                         g_bytes_get_size (process) - PROCESS_PATH_OFFSET);
  self->system.crash = tdm_crash_chunks_read (file);
  return (info == NULL || tdm_system_read_info (&self->system, info, error))
         && (overrides == NULL || tdm_system_read_overrides (&self->system, overrides, error));
}

/* Only chunks with bytes of their own count, and a bomb in one chunk gains next to nothing. */
static uint64_t
weigh_recording (const TdmRdfFile *file)
{
  uint64_t credit = 0;
  uint64_t end = 0;

  for (const TdmRdfEntry *entry = file->entries; entry < file->entries + file->n_entries; entry++)
    {
      TdmPiece piece = tdm_rdf_file_get_piece (file, entry);

      if (piece.file_offset < end)
        continue;
      credit += MIN (piece.size, TDM_CREDITED_CHUNK_BYTES) / TDM_CREDIT_DIVISOR;
      end = piece.file_offset + piece.stored_size;
    }
  return credit;
}

static bool
read_for_seal (const void *source, uint64_t offset, void *bytes, size_t length)
{
  return tdm_source_read (source, offset, bytes, length);
}

static bool
is_seal_intact (const TdmRdfFile *file, const TdmSeal *seal)
{
  TdmSealedChunks chunks = {
    .entries = file->entries, .n_entries = file->n_entries, .read = read_for_seal, .file = file->source
  };

  return tdm_seal_is_intact (seal, &chunks);
}

/* @is_held tells whether a recorder held the file before its index was read. */
static TdmDamageKind
check_status (TdmRdfFile *file, bool is_held)
{
  g_autoptr (GBytes) data = read_chunk (file, TDM_RDF_STATUS, sizeof (uint32_t));
  TdmRecordingStatus status = { 0 };

  if (data == NULL)
    return find_entry (file, TDM_RDF_STATUS) != NULL ? TDM_DAMAGE_BAD_SEAL : TDM_DAMAGE_NONE;
  memcpy (&status, g_bytes_get_data (data, NULL), MIN (g_bytes_get_size (data), sizeof status));
  switch (status.cause)
    {
    case TDM_STOP_NONE:
      if (g_bytes_get_size (data) == sizeof status.cause || is_seal_intact (file, &status.seal))
        return TDM_DAMAGE_NONE;
      /* It may have been finished since the index was read. */
      return is_held ? TDM_DAMAGE_STILL_RECORDING : TDM_DAMAGE_BAD_SEAL;
    case TDM_STOP_UNFINISHED:
      return is_held ? TDM_DAMAGE_STILL_RECORDING : TDM_DAMAGE_UNFINISHED;
    case TDM_STOP_DISK_FULL:
      return TDM_DAMAGE_DISK_FULL;
    case TDM_STOP_FILE_TOO_LARGE:
      return TDM_DAMAGE_FILE_TOO_LARGE;
    case TDM_STOP_NO_MEMORY:
      return TDM_DAMAGE_RECORDER_NO_MEMORY;
    default:
      return TDM_DAMAGE_WRITE_FAILED;
    }
}

static void
read_status (TdmContainer *self, TdmRdfFile *file, bool is_held, GArray *pieces)
{
  TdmPiece end = { .stream = 0, .damage = check_status (file, is_held) };

  self->system.is_being_recorded = end.damage == TDM_DAMAGE_STILL_RECORDING;
  /* Zeros over the index can take the status with them. */
  if (end.damage == TDM_DAMAGE_BAD_SEAL
      || (end.damage == TDM_DAMAGE_NONE && self->system.recording_version > 0
          && find_entry (file, "") != NULL))
    self->damage = TDM_DAMAGE_BAD_SEAL;
  /* A recording that ends early has lost the end of its first stream. */
  else if (end.damage != TDM_DAMAGE_NONE && self->streams->len > 0)
    g_array_append_val (pieces, end);
}

static const char *
explain_no_tokens (const TdmRdfFile *file)
{
  if (find_entry (file, "SqttData") != NULL || find_entry (file, "SpmSession") != NULL)
    return _ ("It is a Radeon GPU Profiler profile, not a memory trace");
  if (find_entry (file, "RawAccelStruct") != NULL)
    return _ ("It is a Radeon Raytracing Analyzer scene, not a memory trace");
  return _ ("It is an RDF file without memory events, perhaps from another AMD tool");
}

bool
tdm_rdf_read (TdmContainer *self, const TdmSource *source, GArray *pieces, GError **error)
{
  g_auto (TdmRdfFile) file = { 0 };
  bool is_held = !source->in_memory && tdm_trace_file_is_held (source->fd);

  if (!tdm_rdf_file_open (&file, source, error))
    return false;
  if (find_entry (&file, TDM_RDF_TOKENS) == NULL)
    return tdm_fail (error, TDM_ERROR_UNREADABLE, "%s", explain_no_tokens (&file));
  if (!list_streams (self, &file, pieces, error))
    return false;
  tdm_container_find_process (self);
  if (!read_system (self, &file, error))
    return false;
  if (self->system.recording_version > 0)
    self->weight += weigh_recording (&file);
  read_status (self, &file, is_held, pieces);
  tdm_rdf_file_read_snapshots (&file, self->snapshots, NULL);
  if (file.damage != TDM_DAMAGE_NONE)
    self->damage = file.damage;
  return !file.out_of_memory || tdm_fail_no_memory (error);
}
